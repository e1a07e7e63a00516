// The dump file, the GIF, the display and the steps, on dumps that the tests write.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import test from 'node:test';

import { Workspace } from '../client/support/client.js';
import { BACKENDS, assertSameBytes, folderWith, startDaemon } from './support/daemon.js';
import { Dump, FAN, MEMORY, POINT, SPRITE, STRIP, TRIANGLE, floatBits, longs, showing, tag, valueOf, word, words } from './support/gs.js';
import { BLUE, GREEN, RED, WHITE } from './support/maps.js';

const NOTHING = [0, 0, 0, 0];
const simple = () => new Dump().sprite([2, 3, 10, 8], { color: RED }).vsync();
const squeeze = (program, input) => execFileSync(program, ['-1', '-c'], { input, maxBuffer: 1 << 26 });
const daemon = await startDaemon(['--maps', folderWith({ 'Frame 1.GS.ZST': squeeze('zstd', simple().bytes) })]);

async function play(dump, fields) {
  await daemon.put('dump', dump.bytes);
  return daemon.shot('dump', fields);
}

const count = (picture, color) => picture.where((pixel) => `${pixel}` === `${color}`).length;
const packedXy = (x, y, skip = 0) => words([16 * x, 16 * y, 0, skip << 15]);

test('plain, xz and zstd are the same map, uploaded or in a folder', async () => {
  const { bytes } = simple();
  const plain = await play(simple());
  assert.deepEqual([plain.width, plain.height, count(plain, RED), plain.at(2, 3)], [64, 32, 40, RED]);
  for (const program of ['xz', 'zstd']) {
    const { kind, steps, warnings } = await daemon.put('packed', squeeze(program, bytes));
    assert.deepEqual([kind, steps, warnings], ['dump', 1, []]);
    assertSameBytes(await daemon.shot('packed'), plain);
  }
  assertSameBytes(await daemon.shot('Frame 1.GS.ZST'), plain);
});

test('each state version, under either header, brings its registers and memory', async () => {
  const sizes = { 5: 4194756, 6: 4194776, 7: 4194752, 8: 4194752, 9: 4194813 };
  const memory = Buffer.alloc(MEMORY, words([word(BLUE)]));
  const registers = {
    PRIM: { type: SPRITE, fge: 1, ctxt: 1 }, FOGCOL: { rgb: 0x00c800 }, RGBAQ: { rgba: word([9, 9, 9, 1]) },
    FRAME_2: { fbw: 1, mask: 0xff0000 }, SCISSOR_2: { x1: 5, y1: 31 }, XYOFFSET_2: { x: 160, y: 320 }, FBA_2: { on: 1 },
  };
  for (const [version, size] of Object.entries(sizes)) {
    for (const old of [true, false]) {
      const dump = new Dump({ version: +version, old, registers, memory }).set([['XYZ2', { x: 176, y: 336 }], ['XYZ2', { x: 480, y: 368 }]]).vsync();
      assert.equal(dump.parts[1].length, size);
      const picture = await play(dump);
      assert.deepEqual([count(picture, [0, 200, 255, 129]), count(picture, BLUE), picture.at(0, 0)], [10, 2038, BLUE], `version ${version}`);
    }
  }
});

test('a state may be saved in the middle of a tag and of a transfer', async () => {
  const registers = { BITBLTBUF: { dbw: 1 }, TRXPOS: { dx: 4, dy: 2 }, TRXREG: { w: 4, h: 3 } };
  for (const version of [5, 8, 9]) {
    const dump = new Dump({ version, registers, inflow: [4, 3], path: Buffer.concat([tag(1, 2), words([0])]) });
    const picture = await play(dump.send(words(Array(4).fill(word(RED))), 2).vsync());
    assert.deepEqual(picture.where(([r]) => r), [[4, 3], [5, 3], [6, 3], [7, 3]]);
  }
});

test('PACKED and REGLIST draw the same, cut into packets anywhere and mixed with other paths', async () => {
  const packed = Buffer.concat([tag(2, 0, [1, 0xf, 5], { prim: SPRITE }), words([0, 255, 0, 128]), words([1, 2, 3, 4]), packedXy(1, 1),
    words([0x100, 255, 0, 128]), words([0, 0, 0, 0]), packedXy(5, 4)]);
  const listed = Buffer.concat([tag(1, 1, [0, 1, 5, 0xe, 5]), longs([SPRITE, word(GREEN), valueOf('XYZ2', { x: 16, y: 16 }), 7, valueOf('XYZ2', { x: 80, y: 64 }), 9])]);
  for (const data of [packed, listed]) {
    for (const path of [1, 2, 3]) {
      const dump = new Dump();
      for (let at = 0; at < data.length; at += 16) dump.send(data.subarray(at, at + 16), path).send([tag(1, 0, [0xe]), longs([0, 0x61])], (path % 3) + 1);
      const picture = await play(dump.vsync());
      assert.deepEqual([count(picture, GREEN), picture.at(1, 1), picture.at(4, 3)], [12, GREEN, GREEN]);
    }
  }
});

test('a tag of no loops does nothing, and the old PATH1 stops at the end of its packet', async () => {
  const dot = (x) => [tag(1, 0, [5]), packedXy(x, 0)];
  const dump = new Dump().set({ PRIM: { type: POINT }, RGBAQ: { rgba: word(RED) } }).send(tag(0, 0, [5], { prim: SPRITE }));
  dump.send([...dot(1), ...dot(2)], 0).send([tag(2, 0, [5]), packedXy(3, 0)], 0).send(dot(4), 0);
  assert.deepEqual((await play(dump.vsync())).where(([r]) => r), [[1, 0], [3, 0], [4, 0]]);
});

test('a PACKED ST sets the Q of the next colour, and each tag sets it back to 1', async () => {
  const corner = (x, s) => [words([floatBits(s), 0, floatBits(2), 0]), words([128, 128, 128, 128]), packedXy(x, x && 1)];
  const dump = new Dump().upload({ bp: 64 }, [0, 0, 4, 1], words([RED, GREEN, BLUE, WHITE].map(word))).set({ TEX0: { tbp: 64, tbw: 1, tw: 2, tcc: 1 } });
  dump.send([tag(2, 0, [2, 1, 5], { prim: SPRITE | 16 }), ...corner(0, 0), ...corner(4, 1)]);
  dump.send([tag(1, 0, [1, 5]), words([128, 128, 128, 128]), packedXy(8, 0), tag(1, 0, [5]), packedXy(9, 1)]);
  const picture = await play(dump.vsync());
  assert.deepEqual([0, 1, 2, 3, 8].map((x) => picture.at(x, 0)), [RED, RED, GREEN, GREEN, RED]);
});

test('strips and fans keep their vertices, a skipped kick draws nothing, and PRIM empties the queue', async () => {
  const at = (x, y, skip) => ({ x, y, skip, color: RED });
  const area = async (type, vertices) => count(await play(new Dump().draw({ type: TRIANGLE }, [at(60, 30)]).draw({ type }, vertices).vsync()), RED);
  const strip = (skip) => [at(0, 0), at(0, 8), at(8, 0), at(8, 8), at(16, 0, skip), at(16, 8, skip), at(24, 0), at(24, 8)];
  assert.deepEqual([await area(STRIP, strip(false)), await area(STRIP, strip(true))], [192, 128]);
  assert.equal(await area(FAN, [at(8, 8), at(0, 0), at(16, 0), at(16, 16), at(0, 16), at(0, 0)]), 256);
});

test('PRMODE has the attributes when PRMODECONT says so', async () => {
  const dump = new Dump().set({ FOGCOL: { rgb: 0xff0000 }, PRMODE: { fge: 1 } }).sprite([0, 0, 1, 1], { color: RED });
  dump.set({ PRMODECONT: { ac: 0 }, PRMODE: { fge: 1 } }).sprite([1, 0, 2, 1], { color: RED });
  const picture = await play(dump.vsync());
  assert.deepEqual([picture.at(0, 0), picture.at(1, 0)], [RED, BLUE]);
});

test('the display places, merges and halves its circuits', async () => {
  const dump = new Dump().sprite([0, 0, 64, 32], { color: [200, 0, 0, 32] }).set({ FRAME: { fbp: 1, fbw: 1, psm: 2 } }).sprite([0, 0, 64, 32], { color: [0, 0, 103, 0] });
  const both = { ...showing({ width: 8, height: 8, dx: 16, dy: 2 }), ...showing({ fbp: 1, psm: 2, width: 8, height: 4 }, 2), BGCOLOR: { rgb: 0x00ff00 } };
  for (const more of [{ mmod: 1, alp: 51 }, {}, { mmod: 1, alp: 51, slbg: 1 }]) dump.vsync({ ...both, PMODE: { en1: 1, en2: 1, ...more } });
  dump.vsync({ ...showing({ x: 60, width: 8 }), SMODE2: { int: 1, ffmd: 1 } }).vsync({ ...showing(), SMODE2: { int: 1 } });
  await daemon.put('dump', dump.bytes);
  for (const backend of BACKENDS) {
    const [fixed, byAlpha, noBack, halved, whole] = await Promise.all([0, 1, 2, 3, 4].map((step) => daemon.shot('dump', { step, backend })));
    assert.deepEqual([fixed.width, fixed.height, fixed.rgb(0, 0), fixed.rgb(0, 9), fixed.rgb(4, 2), fixed.rgb(11, 9)], [12, 10, [0, 0, 96], [0, 255, 0], [40, 0, 77], [40, 204, 0]]);
    assert.deepEqual([byAlpha.rgb(4, 2), noBack.rgb(0, 0)], [[50, 0, 72], [40, 204, 0]]);
    assert.deepEqual([halved.height, whole.height, halved.at(3, 0)], [16, 32, [200, 0, 0, 32]]);
  }
});

test('with two buffers, the ids, depth, fog and history are of the draws that made the picture', async () => {
  const dump = new Dump().set({ ZBUF: { zbp: 8 }, TEST: { zte: 1, ztst: 2 } });
  for (let step = 0; step < 3; step++) {
    dump.set({ FRAME: { fbp: step % 2, fbw: 1 } }).sprite([0, 0, 64, 32], { color: BLUE, z: 10 * step + 1 });
    dump.sprite([step, 0, step + 1, 1], { color: RED, z: 10 * step + 5, f: 128 }, { fge: 1 }).vsync(showing({ fbp: 1 - (step % 2) }));
  }
  const picture = await play(dump, { step: 2 });
  assert.deepEqual(picture.where(([r]) => r), [[1, 0]]);
  const [id, depth, fog] = await Promise.all(['id', 'depth', 'fog'].map((buffer) => daemon.shot('dump', { step: 2, buffer })));
  assert.deepEqual([id, depth, fog].map((buffer) => [buffer.at(0, 0), buffer.at(1, 0)]), [[1, 2], [11, 15], [255, 128]]);
  const { fragments, color } = (await daemon.get('/v1/pixel?map=dump&step=2&x=1&y=0')).json();
  assert.deepEqual([fragments.map(({ name }) => name), color], [['draw 0', 'draw 1'], [127, 0, 0, 128]]);
  const { count: drawn, draws } = (await daemon.get('/v1/draws?map=dump&step=2')).json();
  assert.deepEqual([drawn, draws.map(({ off_screen }) => off_screen), draws[1].box], [4, [false, false, true, true], [1, 0, 1, 1]]);
  assert.deepEqual((await daemon.shot('dump', { step: 2, upto: 1 })).at(1, 0), BLUE);
  assert.deepEqual((await daemon.shot('dump', { step: 2, hide: ['draw 1'] })).at(1, 0), BLUE);
  assert.deepEqual((await daemon.shot('dump', { step: 2, off: ['fog'] })).at(1, 0), RED);
  assert.deepEqual((await daemon.get('/v1/shot?map=dump&step=2&memory=8,1,48&format=raw')).bytes.readUInt32LE(8), 25);
});

test('steps are the same in any order, and a seek starts from a checkpoint', async () => {
  const dump = new Dump().set({ ALPHA: { b: 2, c: 2, d: 1, fix: 128 } });
  for (let step = 0; step < 100; step++) dump.sprite([0, 0, 64, 32], { color: [2, 1, 0] }, { abe: 1 }).vsync();
  await daemon.put('counter', dump.bytes);
  for (const [n, step] of [99, 3, 70, 0, 71, 35].entries()) {
    const picture = await daemon.shot('counter', { step });
    assert.deepEqual(picture.rgb(9, 9), [2 * step + 2, step + 1, 0]);
    assert.ok(n === 0 || picture.headers.get('refshot-frames-drawn') <= 12);
  }
});

test('a dump that is cut short plays up to there, with a warning', async () => {
  const { bytes } = simple().sprite([0, 0, 1, 1], { color: GREEN }).sprite([1, 0, 2, 1], { color: BLUE });
  const { steps, warnings } = await daemon.put('cut', bytes.subarray(0, -5));
  assert.equal(steps, 2);
  assert.match(warnings[0], /cut short; it plays up to offset \d+/);
  const picture = await daemon.shot('cut', { step: 1 });
  assert.deepEqual([picture.at(0, 0), picture.at(1, 0), picture.at(2, 3)], [GREEN, NOTHING, RED]);
});

test('other damage is refused with its offset, and the earlier map stays', async () => {
  const { bytes } = simple();
  await daemon.put('kept', bytes);
  const patched = (offset, data) => Buffer.concat([bytes.subarray(0, offset), data, bytes.subarray(offset + data.length)]);
  const first = 49 + 4194813 + 8192;
  for (const [damaged, message] of [
    [patched(first, Buffer.of(9)), `offset ${first}: the packet's type is 9`],
    [patched(first + 1, Buffer.of(4)), `offset ${first + 1}: the packet's path is 4`],
    [patched(first + 2, words([17])), `offset ${first + 2}: .* not whole quadwords`],
    [patched(49, words([10])), 'offset 49: the state is version 10'],
    [patched(4, words([35])), "offset 4: the header's size"],
    [patched(12, words([1000])), 'offset 49: the state has 1000 bytes'],
    [bytes.subarray(0, 5000), 'offset 5000: the dump ends before its first packet'],
  ]) await daemon.refuses(400, new RegExp(message), 'PUT', '/v1/maps/kept', damaged);
  assert.equal(count(await daemon.shot('kept'), RED), 40);
  await daemon.refusesShot(/camera: a dump map has no camera/, 'kept', { camera: 'main' });
  await daemon.refusesShot(/memory.psm/, 'kept', { memory: { fbw: 1, psm: 3 } });
  await daemon.refusesShot(/memory/, 'field', { memory: { fbw: 1 } });
  const endless = Buffer.concat([bytes, Buffer.alloc(200000, Buffer.of(1, 0))]);
  await daemon.refuses(413, /at most 100000 steps/, 'PUT', '/v1/maps/kept', endless);
});

test('damage to the compression is named as that, and not as the packets that it garbles', async () => {
  const { bytes } = simple();
  const packed = squeeze('zstd', Buffer.concat([bytes, Buffer.alloc(3 << 20, 9)]));
  await daemon.refuses(400, /the packet's type is 9/, 'PUT', '/v1/maps/bad', packed);
  packed[packed.length - 1] ^= 1;
  await daemon.refuses(400, /once unpacked: the compression is damaged/, 'PUT', '/v1/maps/bad', packed);
});

test('a suite on a dump names the draw that moved, and may read memory', async () => {
  const frame = (x) => new Dump().sprite([0, 0, 64, 32], { color: BLUE }).sprite([x, 4, x + 4, 8], { color: RED }, { iip: 1 }).vsync().bytes;
  const shots = [{ name: 'shown', map: 'frame.gs' }, { name: 'unused', map: 'frame.gs', memory: { fbp: 9, fbw: 1 } }];
  const work = new Workspace({ 'frame.gs': frame(4), 'suite.json': { shots } });
  await work.run(0, 'check suite.json --update');
  work.write('frame.gs', frame(20));
  assert.match((await work.run(1, 'check suite.json')).out, /shown: 32 pixels; draw 1 moved.*\n1 passed, 1 changed/s);
});

test('a dump is known by its signature, whatever its length and its memory', async () => {
  const memory = Buffer.alloc(MEMORY, 'THE LEGEND OF ZELDA  \x20\x02\x0a\x03\x01\x01\x00\xff\xff\x00\x00');
  const { bytes } = new Dump({ memory }).sprite([2, 3, 10, 8], { color: RED }).vsync();
  const rest = -bytes.length & 0x7fff;
  const readBack = Buffer.from([2, 0, 0, 0, 0]);
  const padding = [...(rest % 2 ? [readBack] : []), Buffer.alloc(rest - 5 * (rest % 2), Buffer.from([1, 0]))];
  const padded = Buffer.concat([bytes, ...padding]);
  assert.equal(padded.length % 0x8000, 0);
  for (const file of [bytes, padded]) assert.equal((await daemon.put('dump', file)).kind, 'dump');
});
