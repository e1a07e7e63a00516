// The named causes of a change. One is chosen, and pointing at another previews it.
import { fill, h } from '../lib/dom.js';
import { capital, number } from '../lib/format.js';
import { addShortcuts } from '../lib/keys.js';
import { iconButton } from '../ui/controls.js';

/** @typedef {import('../lib/types.js').Cause} Cause */

/** @type {Record<string, string>} */
const VERBS = { fog: 'fog changed', shading: 'shading changed' };
const MOST_EDITS = 6;
const CONSEQUENCES = ['covered', 'uncovered'];

/** @param {Cause} cause */
export const wordsFor = ({ object, change }) => [object ?? 'background', VERBS[change] ?? change];

export class Causes {
  /** @type {Cause[]} */
  #causes = [];
  /** @type {Cause | undefined} */
  #pointedAt;
  #edits = h('p', 'edits');
  #list = h('ul');
  element = h('section', { class: 'causes', 'aria-label': 'Causes', hidden: true }, h('h3', '', 'Why it changed'), this.#edits, this.#list);

  /** @param {import('../lib/router.js').Page} page @param {() => void} onChange
   * @param {(box: import('../lib/types.js').Box) => void} zoomTo */
  constructor(page, onChange, zoomTo) {
    this.binding = page.bind('cause', { initial: '1', gesture: 'cause' });
    this.onChange = onChange;
    this.zoomTo = zoomTo;
    page.onChange(() => (this.#mark(), onChange()), ['cause']);
  }

  /** @param {AbortSignal} signal */
  addShortcuts(signal) {
    /** @param {number} direction */
    const cycle = (direction) => this.#causes.length > 0 &&
      this.binding.set(`${(((Number(this.binding.get()) || 0) - 1 + direction + this.#causes.length) % this.#causes.length) + 1}`);
    addShortcuts('Causes', [
      { keys: ['[', ']'], does: 'Outline the previous, the next', run: (index) => cycle(index || -1), repeats: true },
      { keys: ['o'], does: 'Outline on or off', run: () => this.binding.set(this.#chosen ? 'none' : '1') },
      { keys: ['z'], does: 'Zoom to it', run: () => this.outlined && this.zoomTo(this.outlined.box) },
    ], signal);
  }

  /** @returns {Cause | undefined} */
  get #chosen() {
    return this.#causes[Number(this.binding.get()) - 1];
  }

  get outlined() {
    return this.#pointedAt ?? this.#chosen;
  }

  /** @param {Cause[]} causes @param {string[]} [edits] What was done to the map or the view, of which the causes are the evidence. */
  show(causes, edits = []) {
    const most = Math.max(...causes.map(({ pixels }) => pixels));
    this.#causes = causes;
    this.#pointedAt = undefined;
    this.element.hidden = causes.length + edits.length === 0;
    fill(this.#edits, capital(edits.slice(0, MOST_EDITS).join('; ')), edits.length > MOST_EDITS && `; and ${edits.length - MOST_EDITS} more`);
    /** @param {Cause} [cause] */
    const pointAt = (cause) => {
      this.#pointedAt = cause;
      this.onChange();
    };
    fill(this.#list, causes.map((cause, index) => {
      const [name, verb] = wordsFor(cause);
      const choose = () => {
        this.#pointedAt = undefined;
        this.binding.set(cause === this.#chosen ? 'none' : `${index + 1}`);
      };
      return h('li', CONSEQUENCES.includes(cause.change) ? 'consequence' : '',
        h('button', { type: 'button', onclick: choose, onpointerenter: () => pointAt(cause), onpointerleave: () => pointAt() },
          h('strong', { title: name }, name), h('span', 'verb', verb),
          h('span', 'muted', `${number(cause.pixels)} px`),
          h('span', { class: 'share', style: { width: `${(100 * cause.pixels) / most}%` } })),
        iconButton('target', `Zoom to ${name}`, () => (this.binding.set(`${index + 1}`), this.zoomTo(cause.box))));
    }));
    this.#mark();
  }

  #mark() {
    this.#list.querySelectorAll('li > :first-child').forEach((element, index) => {
      element.ariaPressed = `${this.#causes[index] === this.#chosen}`;
      if (this.#causes[index] === this.#chosen && this.#list.scrollHeight > this.#list.clientHeight) element.scrollIntoView({ block: 'nearest' });
    });
  }
}
