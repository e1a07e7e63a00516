// Rooms written in JSON, and their tile sets.
import assert from 'node:assert/strict';
import test from 'node:test';

import { Workspace } from '../client/support/client.js';
import { assertSameBytes, startDaemon } from './support/daemon.js';
import { encodePng, zipOf } from './support/files.js';
import { dataUri } from './support/maps.js';
import { hex, words } from './support/rom.js';

const daemon = await startDaemon();
const STREAM = 'E1 08  28 51 01 FF FF  FF FF  FD 43 F8 F0 FF 60 00 FF FF';
const room = (objects, more = {}) => ({ kind: 'room', objects, ...more });
const streamed = (stream, more = {}) => ({ kind: 'room', stream, ...more });
const CARPET = { id: '033', x: 20, y: 20 };

/** A function from a pixel to the name of what the id buffer has there. */
async function namesIn(map, fields) {
  const { objects } = (await daemon.ok('POST', '/v1/shot', { map, format: 'json', width: 1, height: 1, ...fields })).json();
  const ids = await daemon.shot(map, { buffer: 'id', ...fields });
  return (x, y) => objects.find(({ id }) => id === ids.at(x, y))?.name;
}

test('a map lists its own objects in stream order, the same each time it is loaded', async () => {
  const first = await daemon.put('first', streamed(STREAM));
  assert.deepEqual(first.objects.map(({ id, x, y, size, words, list }) => [id, x, y, size, words, list]), [[0x001, 10, 20, 1, 8, 1], [0x138, 20, 15, 0, 12, 3]]);
  assert.deepEqual(first.doors.map(({ direction, position, type }) => [direction, position, type]), [['north', 6, 0]]);
  assert.deepEqual([first.kind, first.width, first.height, first.floors, first.layout, first.warnings], ['room', 512, 512, { upper: 1, lower: 14 }, 2, []]);
  const second = await daemon.put('second', `${JSON.stringify(streamed(STREAM))}\n`);
  assert.deepEqual([second.objects, second.doors], [first.objects, first.doors]);
  assert.equal((await daemon.shot('first', { buffer: 'id' })).at(84, 164), first.objects[0].buffer_id);
  const { objects, doors, floors, layout } = first;
  assert.deepEqual(await daemon.hashes(room(objects.reverse(), { doors, floors, layout })), await daemon.hashes('second'));
});

test('a stream is the same however it is typed or saved', async () => {
  const expected = await daemon.shot(streamed(STREAM));
  const bytes = [...hex(STREAM)];
  const spellings = [STREAM.toLowerCase(), STREAM.replaceAll(' ', ''), bytes, STREAM.split(/ +/), dataUri(bytes),
    bytes.map((byte) => `0x${byte.toString(16)}`).join(', '), `${STREAM.replace(/\w\w/g, '$$$&,\r\n')}\t`];
  for (const spelling of spellings) assertSameBytes(await daemon.shot(streamed(spelling)), expected, `${spelling}`);
  for (const content of [hex(STREAM), `\ufeff${STREAM}\r\n`]) {
    await daemon.put('zipped', zipOf({ 'room.json': streamed('data\\room.bin'), 'Data/ROOM.BIN': content }));
    assertSameBytes(await daemon.shot('zipped'), expected);
  }
});

test('ids come in either numbering, and no others are taken', async () => {
  for (const id of [0x215, 0xf95, '215', 'f95', '0xF95', '$215']) assert.equal((await daemon.put('one', room([{ id, x: 20, y: 20 }]))).objects[0].id, 0x215);
  assertSameBytes(await daemon.shot('one'), await daemon.shot(streamed('E1 1C 51 51 F9 FF FF FF FF FF FF')));
  for (const id of [0x0f8, 0x140, 0x280, 0x3ff, 0xf7f]) await daemon.refusesShot(/objects\[0\]\.id: no object has id .*0xF80 to 0xFFF/, room([{ id, x: 0, y: 0 }]));
  await daemon.refusesShot(/objects\[0\]\.id: expected/, room([{ id: 0x1000, x: 0, y: 0 }]));
});

test('a mistake in a room is named', async () => {
  const mistakes = [
    [/stream: room 0x000: list 3: cut short at offset 0x9/, streamed('E1 08 28 51 01 FF FF FF FF')],
    [/stream: room 0x000: cut short at offset 0x0/, streamed('')],
    [/stream: expected bytes .* not "8" at character 4/, streamed('E1 8 FF FF')],
    [/stream: expected bytes .* not "O8"/, streamed('E1 O8')],
    [/stream\[1\]: .*0 to 255/, streamed([0, 256])],
    [/objects: give either this or "stream"/, streamed(STREAM, { objects: [] })],
    [/needs a "stream" or "objects"/, { kind: 'room' }],
    [/a stream cannot hold object 0x033 at \(63, 20\)/, room([{ ...CARPET, x: 63 }])],
    [/a stream cannot hold/, room([{ ...CARPET, x: 60, y: 63, size: 3 }])],
    [/a stream cannot hold/, room([{ id: 0x100, x: 63, y: 60 }])],
    [/size: only ids below 0x100/, room([{ id: 0x100, x: 0, y: 0, size: 1 }])],
    [/doors\[0\]\.direction: .*north, south, west, east/, room([], { doors: [{ direction: 'up', position: 0 }] })],
    [/rooms\[1\]\.number: 0x005 is another room's/, { kind: 'room', rooms: [{ number: 5, stream: STREAM }, { number: '05', stream: STREAM }] }],
    [/version: made for a newer refshot/, streamed(STREAM, { version: 2 })],
  ];
  for (const [detail, map] of mistakes) await daemon.refusesShot(detail, map);
  await daemon.refusesShot(/room: no room is named "0x012"; there are: 0x000/, streamed(STREAM), { room: 0x12 });
  await daemon.refusesShot(/blockset: only a ROM/, streamed(STREAM), { blockset: 1 });
  await daemon.refuses(413, /limit of 1048576 cells/, 'PUT', '/v1/maps/no', room(Array(300).fill({ id: 0x273, x: 0, y: 0 })));
});

test('what the game could not draw is left out, with a warning', async () => {
  const { warnings } = await daemon.put('odd', streamed('E1 1C FF FF 00 F8 33 FF FF F0 FF C0 00 FF FF 00'));
  assert.deepEqual(warnings, [
    'room 0x000: 1 byte after the third list\'s end, ignored',
    'room 0x000: object 0x033 has 8 cells outside the room, left out',
    'room 0x000: door 0 is not drawn: its position is past 11',
  ]);
});

test('every layout has opaque walls on all four sides, over clear floors', async () => {
  for (let layout = 0; layout < 8; layout++) {
    const map = room([], { layout, floors: { upper: 14 } });
    const nameAt = await namesIn(map);
    for (const [wall, x, y] of [['001', 100, 32], ['002', 100, 464], ['061', 16, 100], ['062', 464, 100]])
      for (let i = 0; i < 32; i++) assert.match(nameAt(x + i, y + i), new RegExp(`^layout 0x${wall}`));
    assert.equal(nameAt(100, 100), undefined);
  }
});

test('the id buffer names each object, and hide takes one out or either map', async () => {
  const objects = [CARPET, { ...CARPET, x: 22 }, { id: '0C6', x: 40, y: 40, size: 5 }, { id: '11D', x: 40, y: 40, list: 2, name: 'owl' }];
  const map = room(objects, { floors: { lower: 2 } });
  const places = [[161, 161], [177, 161], [328, 330], [370, 370], [100, 100]];
  const namesWith = async (hide) => places.map(((nameAt) => (place) => nameAt(...place))(await namesIn(map, { hide })));
  assert.deepEqual(await namesWith(), ['object 0x033', 'object 0x033 #2', 'owl', 'object 0x0C6', 'upper floor']);
  assert.deepEqual(await namesWith(['upper']), ['lower floor', 'lower floor', 'owl', 'lower floor', 'lower floor']);
  assert.deepEqual((await daemon.shot(map, { hide: 'lower' })).rgb(328, 330), [0, 0, 0]);
  assertSameBytes(await daemon.shot(map, { hide: 'object 0x033 #2' }), await daemon.shot({ ...map, objects: objects.filter((_, i) => i !== 1) }));
  await daemon.refusesShot(/hide: no object or layer is named "BG1"; there are: upper, lower/, map, { hide: 'BG1' });
});

test('a pixel\'s history shows what was replaced, and ends at the picture', async () => {
  const map = room([CARPET, { id: '22F', x: 20, y: 20 }, { id: '0C9', x: 20, y: 20, list: 2 }], { mode: 4 });
  const historyAt = async (x, y) => (await daemon.ok('POST', '/v1/pixel', { map, x, y })).json().fragments;
  const fragments = await historyAt(168, 168);
  assert.deepEqual(fragments.map((f) => `${f.name} ${f.result}`), ['object 0x033 depth_test', 'object 0x22F written', 'object 0x0C9 written', 'widen written']);
  assert.deepEqual(fragments.at(-1).color, (await daemon.shot(map)).at(168, 168));
  assert.deepEqual((await historyAt(100, 100)).map((f) => f.result), ['written', 'alpha_test', 'written']);
});

test('a whole multiple of the size repeats each pixel', async () => {
  const [plain, large] = [await daemon.shot('rooms'), await daemon.shot('rooms', { width: 1536, height: 1024 })];
  assert.deepEqual(large.where((color, x, y) => y % 97 === 0 && `${color}` !== `${plain.at(Math.floor(x / 3), y >> 1)}`), []);
});

test('a check blames the object that moved, came or went', async () => {
  const [pot, opening, statue] = [{ id: '22F', x: 21, y: 21 }, { id: '0C6', x: 40, y: 40 }, { id: '11D', x: 10, y: 40 }];
  const edits = {
    'object 0x033 moved': [{ ...CARPET, x: 19 }, pot, opening],
    'object 0x22F moved': [CARPET, { ...pot, y: 22 }, opening],
    'object 0x0C6 moved': [CARPET, pot, { ...opening, x: 42 }],
    'object 0x11D appeared': [statue, CARPET, pot, opening],
    'object 0x22F #2 appeared': [CARPET, pot, opening, { ...pot, x: 30 }],
    'object 0x033 vanished': [pot, opening],
  };
  const mapOf = (lists) => ({ kind: 'room', rooms: lists.map((objects) => ({ objects, floors: { lower: 2 } })) });
  const suite = { shots: [{ name: 'r', map: 'rooms.json', rooms: { to: '5' } }] };
  const work = new Workspace({ 'rooms.json': mapOf(Array(6).fill([CARPET, pot, opening])), 'suite.json': suite });
  await work.check(0, '--update');
  work.write('rooms.json', mapOf(Object.values(edits)));
  const { results } = await work.check(1);
  assert.deepEqual(results.map(({ causes }) => causes.filter(({ change }) => !change.endsWith('covered')).map(({ object, change }) => `${object} ${change}`).join()), Object.keys(edits));
});

const [CLEAR, RUST, SKY] = [[9, 9, 9, 0], [255, 140, 49, 255], [16, 33, 57, 255]];

/** Tile 0 is clear, tile 1 is rust with sky at its top left and a hole beside that, and tile 2 is sky. */
const tilesPng = encodePng(24, Array.from({ length: 24 * 8 }, (_, i) => (i % 24 < 8 || i === 9 ? CLEAR : i % 24 >= 16 || i === 8 ? SKY : RUST)));
const tileset = { image: dataUri(tilesPng), pool: { '010': '0001 4001 8001 C001 0000 0000 0000 0000', 0: Array(8).fill(2) }, layouts: [] };
const rgb = (color) => color.slice(0, 3);

test('a tile set of one\'s own is drawn with its flips, and blended in five bits', async () => {
  const map = streamed('01 00 FF FF FF FF FF FF', { tileset, mode: 0 });
  const picture = await daemon.shot(map);
  assert.deepEqual(picture.where((color, x, y) => x < 32 && y < 16 && color[0] === SKY[0]), [[0, 0], [15, 0], [16, 7], [31, 7]]);
  assert.deepEqual([picture.rgb(1, 0), picture.rgb(2, 0)], [[0, 0, 0], rgb(RUST)]);
  // (31, 17, 6) and (2, 4, 7) make (16, 10, 6).
  assert.deepEqual((await daemon.shot(map, { layer_mode: 4 })).rgb(2, 0), [132, 82, 49]);
});

test('a tile set may be files, with a palette whose rows recolour its tiles', async () => {
  const row = (...colors) => [[255, 0, 255, 255], ...colors, ...Array(15 - colors.length).fill([0, 0, 0, 255])];
  const pool = [1, 0x401, ...Array(0x6c8 / 2 - 2).fill(0), 2, 2];
  const files = {
    'room.json': room([{ id: '034', x: 8, y: 0 }, { id: '0B0', x: 8, y: 1 }], { floors: { upper: 0, lower: 1 }, tileset: 'set/set.json' }),
    'set/set.json': { version: 1, image: 'tiles.png', palette: 'colors.png', pool: 'pool.dat', offsets: { B0: '06CA' }, layouts: [] },
    'set/TILES.PNG': tilesPng,
    'set/colors.png': encodePng(16, [...row(SKY, RUST), ...row(RUST, [0, 255, 0, 255])]),
  };
  for (const content of [words(pool), `\ufeff${pool.map((word) => word.toString(16).padStart(4, 0)).join('\r\n')}`]) {
    const work = new Workspace({ ...files, 'set/pool.dat': content });
    const { bytes } = await work.run(0, 'shot room.json --format raw');
    const at = (x, y) => [...bytes.subarray(4 * (512 * y + x)).subarray(0, 3)];
    assert.deepEqual([at(0, 0), at(2, 0), at(8, 0), at(10, 0), at(70, 3), at(70, 11)], [SKY, RUST, RUST, [0, 255, 0], SKY, SKY].map(rgb));
  }
});

test('a mistake in a tile set is named', async () => {
  const mistakes = [
    [/tileset\.image: not a PNG/, { image: dataUri('GIF89a') }],
    [/tileset\.image: 4 x 8 pixels are not whole tiles/, { image: dataUri(encodePng(4, Array(32).fill(SKY))) }],
    [/tileset\.image: 9000 x 9000 pixels are more than the limit/, { image: dataUri(encodePng(9000, [SKY], 9000)) }],
    [/tileset\.image: no one row of the palette .* tile 0x001, at \(8, 0\)/, { palette: Array(16).fill(0x1a3f) }],
    [/tileset\.palette: expected 1 to 8 rows of 16/, { palette: [1, 2, 3] }],
    [/tileset\.pool: expected words of four .* "92"/, { pool: '92 6C' }],
    [/tileset\.pool: the file's 3 bytes/, { pool: dataUri([0, 1, 2]) }],
    [/tileset\.pool\.011: expected an even offset/, { pool: { '011': [1] } }],
    [/object 0x033 reads 16 words at pool offset 0x06A8, but the pool ends at 0x0100/, { pool: Array(128).fill(0) }],
    [/tileset\.version: made for a newer/, { version: 2 }],
  ];
  for (const [detail, change] of mistakes) await daemon.refusesShot(detail, room([CARPET], { tileset: { ...tileset, ...change } }));
  await daemon.refusesShot(/tileset: set\.json: no such file/, room([], { tileset: 'set.json' }));
});
