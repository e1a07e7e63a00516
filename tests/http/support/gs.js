// Writes GS dumps, and knows where a pixel lies in local memory. Nothing here comes from the daemon's code.

export const MEMORY = 4 << 20;
export const PSM = { CT32: 0, CT24: 1, CT16: 2, CT16S: 10, T8: 19, T4: 20, T8H: 27, T4HL: 36, T4HH: 44, Z32: 48, Z24: 49, Z16: 50, Z16S: 58 };
export const [POINT, LINE, LINE_STRIP, TRIANGLE, STRIP, FAN, SPRITE] = [0, 1, 2, 3, 4, 5, 6];

// Each register's address, and the first bit of each field.
const REGISTERS = {
  PRIM: [0x00, { type: 0, iip: 3, tme: 4, fge: 5, abe: 6, aa1: 7, fst: 8, ctxt: 9 }],
  RGBAQ: [0x01, { rgba: 0, q: 32 }],
  ST: [0x02, { s: 0, t: 32 }],
  UV: [0x03, { u: 0, v: 16 }],
  XYZF2: [0x04, { x: 0, y: 16, z: 32, f: 56 }],
  XYZ2: [0x05, { x: 0, y: 16, z: 32 }],
  TEX0: [0x06, { tbp: 0, tbw: 14, psm: 20, tw: 26, th: 30, tcc: 34, tfx: 35, cbp: 37, cpsm: 51, csm: 55, csa: 56, cld: 61 }],
  CLAMP: [0x08, { wms: 0, wmt: 2, minu: 4, maxu: 14, minv: 24, maxv: 34 }],
  FOG: [0x0a, { f: 56 }],
  XYZ3: [0x0d, { x: 0, y: 16, z: 32 }],
  TEX1: [0x14, { lcm: 0, mxl: 2, mmag: 5, mmin: 6, mtba: 9, l: 19, k: 32 }],
  TEX2: [0x16, { psm: 20, cbp: 37, cpsm: 51, csm: 55, csa: 56, cld: 61 }],
  XYOFFSET: [0x18, { x: 0, y: 32 }],
  PRMODECONT: [0x1a, { ac: 0 }],
  PRMODE: [0x1b, { iip: 3, tme: 4, fge: 5, abe: 6, aa1: 7, fst: 8, ctxt: 9 }],
  TEXCLUT: [0x1c, { cbw: 0, cou: 6, cov: 12 }],
  SCANMSK: [0x22, { msk: 0 }],
  MIPTBP1: [0x34, { tbp1: 0, tbw1: 14, tbp2: 20, tbw2: 34, tbp3: 40, tbw3: 54 }],
  TEXA: [0x3b, { ta0: 0, aem: 15, ta1: 32 }],
  FOGCOL: [0x3d, { rgb: 0 }],
  TEXFLUSH: [0x3f, {}],
  SCISSOR: [0x40, { x0: 0, x1: 16, y0: 32, y1: 48 }],
  ALPHA: [0x42, { a: 0, b: 2, c: 4, d: 6, fix: 32 }],
  DIMX: [0x44, { row0: 0, row1: 16, row2: 32, row3: 48 }],
  DTHE: [0x45, { on: 0 }],
  COLCLAMP: [0x46, { on: 0 }],
  TEST: [0x47, { ate: 0, atst: 1, aref: 4, afail: 12, date: 14, datm: 15, zte: 16, ztst: 17 }],
  PABE: [0x49, { on: 0 }],
  FBA: [0x4a, { on: 0 }],
  FRAME: [0x4c, { fbp: 0, fbw: 16, psm: 24, mask: 32 }],
  ZBUF: [0x4e, { zbp: 0, psm: 24, zmsk: 32 }],
  BITBLTBUF: [0x50, { sbp: 0, sbw: 16, spsm: 24, dbp: 32, dbw: 48, dpsm: 56 }],
  TRXPOS: [0x51, { sx: 0, sy: 16, dx: 32, dy: 48, flipY: 59, flipX: 60 }],
  TRXREG: [0x52, { w: 0, h: 32 }],
  TRXDIR: [0x53, { dir: 0 }],
  HWREG: [0x54, { low: 0, high: 32 }],
};

const DISPFB = { fbp: 0, fbw: 9, psm: 15, x: 32, y: 43 };
const DISPLAY = { dx: 0, dy: 12, magh: 23, magv: 27, dw: 32, dh: 44 };
const PRIVILEGED = {
  PMODE: [0x00, { en1: 0, en2: 1, mmod: 5, amod: 6, slbg: 7, alp: 8 }],
  SMODE1: [0x10, { cmod: 13 }],
  SMODE2: [0x20, { int: 0, ffmd: 1 }],
  DISPFB1: [0x70, DISPFB],
  DISPLAY1: [0x80, DISPLAY],
  DISPFB2: [0x90, DISPFB],
  DISPLAY2: [0xa0, DISPLAY],
  BGCOLOR: [0xe0, { rgb: 0 }],
};

const pack = (places, fields) => Object.entries(fields).reduce((value, [name, part]) => value | (BigInt(part) << BigInt(places[name])), 0n);
export const words = (list) => Buffer.from(Uint32Array.from(list).buffer);
export const halves = (list) => Buffer.from(Uint16Array.from(list).buffer);
export const longs = (list) => Buffer.from(BigUint64Array.from(list, BigInt).buffer);
export const floatBits = (value) => new Uint32Array(Float32Array.of(value).buffer)[0];
export const word = ([r, g, b, a = 128]) => (r | (g << 8) | (b << 16) | (a << 24)) >>> 0;
export const channels = (value) => [...words([value])];

/** A name that ends in _2 is the second context's. */
export const addressOf = (name) => REGISTERS[name.replace(/_2$/, '')][0] + name.endsWith('_2');
export const valueOf = (name, fields) => pack(REGISTERS[name.replace(/_2$/, '')][1], fields);

/** `mode` is 0 for PACKED, 1 for REGLIST and 2 for IMAGE. */
export function tag(loops, mode, descriptors = [], { eop = 1, prim } = {}) {
  const fields = { loops, eop, pre: prim !== undefined, prim: prim ?? 0, mode, count: descriptors.length % 16 };
  return longs([pack({ loops: 0, eop: 15, pre: 46, prim: 47, mode: 58, count: 60 }, fields), descriptors.reduceRight((all, each) => (all << 4n) | BigInt(each), 0n)]);
}

/** The registers with which one circuit shows a buffer. */
export function showing({ fbp = 0, fbw = 1, psm = 0, width = 64, height = 32, x = 0, y = 0, dx = 0, dy = 0 } = {}, circuit = 1) {
  return {
    PMODE: { [`en${circuit}`]: 1, mmod: 1, alp: 255 },
    [`DISPFB${circuit}`]: { fbp, fbw, psm, x, y },
    [`DISPLAY${circuit}`]: { dx, dy, magh: 3, dw: 4 * width - 1, dh: height - 1 },
  };
}

function privilegedBlock(registers) {
  const block = Buffer.alloc(8192);
  for (const [name, fields] of Object.entries(registers)) block.writeBigUInt64LE(pack(PRIVILEGED[name][1], fields), PRIVILEGED[name][0]);
  return block;
}

export const USUAL = { PRMODECONT: { ac: 1 }, COLCLAMP: { on: 1 }, FRAME: { fbw: 1 }, ZBUF: { zbp: 8, zmsk: 1 }, SCISSOR: { x1: 63, y1: 31 }, TEST: { zte: 1, ztst: 1 } };

function stateOf({ version = 9, registers: own = {}, memory = Buffer.alloc(MEMORY), inflow = [0, 0], path = Buffer.alloc(20) }) {
  const registers = { ...USUAL, ...own };
  const values = (names) => longs(names.split(' ').map((name) => (name in registers ? valueOf(name, registers[name]) : 0)));
  const context = (suffix) =>
    values(`XYOFFSET TEX0 TEX1 ${version <= 6 ? 'TEX2 ' : ''}CLAMP MIPTBP1 MIPTBP2 SCISSOR ALPHA TEST FBA FRAME ZBUF`.replace(/\w+/g, `$&${suffix}`));
  const paths = Buffer.alloc(20 * (version === 5 ? 3 : 4));
  path.copy(paths, 40);
  return Buffer.concat([
    words([version]), values(version <= 6 ? 'PRIM PRMODE' : 'PRIM'),
    values('PRMODECONT TEXCLUT SCANMSK TEXA FOGCOL DIMX DTHE COLCLAMP PABE BITBLTBUF TRXDIR TRXPOS TRXREG TRXREG'),
    context(''), context('_2'), values('RGBAQ ST'), Buffer.alloc(24), words(inflow),
    version >= 9 ? Buffer.concat([words([0, 0]), values('BITBLTBUF TRXPOS TRXREG'), Buffer.alloc(28), Buffer.of(1)]) : Buffer.alloc(0),
    memory, paths, words([floatBits(1)]),
  ]);
}

/** The members of a savestate that shows the memory. */
export const savestateOf = (memory, display = showing()) => ({
  'GS.bin': stateOf({ memory }),
  'PCSX2 Internal Structures.dat': Buffer.concat([Buffer.alloc(999, 7), privilegedBlock(display), words([0]), Buffer.from('vuMicroRegs'.padEnd(32, '\0')), Buffer.alloc(99, 7)]),
  'eeMemory.bin': Buffer.alloc(1 << 20),
});

/**
 * Unless told otherwise it draws to, and shows, 64 x 32 pixels at page 0. `path` is the saved tag of PATH3, and
 * `screenshot` a width, a height and pixels.
 */
export class Dump {
  constructor({ old = false, hasState = true, screenshot: [width, height, pixels] = [0, 0, Buffer.alloc(0)], ...saved } = {}) {
    const state = hasState ? stateOf(saved) : Buffer.alloc(0);
    const fields = [-1, 41 + pixels.length, saved.version ?? 9, state.length, 36, 5, 0, width, height, 41, pixels.length];
    const header = old ? words([0x1234, state.length]) : Buffer.concat([words(fields), Buffer.from('TESTS'), pixels]);
    this.parts = [header, state, privilegedBlock({})];
  }

  get bytes() {
    return Buffer.concat(this.parts);
  }

  send(parts, path = 3) {
    const data = Buffer.concat([parts].flat());
    this.parts.push(Buffer.of(0, path), words([data.length]), data);
    return this;
  }

  /** Writes registers in the order given: an object, or a list of [name, fields]. */
  set(registers) {
    const list = Array.isArray(registers) ? registers : Object.entries(registers);
    return this.send([tag(list.length, 0, [0xe]), longs(list.flatMap(([name, fields]) => [valueOf(name, fields), addressOf(name)]))]);
  }

  /** Positions are in pixels, and u and v in texels. */
  draw(prim, vertices) {
    const sixteenths = (value) => Math.round(16 * value);
    return this.set([['PRIM', prim], ...vertices.flatMap(({ x, y, z = 0, color = [128, 128, 128], u = 0, v = 0, s = 0, t = 0, q = 1, f = 0, skip }) => [
      prim.fst ? ['UV', { u: sixteenths(u), v: sixteenths(v) }] : ['ST', { s: floatBits(s), t: floatBits(t) }],
      ['RGBAQ', { rgba: word(color), q: floatBits(q) }], ['FOG', { f }], [skip ? 'XYZ3' : 'XYZ2', { x: sixteenths(x), y: sixteenths(y), z }],
    ])]);
  }

  sprite([x0, y0, x1, y1], vertex = {}, prim = {}) {
    return this.draw({ type: SPRITE, ...prim }, [{ x: x0, y: y0, ...vertex }, { x: x1, y: y1, ...vertex }]);
  }

  /** Draws the corner of the texture, texel for pixel. */
  blit(width, height, x = 0, y = 0, prim = {}) {
    return this.draw({ type: SPRITE, tme: 1, fst: 1, ...prim }, [{ x, y }, { x: x + width, y: y + height, u: width, v: height }]);
  }

  image(data) {
    return this.send([tag(Math.ceil(data.length / 16), 2), data, Buffer.alloc(-data.length & 15)]);
  }

  upload({ bp, bw = 1, psm = 0 }, [dx, dy, w, h], data) {
    return this.set({ BITBLTBUF: { dbp: bp, dbw: bw, dpsm: psm }, TRXPOS: { dx, dy }, TRXREG: { w, h }, TRXDIR: { dir: 0 } }).image(data);
  }

  copy(from, [sx, sy, w, h], to, [dx, dy], flips = {}) {
    const BITBLTBUF = { sbp: from.bp, sbw: from.bw, spsm: from.psm, dbp: to.bp, dbw: to.bw, dpsm: to.psm };
    return this.set({ BITBLTBUF, TRXPOS: { sx, sy, dx, dy, ...flips }, TRXREG: { w, h }, TRXDIR: { dir: 2 } });
  }

  vsync(registers = showing()) {
    this.parts.push(Buffer.of(3), privilegedBlock(registers), Buffer.of(1, 0));
    return this;
  }
}

// A page's size, and the bits of x and y that make up the block and the element, most significant first.
const SWIZZLES = {
  32: [64, 32, 'x5 y4 x4 y3 x3', 'y2 y1 x2 x1 y0 x0'],
  16: [64, 64, 'y5 x5 y4 x4 y3', 'y2 y1 x2 x1 y0 x0 x3'],
  S: [64, 64, 'x5 y4 y5 x4 y3', 'y2 y1 x2 x1 y0 x0 x3'],
  8: [128, 64, 'x6 y5 x5 y4 x4', 'y3 y2 k0 x1 y0 x0 x3 y1'],
  4: [128, 128, 'y6 x6 y5 x5 y4', 'y3 y2 k0 x1 y0 x0 x4 x3 y1'],
};
for (const swizzle of Object.values(SWIZZLES))
  for (const i of [2, 3]) swizzle[i] = swizzle[i].split(' ').map(([axis, bit]) => ['xyk'.indexOf(axis), +bit]);

export const bitsOf = (psm) => ({ 1: 24, 2: 16, 10: 16, 19: 8, 20: 4, 27: 8, 36: 4, 44: 4, 49: 24, 50: 16, 58: 16 })[psm] ?? 32;

/** The number, in all of memory, of a pixel's first bit. */
export function bitAddress({ bp, bw, psm }, x, y) {
  const shift = { 27: 24, 36: 24, 44: 28 }[psm] ?? 0;
  const stored = shift || bitsOf(psm) === 24 ? 32 : bitsOf(psm);
  const [width, height, blockBits, elementBits] = SWIZZLES[stored === 16 && psm & 8 ? 'S' : stored];
  const axes = [(x %= 2048), (y %= 2048), (x >> 2) ^ (y >> 1) ^ (y >> 2)];
  const gather = (list) => list.reduce((value, [axis, bit]) => 2 * value + ((axes[axis] >> bit) & 1), 0);
  const page = Math.floor(y / height) * Math.floor((64 * bw) / width) + Math.floor(x / width);
  return 2048 * (((bp + 32 * page + gather(blockBits)) % 16384) ^ (psm >= 48 ? 24 : 0)) + stored * gather(elementBits) + shift;
}

export const getBits = (bytes, at, count) => Math.floor(bytes.readUIntLE(at >> 3, Math.ceil(count / 8)) / 2 ** (at & 7)) % 2 ** count;

export function setBits(bytes, at, count, value) {
  if (count === 4) bytes[at >> 3] = (bytes[at >> 3] & (0xf0 >> (at & 4))) | ((value & 15) << (at & 4));
  else bytes.writeUIntLE(value % 2 ** count, at >> 3, count / 8);
}

let pageOrder;

/** All of local memory after a step, in the order in which a dump stores it. */
export async function memoryOf(daemon, map, fields = {}) {
  const { bytes } = await daemon.shot(map, { memory: { fbp: 0, fbw: 16, psm: 0 }, width: 1024, height: 1024, ...fields });
  const [pixels, memory] = [new Uint32Array(new Uint8Array(bytes).buffer), new Uint32Array(MEMORY / 4)];
  pageOrder ??= Array.from({ length: 2048 }, (_, i) => bitAddress({ bp: 0, bw: 1, psm: 0 }, i & 63, i >> 6) / 32);
  for (let i = 0; i < pixels.length; i++) memory[2048 * (16 * (i >> 15) + ((i >> 6) & 15)) + pageOrder[((i >> 4) & 0x7c0) | (i & 63)]] = pixels[i];
  return Buffer.from(memory.buffer);
}
