// What the explorer's parts share: the shot that the address asks for, and the frame last drawn.
import { newestOnly } from '../lib/pacing.js';
import { pictureOf } from '../lib/pictures.js';
import { ask, without } from '../lib/shot.js';
import { Viewport } from '../ui/viewport.js';

/** The explorer's own keys in the address. Every other is a field of the shot. */
const OWN_KEYS = ['tab', 'pixel'];

/** How long the view must rest before anything but its picture is fetched. */
const SETTLE_MS = 120;
const PATIENCE_MS = 1500;

/**
 * @typedef {object} Frame
 * @property {URLSearchParams} fields
 * @property {ImageBitmap} picture
 * @property {import('../lib/types.js').Camera | null} camera
 * @property {Headers} headers
 */

/** Fires `frame` when a frame has come or failed, `settle` when the view has come to rest, and
 * `busy`, `contents` and `marks` when those have changed. */
export class Session extends EventTarget {
  viewport = new Viewport();
  /** @type {Frame | null} */
  frame = null;
  /** Why the last request failed, if it did. @type {unknown} */
  error = null;
  isBusy = false;
  isPlaying = false;
  /** The box of the draw that the picture stops at. @type {import('../lib/types.js').Box | null} */
  drawBox = null;
  #timer = 0;

  /** @param {import('../lib/router.js').Page} page @param {import('../lib/types.js').MapInfo} map */
  constructor(page, map) {
    super();
    this.page = page;
    this.map = map;
    /** A map with rooms shows one at a time, whose contents come with its draws. */
    this.isInParts = map.kind === 'room';
    /** @type {import('../lib/types.js').Contents} */
    this.contents = this.isInParts ? { ...map, objects: [] } : map;
    const draw = newestOnly((signal) => this.#draw(signal), {
      signal: page.signal, patience: PATIENCE_MS, onError: (error) => this.#finish(error),
    });
    this.redraw = () => {
      this.isBusy = true;
      this.emit('busy');
      draw();
    };
    let asked = '';
    page.watch(() => {
      if (asked !== `${this.fields}`) this.redraw();
      asked = `${this.fields}`;
      this.settleSoon();
    });
  }

  get fields() {
    return without(this.page.params, ...OWN_KEYS, 'format');
  }

  get step() {
    return Number(this.page.get('step')) || 0;
  }

  /** The pixel whose history is asked for. */
  get pixel() {
    const match = /^(\d+),(\d+)$/.exec(this.page.get('pixel'));
    return match && { x: Number(match[1]), y: Number(match[2]) };
  }

  /** @param {string} type */
  emit(type) {
    this.dispatchEvent(new Event(type));
  }

  /** @param {AbortSignal} signal */
  async #draw(signal) {
    const { fields } = this;
    const [reply, resolved] = await Promise.all([ask('shot', fields, {}, signal), ask('view', without(fields, 'buffer'), {}, signal)]);
    /** @type {[ImageBitmap, import('../lib/types.js').ResolvedView]} */
    const [picture, { request, camera }] = await Promise.all([pictureOf(reply), resolved.json()]);
    this.frame?.picture.close();
    this.frame = { fields, picture, camera, headers: reply.headers };
    this.viewport.setPicture(picture.width, picture.height, request.aspect);
    this.#finish(null, `${fields}` !== `${this.fields}`);
  }

  /** @param {unknown} error @param {boolean} [isStale] */
  #finish(error, isStale = false) {
    this.error = error;
    this.isBusy = isStale;
    this.emit('busy');
    this.emit('frame');
    this.settleSoon();
  }

  get isSettled() {
    return !this.isBusy && !this.isPlaying && !this.error && !this.#timer;
  }

  settleSoon() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#timer = 0;
      if (this.isSettled) this.emit('settle');
    }, SETTLE_MS);
  }

  /**
   * Something that is fetched for the view once it rests, and only if it is wanted and not yet had.
   * @param {() => URLSearchParams | null} wanted Its fields, or null if it is not wanted now.
   * @param {(fields: URLSearchParams, signal: AbortSignal) => Promise<void>} load
   * @param {(error: unknown, retry: () => void) => void} onError
   * @returns {() => void} Call it when it becomes wanted for a reason of its own.
   */
  whenSettled(wanted, load, onError) {
    let had = '';
    const fetchIt = newestOnly((signal) => load(new URLSearchParams(had), signal), {
      signal: this.page.signal, onError: (error) => onError(error, fetchIt),
    });
    const check = () => {
      const fields = this.isSettled && wanted();
      if (!fields || had === `${fields}`) return;
      had = `${fields}`;
      fetchIt();
    };
    this.addEventListener('settle', check);
    return check;
  }
}
