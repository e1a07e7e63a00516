// Writers of picture formats, from their specifications. `pixels` are [r, g, b, a], from the top left.
import { execFileSync } from 'node:child_process';

import { encodePng } from './files.js';

const words = (Type, ...values) => Buffer.from(Type.from(values).buffer);
const rowsOf = (width, pixels) => Array.from({ length: pixels.length / width }, (_, y) => pixels.slice(y * width, (y + 1) * width));
const blueFirst = (pixels, channels) => Buffer.from(pixels.flatMap(([r, g, b, a]) => [b, g, r, a].slice(0, channels)));

export function encodeTga(width, pixels, { channels = 4, fromTop = false, packed = false } = {}) {
  const rows = rowsOf(width, pixels);
  const stored = (fromTop ? rows : rows.reverse()).flat();
  const header = Buffer.concat([Buffer.of(0, 0, packed ? 10 : 2), Buffer.alloc(9), words(Uint16Array, width, rows.length),
    Buffer.of(8 * channels, (fromTop ? 32 : 0) + (channels === 4 ? 8 : 0))]);
  return Buffer.concat([header, ...stored.flatMap((pixel) => [Buffer.from(packed ? [128] : []), blueFirst([pixel], channels)])]);
}

export function encodeBmp(width, pixels) {
  const rows = rowsOf(width, pixels).reverse().map((row) => Buffer.concat([blueFirst(row, 3), Buffer.alloc((-3 * width) & 3)]));
  const body = Buffer.concat(rows);
  return Buffer.concat([Buffer.from('BM'), words(Uint32Array, 54 + body.length, 0, 54, 40, width, rows.length, 1 + (24 << 16), 0, body.length, 0, 0, 0, 0), body]);
}

function dds(width, height, format, body) {
  return Buffer.concat([Buffer.from('DDS '), words(Uint32Array, 124, 0x1007, height, width, ...Array(14).fill(0), 32, ...format, 0x1000, 0, 0, 0, 0), body]);
}

export const encodeDds = (width, pixels) =>
  dds(width, pixels.length / width, [0x41, 0, 32, 0xff0000, 0xff00, 0xff, 0xff000000], blueFirst(pixels, 4));

/** Each pixel becomes a block of 4 x 4. `name` is DXT1, DXT3 or DXT5. */
export function encodeBlockDds(width, pixels, name) {
  const blocks = pixels.map(([r, g, b, a]) => {
    const color = ((r >> 3) << 11) | ((g >> 2) << 5) | (b >> 3);
    const alpha = { DXT1: [], DXT3: Array(8).fill(17 * (a >> 4)), DXT5: [a, a, 0, 0, 0, 0, 0, 0] }[name];
    return Buffer.concat([Buffer.from(alpha), words(Uint16Array, color, color), Buffer.alloc(4, name === 'DXT1' && a === 0 ? 255 : 0)]);
  });
  return dds(4 * width, (4 * pixels.length) / width, [4, Buffer.from(name).readUInt32LE(), 0, 0, 0, 0, 0], Buffer.concat(blocks));
}

export const encodeWebp = (width, pixels) =>
  execFileSync('cwebp', ['-quiet', '-lossless', '-exact', '-o', '-', '--', '-'], { input: encodePng(width, pixels) });

/** As Photoshop writes it, with its inks inverted. Each pixel becomes a flat block of 8 x 8. */
export function encodeCmykJpeg(width, pixels) {
  const segment = (marker, ...body) => [0xff, marker, (body.length + 2) >> 8, (body.length + 2) & 255, ...body];
  const inks = [1, 2, 3, 4];
  const previous = [0, 0, 0, 0];
  // With a quantiser of 8, a block's first coefficient is its level. Its size has a code of 4 bits.
  const bits = pixels.flatMap(([r, g, b]) => [r, g, b, 255].map((level, ink) => {
    const change = level - 128 - previous[ink];
    const size = 32 - Math.clz32(Math.abs(change));
    previous[ink] = level - 128;
    return `${size.toString(2).padStart(4, '0')}${size ? (change < 0 ? change + 2 ** size - 1 : change).toString(2).padStart(size, '0') : ''}0`;
  })).join('');
  const scan = bits.match(/.{1,8}/g).map((byte) => parseInt(byte.padEnd(8, '1'), 2)).flatMap((byte) => (byte === 255 ? [255, 0] : [byte]));
  return Buffer.from([
    0xff, 0xd8,
    ...segment(0xee, ...Buffer.from('Adobe'), 0, 100, 0, 0, 0, 0, 0),
    ...segment(0xdb, 0, ...Array(64).fill(8)),
    ...segment(0xc0, 8, 0, (8 * pixels.length) / width, 0, 8 * width, 4, ...inks.flatMap((ink) => [ink, 0x11, 0])),
    ...segment(0xc4, 0, 0, 0, 0, 12, ...Array(12).fill(0), ...Array(12).keys()),
    ...segment(0xc4, 0x10, 1, ...Array(15).fill(0), 0),
    ...segment(0xda, 4, ...inks.flatMap((ink) => [ink, 0]), 0, 63, 0),
    ...scan, 0xff, 0xd9,
  ]);
}
