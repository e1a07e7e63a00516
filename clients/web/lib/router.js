// The address holds each view's state, as #/path?query, so that it can be shared and Back works.
import { queryString } from './api.js';

/** @typedef {Record<string, string | number | string[] | null | undefined>} Changes Empty values remove a key. */
/** @typedef {{get(): string, set(value: string): void, watch(callback: () => void): void}} Binding */

/** Browsers refuse to rewrite the address much more often than this. */
const REWRITE_MS = 350;
/** A gesture of keys or of the wheel is over once it has rested this long. */
const REST_MS = 1000;

/** @param {string} path @param {import('./api.js').Query | URLSearchParams} [query] */
export const href = (path, query = {}) => `#/${path}${queryString(query)}`;

export function currentAddress() {
  const [, path = '', query = ''] = /^#\/?([^?]*)\??(.*)$/s.exec(location.hash) ?? [];
  return { path, params: new URLSearchParams(query) };
}

/** One visit to a view. It lasts while only the query changes; its signal fires when it ends. */
export class Page {
  #controller = new AbortController();
  /** @type {(() => void)[]} */
  #watchers = [];
  /** @type {string | undefined} */
  #gesture;
  #changed = -Infinity;
  #isHeld = false;
  #written = -Infinity;
  #timer = 0;
  signal = this.#controller.signal;

  /** @param {string} path @param {URLSearchParams} params */
  constructor(path, params) {
    this.path = path;
    this.params = params;
    for (const type of /** @type {const} */ (['pointerdown', 'pointerup', 'pointercancel'])) {
      addEventListener(type, ({ isPrimary }) => {
        if (!isPrimary) return;
        this.#isHeld = type === 'pointerdown';
        this.#gesture = undefined;
      }, { capture: true, signal: this.signal });
    }
  }

  /** @param {string} title */
  setTitle(title) {
    document.title = `${title} · refshot`;
  }

  /** @param {string} key */
  get(key) {
    return this.params.get(key) ?? '';
  }

  /** @param {Changes} changes */
  #with(changes) {
    const params = new URLSearchParams(this.params);
    for (const [key, value] of Object.entries(changes)) {
      const values = [value ?? ''].flat().map(String).filter(Boolean);
      if (values.length === 1) params.set(key, values[0]);
      else params.delete(key);
      if (values.length > 1) for (const each of values) params.append(key, each);
    }
    return params;
  }

  /** This page's address with the changes. @param {Changes} [changes] */
  href(changes = {}) {
    return href(this.path, this.#with(changes));
  }

  /**
   * Makes a new entry in the history, unless the last change was part of the same gesture: Back
   * takes back a whole drag, or a whole typed word.
   * @param {Changes} changes @param {string} [gesture]
   */
  set(changes, gesture) {
    const params = this.#with(changes);
    if (this.signal.aborted || `${params}` === `${this.params}`) return;
    const continues = gesture !== undefined && gesture === this.#gesture && (this.#isHeld || performance.now() < this.#changed + REST_MS);
    this.#changed = performance.now();
    if (!continues && this.#timer) this.#rewrite();
    this.params = params;
    this.#gesture = gesture;
    const wait = this.#written + REWRITE_MS - performance.now();
    if (!continues) history.pushState(null, '', this.href());
    else if (wait <= 0) this.#rewrite();
    else this.#timer ||= setTimeout(() => this.#rewrite(), wait);
    for (const watcher of this.#watchers) watcher();
  }

  #rewrite() {
    this.#forgetRewrite();
    this.#written = performance.now();
    history.replaceState(null, '', this.href());
  }

  #forgetRewrite() {
    clearTimeout(this.#timer);
    this.#timer = 0;
  }

  /** The user has followed a link, or gone back or forward, within this view. @param {URLSearchParams} params */
  arrive(params) {
    this.#forgetRewrite();
    this.params = params;
    this.#gesture = undefined;
    for (const watcher of this.#watchers) watcher();
  }

  leave() {
    this.#forgetRewrite();
    this.#controller.abort();
  }

  /** Calls back after each change to any of the keys; with no keys, after every change.
   * @param {() => void} callback @param {string[]} [keys] */
  onChange(callback, keys) {
    const state = () => (keys ? JSON.stringify(keys.map((key) => this.params.getAll(key))) : `${this.params}`);
    let seen = state();
    this.#watchers.push(() => {
      if (seen === state()) return;
      seen = state();
      callback();
    });
  }

  /** The same, and once now. @param {() => void} callback @param {string[]} [keys] */
  watch(callback, keys) {
    this.onChange(callback, keys);
    callback();
  }

  /**
   * One key, for a control to show and change. Its default is left out of the address, and stands
   * in for any value that is not among the `choices`.
   * @param {string} key @param {{initial?: string, choices?: string[], gesture?: string}} [options]
   * @returns {Binding}
   */
  bind(key, { choices, initial = choices?.[0] ?? '', gesture } = {}) {
    return {
      get: () => (this.get(key) && (!choices || choices.includes(this.get(key))) ? this.get(key) : initial),
      set: (value) => this.set({ [key]: value === initial ? null : value }, gesture),
      watch: (callback) => this.watch(callback, [key]),
    };
  }
}

/** A binding for state that is not worth sharing. @param {string} value @returns {Binding} */
export function localBinding(value) {
  /** @type {(() => void)[]} */
  const watchers = [];
  return {
    get: () => value,
    set(next) {
      value = next;
      for (const watcher of watchers) watcher();
    },
    watch(callback) {
      watchers.push(callback);
      callback();
    },
  };
}
