// Pictures and raw buffers, from replies.
import { contextOf, h } from './dom.js';

/** @typedef {ImageBitmap | HTMLCanvasElement} Picture */

/** Decodes the samples as they are stored, whatever profile the file claims. @param {Response} reply */
export async function pictureOf(reply) {
  return createImageBitmap(await reply.blob(), { colorSpaceConversion: 'none' });
}

/** The shown width over the height, where nothing says otherwise. @param {{width: number, height: number}} size */
export function usualAspect({ width, height }) {
  return width % 512 === 0 && (width / 512) * 448 === height ? 4 / 3 : width / height;
}

/** One word for each pixel: 0xAABBGGRR. @param {Picture} picture */
export function wordsOf(picture) {
  const { width, height } = picture;
  const context = contextOf(h('canvas', { width, height }), { willReadFrequently: true });
  context.drawImage(picture, 0, 0);
  return new Uint32Array(context.getImageData(0, 0, width, height).data.buffer);
}

/** @param {number} width @param {number} height @param {(index: number) => number} colorAt Gives 0xBBGGRR. */
export function paintPicture(width, height, colorAt) {
  const image = new ImageData(width, height);
  const words = new Uint32Array(image.data.buffer);
  for (let i = 0; i < words.length; i++) words[i] = colorAt(i) | 0xff000000;
  const canvas = h('canvas', { width, height });
  contextOf(canvas).putImageData(image, 0, 0);
  return canvas;
}

/** @param {number} word */
export const channelsOf = (word) => [word & 255, (word >> 8) & 255, (word >> 16) & 255, word >>> 24];

/** @typedef {{color: Uint32Array, depth: Uint32Array, distance: Float32Array, fog: Uint8Array, id: Uint32Array}} Buffers */

/** All of a shot's buffers, from its `format=tar`. @param {ArrayBuffer} tar @returns {Buffers} */
export function buffersOf(tar) {
  const BLOCK = 512;
  /** @param {number} at @param {number} length */
  const textAt = (at, length) => new TextDecoder().decode(new Uint8Array(tar, at, length)).replace(/\0.*/s, '');
  /** @type {Record<string, ArrayBuffer>} */
  const files = {};
  for (let at = 0, size = 0; at < tar.byteLength && textAt(at, 100); at += BLOCK * (1 + Math.ceil(size / BLOCK))) {
    const [name, start] = [textAt(at, 100), at + BLOCK];
    size = parseInt(textAt(at + 124, 12), 8);
    if (name.endsWith('.npy')) files[name] = tar.slice(start + 10 + new DataView(tar).getUint16(start + 8, true), start + size);
  }
  return {
    color: new Uint32Array(files['color.npy']),
    depth: new Uint32Array(files['depth.npy']),
    distance: new Float32Array(files['distance.npy']),
    fog: new Uint8Array(files['fog.npy']),
    id: new Uint32Array(files['id.npy']),
  };
}
