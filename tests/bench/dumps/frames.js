// What the generated games share: a frame's start and end, textures, and strips as VU1 sends them.
import { Dump, PSM, STRIP, SPRITE, bitsOf, showing, tag, valueOf, words } from '../../http/support/gs.js';

export const FRAMES = 32;
const CENTRE = 1024;
export const MIX = { a: 0, b: 1, c: 0, d: 1 };
export const ADD = { a: 0, b: 2, c: 0, d: 1 };
export const ALWAYS = { zte: 1, ztst: 1 };
export const LINEAR = { mmag: 1, mmin: 1 };

/** Seeded; each call gives a number from 0 to `limit`. @param {number} seed */
export function randomFrom(seed) {
  let state = (seed * 7919 + 104729) % 2147483647;
  return (limit = 1) => (limit * (state = (state * 48271) % 2147483647)) / 2147483647;
}

/** Smooth, with some grain, as painted textures are. Each texture is a part of this. */
const grain = randomFrom(1);
const ART = Buffer.from(Uint8Array.from({ length: 3 << 20 }, (_, i) => (i >> 4) + 5 * (i >> 10) + grain(4)));

/** @typedef {{bp: number, bw?: number, psm?: number}} Place */
/** @typedef {{x: number, y: number, z: number, s: number, t: number, w: number, shade: number, alpha?: number, fog?: number, skip?: boolean}} Point */

export class Game extends Dump {
  /** @param {number} width */
  constructor(width) {
    super({ version: 8 });
    this.width = width;
    this.height = 448;
    this.set({ XYOFFSET: { x: 16 * CENTRE, y: 16 * CENTRE } });
  }

  /** @param {(frame: number) => void} drawFrame */
  play(drawFrame, frames = FRAMES) {
    for (let frame = 0; frame < frames; frame++) drawFrame(frame);
    return this.bytes;
  }

  /** @param {number} fbp */
  target(fbp, { width = this.width, height = this.height, psm = 0, mask = 0 } = {}) {
    return this.set({ FRAME: { fbp, fbw: Math.ceil(width / 64), psm, mask }, SCISSOR: { x1: width - 1, y1: height - 1 } });
  }

  /** Each box is [x0, y0, x1, y1], and if it has a texture [u0, v0, u1, v1] after that. @param {number[][]} boxes */
  sprites(boxes, { color = 0x80808080, z = 0, abe = 0 } = {}) {
    const fixed = (/** @type {number} */ a, /** @type {number} */ b) => (Math.round(16 * a) & 0xffff) + 65536 * (Math.round(16 * b) & 0xffff);
    const textured = Number(boxes[0].length > 4);
    const corners = boxes.flatMap((box) => [0, 2].flatMap((i) => [fixed(box[i + 4] ?? 0, box[i + 5] ?? 0), 0, fixed(box[i] + CENTRE, box[i + 1] + CENTRE), z]));
    return this.set({ PRIM: { type: SPRITE, tme: textured, fst: 1, abe }, RGBAQ: { rgba: color } }).send([tag(boxes.length, 1, [3, 5, 3, 5]), words(corners)]);
  }

  /** Fills the target in columns of 32 pixels, from `across` by `down` texels if those are given. */
  fill({ width = this.width, height = this.height, across = 0, down = 0, shift = [0.5, 0.5], ...more } = {}) {
    return this.sprites(Array.from({ length: width / 32 }, (_, i) => [32 * i, 0, 32 * i + 32, height,
      ...(across ? [(32 * i * across) / width + shift[0], shift[1], (32 * (i + 1) * across) / width + shift[0], down + shift[1]] : [])]), more);
  }

  /** Sends texels that differ with `seed`. @param {Required<Place>} place @param {number} width @param {number} height @param {number} seed */
  paint(place, width, height, seed, x = 0, y = 0) {
    const start = (seed * 1237) % (1 << 20);
    return this.upload(place, [x, y, width, height], ART.subarray(start, start + (width * height * bitsOf(place.psm)) / 8));
  }

  /** @param {number} bp @param {number} size @param {number} seed @param {(index: number) => number} alpha */
  palette(bp, size, seed, alpha = () => 128) {
    const base = (seed * 0x9e3779b1) & 0x7f7f7f;
    const colors = Array.from({ length: size }, (_, i) => base + 0x010101 * Math.floor((127 * i) / size) + alpha(i) * 2 ** 24);
    return this.upload({ bp }, size === 16 ? [0, 0, 8, 2] : [0, 0, 16, 16], words(colors));
  }

  /** Sends a square texture and its palette, and gives the TEX0 that loads and uses them.
   * @param {number} bp @param {number} psm @param {number} side @param {number} seed @param {(index: number) => number} [alpha] */
  stream(bp, psm, side, seed, alpha) {
    const [bw, log, cbp] = [Math.max(2, side / 64), Math.log2(side), bp + Math.max(32, (side * side * bitsOf(psm)) / 2048)];
    this.paint({ bp, bw, psm }, side, side, seed).palette(cbp, 1 << bitsOf(psm), seed, alpha);
    return { tbp: bp, tbw: bw, psm, tw: log, th: log, tcc: 1, cbp, cld: 1 };
  }

  /** The same with three further levels. @param {number} bp @param {number} psm @param {number} side @param {number} seed */
  streamLevels(bp, psm, side, seed) {
    const TEX0 = this.stream(bp, psm, side, seed);
    const places = [32, 96, 128].map((offset) => TEX0.cbp + offset);
    places.forEach((place, i) => this.paint({ bp: place, bw: 2, psm }, side >> (i + 1), side >> (i + 1), seed + i));
    return { MIPTBP1: { tbp1: places[0], tbw1: 2, tbp2: places[1], tbw2: 2, tbp3: places[2], tbw3: 2 }, TEX0 };
  }

  /** Makes a target the texture. @param {number} fbp @param {number} width */
  sample(fbp, width, more = {}) {
    return this.set({ TEXFLUSH: {}, TEX0: { tbp: 32 * fbp, tbw: Math.ceil(width / 64), tw: Math.ceil(Math.log2(width)), th: 9, tcc: 1, ...more } });
  }

  /** As ST, RGBAQ and XYZF2. @param {Point[]} points */
  mesh(points, prim = {}) {
    const data = new ArrayBuffer(48 * points.length);
    const [floats, ints] = [new Float32Array(data), new Uint32Array(data)];
    points.forEach(({ x, y, z, s, t, w, shade, alpha = 128, fog = 255, skip }, i) => {
      floats.set([s / w, t / w, 1 / w], 12 * i);
      ints.set([shade, shade, shade, alpha, 16 * (x + CENTRE), 16 * (y + CENTRE), Math.floor(z) * 16, (fog << 4) | (Number(skip) << 15)], 12 * i + 4);
    });
    return this.send([tag(points.length, 0, [2, 1, 4], { prim: valueOf('PRIM', { type: STRIP, iip: 1, tme: 1, ...prim }) }), Buffer.from(data)]);
  }

  /** Rows of text. @param {number} count @param {number} frame */
  text(count, frame) {
    this.set({ TEST: { ate: 1, atst: 6, ...ALWAYS }, ALPHA: MIX, TEX1: {}, CLAMP: {} }).set({ TEX0: this.stream(16000, PSM.T4, 256, 9, (i) => 8 * i) });
    const random = randomFrom(frame);
    for (let i = 0; i < count; i++) {
      const [x, y, u, v] = [16 + 12 * (i % 40), 320 + 16 * Math.floor(i / 40), 16 * Math.floor(random(16)) + 0.5, 16 * Math.floor(random(16)) + 0.5];
      this.sprites([[x, y, x + 12, y + 16, u, v, u + 12, v + 16]], { abe: 1 });
    }
    return this;
  }

  /** Through both circuits, a line apart, as games soften their flicker. @param {number} fbp */
  show(fbp, { width = this.width, psm = 0 } = {}) {
    const buffer = { fbp, fbw: width / 64, psm, width };
    return this.vsync({ ...showing({ ...buffer, height: this.height - 1, y: 1 }), ...showing({ ...buffer, height: this.height }, 2),
      PMODE: { en1: 1, en2: 1, mmod: 1, alp: 128 }, SMODE1: { cmod: 2 }, SMODE2: { int: 1 } });
  }
}

/** One row of hills that run into the distance, as a strip. @param {number} row @param {number} columns @param {number} time @param {number} width */
export function groundRow(row, columns, time, width, rows = 48) {
  return Array.from({ length: 2 * columns + 2 }, (_, n) => {
    const [column, depth] = [n >> 1, ((row + (n & 1)) * 48) / rows];
    const [w, across] = [1.6 * 1.07 ** depth, 1.1 * (column / columns - 0.5)];
    const rise = 9 * Math.cos(22 * across + 0.37 * depth + 0.05 * time);
    return { x: width * (0.5 + across), y: 105 + 570 / w + rise, z: 2 ** 22 / w, s: 0.18 * across * w, t: w / 8, w, shade: 110 + 2 * rise, fog: Math.max(0, 255 - 4 * w) };
  });
}

/** One ring of a turning ball, as a strip. With `culls`, the vertices of its far side have ADC set.
 * @param {{x: number, y: number, radius: number, w: number, culls?: boolean}} ball @param {number} ring @param {number} rings @param {number} sectors @param {number} time */
export function ballRing({ x, y, radius, w, culls }, ring, rings, sectors, time) {
  return Array.from({ length: 2 * sectors + 2 }, (_, n) => {
    const [s, t] = [(n >> 1) / sectors, (ring + (n & 1)) / rings];
    const [turn, girth] = [2 * Math.PI * s + 0.03 * time, Math.sin(Math.PI * t)];
    const near = Math.sin(turn) * girth;
    return { x: x + radius * girth * Math.cos(turn), y: y + 1.4 * radius * Math.cos(Math.PI * t), z: 2 ** 22 / (w - 0.2 * near), s, t, w: w - 0.2 * near, shade: 90 + 50 * near, fog: 230, skip: culls && near < 0 };
  });
}

/** Where the nth of some props is; most are small. @param {number} n @param {number} time @param {number} width */
export function prop(n, time, width, largest = 70) {
  const random = randomFrom(1000 + 37 * n * n);
  random();
  return { x: random(width) + time, y: 100 + random(300), radius: 8 + largest * random() ** 3, w: 2 + random(8) };
}
