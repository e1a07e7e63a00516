// Fetching stored pictures and their buffers. The daemon marks them immutable, so the browser caches them.
import { get, imagePath, request } from '../lib/api.js';
import { pictureOf, wordsOf } from '../lib/pictures.js';

/** One of the things compared, by its hashes. @typedef {{label: string, color: string, buffers: string | null}} Side */
/** One buffer of a side, a number for each pixel. @typedef {{width: number, height: number, values: Uint32Array | Uint8Array}} Plane */

/** @param {Side} side @param {string} buffer @param {AbortSignal} signal @returns {Promise<Plane & {picture?: ImageBitmap}>} */
export async function loadPlane(side, buffer, signal) {
  if (buffer === 'color') {
    const picture = await pictureOf(await request(imagePath(side.color), { signal }));
    return { width: picture.width, height: picture.height, values: wordsOf(picture), picture };
  }
  const reply = await request(`v1/buffers/${side.buffers}?buffer=${buffer}`, { signal });
  const [width, height] = (reply.headers.get('Refshot-Size') ?? '').split('x').map(Number);
  const bytes = await reply.arrayBuffer();
  return { width, height, values: buffer === 'fog' ? new Uint8Array(bytes) : new Uint32Array(bytes) };
}

/** @param {string} hash @param {AbortSignal} signal @returns {Promise<import('../lib/types.js').BufferFile>} */
export const describeBuffers = (hash, signal) => get(`v1/buffers/${hash}`, {}, signal);

/** @typedef {Plane & {names: Map<number, string>}} Objects */

/** Which object each pixel shows. @param {Side} side @param {AbortSignal} signal @returns {Promise<Objects | null>} */
export async function loadObjects(side, signal) {
  if (!side.buffers) return null;
  const [plane, { objects }] = await Promise.all([loadPlane(side, 'id', signal), describeBuffers(side.buffers, signal)]);
  return { ...plane, names: new Map(objects.map(({ id, name }) => [id, name])) };
}
