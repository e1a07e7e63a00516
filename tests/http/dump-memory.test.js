// Local memory, palettes and the GS's pipeline, on dumps that the tests write.
import assert from 'node:assert/strict';
import test from 'node:test';

import { BACKENDS, randomSource, startDaemon } from './support/daemon.js';
import { Dump, LINE, MEMORY, PSM, SPRITE, TRIANGLE, bitAddress, bitsOf, channels, getBits, halves, memoryOf, setBits, showing, word, words } from './support/gs.js';
import { BLUE, GREEN, RED, WHITE } from './support/maps.js';
import { range, replay, row } from './support/replay.js';

const daemon = await startDaemon();
const play = (dump, display) => replay(daemon, dump, display);

test("the tests' own addresses are the documented ones", () => {
  const cases = [['CT32', 0, 10, 100, 50, 0x17860], ['Z32', 0, 10, 100, 50, 0x16060], ['Z32', 5, 1, 8, 16, 0x1600], ['CT16', 0, 10, 100, 40, 0x3920],
    ['CT16S', 0, 10, 100, 40, 0x3520], ['T8', 64, 4, 133, 70, 0xa065], ['T4', 64, 4, 133, 70, 0x7064 + 0.5], ['CT32', 16383, 1, 8, 0, 0]];
  for (const [name, bp, bw, x, y, address] of cases) assert.equal(bitAddress({ bp, bw, psm: PSM[name] }, x, y) / 8, address, name);
});

test('uploads and copies in every format, over each other, leave the memory that the addresses give', async () => {
  const random = randomSource(3);
  const formats = Object.values(PSM);
  const [dump, memory] = [new Dump(), Buffer.alloc(MEMORY)];
  const buffer = (psm, first) => ({ bp: (first + random(200)) % 16384, bw: 2 * (1 + random(2)), psm });
  for (let n = 0; n < 130; n++) {
    const [to, [x, y, w, h]] = [buffer(formats[n % 13], 16300), [random(150), random(70), 1 + random(90), 1 + random(20)]];
    const data = Buffer.from(range(Math.ceil((w * h * bitsOf(to.psm)) / 8), () => random(256)));
    dump.upload(to, [x, y, w, h], data);
    for (let i = 0; i < w * h; i++) setBits(memory, bitAddress(to, x + (i % w), y + Math.floor(i / w)), bitsOf(to.psm), getBits(data, i * bitsOf(to.psm), bitsOf(to.psm)));
    const [far, corner] = [buffer(formats[random(13)], 4000), [random(30), random(30)]];
    const bits = Math.min(bitsOf(to.psm), bitsOf(far.psm));
    dump.copy(to, [x, y, w, h], far, corner);
    for (let i = 0; i < w * h; i++) {
      const [across, down] = [i % w, Math.floor(i / w)];
      setBits(memory, bitAddress(far, corner[0] + across, corner[1] + down), bits, getBits(memory, bitAddress(to, x + across, y + down), bits));
    }
  }
  await play(dump);
  for (const backend of BACKENDS) assert.ok((await memoryOf(daemon, 'dump', { backend })).equals(memory), backend);
  assert.ok((await memoryOf(daemon, await daemon.drawlist('dump').then((list) => ({ ...list, width: 1024, height: 1024, frames: [{ ...list.frames[0], display: { front: { fbw: 16 } } }] })), { memory: null })).equals(memory));
});

test('a 24-bit pixel may straddle packets, a short transfer keeps what came, and HWREG feeds one too', async () => {
  const data = Buffer.from(range(32, (i) => i + 1));
  const dump = new Dump().upload({ bp: 0, psm: PSM.CT24 }, [0, 0, 20, 1], data.subarray(0, 16)).image(data.subarray(16));
  dump.upload({ bp: 0 }, [0, 1, 2, 1], Buffer.alloc(0)).set({ HWREG: { low: word(RED), high: word(BLUE) } }).image(data);
  const picture = await play(dump);
  assert.deepEqual(row(picture, 11), [...range(10, (x) => [3 * x + 1, 3 * x + 2, 3 * x + 3, 0]), [0, 0, 0, 0]]);
  assert.deepEqual(row(picture, 3, 1), [RED, BLUE, [0, 0, 0, 0]]);
});

test('a copy onto itself goes in its own direction, in batches of 128 pixels that run on across rows', async () => {
  const frame = { bp: 0, bw: 1, psm: 0 };
  // Two rows are a batch. The second batch reads row 2 after the first has written it, unless it runs upwards.
  for (const [flipY, expected] of [[0, [1, 1, 2, 2, 4]], [1, [1, 1, 2, 3, 4]]]) {
    const rows = words(range(64 * 5, (i) => 1 + (i >> 6)));
    const picture = await play(new Dump().upload(frame, [0, 0, 64, 5], rows).copy(frame, [0, 0, 64, 4], frame, [0, 1], { flipY }));
    assert.deepEqual(range(5, (y) => picture.at(0, y)[0]), expected);
  }
});

const entry = (i) => word([i, 255 - i, (7 * i) & 255, i >> 1]);
const swapped = (i) => (i & 0xe7) | ((i & 8) << 1) | ((i & 16) >> 1);
const T8 = { tbp: 64, tbw: 2, psm: PSM.T8, tw: 4, th: 4, tcc: 1, tfx: 1, cbp: 128 };
const withPalette = (options) => new Dump(options).upload({ bp: 64, bw: 2, psm: PSM.T8 }, [0, 0, 16, 16], Buffer.from(range(256)))
  .upload({ bp: 128 }, [0, 0, 16, 16], words(range(256, (i) => entry(swapped(i)))));

test('a palette of 256 has bits 3 and 4 swapped, and is what memory held when TEX0 was written', async () => {
  const picture = await play(withPalette().set({ TEX0: { ...T8, cld: 1 } }).upload({ bp: 128 }, [0, 0, 16, 16], Buffer.alloc(1024)).blit(16, 16));
  assert.deepEqual(range(256, (i) => picture.at(i & 15, i >> 4)), range(256, (i) => channels(entry(i))));
});

test('palettes of 16 lie side by side, in 32 or 16 bits, loaded as a square or a row', async () => {
  const T4 = { tbp: 64, tbw: 2, psm: PSM.T4, tw: 4, tcc: 1, tfx: 1 };
  const dump = new Dump().upload({ bp: 64, bw: 2, psm: PSM.T4 }, [0, 0, 16, 1], Buffer.from(range(8, (i) => 0x10 + 0x22 * i)));
  dump.upload({ bp: 128 }, [0, 0, 8, 2], words(range(16, entry))).upload({ bp: 160, psm: PSM.CT16 }, [16, 3, 16, 1], halves(range(16, (i) => i | ((i & 1) << 15))));
  dump.set({ TEXA: { ta0: 10, ta1: 20, aem: 1 }, TEXCLUT: { cbw: 1, cou: 1, cov: 3 }, TEX0: { ...T4, cbp: 128, csa: 5, cld: 1 } });
  dump.set({ TEX2: { psm: PSM.T4, cbp: 160, cpsm: 2, csm: 1, cld: 1 } }).blit(16, 1).set({ TEX0: { ...T4, csa: 5 } }).blit(16, 1, 0, 1);
  const picture = await play(dump);
  assert.deepEqual(row(picture, 16), range(16, (i) => [8 * i, 0, 0, i && (i & 1 ? 20 : 10)]));
  assert.deepEqual(row(picture, 16, 1), range(16, (i) => channels(entry(i))));
});

test('CLD 4 is ignored for a direct format, loads for an indexed one, and then not again', async () => {
  const dump = withPalette().set({ TEX0: { ...T8, psm: PSM.CT32, cld: 4 } }).set({ TEX0: { ...T8, cld: 4 } }).blit(16, 1);
  const picture = await play(dump.upload({ bp: 128 }, [0, 0, 16, 16], Buffer.alloc(1024)).set({ TEX0: { ...T8, cld: 4 } }).blit(16, 1, 0, 1));
  for (const y of [0, 1]) assert.deepEqual(row(picture, 16, y), range(16, (i) => channels(entry(i))));
});

test("before any TEX0 the palette is zero, or what the state's TEX0 loads, whatever was drawn before", async () => {
  const memory = Buffer.alloc(MEMORY, 0x55);
  await play(withPalette().set({ TEX0: { ...T8, cld: 1 } }).blit(16, 16));
  for (const [cld, level] of [[0, 0], [1, 0x55]]) {
    const picture = await play(new Dump({ memory, registers: { TEX0: { ...T8, cld } } }).blit(4, 1));
    assert.deepEqual(picture.at(0, 0), Array(4).fill(level));
  }
});

test('mip levels come from MIPTBP1, or with MTBA follow the first in memory', async () => {
  const places = [[64, 0], [80, 1], [84, 2], [85, 3]];
  const colors = [RED, GREEN, BLUE, WHITE];
  const TEX0 = { tbp: 64, tbw: 1, tw: 5, th: 5, tcc: 1, tfx: 1 };
  for (const mtba of [0, 1]) {
    const dump = new Dump().set({ MIPTBP1: mtba ? {} : { tbp1: 80, tbw1: 1, tbp2: 84, tbw2: 1, tbp3: 85, tbw3: 1 }, TEX1: { mxl: 3, mmin: 2, mtba }, TEX0 });
    for (const [bp, level] of places) dump.upload({ bp }, [0, 0, 32 >> level, 32 >> level], words(Array(1024 >> (2 * level)).fill(word(colors[level]))));
    for (let x = 0; x < 5; x++) dump.sprite([x, 0, x + 1, 1], { q: 2 ** -x }, { tme: 1 });
    dump.set({ TEX1: { mxl: 3, mmin: 3, lcm: 1, k: 8 } }).sprite([5, 0, 6, 1], {}, { tme: 1 });
    assert.deepEqual(row(await play(dump), 6), [...colors, WHITE, [127, 127, 0, 128]]);
  }
});

test('a 16-bit frame is dithered, and keeps five bits', async () => {
  const dump = new Dump().set({ FRAME: { fbw: 1, psm: PSM.CT16 }, DTHE: { on: 1 }, DIMX: { row0: 0x3704, row1: 0x0003 } }).sprite([0, 0, 8, 2], { color: [16, 13, 255] });
  const picture = await play(dump, showing({ psm: PSM.CT16 }));
  assert.deepEqual(row(picture, 5), [[8, 8, 248, 128], [16, 8, 248, 128], [8, 8, 248, 128], [16, 16, 248, 128], [8, 8, 248, 128]]);
  assert.deepEqual(picture.at(0, 1), [16, 16, 248, 128]);
});

test('DATE draws nothing on a 24-bit frame, and AFAIL 3 writes alpha on a 16-bit one', async () => {
  const dump = new Dump().set({ FRAME: { fbw: 1, psm: PSM.CT24 } });
  for (const datm of [0, 1]) dump.set({ TEST: { date: 1, datm } }).sprite([0, 0, 4, 1], { color: RED });
  assert.deepEqual((await play(dump)).where(([r]) => r), []);
  for (const [psm, alpha] of [[PSM.CT16, 128], [PSM.CT32, 0]]) {
    const failing = new Dump().set({ FRAME: { fbw: 1, psm }, TEST: { ate: 1, atst: 0, afail: 3 } }).sprite([0, 0, 1, 1], { color: [8, 0, 0] });
    assert.deepEqual((await play(failing, showing({ psm }))).at(0, 0), [8, 0, 0, alpha]);
  }
});

test('masks, PABE, FBA, SCANMSK and TEXA each do their part', async () => {
  const dump = new Dump().sprite([0, 0, 64, 32], { color: [100, 100, 100, 0] });
  dump.set({ FRAME: { fbw: 1, mask: 0x00ff000f } }).sprite([0, 0, 1, 1], { color: WHITE }).set({ FRAME: { fbw: 1 }, PABE: { on: 1 }, ALPHA: { b: 2, c: 2, d: 1, fix: 128 } });
  dump.sprite([1, 0, 2, 1], { color: [1, 1, 1, 127] }, { abe: 1 }).sprite([2, 0, 3, 1], { color: [1, 1, 1, 128] }, { abe: 1 });
  dump.upload({ bp: 64, psm: PSM.CT24 }, [0, 0, 2, 1], Buffer.of(0, 0, 0, 5, 6, 7)).set({ TEXA: { ta0: 77, aem: 1 }, TEX0: { tbp: 64, tbw: 1, psm: PSM.CT24, tw: 1, tcc: 1, tfx: 1 } });
  const picture = await play(dump.blit(2, 1, 3).set({ FBA: { on: 1 }, SCANMSK: { msk: 2 } }).sprite([5, 0, 6, 4], { color: [9, 9, 9, 1] }));
  assert.deepEqual(row(picture, 5), [[0xf4, 255, 100, 128], [1, 1, 1, 127], [101, 101, 101, 128], [0, 0, 0, 0], [5, 6, 7, 77]]);
  assert.deepEqual(picture.where(([, , , a]) => a === 129), [[5, 1], [5, 3]]);
});

test('AA1 gives a line between two rows half of its alpha in each', async () => {
  const dump = new Dump().set({ ALPHA: { b: 1, d: 1 } }).draw({ type: LINE, aa1: 1 }, [{ x: 2, y: 4.5, color: [200, 0, 0] }, { x: 20, y: 4.5, color: [200, 0, 0] }]);
  const picture = await play(dump);
  assert.deepEqual(range(4, (y) => Math.round(picture.at(10, 3 + y)[0] / 10)), [0, 10, 10, 0]);
});

test('a Z-format frame on its own Z buffer is cleared whole by strips of half its pages', async () => {
  const dump = new Dump({ memory: Buffer.alloc(MEMORY, 0xff) }).set({ FRAME: { fbp: 0, fbw: 2, psm: PSM.Z32 }, ZBUF: { zbp: 0 }, SCISSOR: { x1: 127, y1: 63 } });
  for (const x of [0, 64]) dump.sprite([x, 0, x + 32, 64], { color: [0, 0, 0, 0] });
  assert.deepEqual((await play(dump, showing({ fbw: 2, width: 128, height: 64 }))).where((pixel) => word(pixel)), []);
});

test('a target is a texture for later draws, Z is colour, and a frame reads what it drew before TEXFLUSH', async () => {
  const dump = new Dump().set({ FRAME: { fbp: 2, fbw: 1 }, ZBUF: { zbp: 8 } }).sprite([0, 0, 1, 1], { color: GREEN, z: word(BLUE) }).set({ FRAME: { fbw: 1 }, ZBUF: { zbp: 8, zmsk: 1 } });
  const texture = (tbp, psm) => ({ TEX0: { tbp, tbw: 1, psm, tw: 6, th: 5, tcc: 1, tfx: 1 } });
  dump.set(texture(64, PSM.CT32)).blit(1, 1).set(texture(256, PSM.Z32)).blit(1, 1, 1).set(texture(0, PSM.CT32));
  dump.blit(2, 1, 2).set({ TEXFLUSH: {} }).blit(4, 1, 4);
  assert.deepEqual(row(await play(dump), 8), range(8, (x) => (x % 2 ? BLUE : GREEN)));
});

test('random registers over a few shared pages give the same memory on every back end', async () => {
  const random = randomSource(Number(process.env.SEED ?? 11));
  const pick = (list) => list[random(list.length)];
  const formats = Object.values(PSM);
  const any = (limits) => Object.fromEntries(Object.entries(limits).map(([name, limit]) => [name, random(limit)]));
  const memory = Buffer.alloc(MEMORY, Buffer.from(range(4099, () => random(256))));
  for (let round = 0; round < 3; round++) {
    const dump = new Dump({ memory }).set({ SCISSOR: { x1: 150, y1: 70 } });
    for (let n = 0; n < 25; n++) {
      dump.set({
        FRAME: { ...any({ fbp: 5, fbw: 3 }), psm: pick([0, 0, ...formats]), mask: pick([0, 0, 0xff00f00f]) }, ZBUF: { ...any({ zbp: 6, zmsk: 2 }), psm: pick([0, 1, 2, 10]) },
        TEX1: any({ lcm: 2, mxl: 3, mmag: 2, mmin: 6, mtba: 2, k: 40 }), TEXA: any({ ta0: 256, ta1: 256, aem: 2 }), CLAMP: any({ wms: 4, wmt: 4, minu: 64, maxu: 200, minv: 64, maxv: 200 }),
        TEX0: { ...any({ tbp: 160, tbw: 4, tw: 9, th: 9, tcc: 2, tfx: 4, cbp: 160, cpsm: 16, csm: 2, csa: 32, cld: 8 }), psm: pick(formats) },
        TEST: { ...any({ ate: 2, atst: 8, aref: 256, afail: 4, zte: 2 }), ztst: 1 + random(3), date: random(6) === 0 }, ALPHA: any({ a: 4, b: 4, c: 4, d: 4, fix: 256 }),
      });
      const vertex = () => ({ x: random(2400) / 16, y: random(1200) / 16, z: random(2 ** pick([16, 30])), color: range(4, () => random(256)), ...any({ u: 200, v: 100, f: 256 }), s: random(30) / 10, t: random(30) / 10, q: 1 / (1 + random(4)) });
      dump.draw({ ...any({ iip: 2, tme: 2, fge: 2, abe: 2, fst: 2 }), aa1: random(5) === 0, type: pick([0, 1, 2, TRIANGLE, 4, 5, SPRITE, SPRITE]) }, range(4, vertex));
      if (random(4) === 0) dump.copy({ bp: random(100), bw: 2, psm: pick(formats) }, [random(9), random(9), 40, 3], { bp: random(100), bw: 2, psm: pick(formats) }, [3, 3], any({ flipX: 2, flipY: 2 }));
    }
    await play(dump, showing({ fbw: 2, width: 128, height: 64 }));
    const soft = await memoryOf(daemon, 'dump');
    assert.ok(!soft.equals(memory));
    for (const backend of BACKENDS.slice(1)) assert.ok((await memoryOf(daemon, 'dump', { backend })).equals(soft), `${backend}, round ${round}`);
  }
});

test('a draw map may have local memory, which lasts from frame to frame', async () => {
  const frame = { fbp: 1, fbw: 1 };
  const display = { front: frame };
  const corners = [[0, 0], [4, 0], [0, 4], [4, 4]].map(([x, y]) => ({ x, y, color: RED }));
  const upload = { ...frame, rect: [4, 0, 1, 1], data: words([word(BLUE)]).toString('base64') };
  const map = { kind: 'draw', width: 8, height: 8, memory: {}, frames: [{ display, draws: [{ prim: 'strip', vertices: corners, frame }] }, { display, after: [{ upload }] }] };
  assert.deepEqual(row(await daemon.shot(map, { step: 1 }), 5), [RED, RED, RED, RED, BLUE]);
  upload.rect[2] = 2;
  await daemon.refusesShot(/frames\[1\].after\[0\].upload.data: expected 8 bytes, not 4/, map);
});
