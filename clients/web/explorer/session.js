// What the explorer's parts share: the shot that the address asks for, and the frame last drawn.
import { isPassing } from '../lib/api.js';
import { newestOnly } from '../lib/pacing.js';
import { pictureOf } from '../lib/pictures.js';
import { ask, momentOf, without } from '../lib/shot.js';
import { Viewport } from '../ui/viewport.js';

/** The explorer's own keys in the address. Every other is a field of the shot. */
const OWN_KEYS = ['tab', 'pixel', 'at', 'q', 'texture', 'level', 'as', 'page'];

/** How long the view must rest before anything but its picture is fetched. */
const SETTLE_MS = 120;
const PATIENCE_MS = 1500;
const RETRY_MS = 1000;

/**
 * @typedef {object} Frame
 * @property {URLSearchParams} fields
 * @property {ImageBitmap} picture
 * @property {import('../lib/types.js').Camera | null} camera
 * @property {string[]} warnings
 * @property {Headers} headers
 */

/** Fires `frame` when a frame has come or failed, `settle` when the view has come to rest, and
 * `busy`, `contents` and `marks` when those have changed. */
export class Session extends EventTarget {
  /** @type {Frame | null} */
  frame = null;
  /** Why the last request failed, if it did. @type {unknown} */
  error = null;
  isBusy = false;
  isPlaying = false;
  /** The box of the draw that the picture stops at. @type {import('../lib/types.js').Box | null} */
  drawBox = null;
  /** That of a dump's chosen event. @type {import('../lib/types.js').Box | null} */
  eventBox = null;
  #timer = 0;

  /** @param {import('../lib/router.js').Page} page @param {import('../lib/types.js').MapInfo} map */
  constructor(page, map, viewport = new Viewport()) {
    super();
    this.viewport = viewport;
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
    const fields = without(this.page.params, ...OWN_KEYS, 'format');
    return (fields.get('buffer') ?? 'color') === 'color' ? fields : without(fields, 'show', 'highlight');
  }

  get moment() {
    return momentOf(this.fields);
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
    const [reply, resolved] = await Promise.all([ask('shot', fields, {}, signal), ask('view', momentOf(fields), {}, signal)]);
    /** @type {[ImageBitmap, import('../lib/types.js').ResolvedView]} */
    const [picture, { request, camera, warnings }] = await Promise.all([pictureOf(reply), resolved.json()]);
    this.frame?.picture.close();
    this.frame = { fields, picture, camera, warnings, headers: reply.headers };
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
    if (isPassing(error)) setTimeout(() => this.error === error && !this.isBusy && this.redraw(), RETRY_MS);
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
   * Something that is fetched for the view once it rests, and only if it is wanted and not yet had. It is
   * asked for again while the daemon is away.
   * @param {() => URLSearchParams | null} wanted Its fields, or null if it is not wanted now.
   * @param {(fields: URLSearchParams, signal: AbortSignal) => Promise<void>} load
   * @param {(error: unknown, retry: () => void) => void} onError
   * @returns {() => void} Call it when it becomes wanted for a reason of its own.
   */
  whenSettled(wanted, load, onError) {
    let had = '';
    const fetchIt = newestOnly((signal) => load(new URLSearchParams(had), signal), {
      signal: this.page.signal,
      onError(error) {
        onError(error, fetchIt);
        if (!isPassing(error)) return;
        had = '';
        setTimeout(check, RETRY_MS);
      },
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
