// Moving a camera round its target. Y is up.
import { clamp } from '../lib/format.js';

/** @typedef {import('../lib/types.js').Vector} Vector */
/** @typedef {import('../lib/types.js').Camera} Camera */

/** Short of the poles, where "up" would be lost. */
const STEEPEST = (89 * Math.PI) / 180;

/** @param {Vector} a @param {Vector} b @param {number} times @returns {Vector} */
const plus = (a, b, times) => [a[0] + b[0] * times, a[1] + b[1] * times, a[2] + b[2] * times];

/** @param {Camera} camera */
function bearing({ eye, target, up }) {
  const [x, y, z] = plus(eye, target, -1);
  const [distance, level] = [Math.hypot(x, y, z), Math.hypot(x, z)];
  // From straight above, the picture's top tells which way the camera faces.
  const yaw = level > distance * 1e-5 ? Math.atan2(x, z) : Math.atan2(-y * up[0], -y * (up[0] || up[2] ? up[2] : -1));
  return { distance, yaw, pitch: Math.atan2(y, level) };
}

/** @param {number} yaw @param {number} pitch @returns {{back: Vector, right: Vector, up: Vector}} */
function axes(yaw, pitch) {
  const [sy, cy, sp, cp] = [Math.sin(yaw), Math.cos(yaw), Math.sin(pitch), Math.cos(pitch)];
  return { back: [sy * cp, sp, cy * cp], right: [cy, 0, -sy], up: [-sy * sp, cp, -cy * sp] };
}

/** The picture's width at a depth of 1. @param {Camera} camera */
const spread = ({ fov }) => 2 * Math.tan((fov * Math.PI) / 360);

/** @param {Camera} camera @param {number} across @param {number} down In radians. @returns {Camera} */
export function orbit(camera, across, down) {
  const { distance, yaw, pitch } = bearing(camera);
  return { ...camera, eye: plus(camera.target, axes(yaw - across, clamp(pitch + down, -STEEPEST, STEEPEST)).back, distance) };
}

/** @param {Camera} camera @param {number} factor Above 1 goes nearer. @returns {Camera} */
export function dolly(camera, factor) {
  const { distance } = bearing(camera);
  return { ...camera, eye: plus(camera.target, plus(camera.eye, camera.target, -1), clamp(distance / factor, 1e-3, 1e8) / distance) };
}

/** Slides the scene by those shares of the picture's width. @param {Camera} camera @param {number} across @param {number} down @returns {Camera} */
export function truck(camera, across, down) {
  const { distance, yaw, pitch } = bearing(camera);
  const { right, up } = axes(yaw, pitch);
  const shift = plus(plus([0, 0, 0], right, -across), up, down);
  const width = distance * spread(camera);
  return { ...camera, eye: plus(camera.eye, shift, width), target: plus(camera.target, shift, width) };
}

/** Turns to a point of the picture, which becomes the pivot.
 * @param {Camera} camera @param {number} across @param {number} down From the middle, in shares of the width.
 * @param {number} depth @returns {Camera} */
export function turnTo(camera, across, down, depth) {
  const { yaw, pitch } = bearing(camera);
  const { back, right, up } = axes(yaw, pitch);
  const width = depth * spread(camera);
  return { ...camera, target: plus(plus(plus(camera.eye, back, -depth), right, across * width), up, -down * width) };
}

/** The camera as a shot's fields, with no more digits than its scale calls for. @param {Camera} camera */
export function cameraFields(camera) {
  const digits = clamp(4 - Math.floor(Math.log10(bearing(camera).distance)), 0, 8);
  /** @param {Vector} vector */
  const spell = (vector) => vector.map((value) => Number(value.toFixed(digits))).join();
  return { eye: spell(camera.eye), target: spell(camera.target), fov: `${Number(camera.fov.toFixed(2))}` };
}
