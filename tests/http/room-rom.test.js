// Rooms out of a made-up ROM. Expected pictures are worked out here, from what its tables hold.
import assert from 'node:assert/strict';
import test from 'node:test';

import { Workspace } from '../client/support/client.js';
import { BACKENDS, assertSameBytes, folderWith, randomSource, startDaemon } from './support/daemon.js';
import { tarOf, zipOf } from './support/files.js';
import { ROOMS, Rom, animatedSheet, colorOf, dataOf, furnish, hex, mainSheet, object, offsetOf, poolWord, roomSheet, sheetPixel, stream } from './support/rom.js';

const CARPET = 0x33;
const MODE_ROOMS = 0x40;
const CHEST_ROOM = 0x12;

// Floor 2 has a tile from each slot, floor 3 the animated tiles and those beside them, and floor 4 the last and two beyond.
const FLOORS = {
  2: [0x0805, 0x4c45, 0x9085, 0xd4c5, 0x1905, 0x1d45, 0x0185, 0x05f5],
  3: [0x09af, 0x09b0, 0x49bf, 0x09c0, 0x89cf, 0x09d0, 0x0db7, 0x0dc7],
  4: [0x09ff, 0x0a00, 0x0bff, 0, 0, 0, 0, 0],
  5: [0x0810, 0x2c11, 0x1012, 0x3413, 0, 0x2815, 0x0801, 0x2000],
  6: [0x1c50, 0x1851, 0x3452, 0x3053, 0x0c54, 0, 0x1c41, 0x2c41],
};

function sample(options) {
  const rom = new Rom(options);
  for (const [floor, list] of Object.entries(FLOORS)) rom.pool(16 * floor, list);
  rom.room(1, stream({ floors: 2 }), { palette: 3, blockset: 5 });
  rom.room(2, stream({ floors: 2 }), { palette: 19, blockset: 0x26 });
  rom.room(3, stream({ floors: 2 }), { blockset: 7 }).entrance(40, 3, 0x21).entrance(90, 3, 2);
  rom.room(4, stream({ floors: 3 }), { blockset: 3 });
  rom.room(5, stream({ floors: 4 }));
  for (let mode = 0; mode < 8; mode++) rom.room(MODE_ROOMS + mode, stream({ floors: 0x65 }), { mode });
  rom.layout(5, [object(0x001, 6, 4)]);
  const lists = [[object(CARPET, 20, 20), object(0x219, 8, 12), object(0x22f, 12, 12)], [], [object(0x137, 40, 12)]];
  rom.room(CHEST_ROOM, stream({ floors: 0x01, layout: 5, lists, doors: [[2, 1, 0x1c]] }), { mode: 3 });
  rom.write(0x04f1cd, [...object(0, 40, 40), 0xff, 0xff]);
  rom.blocks([...Array(97).fill([7, 0]), [6, 2 * (64 * 10 + 4)], [6, 0xc000 | (2 * (4096 + 64 * 12 + 4))]]);
  rom.torches([[9, 6], [6, 2 * (64 * 20 + 4), 0x8000 | (2 * (64 * 22 + 4))], [6, 0]]);
  return rom.room(6, stream(), { mode: 1 });
}

const stock = sample().bytes;
const daemon = await startDaemon(['--maps', folderWith({ 'Hack.SMC': stock, 'notes.bin': Buffer.alloc(70000, 7) })]);
await daemon.put('rom', sample({ moved: true }).bytes);
const describe = async (map, fields) => (await daemon.ok('POST', '/v1/shot', { map, format: 'json', width: 1, height: 1, ...fields })).json();

/** Five-bit channels, or null where the pixel is transparent. */
function colorAt(word, x, y, { main = 0, blockset = 0, palette = 0, step = 0 }) {
  const tile = word & 0x3ff;
  const slot = tile >> 6;
  const place = [word & 0x4000 ? 7 - (x & 7) : x & 7, word & 0x8000 ? 7 - (y & 7) : y & 7];
  let value = 0;
  if (tile >= 0x1b0 && tile < 0x1d0) {
    value = sheetPixel(tile >= 0x1c0 ? 0x5c : main < 0x18 ? animatedSheet(main) : 0x5d, 16 * step + (tile & 15), ...place);
  } else if (tile < 0x200) {
    value = sheetPixel((slot >= 3 && slot <= 6 && roomSheet(blockset, slot - 3)) || mainSheet(main, slot), tile & 63, ...place);
    if (value && (main < 0x20 ? [0, 1, 2, 3] : [0, 3, 4, 5]).includes(slot)) value += 8;
  }
  const color = colorOf(palette, 16 * ((word >> 10) & 7) + value);
  return value ? [color & 31, (color >> 5) & 31, color >> 10] : null;
}

const floorWord = (floor, x, y) => FLOORS[floor][4 * ((y >> 3) & 1) + ((x >> 3) & 3)];

function assertPixels(picture, expectedAt, [left, top, width, height] = [480, 496, 32, 16]) {
  for (let y = top; y < top + height; y++)
    for (let x = left; x < left + width; x++)
      assert.deepEqual(picture.at(x, y), [...(expectedAt(x, y) ?? [0, 0, 0]).map((c) => (c << 3) | (c >> 2)), 128], `at ${x}, ${y}`);
}

async function assertFloor(floor, fields, look) {
  assertPixels(await daemon.shot('rom', fields), (x, y) => colorAt(floorWord(floor, x, y), x, y, look));
}

/** A column-major block of the pool, drawn over nothing. */
function assertBlock(picture, offset, [x, y, width, height]) {
  const wordAt = (px, py) => poolWord(offset / 2 + ((px >> 3) - x) * height + (py >> 3) - y);
  assertPixels(picture, (px, py) => colorAt(wordAt(px, py), px, py, {}), [8 * x, 8 * y, 8 * width, 8 * height]);
}

test('sheets fill high and low slots, with flips and palette rows', async () => {
  await assertFloor(2, { room: 1 }, { main: 5, blockset: 5, palette: 3 });
  await assertFloor(2, { room: 2 }, { main: 0, blockset: 0x26, palette: 19 });
});

test('the main blockset is the request\'s, or else the first entrance\'s', async () => {
  await assertFloor(2, { room: 3 }, { main: 0x21, blockset: 7 });
  await assertFloor(2, { room: 3, blockset: '1f' }, { main: 0x1f, blockset: 7 });
});

/** Loads the ROM, and gives its warnings and the main blocksets of those rooms. */
async function blocksetsIn(rom, ...rooms) {
  const { warnings } = await daemon.put('edited', rom.bytes);
  return [warnings, ...(await Promise.all(rooms.map(async (room) => (await describe('edited', { room })).details.blockset)))];
}

test('the entrances are read where the game\'s code reads them', async () => {
  const NO_HOOK = hex('AA 0A 0A A8');
  const moved = (...tables) => sample({ moved: true }).expandEntrances(...tables).entrance(40, 3, 9);
  assert.deepEqual(await blocksetsIn(moved(), 3, 1), [[], 9, 5]);
  assertPixels(await daemon.shot('edited', { room: 3 }), (x, y) => colorAt(floorWord(2, x, y), x, y, { main: 9, blockset: 7 }));
  assert.deepEqual(await blocksetsIn(moved(0xb0a000, 0xb08800), 3), [[], 9]);
  assert.deepEqual(await blocksetsIn(moved().write(0x02d99f, NO_HOOK), 3), [[], 9]);
  assert.deepEqual(await blocksetsIn(moved().write(0x02d99f, NO_HOOK).entranceCode(0xc813, 0xd381), 3), [[], 0x21]);
  const withinBank = sample().entranceCode(0xc813, 0xf000).write(0x02f000 + 40, [11]);
  assert.deepEqual(await blocksetsIn(withinBank, 3), [[], 11]);
});

test('the entrances that ZScream adds count once they are edited', async () => {
  const overrun = () => sample().entrance(140, 1, 0xff).entranceCode(0xc813, 0xd381).room(0, stream(), { blockset: 4 });
  assert.deepEqual(await blocksetsIn(overrun(), 0, 1), [[], 4, 5]);
  assert.deepEqual(await blocksetsIn(overrun().expandEntrances().entrance(140, 0, 0), 0), [[], 4]);
  assert.deepEqual(await blocksetsIn(overrun().expandEntrances().entrance(254, 4, 12), 0, 1, 4), [[], 4, 5, 12]);
  assert.deepEqual(await blocksetsIn(overrun().expandEntrances().entrance(140, 1, 6), 1), [[], 6]);
});

test('entrances that cannot be found are a warning, and the stock ones stand in', async () => {
  const faults = [
    [sample().entranceCode(0xc813, 0x1234), /blocksets: the pointer at offset 0x15A75 is \$02:1234, which is not in ROM/],
    [sample().expandEntrances().write(0x02da74, hex('22 00 80 20')), /the code at offset 0x15A74 .* patched/],
    [sample().entranceCode(0x9000, 0xa000).write(0x02d99f, hex('22 00 80 1E')), /the code at offset 0x1599F .* patched/],
    [sample().expandEntrances(0x1f9000, 0x1fa000).entranceCode(0xff00, 0xa000), /rooms: offset 0x1000FD is past the ROM's end/],
  ];
  for (const [rom, text] of faults) {
    const [warnings, blockset] = await blocksetsIn(rom, 3);
    assert.deepEqual([warnings.length, blockset], [1, 0x21]);
    assert.match(warnings[0], text);
    assert.match(`${(await describe('edited', { room: 3 })).warnings}`, /^room 0x003: blockset 0x21 is a guess/);
    assert.deepEqual((await describe('edited', { room: 3, blockset: 1 })).warnings, []);
  }
});

test('each step is a frame of the animated tiles', async () => {
  for (const step of [0, 1, 2]) await assertFloor(3, { room: 4, step }, { main: 3, blockset: 3, step });
  await assertFloor(3, { room: 4, blockset: 0x18 }, { main: 0x18, blockset: 3 });
  await daemon.refusesShot(/steps 0 to 2/, 'rom', { step: 3 });
});

test('tiles in sprite memory are transparent, with a warning for that room alone', async () => {
  await assertFloor(4, { room: 5 }, {});
  assert.deepEqual((await describe('rom', { room: 5 })).warnings, ['room 0x005: upper floor uses tile 0x200, which is transparent: the last is 0x1FF']);
  assert.deepEqual((await describe('rom', { room: 4 })).warnings, []);
});

function mix(mode, x, y, hide) {
  const [upperWord, lowerWord] = [floorWord(5, x, y), floorWord(6, x, y)];
  const u = hide === 'upper' ? null : colorAt(upperWord, x, y, {});
  const l = hide === 'lower' ? null : colorAt(lowerWord, x, y, {});
  if (mode === 0) return u;
  if (mode === 3) return (lowerWord & 0x2000 && l) || (upperWord & 0x2000 && u) || l || u;
  if (mode !== 4 && mode !== 7) return u ?? l;
  return l?.map((c, i) => (mode === 4 ? (c + (u?.[i] ?? 0)) >> 1 : Math.min(31, c + (u?.[i] ?? 0)))) ?? u;
}

for (let mode = 0; mode < 8; mode++)
  test(`layer mode ${mode}, with either map hidden too`, async () => {
    for (const hide of [undefined, 'upper', 'lower'])
      assertPixels(await daemon.shot('rom', { room: MODE_ROOMS + mode, hide }), (x, y) => mix(mode, x, y, hide));
    assertSameBytes(await daemon.shot('rom', { room: MODE_ROOMS, layer_mode: mode }), await daemon.shot('rom', { room: MODE_ROOMS + mode }));
  });

test('objects, the layout, blocks and torches take their words from the ROM\'s tables', async () => {
  const chests = await daemon.shot('rom', { room: CHEST_ROOM });
  assertBlock(chests, dataOf(CARPET), [20, 20, 4, 4]);
  assertBlock(chests, dataOf(0x001), [56, 4, 2, 4]);
  const fixtures = await daemon.shot('rom', { room: 6 });
  for (const [offset, y] of [[0xe52, 10], [0xe52, 12], [0xec2, 20], [0xeca, 22]]) assertBlock(fixtures, offset, [4, y, 2, 2]);
  assert.deepEqual((await describe('rom', { room: 6 })).objects.slice(2).map(({ name }) => name), ['block 0', 'block 1', 'torch 0', 'torch 1']);
  assert.deepEqual((await daemon.shot('rom', { room: 6, hide: 'lower' })).rgb(33, 97), [0, 0, 0]);
});

test('the game\'s state comes from the query or the body, and is part of the shot\'s identity', async () => {
  const fields = { room: CHEST_ROOM, flags: 0x900, open_doors: [0, 2], dark_world: true };
  const picture = await daemon.shot('rom', fields);
  assertBlock(picture, 0x14a4, [8, 12, 2, 2]);
  assertBlock(picture, 0xe92, [12, 12, 2, 2]);
  assertBlock(picture, 0x2c00, [2, 31, 3, 4]);
  assertBlock(picture, 0x13e8, [40, 12, 10, 4]);
  const { request, objects } = await describe('rom', fields);
  assert.equal(objects.find(({ name }) => name === 'object 0x137').id, (await daemon.shot('rom', { ...fields, buffer: 'id' })).at(324, 324));
  assert.deepEqual([request.room, request.flags, request.open_doors, request.dark_world], ['0x012', '0x0900', [0, 2], true]);
  const tagOf = async (query) => (await daemon.get(`/v1/shot?map=rom&width=8&height=8&${query}`)).headers.get('etag');
  const same = ['room=18', 'room=18.0', 'room=0x12', 'room=0X012', 'room=012', 'room=$12', 'room=18&flags=0&dark_world=false&open_doors='];
  assert.equal(new Set(await Promise.all(same.map(tagOf))).size, 1);
  const others = ['room=0', 'room=0E0', 'room=12', 'room=18', 'flags=a00', 'save_flags=a0', 'dark_world=1', 'attic_bombed=true', 'open_doors=0', 'open_doors=0,1', 'blockset=1', 'layer_mode=1'];
  assert.equal(new Set(await Promise.all(others.map(tagOf))).size, others.length);
});

test('each bit of a saved game\'s word is a chest, a door or nothing', async () => {
  const chests = Array.from({ length: 8 }, (_, i) => object(0x219, 8 + 4 * i, 12));
  await daemon.put('vault', sample().room(8, stream({ lists: [chests], doors: [0, 1, 2, 3].map((side) => [side, 1, 0x1c]) })).bytes);
  const colorWith = async (fields) => (await daemon.hashes('vault', { room: 8, ...fields })).color;
  const meanings = [
    ...Array(4).fill({}),
    ...[0x100, 0x200, 0x400, 0x800, 0x1000, 0x2000, 0x4000, 0x8000].map((flags) => ({ flags })),
    ...[3, 2, 1, 0].map((door) => ({ open_doors: [door] })),
  ];
  const colors = await Promise.all(meanings.map((_, bit) => colorWith({ save_flags: 1 << bit })));
  assert.deepEqual(colors, await Promise.all(meanings.map(colorWith)));
  assert.equal(new Set(colors).size, 13);
  assertBlock(await daemon.shot('vault', { room: 8, save_flags: '0x0010' }), 0x14a4, [8, 12, 2, 2]);
  const both = { save_flags: '803F', open_doors: [2] };
  assert.equal(await colorWith(both), await colorWith({ flags: 0x300, open_doors: [0, 2] }));
  const { request } = await describe('vault', both);
  assert.deepEqual([request.flags, request.save_flags, request.open_doors], [undefined, '0x803F', [2]]);
});

test('the client and suites take a saved game\'s word, which outranks the defaults\' flags', async () => {
  const shots = [{ name: 'saved', save_flags: '0x0010' }, { name: 'held', flags: '0x0100' }, { name: 'shut' }];
  const work = new Workspace({ 'game.sfc': stock, 'suite.json': { defaults: { map: 'game.sfc', room: CHEST_ROOM, flags: 0 }, shots } });
  await work.check(0, '--update');
  await work.run(0, 'shot game.sfc --room 0x12 --save-flags 0x10 -o flag.png');
  for (const [code, name] of [[0, 'saved'], [0, 'held'], [1, 'shut']]) await work.run(code, `diff flag.png refs/${name}.png`);
});

test('a bad field is refused, as is a room\'s field on another kind', async () => {
  await daemon.refusesShot(/^room: a ROM has rooms 0x000 to 0x127/, 'rom', { room: ROOMS });
  await daemon.refusesShot(/^room: expected .* not "cellar"/, 'rom', { room: 'cellar' });
  await daemon.refusesShot(/^flags: .*0xFFFF/, 'rom', { flags: '10000' });
  await daemon.refusesShot(/^save_flags: .*0xFFFF/, 'rom', { save_flags: '10000' });
  await daemon.refusesShot(/^save_flags: give either this or "flags"/, 'rom', { flags: 0, save_flags: 16 });
  await daemon.refusesShot(/^open_doors: .*0 to 3/, 'rom', { open_doors: '1,4' });
  await daemon.refusesShot(/^blockset: .*0x24/, 'rom', { blockset: 37 });
  await daemon.refusesShot(/^dark_world: expected true or false/, 'rom', { dark_world: 'dusk' });
  await daemon.refusesShot(/^camera: a room map has no camera/, 'rom', { camera: 'iso' });
  await daemon.refusesShot(/^off: a room has no fog/, 'rom', { off: ['fog'] });
  await daemon.refusesShot(/^room: only a room map takes this field/, 'field', { room: 1 });
});

test('a ROM is the same stock or expanded, with a copier header, in a folder or in an archive', async () => {
  const headed = Buffer.concat([Buffer.alloc(512, 0x40), stock]);
  const largest = Buffer.concat([stock, Buffer.alloc(3 << 20, 0xff)]);
  const files = { headed, largest, zip: zipOf({ 'hack/read me.txt': 'v1', 'hack/game.sfc': headed }), tar: tarOf({ game: stock }, '-z') };
  for (const [name, content] of Object.entries(files)) assert.equal((await daemon.put(name, content)).kind, 'room');
  for (const room of [3, 6, CHEST_ROOM])
    for (const map of ['Hack.SMC', ...Object.keys(files)]) assertSameBytes(await daemon.shot(map, { room }), await daemon.shot('rom', { room }), map);
  const { maps } = (await daemon.get('/v1/maps')).json();
  assert.deepEqual(maps.filter(({ source }) => source === 'folder').map(({ name }) => name), ['Hack.SMC']);
  const { rooms, width, height, warnings } = (await daemon.get('/v1/maps/rom')).json();
  assert.deepEqual([rooms.length, rooms.at(-1).room, width, height, warnings], [ROOMS, '0x127', 512, 512, []]);
});

test('a damaged room is named with its offset, and spoils no other', async () => {
  const rom = sample();
  const pointer = (room) => rom.streamPointer(room).toString(16).toUpperCase();
  rom.point(rom.streamPointer(0), 0x1f7fff).point(rom.streamPointer(0x21), 0x7e8000).point(rom.streamPointer(0x22), 0x208000);
  rom.point(rom.streamPointer(0x23), 0x1ffff8).write(0x1ffff8, hex('00 00 FF FF 28 51 01 28'));
  rom.room(0x24, hex('00 20 FF FF FF FF FF FF')).point(offsetOf(rom.places.headers) + 2 * 0x25, 0x1234, 2);
  rom.point(rom.streamPointer(0x26), 0x1c8000);
  rom.room(0x27, stream(), { blockset: 0x30 }).write(rom.places.roomBlocksets + 4 * 0x30, [0x70]).sheet(0x70, hex('00 01 80 05 00 FF'));
  rom.room(0x28, stream(), { blockset: 0x32 }).write(rom.places.roomBlocksets + 4 * 0x32, [0xdf]);
  rom.room(0x29, stream({ lists: [[object(0x034, 0, 0)]] })).point(0x8000 + 2 * 0x34, 0x324c, 2);
  const faults = [
    [0, `its object stream: the pointer at offset 0x${pointer(0)} is \\$1F:7FFF, which is not in ROM`],
    [0x21, `.*offset 0x${pointer(0x21)} is \\$7E:8000, which is not in ROM`],
    [0x22, `.*offset 0x${pointer(0x22)} .*past the ROM's end`],
    [0x23, 'list 2: cut short at offset 0x100000; it starts at offset 0xFFFFC'],
    [0x24, 'the byte at offset 0x[0-9A-F]+ asks for layout 8'],
    [0x25, 'its header: the pointer at offset 0x2754C'],
    [0x26, 'list 1: it starts at offset 0xE0002, and has no FF FF'],
    [0x27, 'sheet 0x70: the command at offset 0x[0-9A-F]+ copies from bytes that are not yet written'],
    [0x28, 'the byte at offset 0x5E5F asks for sheet 0xDF'],
    [0x29, 'object 0x034 reads 1 word at pool offset 0x324C'],
  ];
  const { warnings } = await daemon.put('damaged', rom.bytes);
  assert.deepEqual(warnings.map((text) => +/^room (\w+):/.exec(text)[1]), faults.slice(0, 7).map(([room]) => room));
  for (const [room, text] of faults)
    await daemon.refusesShot(new RegExp(`^room 0x${room.toString(16).padStart(3, 0)}: ${text}`), 'damaged', { room });
  assertSameBytes(await daemon.shot('damaged', { room: CHEST_ROOM }), await daemon.shot('rom', { room: CHEST_ROOM }));
});

test('another region, another game, a cut file and a huge one are refused with the reason', async () => {
  const refused = (status, detail, content) => daemon.refuses(status, detail, 'PUT', '/v1/maps/no', content);
  await refused(400, /not a US ROM: the region byte at offset 0x7FD9 is 0x02/, Buffer.from(stock).fill(2, 0x7fd9, 0x7fda));
  await refused(400, /no room of this ROM can be read: room 0x000: .*offset 0x874C/, Buffer.alloc(1 << 20).fill(1, 0x7fd9, 0x7fda));
  await refused(400, /room 0x000: .*offset 0x874C .*past the ROM's end/, stock.subarray(0, 100000));
  await refused(400, /has a copier header, but its size/, Buffer.concat([Buffer.alloc(512), stock.subarray(0, -3)]));
  await refused(413, /limit of 4 MiB/, Buffer.concat([stock, Buffer.alloc(5 << 20)]));
});

test('crowded rooms in every mode are the same on every back end, and as exported draw lists', async () => {
  await daemon.put('crowded', furnish(new Rom(), 60, randomSource(8)).bytes);
  for (const room of [0, 1, 3, 4, 7]) {
    const fields = { room, step: room % 3, width: 200, height: 173 };
    const [soft, ...others] = await Promise.all(BACKENDS.map((backend) => daemon.hashes('crowded', { ...fields, backend })));
    for (const other of [...others, await daemon.hashes(await daemon.drawlist('crowded', fields))]) assert.deepEqual(other, soft);
  }
});

test('one entry of a suite covers a ROM, and a check names the rooms and objects that changed', async () => {
  const suite = { maps: { game: 'game.sfc' }, shots: [{ name: 'room', map: 'game', rooms: 'all', dark_world: true, width: 64, height: 64 }] };
  const work = new Workspace({ 'game.sfc': stock, 'suite.json': suite });
  assert.equal((await work.check(0, '--update')).counts.updated, ROOMS);
  const edited = sample();
  edited.write(edited.bytes.readUIntLE(edited.streamPointer(CHEST_ROOM), 3) + 2, object(CARPET, 22, 21));
  work.write('game.sfc', edited.point(edited.streamPointer(0x127), 0).bytes);
  const { counts, shots } = await work.check(2);
  assert.deepEqual([counts.passed, counts.changed, counts.error], [ROOMS - 2, 1, 1]);
  assert.match(shots['room-0x012'].summary, /; object 0x033 moved/);
  assert.match(shots['room-0x127'].summary, /room 0x127: .*offset/);
});

test('the client takes a room and its state as flags', async () => {
  const work = new Workspace({ 'game.sfc': stock });
  const { bytes, err } = await work.run(0, 'shot game.sfc --room 18 --flags 0x100 --open-doors 0 --dark-world --layer-mode 1 --format raw');
  assertSameBytes({ bytes }, await daemon.shot('rom', { room: CHEST_ROOM, flags: 256, open_doors: [0], dark_world: true, layer_mode: 1 }));
  assert.match(err, /--room 18 is decimal, and so 0x12; write 0x18/);
  assert.match((await work.run(0, 'maps game.sfc --room 012')).out, /0x219 at \(8, 12\).*chest[^]*door 0 +type 0x1C, west/);
  assert.match((await work.run(0, 'shot game.sfc --room 5 -o five.png')).err, /warning: game.sfc: room 0x005: .*tile 0x200/);
});
