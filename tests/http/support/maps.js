// Small maps for tests.

export const BLACK = [0, 0, 0, 128];
export const WHITE = [255, 255, 255, 128];
export const RED = [255, 0, 0, 128];
export const GREEN = [0, 255, 0, 128];
export const BLUE = [0, 0, 255, 128];

export const grey = (level, alpha = 128) => [level, level, level, alpha];

export function drawMap(draws, { clear, clear_depth, ...rest } = {}) {
  return { kind: 'draw', width: 8, height: 8, frames: [{ clear, clear_depth, draws }], ...rest };
}

/** `vertex` holds what both corners have; `uv` is [u0, v0, u1, v1]. */
export function sprite([x0, y0, x1, y1], vertex = {}, stages = {}, [u0, v0, u1, v1] = []) {
  const vertices = [{ x: x0, y: y0, u: u0, v: v0, ...vertex }, { x: x1, y: y1, u: u1, v: v1, ...vertex }];
  return { prim: 'sprite', vertices, ...stages };
}

export function texture(width, texels, more = {}) {
  const data = Buffer.from(texels.flat()).toString('base64');
  return { width, height: texels.length / width, data, ...more };
}

/** The camera is at the origin and looks down -Z, so depth is -z. */
export function scene(objects, more = {}) {
  return { kind: 'scene', cameras: { main: { eye: [0, 0, 0], target: [0, 0, -1] } }, objects, ...more };
}

/** Counter-clockwise from +Z. */
export function square(half, more = {}) {
  const positions = [[-half, -half, 0], [half, -half, 0], [half, half, 0], [-half, half, 0]];
  return { positions, triangles: [[0, 1, 2], [0, 2, 3]], ...more };
}

/** A square that faces the camera at that depth, and covers the middle of the frame. */
export function wall(name, depth, color = WHITE, more = {}) {
  return { name, position: [0, 0, -depth], mesh: square(depth / 5, { color }), ...more };
}

export function cube(half, more = {}) {
  const positions = [0, 1, 2, 3, 4, 5, 6, 7].map((i) => [1, 2, 4].map((bit) => (i & bit ? half : -half)));
  const faces = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
  return { positions, triangles: faces.flatMap(([a, b, c, d]) => [[a, b, c], [a, c, d]]), ...more };
}

export const BROWN_HAZE = { near: 1000, far: 7500, near_rate: 0, far_rate: 85, color: [112, 72, 20] };
export const BLUE_HAZE = { near: 1500, far: 10000, near_rate: 0, far_rate: 75, color: [128, 192, 240] };
export const SHADES = [{ depth: 3000, size: [256, 128], alpha: 72 }, { depth: 6000, size: [128, 64], alpha: 72 }];

/** Pixels across for a unit at depth 1, at 45 degrees on a 512-pixel frame. */
export const FOCAL = 256 / Math.tan(Math.PI / 8);

export function dataUri(bytes) {
  return `data:application/octet-stream;base64,${Buffer.from(bytes).toString('base64')}`;
}
