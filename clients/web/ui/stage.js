// A canvas that shows pictures through a viewport, with marks over them.
import { contextOf, h, onResize } from '../lib/dom.js';
import { addShortcuts } from '../lib/keys.js';
import { iconButton } from './controls.js';
import { listenForGestures } from './gestures.js';

/** @typedef {import('./viewport.js').Viewport} Viewport */

/** From this many CSS pixels to a pixel, lines part them. */
const GRID_ZOOM = 16;

export class Stage {
  /** Draws what the stage shows, with the methods below. */
  paint = () => {};
  /** @type {(pixel: {x: number, y: number} | null) => void} */
  onHover = () => {};
  #isDue = false;
  /** @type {{x: number, y: number} | null} */
  #pointer = null;

  /**
   * Unless `gestures` says otherwise, dragging pans and the wheel zooms.
   * @param {Viewport} viewport @param {string} label @param {AbortSignal} signal
   * @param {Partial<import('./gestures.js').Gestures>} [gestures]
   */
  constructor(viewport, label, signal, gestures) {
    this.viewport = viewport;
    this.canvas = h('canvas', { tabindex: 0, role: 'img', 'aria-label': label });
    this.element = h('div', 'stage', this.canvas);
    this.context = contextOf(this.canvas);
    viewport.addEventListener('change', () => this.redraw(), { signal });
    onResize(this.element, () => {
      const { width, height } = this.element.getBoundingClientRect();
      if (width && height) viewport.setStage({ width, height });
      this.#draw();
    }, signal);
    listenForGestures(this.canvas, {
      drag: (dx, dy) => viewport.pan(dx, dy),
      zoom: (factor, x, y) => viewport.zoomBy(factor, x, y),
      arrow: (dx, dy) => viewport.pan(-40 * dx, -40 * dy),
      hover: (point) => this.#hover(point),
      click: () => {},
      ...gestures,
    });
  }

  /** @param {{x: number, y: number} | null} point */
  #hover(point) {
    this.#pointer = point;
    this.onHover(point && this.viewport.pixelAt(point.x, point.y));
  }

  /** Before the next frame. */
  redraw() {
    if (!this.#isDue) requestAnimationFrame(() => this.#isDue && this.#draw());
    this.#isDue = true;
  }

  #draw() {
    this.#isDue = false;
    const box = this.element.getBoundingClientRect();
    const [width, height] = [box.width, box.height].map((length) => Math.round(length * devicePixelRatio));
    if (width !== this.canvas.width || height !== this.canvas.height) Object.assign(this.canvas, { width, height });
    this.canvas.classList.toggle('fitted', this.viewport.isFitted);
    this.context.clearRect(0, 0, width, height);
    if (width && height && this.viewport.width) this.paint();
    // Another pixel may have come under a pointer that has not moved.
    if (this.#pointer) this.#hover(this.#pointer);
  }

  /** From the picture's pixels to the canvas's. */
  get #matrix() {
    const { x, y, across, down } = this.viewport.placement;
    const ratio = devicePixelRatio;
    return new DOMMatrix([across * ratio, 0, 0, down * ratio, Math.round(x * ratio), Math.round(y * ratio)]);
  }

  /** Runs `draw` for a band of the stage only. @param {number} from @param {number} to Shares of its width. @param {() => void} draw */
  within(from, to, draw) {
    const [left, right] = [from, to].map((share) => Math.round(share * this.canvas.width));
    const band = new Path2D();
    band.rect(left, 0, right - left, this.canvas.height);
    this.context.save();
    this.context.clip(band);
    draw();
    this.context.restore();
  }

  /** @param {import('../lib/pictures.js').Picture} picture */
  drawPicture(picture) {
    const { context } = this;
    const { a: across, d: down, e: left, f: top } = this.#matrix;
    context.imageSmoothingEnabled = down < 1;
    context.imageSmoothingQuality = 'medium';
    const [width, height] = [Math.round(picture.width * across), Math.round(picture.height * down)];
    // A rim, so that a black picture has an edge on a dark stage.
    context.strokeStyle = context.fillStyle = 'rgb(128 128 128 / 30%)';
    context.lineWidth = 1;
    context.strokeRect(left - 0.5, top - 0.5, width + 1, height + 1);
    context.drawImage(picture, left, top, width, height);
    if (this.viewport.zoom < GRID_ZOOM) return;
    for (let x = Math.max(Math.ceil(-left / across), 1); x < picture.width && left + x * across < this.canvas.width; x++)
      context.fillRect(Math.round(left + x * across), top, 1, height);
    for (let y = Math.max(Math.ceil(-top / down), 1); y < picture.height && top + y * down < this.canvas.height; y++)
      context.fillRect(left, Math.round(top + y * down), width, 1);
  }

  /** A line with a dark edge, to show on any picture. @param {Path2D} path In the picture's pixels. @param {string} color */
  drawPath(path, color) {
    const placed = new Path2D();
    placed.addPath(path, this.#matrix);
    this.context.lineCap = 'square';
    for (const [strokeStyle, width] of /** @type {const} */ ([['rgb(0 0 0 / 55%)', 3.5], [color, 1.5]])) {
      Object.assign(this.context, { strokeStyle, lineWidth: width * devicePixelRatio });
      this.context.stroke(placed);
    }
  }

  /** One too small to see is drawn larger. @param {import('../lib/types.js').Box} box @param {string} color */
  drawBox([x, y, width, height], color) {
    const { across, down } = this.viewport.placement;
    const [padX, padY] = [Math.max(10 / across - width, 0) / 2, Math.max(10 / down - height, 0) / 2];
    const path = new Path2D();
    path.rect(x - padX, y - padY, width + 2 * padX, height + 2 * padY);
    this.drawPath(path, color);
  }
}

/** @param {Viewport} viewport @param {AbortSignal} signal */
export function zoomControls(viewport, signal) {
  const actualSize = () => viewport.zoomBy(1 / viewport.zoom);
  const figure = h('button', { type: 'button', class: 'button quiet figure', title: 'Show at 100%', onclick: actualSize });
  viewport.addEventListener('change', () => {
    if (viewport.width) figure.textContent = `${Math.round(100 * viewport.zoom)}%`;
  }, { signal });
  addShortcuts('Picture', [
    { keys: ['-', '+', '='], does: 'Zoom out, in', run: (index) => viewport.zoomStep(index || -1), repeats: true },
    { keys: ['0'], does: 'Fit', run: () => viewport.fit() },
  ], signal);
  return h('div', { class: 'zoom', role: 'group', 'aria-label': 'Zoom' },
    iconButton('minus', 'Zoom out', () => viewport.zoomStep(-1), { key: '-' }), figure,
    iconButton('plus', 'Zoom in', () => viewport.zoomStep(1), { key: '+' }),
    iconButton('fit', 'Fit', () => viewport.fit(), { key: '0' }));
}

/** One labelled value in the bar under a stage. @param {string} label @param {...import('../lib/dom.js').Child} value */
export function reading(label, ...value) {
  return h('span', { class: 'reading', 'data-reading': label }, h('span', 'muted', label), h('span', 'value', ...value));
}
