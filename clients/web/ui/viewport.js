// How a picture is zoomed and panned. Stages that share a viewport move in step.
import { clamp } from '../lib/format.js';

/** @typedef {{width: number, height: number}} Size */
/** Where pixel (0, 0) starts on a stage, and a pixel's size there. @typedef {{x: number, y: number, across: number, down: number}} Placement */

const MARGIN = 12;
const MOST_ZOOM = 96;
const ZOOMS = [1 / 16, 1 / 8, 1 / 4, 1 / 2, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, MOST_ZOOM];

export class Viewport extends EventTarget {
  width = 0;
  height = 0;
  /** A pixel's width over its height. */
  stretch = 1;
  /** A pixel's height in CSS pixels; null to fit the stage. @type {number | null} */
  #zoom = null;
  #centre = { x: 0, y: 0 };
  /** @type {Size} */
  #stage = { width: 1, height: 1 };

  changed() {
    this.dispatchEvent(new Event('change'));
  }

  /** The zoom and the pan stay if the size does. @param {number} width @param {number} height @param {number} aspect */
  setPicture(width, height, aspect) {
    const isSame = width === this.width && height === this.height;
    Object.assign(this, { width, height, stretch: (aspect * height) / width });
    if (isSame) this.changed();
    else this.fit();
  }

  /** @param {Size} stage */
  setStage(stage) {
    this.#stage = stage;
    this.changed();
  }

  /** @param {number} width @param {number} height */
  #zoomThatFits(width, height) {
    const room = (/** @type {number} */ length) => Math.max(length - 2 * MARGIN, 1);
    return Math.min(room(this.#stage.width) / (width * this.stretch), room(this.#stage.height) / height, MOST_ZOOM);
  }

  get zoom() {
    return this.#zoom ?? this.#zoomThatFits(this.width, this.height);
  }

  get isFitted() {
    return this.#zoom === null;
  }

  /** @returns {Placement} */
  get placement() {
    const [across, down] = [this.zoom * this.stretch, this.zoom];
    return { x: this.#stage.width / 2 - this.#centre.x * across, y: this.#stage.height / 2 - this.#centre.y * down, across, down };
  }

  /** The pixel under a point of the stage, if there is one. @param {number} x @param {number} y */
  pixelAt(x, y) {
    const at = this.placement;
    const pixel = { x: Math.floor((x - at.x) / at.across), y: Math.floor((y - at.y) / at.down) };
    return pixel.x >= 0 && pixel.x < this.width && pixel.y >= 0 && pixel.y < this.height ? pixel : null;
  }

  /** @param {number | null} zoom @param {number} x @param {number} y */
  #look(zoom, x, y) {
    this.#zoom = zoom;
    this.#centre = { x: clamp(x, 0, this.width), y: clamp(y, 0, this.height) };
    this.changed();
  }

  fit() {
    this.#look(null, this.width / 2, this.height / 2);
  }

  /** @param {number} dx @param {number} dy In CSS pixels. */
  pan(dx, dy) {
    const { across, down } = this.placement;
    if (!this.isFitted) this.#look(this.zoom, this.#centre.x - dx / across, this.#centre.y - dy / down);
  }

  /** What is at the given point of the stage stays there. @param {number} factor @param {number} [x] @param {number} [y] */
  zoomBy(factor, x = this.#stage.width / 2, y = this.#stage.height / 2) {
    const fitting = this.#zoomThatFits(this.width, this.height);
    const zoom = clamp(this.zoom * factor, Math.min(fitting, 1), MOST_ZOOM);
    if (zoom <= fitting && (fitting <= 1 || (this.zoom > fitting && zoom > 1))) return this.fit();
    const shift = 1 / this.zoom - 1 / zoom;
    this.#look(zoom, this.#centre.x + ((x - this.#stage.width / 2) * shift) / this.stretch,
      this.#centre.y + (y - this.#stage.height / 2) * shift);
  }

  /** To the next round figure. @param {number} direction */
  zoomStep(direction) {
    const next = direction > 0 ? ZOOMS.find((zoom) => zoom > this.zoom * 1.05) : ZOOMS.findLast((zoom) => zoom < this.zoom / 1.05);
    if (next) this.zoomBy(next / this.zoom);
  }

  /** @param {import('../lib/types.js').Box} box */
  frame([x, y, width, height]) {
    const zoom = this.#zoomThatFits(1.3 * width + 16, 1.3 * height + 16);
    if (zoom <= this.#zoomThatFits(this.width, this.height)) this.fit();
    else this.#look(zoom, x + width / 2, y + height / 2);
  }

  /** Pans to a pixel, if it is off the stage. @param {number} x @param {number} y */
  reveal(x, y) {
    const at = this.placement;
    const [left, top] = [at.x + x * at.across, at.y + y * at.down];
    if (left < 0 || top < 0 || left + at.across > this.#stage.width + 1 || top + at.down > this.#stage.height + 1)
      this.#look(this.zoom, x + 0.5, y + 0.5);
  }
}
