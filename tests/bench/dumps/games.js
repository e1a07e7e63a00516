// Seven games that work the GS as real ones do. Each function gives a dump whose frames all differ.
//
// The last three follow the counts that ports of three games have published for one frame.
import { PSM, SPRITE, TRIANGLE } from '../../http/support/gs.js';
import { ADD, ALWAYS, Game, LINEAR, MIX, ballRing, groundRow, prop, randomFrom } from './frames.js';

const DEPTH = { zte: 1, ztst: 2 };
const CLAMPED = { wms: 1, wmt: 1 };
const DITHER = { DTHE: { on: 1 }, DIMX: { row0: 0x1504, row1: 0x7362, row2: 0x0415, row3: 0x6273 } };
const range = (/** @type {number} */ count) => [...Array(count).keys()];

/** @param {Game} game @param {number} fbp @param {number} zbp */
const clear = (game, fbp, zbp, zmsk = 0) => game.target(fbp).set({ ZBUF: { zbp, psm: 1, zmsk }, TEST: ALWAYS }).fill({ color: 0x80604020 });

/** @param {Game} game @param {number} count @param {number} frame @param {number} largest */
function particles(game, count, frame, largest) {
  const random = randomFrom(frame + 50);
  for (let n = 0; n < count; n++) {
    const [x, y, size] = [random(game.width - 32), random(420), 8 + random(largest)];
    game.mesh([0, 1].map((i) => ({ x: x + i * size, y: y + i * size, z: 2e6, s: i, t: i, w: 1, shade: 128, alpha: 24 })), { type: SPRITE, abe: 1 });
  }
}

/** Mipmapped ground, props of 480 small triangles with streamed textures, and particles.
 * @param {Game} game @param {number} frame @param {number} props */
function world(game, frame, props) {
  game.set({ TEST: { ate: 1, atst: 5, aref: 8, ...DEPTH }, FOGCOL: { rgb: 0x806040 }, CLAMP: {}, ALPHA: MIX });
  for (const n of range(12)) {
    game.set({ TEX1: { mxl: 3, mmag: 1, mmin: n % 3 ? 4 : 5, k: -40 & 0xfff }, ...game.streamLevels(11008 + 416 * (n % 6), PSM.T8, 256, n + frame) });
    for (const row of range(4)) game.mesh(groundRow(4 * n + row, 40, frame, game.width), { fge: 1 });
  }
  game.set({ TEX1: LINEAR });
  for (const n of range(props)) {
    game.set({ TEX0: game.stream(13600 + 80 * (n % 20), n % 2 ? PSM.T8 : PSM.T4, 128, n + frame) });
    for (const ring of range(12))
      game.set({ TEST: { ate: 1, atst: 5, aref: 8 + (ring % 2), ...DEPTH } })
        .mesh(ballRing({ ...prop(n, frame, game.width), culls: n % 2 === 1 }, ring, 12, 20, frame), { fge: 1, abe: Number(n % 4 === 0) });
  }
  particles(game.set({ ZBUF: { zbp: 224, psm: 1, zmsk: 1 }, ALPHA: ADD }), 200, frame, 48);
}

/** Counted with wrapping colour in a 16-bit buffer, and then laid over the frame.
 * @param {Game} game @param {number} fbp @param {number} stencil @param {number} frame @param {number} count */
function shadowVolumes(game, fbp, stencil, frame, count) {
  const random = randomFrom(frame + 99);
  game.target(stencil, { psm: PSM.CT16 }).set({ TEST: ALWAYS }).fill({ color: 0 }).set({ COLCLAMP: {}, TEST: DEPTH });
  for (const n of range(count)) {
    const [x, y] = [random(440), random(300)];
    game.set({ ALPHA: { a: 2 * (n % 2), b: 2 - 2 * (n % 2), c: 2, d: 1, fix: 128 } })
      .mesh(range(32).map((i) => ({ x: x + 4 * (i >> 1), y: y + 100 * (i & 1) + random(9), z: 9e5 + 5000 * i, s: 0, t: 0, w: 1, shade: 8 })), { tme: 0, iip: 0, abe: 1 });
  }
  game.target(fbp).set({ COLCLAMP: { on: 1 }, TEST: ALWAYS, TEXA: { ta0: 40, aem: 1, ta1: 40 }, ALPHA: { a: 2, b: 1, d: 1 }, TEX1: {} })
    .sample(stencil, game.width, { psm: PSM.CT16 }).fill({ across: game.width, down: 448, abe: 1 });
}

/** Halves the frame twice, blurs that between two buffers, and adds it back.
 * @param {Game} game @param {number} fbp @param {number} spare @param {number} rounds */
function bloom(game, fbp, spare, rounds) {
  const [half, quarter] = [{ width: 256, height: 224 }, { width: 128, height: 112 }];
  game.set({ CLAMP: CLAMPED, TEX1: LINEAR, TEST: ALWAYS }).target(spare, half).sample(fbp, game.width).fill({ ...half, across: game.width, down: 448 });
  game.target(spare + 28, quarter).sample(spare, 256, { th: 8 }).fill({ ...quarter, across: 256, down: 224 }).set({ ALPHA: { b: 1, c: 2, d: 1, fix: 64 } });
  for (const round of range(rounds)) {
    game.target(spare + (round % 2 ? 28 : 36), quarter).sample(spare + (round % 2 ? 36 : 28), 128, { th: 7 });
    [[1, 0], [0, 1], [2, 1], [1, 2]].forEach((shift, i) => game.fill({ ...quarter, across: 128, down: 112, shift, abe: Number(i > 0) }));
  }
  game.target(fbp).set({ ALPHA: { b: 2, c: 2, d: 1, fix: 24 } }).sample(spare + 28, 128, { th: 7 }).fill({ across: 128, down: 112, abe: 1 });
}

/** Z's high byte goes into alpha by 16-bit sprites, and from there through a palette.
 * @param {Game} game @param {number} fbp @param {number} zbp @param {number} frame */
function depthFog(game, fbp, zbp, frame) {
  game.target(fbp, { height: 896, psm: PSM.CT16, mask: 0x3fff }).set({ TEXA: { ta1: 128 }, TEX1: {}, TEST: ALWAYS }).sample(zbp, game.width, { psm: PSM.Z16, th: 10, tfx: 1 })
    .sprites(range(game.width / 16).map((i) => [16 * i + 8, 0, 16 * i + 16, 896, 16 * i + 0.5, 0.5, 16 * i + 8.5, 896.5]));
  game.target(fbp, { mask: 0xff000000 }).palette(15900, 256, frame, (i) => i >> 3).set({ ALPHA: MIX })
    .sample(fbp, game.width, { psm: PSM.T8H, cbp: 15900, cld: 1 }).fill({ across: game.width, down: 448, abe: 1 });
}

/** Green goes through a palette into alpha, in place, page by page. @param {Game} game @param {number} fbp */
function channelShuffle(game, fbp) {
  const boxes = range(128).map((i) => [8 * (i % 8), 2 * (i >> 3)]).map(([x, y]) => [x, y, x + 8, y + 2, 2 * x + 0.5, 2 * y + 0.5, 2 * x + 8.5, 2 * y + 2.5]);
  for (const page of range(112))
    game.target(fbp + page, { width: 64, height: 32, mask: 0xffffff }).set({ CLAMP: { wms: 3, wmt: 3, minu: 0x3f7, minv: 0x3fd, maxv: 2 } })
      .sample(fbp + page, 128, { psm: PSM.T8, th: 6, tfx: 1, cbp: 15900 }).sprites(boxes);
}

/** A grid that reads the frame which it is drawn over. @param {Game} game @param {number} fbp */
function heatHaze(game, fbp) {
  game.set({ ALPHA: { b: 1, c: 2, d: 1, fix: 48 } }).sample(fbp, 512);
  for (const row of range(8))
    game.mesh(range(64).map((i) => [16 * (i >> 1), 224 + 16 * (row + (i & 1))])
      .map(([x, y]) => ({ x, y, z: 0, s: (x + 1.5 + Math.sin(x + y)) / 512, t: (y + 1.5) / 512, w: 1, shade: 128 })), { abe: 1 });
}

/** @param {number} [frames] */
export function world3d(frames) {
  const game = new Game(512);
  return game.play((frame) => {
    world(clear(game, 112 * (frame % 2), 224), frame, 80);
    game.text(150, frame).show(112 * (frame % 2));
  }, frames);
}

export function postfx() {
  const game = new Game(512);
  return game.play((frame) => {
    const fbp = 112 * (frame % 2);
    world(clear(game, fbp, 224), frame, 20);
    shadowVolumes(game, fbp, 336, frame, 60);
    depthFog(game, fbp, 224, frame);
    channelShuffle(game, fbp);
    bloom(game, fbp, 336, 4);
    heatHaze(game, fbp);
    game.sample(112 - fbp, 512).fill({ across: 512, down: 448, abe: 1 }).text(150, frame).show(fbp);
  });
}

/** Three layers of tiles that swap palettes, 150 figures sent through one slot, and text. */
export function sprites2d() {
  const game = new Game(512);
  return game.play((frame) => {
    const random = randomFrom(3);
    clear(game, 112 * (frame % 2), 224, 1).set({ TEST: { ate: 1, atst: 6, ...ALWAYS }, ALPHA: MIX, TEX1: {} })
      .paint({ bp: 11008, bw: 8, psm: PSM.T4 }, 512, 256, 0).palette(12000, 256, frame, (i) => (i % 16 > 3 ? 128 : 0))
      .set([['TEX0', { psm: PSM.T8, cbp: 12000, cld: 1 }], ['TEX0', { tbp: 11008, tbw: 8, psm: PSM.T4, tw: 9, th: 8, tcc: 1 }]]);
    for (const layer of range(3)) {
      for (const n of range(33 * 28).filter(() => layer === 0 || random() > 0.3)) {
        const [x, y, u, v] = [16 * (n % 33) - ((frame * layer) % 16), 16 * Math.floor(n / 33), 16 * Math.floor(random(32)) + 0.5, 16 * Math.floor(random(16)) + 0.5];
        if (random() < 0.5) game.set({ TEX2: { psm: PSM.T4, csa: Math.floor(random(16)) } });
        game.sprites([[x, y, x + 16, y + 16, u, v, u + 16, v + 16]], { abe: Number(layer > 0) });
      }
    }
    for (const n of range(150)) {
      const [x, y] = [Math.floor(random(460)) + (frame % 8), Math.floor(random(380))];
      game.paint({ bp: 13024, bw: 2, psm: PSM.T8 }, 48, 64, n + frame).palette(13100, 256, n + frame, (i) => (i % 64 > 20 ? 128 : 0))
        .set({ TEX0: { tbp: 13024, tbw: 2, psm: PSM.T8, tw: 6, th: 6, tcc: 1, cbp: 13100, cld: 1 } }).sprites([[x, y, x + 48, y + 64, 0.5, 0.5, 48.5, 64.5]], { abe: 1 });
    }
    game.text(250, frame).show(112 * (frame % 2));
  });
}

/** 1,120 macroblocks, and one filtered sprite that scales them. */
export function fmv() {
  const game = new Game(512);
  return game.play((frame) => {
    clear(game, 112 * (frame % 2), 224, 1);
    for (const n of range(1120)) game.paint({ bp: 224 * 32, bw: 10, psm: PSM.CT32 }, 16, 16, n + frame, 16 * Math.floor(n / 28), 16 * (n % 28));
    game.set({ TEX1: LINEAR }).sample(224, 640, { tfx: 1 }).sprites([[0, 0, 512, 448, 0.5, 0.5, 640.5, 448.5]]).show(112 * (frame % 2));
  });
}

/** 877 draws, most of them blended; 44,000 separate triangles; 108 uploads of 1 MB; a palette's load
 * for every draw; ten screens of fill; two small 16-bit targets; and a 16-bit copy to show. */
export function shop() {
  const game = new Game(640);
  const small = { width: 256, height: 256, psm: PSM.CT16 };
  const separately = (/** @type {import('./frames.js').Point[]} */ strip) => strip.slice(2).flatMap((_, i) => strip.slice(i, i + 3));
  return game.play((frame) => {
    for (const fbp of [336, 352]) {
      game.target(fbp, small).set({ ZBUF: { zbp: 140, psm: 1, zmsk: 1 }, TEST: ALWAYS }).fill({ ...small, color: 0 });
      for (const ring of range(12)) game.mesh(separately(ballRing({ x: 128, y: 128, radius: 80, w: 2 }, ring, 12, 25, frame)), { type: TRIANGLE, tme: 0 });
    }
    clear(game, 0, 140).set({ TEX1: LINEAR, CLAMP: {}, ALPHA: MIX, TEST: { ate: 1, atst: 6, aref: 4, ...DEPTH } });
    for (const n of range(53)) {
      const isWall = n < 8;
      const TEX0 = game.stream(12032 + 288 * (n % 12), n % 5 ? PSM.T8 : PSM.T4, isWall ? 256 : 128, n, n % 3 === 1 ? (i) => 64 + (i % 65) : undefined);
      if (isWall && n > 3) game.set({ ZBUF: { zbp: 140, psm: 1, zmsk: 1 } });
      for (const part of range(16)) {
        const strip = isWall ? groundRow(part, 25, frame, 640, 16) : ballRing(prop(n, frame, 640, 90), part, 16, 25, frame);
        game.set({ TEX0 }).mesh(separately(strip), { type: TRIANGLE, abe: Number(n % 4 > 0) });
      }
      game.set({ ZBUF: { zbp: 140, psm: 1 } });
    }
    game.set({ TEST: ALWAYS, ZBUF: { zbp: 140, psm: 1, zmsk: 1 }, TEXA: { ta1: 48 }, CLAMP: CLAMPED });
    for (const fbp of [336, 352]) game.sample(fbp, 256, { psm: PSM.CT16, th: 8 }).sprites([[160, 200, 480, 448, 0, 0, 256, 256]], { abe: 1 });
    game.text(40, frame).target(280, { width: 512, psm: PSM.CT16 }).set({ TEX1: LINEAR, TEST: ALWAYS }).sample(0, 640, { tfx: 1 })
      .fill({ width: 512, across: 640, down: 448 }).show(280, { width: 512, psm: PSM.CT16 });
  });
}

/** 550 draws; 34,000 triangles of 60,000 vertices; 640 uploads of 3.3 MB through a few slots; five
 * million pixels, nearly all blended; a blur in Z's memory; Z16 and T8H reads; a dithered copy to show. */
export function racer() {
  const game = new Game(640);
  return game.play((frame) => {
    clear(game, 0, 140).set({ TEX1: LINEAR, CLAMP: {}, ALPHA: MIX, TEST: { ate: 1, atst: 6, aref: 0, ...DEPTH }, FOGCOL: { rgb: 0xc0a080 } });
    for (const n of range(318)) {
      game.set({ TEX0: game.stream(12032 + 96 * (n % 4), n % 3 ? PSM.T4 : PSM.T8, 128, n, n % 2 ? (i) => 72 + (i % 57) : undefined) });
      if (n < 96) game.mesh(groundRow(n % 24, 40, frame, 640, 24), { abe: 1, fge: 1 });
      for (const half of range(n < 96 ? 0 : 2)) {
        const ball = { ...prop(n, frame, 640, 50), culls: true };
        game.set({ TEST: { ate: 1, atst: 6, aref: half, ...DEPTH } });
        for (const ring of range(3)) game.mesh(ballRing(ball, 3 * half + ring, 6, 19, frame), { abe: 1, fge: 1 });
      }
    }
    particles(game.set({ ZBUF: { zbp: 140, psm: 1, zmsk: 1 }, ALPHA: ADD }), 150, frame, 160);
    depthFog(game, 0, 140, frame);
    bloom(game, 0, 140, 4);
    game.text(60, frame).target(280, { psm: PSM.CT16S }).set({ ...DITHER, TEST: ALWAYS }).sample(0, 640, { tfx: 1 }).fill({ across: 640, down: 448 })
      .set({ DTHE: {} }).show(280, { psm: PSM.CT16S });
  });
}

/** 2,300 draws of 28,000 triangles: most of them T4 and fogged, a third with levels, nearly half
 * dithered, all with FB_ONLY; 1 MB of uploads; shadow volumes; a blur pyramid; 128 copies for shafts of light. */
export function rider() {
  const game = new Game(512);
  return game.play((frame) => {
    const fbp = 112 * (frame % 2);
    const test = (/** @type {number} */ aref) => ({ TEST: { ate: 1, atst: 5, aref, afail: 1, ...DEPTH } });
    clear(game, fbp, 224).set({ ...DITHER, CLAMP: {}, ALPHA: MIX, FOGCOL: { rgb: 0xa0b0b0 } });
    for (const n of range(16)) {
      game.set({ TEX1: { mxl: 3, mmag: 1, mmin: 4, k: -40 & 0xfff }, ...game.streamLevels(12032 + 288 * (n % 4), PSM.T4, 256, n) });
      for (const row of range(3)) {
        const strip = groundRow(3 * n + row, 90, frame, 512);
        for (const part of range(15)) game.set(test(64 + (part % 2))).mesh(strip.slice(12 * part, 12 * part + 14), { fge: 1, abe: 1 });
      }
    }
    for (const n of range(36)) {
      game.set({ TEX1: LINEAR, DTHE: { on: Number(n < 7) } }).set({ TEX0: game.stream(13600 + 80 * (n % 12), n % 5 ? PSM.T4 : PSM.T8, 128, n, n % 3 ? undefined : (i) => 8 * (i % 16) + 8) });
      for (const ring of range(14)) {
        const strip = ballRing(prop(n, frame, 512, 90), ring, 14, 18, frame);
        for (const part of range(3)) game.set(test(64 + ((ring + part) % 2))).mesh(strip.slice(12 * part, 12 * part + 14), { fge: Number(n < 25), abe: 1 });
      }
    }
    shadowVolumes(game.set({ ZBUF: { zbp: 224, psm: 1, zmsk: 1 } }), fbp, 336, frame, 40);
    bloom(game, fbp, 336, 2);
    game.target(380, { width: 64, height: 64 }).set({ ALPHA: { b: 2, c: 2, d: 1, fix: 2 } }).sample(364, 128, { th: 7 });
    for (const n of range(128)) game.sprites([[0, 0, 64, 64, n / 4, n / 4, 128 - n / 4, 112 - n / 4]], { abe: Number(n > 0) });
    game.target(fbp).set({ ALPHA: { b: 2, c: 2, d: 1, fix: 32 } }).sample(380, 64, { th: 6 }).fill({ across: 64, down: 64, abe: 1 }).show(fbp);
  });
}
