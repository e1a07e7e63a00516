// Pictures and raw buffers, from replies.
import { contextOf, h } from './dom.js';
import { readTar } from './tar.js';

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

/**
 * @typedef {{color: Uint32Array, depth: Uint32Array, distance: Float32Array, fog: Uint8Array, id: Uint32Array,
 *   objects: import('./types.js').MapObject[]}} Buffers
 */

/** All of a shot's buffers, from its `format=tar`. @param {ArrayBuffer} tar @returns {Buffers} */
export function buffersOf(tar) {
  const members = readTar(tar);
  /** @param {string} name */
  const valuesOf = (name) => members[`${name}.npy`].slice(10 + new DataView(members[`${name}.npy`]).getUint16(8, true));
  return {
    color: new Uint32Array(valuesOf('color')),
    depth: new Uint32Array(valuesOf('depth')),
    distance: new Float32Array(valuesOf('distance')),
    fog: new Uint8Array(valuesOf('fog')),
    id: new Uint32Array(valuesOf('id')),
    objects: JSON.parse(new TextDecoder().decode(members['shot.json'])).objects,
  };
}
