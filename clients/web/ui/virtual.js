// A list or grid of equal cells, of which only those near the screen exist.
import { h, keepingFocus, onResize } from '../lib/dom.js';
import { clamp } from '../lib/format.js';

/** Rows kept beyond each edge, so that Tab always has a next one to go to. */
const SPARE_ROWS = 2;

/**
 * @template T
 * @typedef {object} Layout
 * @property {string} label
 * @property {(item: T, signal: AbortSignal, index: number) => HTMLElement} render The signal fires when the cell goes.
 * @property {(width: number) => number} height Of a cell of that width.
 * @property {number} [minWidth] Without it there is one column.
 * @property {number} [gap]
 */

/** It scrolls with its nearest ancestor of the class `scroller`. @template T */
export class VirtualList {
  /** @type {T[]} */
  items = [];
  /** @type {Map<number, {element: HTMLElement, controller: AbortController}>} */
  #cells = new Map();
  #columns = 1;
  #pitch = 1;
  #wanted = -1;
  #layout;

  /** @param {Layout<T>} layout @param {AbortSignal} signal */
  constructor(layout, signal) {
    this.#layout = layout;
    this.element = h('div', { class: 'virtual', role: 'list', 'aria-label': layout.label });
    const update = () => this.update();
    addEventListener('scroll', update, { capture: true, passive: true, signal });
    addEventListener('resize', update, { signal });
    // Setting the height from within the observer would set it off again in the same frame.
    onResize(this.element, () => requestAnimationFrame(() => signal.aborted || update()), signal);
    signal.addEventListener('abort', () => this.#drop(() => true));
  }

  /** @param {T[]} items */
  setItems(items) {
    this.items = items;
    this.refresh();
  }

  /** Renders every cell afresh. */
  refresh() {
    keepingFocus(this.element, () => {
      this.#drop(() => true);
      this.update();
    });
  }

  /** Calls back with each cell's content and item, to change it in place. @param {(cell: Element, item: T, index: number) => void} callback */
  forEachCell(callback) {
    for (const [index, { element }] of this.#cells) callback(element.children[0], this.items[index], index);
  }

  /** Scrolls as little as will show that item and its neighbours, as soon as the list is on the screen. @param {number} index */
  reveal(index) {
    this.#wanted = index;
    this.update();
  }

  /** @param {(index: number) => boolean} isGone */
  #drop(isGone) {
    for (const [index, { element, controller }] of this.#cells) {
      if (!isGone(index)) continue;
      controller.abort();
      element.remove();
      this.#cells.delete(index);
    }
  }

  update() {
    const scroller = this.element.closest('.scroller');
    const fullWidth = this.element.clientWidth;
    if (!scroller || !fullWidth) return;
    const { minWidth = Infinity, gap = 0 } = this.#layout;
    this.#columns = Math.max(Math.floor((fullWidth + gap) / (minWidth + gap)), minWidth < Infinity ? 2 : 1);
    const width = (fullWidth + gap) / this.#columns - gap;
    this.#pitch = Math.round(this.#layout.height(width)) + gap;
    const rows = Math.ceil(this.items.length / this.#columns);
    this.element.style.height = `${Math.max(rows * this.#pitch - gap, 0)}px`;

    const scrolled = () => scroller.getBoundingClientRect().top - this.element.getBoundingClientRect().top;
    if (this.#wanted >= 0) {
      const above = Math.floor(this.#wanted / this.#columns) * this.#pitch - scrolled();
      const margin = clamp((scroller.clientHeight - this.#pitch) / 2, 0, this.#pitch);
      scroller.scrollTop += above - clamp(above, margin, scroller.clientHeight - this.#pitch - margin);
      this.#wanted = -1;
    }
    const top = scrolled();
    const first = Math.max(Math.floor(top / this.#pitch) - SPARE_ROWS, 0) * this.#columns;
    const end = Math.min((Math.ceil((top + scroller.clientHeight) / this.#pitch) + SPARE_ROWS) * this.#columns, this.items.length);
    this.#drop((index) => index < first || index >= end);
    this.#place(first, end, width, gap);
  }

  /** Backwards, so that each new cell can go before its successor: Tab follows the document's order.
   * @param {number} first @param {number} end @param {number} width @param {number} gap */
  #place(first, end, width, gap) {
    for (let index = end - 1; index >= first; index--) {
      let cell = this.#cells.get(index);
      if (!cell) {
        const controller = new AbortController();
        const element = h('div', { role: 'listitem', 'aria-posinset': index + 1, 'aria-setsize': this.items.length },
          this.#layout.render(this.items[index], controller.signal, index));
        this.element.insertBefore(element, this.#cells.get(index + 1)?.element ?? null);
        this.#cells.set(index, (cell = { element, controller }));
      }
      Object.assign(cell.element.style, {
        top: `${Math.floor(index / this.#columns) * this.#pitch}px`,
        left: `${(index % this.#columns) * (width + gap)}px`,
        width: `${width}px`,
        height: `${this.#pitch - gap}px`,
      });
    }
  }
}
