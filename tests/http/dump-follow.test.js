// Depth, fog, ids and histories through whatever carries a dump's pixels to the screen. The same draws made straight
// on the screen are the evidence.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { randomSource, startDaemon } from './support/daemon.js';
import { Dump, PSM, SPRITE, STRIP, TRIANGLE, showing, words } from './support/gs.js';
import { range, replay } from './support/replay.js';

const daemon = await startDaemon();
const [WIDTH, HEIGHT, DRAWS] = [64, 32, 7];
const WORK = { fbp: 20, fbw: 1 };
const SCREEN = { fbp: 0, fbw: 1 };
const OWNED = ['depth', 'fog', 'id'];

/** A backdrop, and seeded triangles that cut through each other, each a draw with its own fog. */
function scene(dump, frame = SCREEN, seed = 1) {
  const random = randomSource(seed * 7919);
  dump.set({ FRAME: frame, ZBUF: { zbp: 8 }, TEST: { zte: 1, ztst: 1 } }).sprite([0, 0, WIDTH, HEIGHT], { color: [8, 16, 24], z: 1 });
  for (let i = 1; i < DRAWS; i++) {
    const corner = (x, y) => ({ x: x + random(24), y: y + random(12), z: 2 + random(60000), f: random(256), color: range(3, () => random(256)) });
    dump.set({ TEST: { zte: 1, ztst: 2 }, FOGCOL: { rgb: i } }).draw({ type: TRIANGLE, iip: 1, fge: 1 }, [corner(0, 0), corner(40, 4), corner(16, 20)]);
  }
  return dump.set({ ZBUF: { zbp: 8, zmsk: 1 }, TEST: { zte: 1, ztst: 1 } });
}

const reading = ({ fbp, fbw, psm = 0 }, more = {}) => ({ TEX0: { tbp: 32 * fbp, tbw: fbw, psm, tw: 6, th: 5, tfx: 1, ...more }, CLAMP: { wms: 1, wmt: 1 } });
const stretch = (dump, [x0, y0, x1, y1], [u0, v0, u1, v1], prim = {}) =>
  dump.draw({ type: SPRITE, tme: 1, fst: 1, ...prim }, [{ x: x0, y: y0, u: u0, v: v0 }, { x: x1, y: y1, u: u1, v: v1 }]);
const blit = (dump, from, to) => dump.set({ FRAME: to, ...reading(from) }).blit(WIDTH, HEIGHT);
const block = ({ fbp, fbw, psm = 0 }) => ({ bp: 32 * fbp, bw: fbw, psm });

const ownedOf = async (map, fields) => Object.fromEntries(await Promise.all(OWNED.map(async (buffer) => [buffer, await daemon.shot(map, { buffer, ...fields })])));
const historyOf = async (x, y, fields) => (await daemon.ok('POST', '/v1/pixel', { map: 'dump', x, y, ...fields })).json();

await daemon.put('direct', scene(new Dump()).vsync().bytes);
const direct = await ownedOf('direct');

/** `from` gives the direct picture's pixel that each pixel shows, or null for one that no draw owns. */
async function assertOwners(from = (x, y) => [x, y], fields = {}) {
  for (const [buffer, picture] of Object.entries(await ownedOf('dump', fields))) {
    const expected = (x, y) => (from(x, y) ? direct[buffer].at(...from(x, y)) : buffer === 'fog' ? 255 : 0);
    assert.deepEqual(picture.where((value, x, y) => value !== expected(x, y)).slice(0, 4), [], buffer);
  }
}

async function assertHistoriesEndOnThePicture(fields = {}) {
  const picture = await daemon.shot('dump', fields);
  for (const [x, y] of [[0, 0], [21, 11], [33, 17], [picture.width - 1, picture.height - 1]]) {
    const { fragments } = await historyOf(x, y, fields);
    assert.deepEqual(fragments.at(-1).color.slice(0, 3), picture.rgb(x, y), `${x},${y}`);
  }
}

test('the scene has something to follow', () => {
  assert.equal(new Set(direct.id.values).size, DRAWS);
  assert.ok(new Set(direct.depth.values).size > 200 && new Set(direct.fog.values).size > 50);
});

const CARRIERS = {
  'one sprite': (dump) => blit(dump, WORK, SCREEN),
  'strips, each a draw': (dump) => range(4).forEach((i) => stretch(dump.set({ FRAME: SCREEN, ...reading(WORK), FOGCOL: { rgb: i } }), [16 * i, 0, 16 * i + 16, 32], [16 * i, 0, 16 * i + 16, 32])),
  'two flat triangles': (dump) =>
    dump.set({ FRAME: SCREEN, ...reading(WORK) }).draw({ type: STRIP, tme: 1 }, [[0, 0], [1, 0], [0, 1], [1, 1]].map(([s, t]) => ({ x: 64 * s, y: 32 * t, s: s + 1 / 128, t: t + 1 / 64 }))),
  'a local transfer': (dump) => dump.copy(block(WORK), [0, 0, WIDTH, HEIGHT], block(SCREEN), [0, 0]),
  'a transfer and then a sprite': (dump) => blit(dump.copy(block(WORK), [0, 0, WIDTH, HEIGHT], block({ fbp: 30, fbw: 1 }), [0, 0]), { fbp: 30, fbw: 1 }, SCREEN),
  'a sprite that reads 24 bits': (dump) => blit(dump, { ...WORK, psm: PSM.CT24 }, SCREEN),
};
for (const [name, carry] of Object.entries(CARRIERS))
  test(`owners come through ${name}`, async () => {
    const dump = scene(new Dump(), WORK);
    carry(dump);
    await replay(daemon, dump);
    await assertOwners();
    await assertHistoriesEndOnThePicture();
  });

test('owners come through a change of format', async () => {
  const screen = { ...SCREEN, psm: PSM.CT16 };
  await replay(daemon, blit(scene(new Dump(), WORK), WORK, screen), showing(screen));
  await assertOwners();
  await assertHistoriesEndOnThePicture();
});

test('a scaled, mirrored or moved copy takes the owner of the texel that it samples', async () => {
  const copied = (...places) => replay(daemon, stretch(scene(new Dump(), WORK).set({ FRAME: SCREEN, ...reading(WORK) }), ...places));
  await copied([0, 0, 64, 32], [16, 8, 48, 24]);
  await assertOwners((x, y) => [16 + (x >> 1), 8 + (y >> 1)]);
  await copied([0, 0, 32, 16], [0, 0, 64, 32]);
  await assertOwners((x, y) => (x < 32 && y < 16 ? [2 * x, 2 * y] : null));
  await copied([0, 0, 64, 32], [63.5, 0, 0, 32]);
  await assertOwners((x, y) => [Math.floor(63.5 - (63.5 * x) / 64), y]);
  await replay(daemon, scene(new Dump(), WORK).copy(block(WORK), [10, 4, 40, 20], block(SCREEN), [3, 5]));
  await assertOwners((x, y) => (x >= 3 && x < 43 && y >= 5 && y < 25 ? [x + 7, y - 1] : null));
});

test('a filtered copy takes the heaviest texel, and the first on a tie', async () => {
  // A texel's centre is at a half, so a whole coordinate weighs two alike.
  for (const [shift, dx] of [[0.75, 0], [1, 0], [1.0625, 1], [1.5, 1]]) {
    const dump = scene(new Dump(), WORK).set({ FRAME: SCREEN, ...reading(WORK), TEX1: { mmag: 1, mmin: 1 } });
    await replay(daemon, stretch(dump, [0, 0, 64, 32], [shift, 0.5, 64 + shift, 32.5]));
    await assertOwners((x, y) => [Math.min(63, x + dx), y]);
    await assertHistoriesEndOnThePicture();
  }
});

test('a blended copy owns the pixels where it outweighs what is there', async () => {
  for (const [fix, isHeavier] of [[40, false], [64, false], [65, true]]) {
    const dump = scene(new Dump(), WORK).set({ FRAME: SCREEN }).sprite([0, 0, 64, 32], { color: [200, 0, 0] });
    await replay(daemon, dump.set({ ...reading(WORK), ALPHA: { b: 1, c: 2, d: 1, fix } }).blit(64, 32, 0, 0, { abe: 1 }));
    if (isHeavier) await assertOwners();
    else assert.deepEqual([...new Set((await daemon.shot('dump', { buffer: 'id' })).values)], [DRAWS + 1]);
  }
});

test('a fade and a blur are in the history, and own nothing', async () => {
  const dump = scene(new Dump(), WORK);
  dump.set({ ALPHA: { b: 1, d: 1 } }).sprite([0, 0, 64, 32], { color: [0, 0, 0, 100] }, { abe: 1 });
  stretch(dump.set({ ...reading(WORK), ALPHA: { b: 1, c: 2, d: 1, fix: 50 } }), [0, 0, 64, 32], [1, 0, 65, 32], { abe: 1 });
  await replay(daemon, blit(dump, WORK, SCREEN));
  await assertOwners();
  const { fragments } = await historyOf(0, 0);
  assert.deepEqual(fragments.map(({ name, role }) => [name, role]), [['draw 0', 'draw'], ['draw 7', 'effect'], ['draw 8', 'effect'], ['draw 9', 'copy']]);
  await assertHistoriesEndOnThePicture();
});

test('what is drawn or uploaded over the copy takes its place', async () => {
  const dump = blit(scene(new Dump(), WORK), WORK, SCREEN).sprite([0, 0, 8, 8], { color: [255, 255, 0] });
  await replay(daemon, dump.upload(block(SCREEN), [56, 24, 8, 8], words(range(64, () => 0x80112233))));
  const ids = await daemon.shot('dump', { buffer: 'id' });
  assert.deepEqual([ids.at(7, 7), ids.at(56, 24), ids.at(55, 24)], [DRAWS + 2, 0, direct.id.at(55, 24)]);
  assert.equal((await historyOf(60, 30)).fragments.at(-1).kind, 'upload');
  await assertHistoriesEndOnThePicture();
});

test('an upload in another format takes the pages that it fills', async () => {
  const wide = { fbp: 20, fbw: 3 };
  const dump = new Dump().set({ FRAME: wide, SCISSOR: { x1: 191, y1: 31 } }).sprite([0, 0, 192, 32]);
  await replay(daemon, dump.upload({ bp: 32 * 21, bw: 2, psm: PSM.T8 }, [0, 0, 128, 64], Buffer.alloc(8192, 9)), showing({ ...wide, width: 192 }));
  const ids = await daemon.shot('dump', { buffer: 'id' });
  assert.deepEqual([63, 64, 127, 128].map((x) => ids.at(x, 31)), [1, 0, 0, 1]);
});

test('a history has the draws that made the pixel, then each copy', async () => {
  const between = { fbp: 30, fbw: 1 };
  await replay(daemon, blit(scene(new Dump(), WORK).copy(block(WORK), [0, 0, 60, 30], block(between), [4, 2]), between, SCREEN));
  const { fragments: expected } = (await daemon.ok('POST', '/v1/pixel', { map: 'direct', x: 26, y: 14 })).json();
  const { fragments } = await historyOf(30, 16);
  const essence = ({ name, result, color, z }) => [name, result, color, z];
  assert.ok(expected.length > 2);
  assert.deepEqual(fragments.slice(0, -2).map(essence), expected.map(essence));
  assert.deepEqual(fragments.slice(-3).map(({ kind, buffer, at }) => [kind, buffer.bp, at]), [['draw', 640, [26, 14]], ['copy', 960, [30, 16]], ['draw', 0, [30, 16]]]);
});

test('a copy at the start of the next frame reaches back to the draws of the step before', async () => {
  const dump = scene(new Dump(), WORK).vsync();
  await replay(daemon, scene(blit(dump, WORK, SCREEN), WORK, 2));
  await assertOwners(undefined, { step: 1 });
  const { fragments } = await historyOf(0, 0, { step: 1 });
  assert.deepEqual(fragments.map(({ name, step }) => [name, step]), [['draw 0', 0], ['draw 0', 1]]);
  assert.notEqual(fragments[0].id, fragments[1].id);
  await assertHistoriesEndOnThePicture({ step: 1 });
});

test('of two circuits the heavier owns the pixel, and the history shows both and their merge', async () => {
  const other = { fbp: 30, fbw: 1 };
  for (const [alp, heavier] of [[200, 1], [128, 1], [100, 2]]) {
    const [first, second] = heavier === 1 ? [WORK, other] : [other, WORK];
    const dump = scene(new Dump(), WORK).set({ FRAME: other }).sprite([0, 0, 64, 32], { color: [250, 10, 10] });
    await replay(daemon, dump, { ...showing(first), ...showing(second, 2), PMODE: { en1: 1, en2: 1, mmod: 1, alp } });
    await assertOwners();
    const merge = (await historyOf(21, 11)).fragments.at(-1);
    assert.equal(merge.kind, 'merge');
    assert.deepEqual(merge.circuits.map(({ circuit, weight }) => [circuit, weight]), [[1, alp], [2, 255 - alp]]);
    assert.deepEqual(merge.circuits[2 - heavier].fragments.map(({ name }) => name), ['draw 7']);
    await assertHistoriesEndOnThePicture();
  }
});

test('after upto the copies still run', async () => {
  await replay(daemon, blit(scene(new Dump(), WORK), WORK, SCREEN));
  for (const upto of [1, 3, DRAWS]) {
    const [copied, straight] = [await daemon.hashes('dump', { upto }), await daemon.hashes('direct', { upto })];
    assert.deepEqual(copied, straight, `upto ${upto}`);
  }
});

test('follow=false gives the shown buffer its own, and following changes no colour', async () => {
  await replay(daemon, blit(scene(new Dump(), WORK), WORK, SCREEN));
  const own = await ownedOf('dump', { follow: false });
  assert.deepEqual([[...new Set(own.id.values)], [...new Set(own.fog.values)]], [[DRAWS + 1], [255]]);
  assert.deepEqual((await historyOf(21, 11, { follow: false })).fragments.map(({ name }) => name), ['draw 7']);
  const unfollowed = await daemon.hashes('dump', { follow: false });
  assert.equal(unfollowed.color, (await daemon.hashes('dump')).color);
  assert.deepEqual(await daemon.hashes(await daemon.drawlist('dump', { follow: false })), unfollowed);
});
