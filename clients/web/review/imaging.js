// Making pictures of buffers, of the difference between two, and of an object's edge.
import { paintPicture } from '../lib/pictures.js';

/** @typedef {import('./stored.js').Plane} Plane */

/** @param {number} level */
const grey = (level) => 0x010101 * Math.round(level);

/** Planes share one scale, so that equal values look equal. Z falls as 1 / distance, so its scale is
 * logarithmic; 0, which nothing wrote, is black.
 * @param {Plane[]} planes @param {string} buffer */
export function greyPictures(planes, buffer) {
  let [low, high] = [Infinity, 0];
  for (const { values } of buffer === 'depth' ? planes : []) {
    for (let i = 0; i < values.length; i++) {
      if (values[i] && values[i] < low) low = values[i];
      if (values[i] > high) high = values[i];
    }
  }
  const scale = high > low ? 223 / Math.log(high / low) : 0;
  /** @param {number} value */
  const level = (value) => (buffer === 'depth' ? value && 255 - Math.log(high / value) * scale : value);
  return planes.map(({ width, height, values }) => paintPicture(width, height, (i) => grey(level(values[i]))));
}

/** Matches `.ramp.heat` in the styles. Even its start stands out from the dimmed picture. */
const HEAT_STOPS = [[124, 58, 237], [236, 52, 120], [255, 150, 30], [255, 250, 170]];
const HEAT = Uint32Array.from({ length: 256 }, (_, level) => {
  const at = (level / 256) * (HEAT_STOPS.length - 1);
  const [from, to] = HEAT_STOPS.slice(Math.floor(at));
  return from.reduce((word, value, channel) => word | (Math.round(value + (to[channel] - value) * (at % 1)) << (8 * channel)), 0);
});

/** The most that any channel differs by. @param {number} a @param {number} b */
function colorDistance(a, b) {
  let most = 0;
  for (let shift = 0; a !== b && shift < 32; shift += 8) most = Math.max(most, Math.abs(((a >>> shift) & 255) - ((b >>> shift) & 255)));
  return most;
}

/** By how much each pixel differs; Infinity where only one plane has it. @param {Plane[]} planes @param {string} buffer */
export function measure([a, b], buffer) {
  const [width, height] = [Math.max(a.width, b.width), Math.max(a.height, b.height)];
  const amounts = new Float32Array(width * height).fill(Infinity);
  const isColor = buffer === 'color';
  for (let y = 0; y < Math.min(a.height, b.height); y++) {
    for (let x = 0; x < Math.min(a.width, b.width); x++) {
      const [was, is] = [a.values[y * a.width + x], b.values[y * b.width + x]];
      amounts[y * width + x] = isColor ? colorDistance(was, is) : Math.abs(was - is);
    }
  }
  const changes = amounts.filter((amount) => amount > 0).sort();
  const finite = changes.subarray(0, changes.findLastIndex(Number.isFinite) + 1);
  // A few extreme pixels should not flatten the rest.
  return { width, height, amounts, count: changes.length, typical: finite[Math.floor(finite.length * 0.95)] ?? 1 };
}

/** Equal pixels show the backdrop, dimmed; a difference of `full` or more is the hottest.
 * @param {ReturnType<typeof measure>} measured @param {Plane} backdrop Colour words. @param {number} full */
export function heatPicture({ width, height, amounts }, backdrop, full) {
  return paintPicture(width, height, (i) => {
    if (amounts[i]) return HEAT[Math.min(Math.floor((255 * amounts[i]) / full), 255)];
    const word = backdrop.values[Math.floor(i / width) * backdrop.width + (i % width)];
    return grey(8 + ((word & 255) + 2 * ((word >> 8) & 255) + ((word >> 16) & 255)) / 16);
  });
}

/** The edge of the pixels that show an object, along their borders. A null name is the background.
 * @param {import('./stored.js').Objects} objects @param {string | null} name */
export function outlineOf({ width, height, values, names }, name) {
  const inside = new Uint8Array(values.length);
  for (let i = 0; i < values.length; i++)
    inside[i] = i > 0 && values[i] === values[i - 1] ? inside[i - 1] : Number((names.get(values[i]) ?? null) === name);
  /** @param {number} x @param {number} y */
  const has = (x, y) => x >= 0 && x < width && y >= 0 && y < height && inside[y * width + x] === 1;
  const path = new Path2D();

  /** Joins each line's unit edges into runs. @param {number} lines @param {number} length
   * @param {(line: number, at: number) => boolean} isEdge @param {(line: number, at: number) => [number, number]} point */
  function trace(lines, length, isEdge, point) {
    for (let line = 0; line <= lines; line++) {
      for (let at = 0, isDown = false; at <= length; at++) {
        if (isEdge(line, at) === isDown) continue;
        isDown = !isDown;
        if (isDown) path.moveTo(...point(line, at));
        else path.lineTo(...point(line, at));
      }
    }
  }
  trace(height, width, (y, x) => has(x, y) !== has(x, y - 1), (y, x) => [x, y]);
  trace(width, height, (x, y) => has(x, y) !== has(x - 1, y), (x, y) => [x, y]);
  return path;
}
