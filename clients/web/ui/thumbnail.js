// Small pictures that are fetched only once they have stayed in view for a moment.
import { imagePath, isAbort, messageOf, request } from '../lib/api.js';
import { contextOf, fill, h } from '../lib/dom.js';
import { lane, pause } from '../lib/pacing.js';
import { pictureOf, usualAspect } from '../lib/pictures.js';
import { icon } from './icons.js';

/** @typedef {{picture: ImageBitmap, aspect: number}} Miniature */

const DWELL_MS = 80;
const KEPT_PIXELS = 16e6;

/** A browser opens six connections to a host; the rest are left for what the user is looking at. */
const inTurn = lane(4);

/** The least recently used comes first. @type {Map<string, Miniature>} */
const kept = new Map();
let keptPixels = 0;

/** @param {string} key @param {Miniature} miniature */
function keep(key, miniature) {
  if (!kept.delete(key)) keptPixels += miniature.picture.width * miniature.picture.height;
  kept.set(key, miniature);
  for (const [oldKey, { picture }] of kept) {
    if (keptPixels <= KEPT_PIXELS) break;
    keptPixels -= picture.width * picture.height;
    kept.delete(oldKey);
  }
}

/** @param {ImageBitmap} whole @param {number} side @returns {Promise<Miniature>} */
async function shrink(whole, side) {
  const scale = Math.min((side * devicePixelRatio) / Math.max(whole.width, whole.height), 1);
  const [resizeWidth, resizeHeight] = [whole.width, whole.height].map((length) => Math.ceil(length * scale));
  const picture = await createImageBitmap(whole, { resizeWidth, resizeHeight, resizeQuality: 'medium' });
  const aspect = usualAspect(whole);
  whole.close();
  return { picture, aspect };
}

/**
 * @param {string | null} name Of the content, if it can never change.
 * @param {() => Promise<ImageBitmap>} load @param {number} side The most that it is shown at, in CSS pixels.
 * @param {AbortSignal} signal
 */
export function thumbnail(name, load, side, signal) {
  const frame = h('span', 'thumbnail');
  const key = name && `${side} ${name}`;
  /** @param {Miniature} miniature */
  function show(miniature) {
    const { picture, aspect } = miniature;
    const canvas = h('canvas', {
      width: picture.width, height: picture.height,
      class: `${aspect >= 4 / 3 ? 'wide' : 'tall'} ${picture.width < side / 2 ? 'crisp' : ''}`, style: { 'aspect-ratio': `${aspect}` },
    });
    contextOf(canvas, { willReadFrequently: true }).drawImage(picture, 0, 0);
    fill(frame, canvas);
    if (key) keep(key, miniature);
  }
  const known = key && kept.get(key);
  if (known) {
    show(known);
    return frame;
  }
  pause(DWELL_MS, signal).then(() => inTurn(async () => shrink(await load(), side), signal)).then(show, (error) => {
    if (isAbort(error)) return;
    frame.title = messageOf(error);
    fill(frame, icon('alert'));
  });
  return frame;
}

/** @param {string | null} hash @param {number} side @param {AbortSignal} signal @param {import('./icons.js').IconName} [otherwise] */
export function storedThumbnail(hash, side, signal, otherwise = 'image') {
  if (!hash) return h('span', 'thumbnail', icon(otherwise));
  return thumbnail(hash, async () => pictureOf(await request(imagePath(hash), { signal })), side, signal);
}
