// The tricks that games play on the GS, each in small, with results that are worked out here.
import assert from 'node:assert/strict';
import test from 'node:test';

import { startDaemon } from './support/daemon.js';
import { Dump, POINT, PSM, SPRITE, STRIP, TRIANGLE, channels, halves, showing, word, words } from './support/gs.js';
import { BLUE, GREEN, RED, WHITE } from './support/maps.js';
import { range, replay, row } from './support/replay.js';

const daemon = await startDaemon();
const play = (dump, display) => replay(daemon, dump, display);
const NOTHING = [0, 0, 0, 0];
const DECAL = { tbw: 1, tw: 6, th: 6, tcc: 1, tfx: 1 };
const TEXTURE = 1024;
const FLUSH = { TEXFLUSH: {} };
const wordAt = (picture, x, y) => word(picture.at(x, y));

/** Each texel is [x, y, 7, 128]. */
const ramp = (bp = TEXTURE, bw = 1, dump = new Dump()) => dump.upload({ bp, bw }, [0, 0, 64 * bw, 32], words(range(2048 * bw, (i) => word([i % (64 * bw), Math.floor(i / 64 / bw), 7]))));

/** One draw of sprites, each [x0, y0, x1, y1, u, v], with a texel for a pixel. */
const sprites = (dump, list, prim = {}) =>
  dump.draw({ type: SPRITE, tme: 1, fst: 1, ...prim }, list.flatMap(([x0, y0, x1, y1, u, v]) => [{ x: x0, y: y0, u: u + 0.5, v: v + 0.5 }, { x: x1, y: y1, u: u + x1 - x0 + 0.5, v: v + y1 - y0 + 0.5 }]));

/** 8 x 8 pixels, with S and T over `texels` of a texture of 64. */
const quad = (dump, q, texels = 8) =>
  dump.draw({ type: STRIP, tme: 1 }, range(4, (i) => ({ x: 8 * (i & 1), y: 4 * (i & 2), s: (q * (texels * (i & 1) + 0.5)) / 64, t: (q * (texels * (i >> 1) + 0.5)) / 64, q })));

/** Entry n is [n, 0, 0, 128]; the second and third eight of each 32 change places in memory. */
const palette = (dump, entry = (n) => word([n, 0, 0])) => dump.upload({ bp: 2000 }, [0, 0, 16, 16], words(range(256, (i) => entry((i & 0xe7) | ((i & 8) << 1) | ((i & 16) >> 1)))));
const nibbles = (dump) => dump.upload({ bp: TEXTURE, bw: 2, psm: PSM.T4 }, [0, 0, 32, 1], Buffer.from(range(16, (i) => 0x10 + 0x22 * (i % 8))));

test('a texture shuffle swaps the halves of each pixel in place, as both sprites read the page as it was', async () => {
  const dump = ramp(0).set({ TEXA: { ta1: 128 }, FRAME: { fbw: 1, psm: PSM.CT16 }, SCISSOR: { x1: 63, y1: 63 }, TEX0: { ...DECAL, psm: PSM.CT16 }, ...FLUSH });
  const picture = await play(sprites(dump, [[0, 0, 8, 8, 8, 0], [8, 0, 16, 8, 0, 0]]));
  assert.deepEqual([picture.at(5, 3), picture.at(8, 3)], [[7, 128, 5, 3], [8, 3, 7, 128]]);
});

test('a shuffle of a 16-bit view moves the green of Z into alpha, for fog', async () => {
  const dump = new Dump().set({ ZBUF: { zbp: 8 } }).sprite([0, 0, 64, 32], { color: [1, 2, 3, 4], z: 0x9a00 });
  dump.set({ ZBUF: { zbp: 8, zmsk: 1 }, TEXA: { ta1: 128 }, FRAME: { fbw: 1, psm: PSM.CT16, mask: 0x3fff }, TEX0: { ...DECAL, tbp: 256, psm: PSM.Z16 }, ...FLUSH });
  assert.deepEqual((await play(sprites(dump, [[8, 0, 16, 8, 0, 0]]))).at(2, 2), [1, 2, 3, 0x9a]);
});

test('a channel shuffle reads red as an index, through a palette, into green', async () => {
  const dump = palette(ramp(0), (n) => word([0, 255 - n, 0])).set({ FRAME: { fbw: 1, mask: 0xffff00ff }, TEX0: { ...DECAL, tbw: 2, tw: 7, psm: PSM.T8, cbp: 2000, cld: 1 }, ...FLUSH });
  const picture = await play(sprites(dump, range(8, (i) => [8 * i, 0, 8 * i + 8, 2, 16 * i, 0])));
  assert.deepEqual(row(picture, 64, 1), range(64, (x) => [x, 255 - x, 7, 128]));
});

test('a quad that moves its own frame has no seam, and a sprite never sees its own pixels', async () => {
  const corners = range(4, (i) => ({ x: 8 + 8 * (i & 1), y: 4 * (i & 2), u: 6.5 + 8 * (i & 1), v: 0.5 + 4 * (i & 2) }));
  for (const move of [(dump) => dump.draw({ type: STRIP, tme: 1, fst: 1 }, corners), (dump) => sprites(dump, [[8, 0, 16, 8, 6, 0]])]) {
    const picture = await play(move(ramp(0).set({ TEX0: DECAL, ...FLUSH })));
    for (let y = 0; y < 8; y++) assert.deepEqual(row(picture, 18, y).map(([x]) => x), range(18, (x) => (x >= 8 && x < 16 ? x - 2 : x)));
  }
});

test('a primitive sees earlier ones of its draw after TEXFLUSH, or from another page of the texture', async () => {
  const start = () => ramp(0, 2).set({ FRAME: { fbw: 2 }, SCISSOR: { x1: 127, y1: 31 }, TEX0: { ...DECAL, tbw: 2, tw: 7 }, ...FLUSH });
  const redAt = async (dump, x) => (await play(dump, showing({ fbw: 2, width: 128 }))).at(x, 1)[0];
  const [first, second] = [[8, 0, 16, 8, 0, 0], [16, 0, 24, 8, 8, 0]];
  assert.equal(await redAt(sprites(start(), [first, second]), 19), 11);
  assert.equal(await redAt(sprites(sprites(start(), [first]).set(FLUSH), [second]), 19), 3);
  assert.equal(await redAt(sprites(start(), [[72, 0, 80, 8, 0, 0], [16, 0, 24, 8, 72, 0]]), 19), 3);
});

test('a region clamp reaches past the stated size, but a side over 1024 repeats one texel', async () => {
  const region = ramp().set({ TEX0: { ...DECAL, tbp: TEXTURE, tw: 3, th: 3 }, CLAMP: { wms: 2, wmt: 2, maxu: 40, maxv: 7 } });
  assert.deepEqual(row(await play(region.blit(64, 8)), 64).map(([x]) => x), range(64, (x) => Math.min(x, 40)));
  const wide = ramp().set({ TEX0: { ...DECAL, tbp: TEXTURE, tw: 11 } });
  assert.deepEqual((await play(wide.blit(64, 8))).at(20, 5), [0, 5, 7, 128]);
});

test('only the ratios of S, T and Q count, however large, small or negative they are', async () => {
  for (const q of [1, 2 ** 100, 2 ** -40, -2]) {
    const picture = await play(quad(ramp().set({ TEX0: { ...DECAL, tbp: TEXTURE } }), q));
    assert.deepEqual(row(picture, 8, 2), range(8, (x) => [x, 2, 7, 128]), `${q}`);
  }
});

test('Q chooses the mip level, and the filter for magnifying or minifying', async () => {
  const levels = new Dump();
  [RED, GREEN, BLUE].forEach((color, n) => levels.upload({ bp: TEXTURE + 64 * n }, [0, 0, 16, 16], words(Array(256).fill(word(color)))));
  levels.set({ TEX0: { ...DECAL, tbp: TEXTURE }, MIPTBP1: { tbp1: TEXTURE + 64, tbw1: 1, tbp2: TEXTURE + 128, tbw2: 1 }, TEX1: { mxl: 2, mmin: 2 } });
  [1, 0.5, 0.25, 0.01].forEach((q, n) => quad(levels.set({ SCISSOR: { x0: n, x1: n, y1: 31 } }), q));
  assert.deepEqual(row(await play(levels), 4), [RED, GREEN, BLUE, BLUE]);

  const stripes = () => new Dump().upload({ bp: TEXTURE }, [0, 0, 8, 8], words(range(64, (i) => word([200 * (i & 1), 0, 0]))));
  const redAt = async (q) => (await play(quad(stripes().set({ TEX0: { ...DECAL, tbp: TEXTURE }, TEX1: { mxl: 1, mmag: 1 } }), q, 2))).at(1, 1)[0];
  assert.deepEqual([await redAt(2), await redAt(0.5)], [50, 0]);
});

test('a frame in a format of high bits writes those bits alone', async () => {
  for (const [psm, expected] of [[PSM.T8H, 0xa5112233], [PSM.T4HL, 0x35112233], [PSM.T4HH, 0xac112233]]) {
    const dump = new Dump().sprite([0, 0, 8, 8], { color: channels(0x3c112233) }).set({ FRAME: { fbw: 1, psm } }).sprite([0, 0, 8, 8], { color: [9, 9, 9, 0xa5] });
    assert.equal(wordAt(await play(dump), 3, 3), expected);
  }
});

test('where colour and Z share a word, each keeps the bits that the other leaves', async () => {
  const dump = new Dump().set({ FRAME: { fbw: 1, mask: 0xffffff }, ZBUF: { zbp: 0, psm: 1 } }).sprite([0, 0, 64, 32], { color: [1, 2, 3, 0xa5], z: 0x123456 });
  assert.equal((await play(dump)).where((pixel) => word(pixel) === 0xa5123456).length, 2048);
});

test('a clear of half the height clears it all, with Z laid over the other half', async () => {
  const dump = ramp(32, 1, ramp(0)).set({ ZBUF: { zbp: 1 } }).sprite([0, 0, 64, 32], { color: BLUE, z: word(BLUE) });
  assert.equal((await play(dump, showing({ height: 64 }))).where((pixel) => word(pixel) === word(BLUE)).length, 4096);
});

test('a frame is at most 32 pages wide, and wraps at the end of memory', async () => {
  const tall = { SCISSOR: { x1: 63, y1: 63 } };
  const wide = new Dump().set({ ...tall, FRAME: { fbw: 40 } }).sprite([0, 32, 8, 40], { color: RED });
  assert.deepEqual((await play(wide, showing({ fbp: 32 }))).at(7, 7), RED);
  const last = new Dump().set({ ...tall, FRAME: { fbp: 511, fbw: 1 } }).sprite([0, 30, 8, 34], { color: RED });
  assert.equal((await play(last)).where(([r]) => r).length, 16);
});

test('a palette of 256 serves as 16 banks, and one read as CSM2 gives the top row of the square', async () => {
  const loaded = () => nibbles(palette(new Dump())).set({ TEX0: { ...DECAL, tbp: TEXTURE, tbw: 2, psm: PSM.T8, cbp: 2000, cld: 1 } });
  const reds = async (TEX2) => row(await play(loaded().set({ TEX2 }).blit(16, 1)), 16).map(([r]) => r);
  assert.deepEqual(await reds({ psm: PSM.T4, csa: 5 }), range(16, (x) => 80 + x));
  assert.deepEqual(await reds({ psm: PSM.T4, csm: 1 }), range(16, (x) => (x < 8 ? x : x + 8)));
});

test('a palette may be drawn, and each load takes what is there by then', async () => {
  const dump = nibbles(new Dump());
  [RED, GREEN].forEach((color, y) => {
    dump.set({ FRAME: { fbp: 60, fbw: 1 } }).draw({ type: POINT }, [{ x: 3, y: 0, color }]);
    dump.set({ FRAME: { fbw: 1 }, TEX0: { ...DECAL, tbp: TEXTURE, tbw: 2, psm: PSM.T4, cbp: 60 * 32, cld: 1 } }).blit(16, 1, 0, y);
  });
  const picture = await play(dump);
  assert.deepEqual([picture.at(3, 0), picture.at(3, 1), picture.at(4, 1)], [RED, GREEN, NOTHING]);
});

test('a bloom halves the frame with a filter, and adds it back', async () => {
  const dump = ramp(0).set({ FRAME: { fbp: 4, fbw: 1 }, TEX0: DECAL, TEX1: { mmag: 1, mmin: 1 }, ...FLUSH });
  dump.draw({ type: SPRITE, tme: 1, fst: 1 }, [{ x: 0, y: 0, u: 1, v: 1 }, { x: 32, y: 16, u: 65, v: 33 }]);
  dump.set({ FRAME: { fbw: 1 }, TEX0: { ...DECAL, tbp: 128 }, TEX1: {}, ALPHA: { b: 2, c: 2, d: 1, fix: 128 }, ...FLUSH });
  const picture = await play(dump.draw({ type: SPRITE, tme: 1, fst: 1, abe: 1 }, [{ x: 0, y: 0 }, { x: 64, y: 32, u: 32, v: 16 }]));
  assert.deepEqual(row(picture, 64, 11), range(64, (x) => [x + (x & ~1), 21, 14, 128]));
});

test('a shadow volume is counted in a channel that wraps, and DATE shades where alpha was set', async () => {
  const [add, subtract] = [{ b: 2, c: 2, d: 1, fix: 128 }, { a: 2, c: 2, d: 1, fix: 128 }];
  const dump = new Dump().sprite([0, 0, 64, 32], { color: [200, 200, 200, 0] }).set({ FRAME: { fbp: 4, fbw: 1 }, COLCLAMP: {} });
  dump.set({ ALPHA: subtract }).sprite([4, 0, 12, 8], { color: [1, 0, 0] }, { abe: 1 }).set({ ALPHA: add }).sprite([0, 0, 8, 8], { color: [1, 0, 0] }, { abe: 1 });
  dump.set({ FRAME: { fbw: 1, mask: 0xffffff }, TEXA: { ta0: 128, aem: 1 }, TEX0: { ...DECAL, tbp: 128, psm: PSM.CT24 }, ...FLUSH }).blit(64, 32);
  dump.set({ FRAME: { fbw: 1 }, TEST: { zte: 1, ztst: 1, date: 1, datm: 1 } }).sprite([0, 0, 64, 32], { color: [50, 50, 50] });
  assert.deepEqual(row(await play(dump), 16).map(([r]) => r), range(16, (x) => (x < 12 && x >> 2 !== 1 ? 50 : 200)));
});

test('what fails the alpha test writes nothing, colour, Z, or colour without alpha', async () => {
  const dump = new Dump().set({ ZBUF: { zbp: 1 } });
  for (let afail = 0; afail < 4; afail++) dump.set({ TEST: { zte: 1, ztst: 1, ate: 1, afail } }).sprite([afail, 0, afail + 1, 1], { color: RED, z: 9 });
  assert.deepEqual(row(await play(dump), 4), [NOTHING, RED, NOTHING, [255, 0, 0, 0]]);
  assert.deepEqual(row(await daemon.shot('dump', { memory: { fbp: 1, fbw: 1, psm: PSM.Z32 } }), 4).map(([z]) => z), [0, 0, 9, 0]);
});

test('a primitive is drawn with the state at its last vertex, and AA1 does nothing to a sprite', async () => {
  const corner = (x, y) => ['XYZ2', { x: 16 * x, y: 16 * y }];
  const dump = new Dump().set([['PRIM', { type: TRIANGLE }], ['RGBAQ', { rgba: word(WHITE) }], corner(0, 0), corner(8, 0), ['FRAME', { fbw: 1, mask: 0xff }], corner(0, 8)]);
  const picture = await play(dump.sprite([20, 0, 24, 4], { color: RED.with(1, 9) }, { aa1: 1 }));
  assert.deepEqual([picture.at(1, 1), picture.where(([, g]) => g === 9).length], [[0, 255, 255, 128], 16]);
});

test('a film comes in macroblocks, each sent with a new position alone', async () => {
  const dump = new Dump().set({ BITBLTBUF: { dbw: 1, dpsm: PSM.CT16 }, TRXREG: { w: 16, h: 16 } });
  for (let n = 0; n < 8; n++) dump.set({ TRXPOS: { dx: 16 * (n >> 1), dy: 16 * (n & 1) }, TRXDIR: {} }).image(halves(range(256, (i) => n | (i % 16 << 5) | (i >> 4 << 10))));
  const picture = await play(dump, showing({ psm: PSM.CT16 }));
  assert.deepEqual(range(64, (x) => picture.rgb(x, 21)), range(64, (x) => [16 * (x >> 4) + 8, 8 * (x % 16), 40]));
});

test('an upload goes on past a vertical sync, and a download changes nothing', async () => {
  const dump = new Dump().upload({ bp: 0 }, [0, 0, 4, 2], words(Array(4).fill(word(RED)))).vsync().image(words(Array(4).fill(word(GREEN))));
  await daemon.put('dump', dump.set({ BITBLTBUF: { sbw: 1, dbw: 1 }, TRXPOS: { dx: 8 }, TRXDIR: { dir: 1 } }).vsync().bytes);
  const [before, after] = await Promise.all([0, 1].map((step) => daemon.shot('dump', { step })));
  assert.deepEqual([before.at(3, 0), before.at(3, 1), after.at(3, 1), after.where(([, , , a]) => a).length], [RED, NOTHING, GREEN, 8]);
});
