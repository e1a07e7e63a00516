// The two lists of draws, row by row.
import { fill, h } from '../lib/dom.js';
import { number } from '../lib/format.js';
import { href } from '../lib/router.js';
import { segmented } from '../ui/controls.js';
import { VirtualList } from '../ui/virtual.js';

/** @typedef {import('../lib/types.js').AlignedRow} AlignedRow */
/** @typedef {import('./drawdiff.js').Side} Side */

/** The explorer, at that draw. @param {Side} side @param {number} draw @param {number} [event] */
export function drawAddress({ map, fields }, draw, event) {
  const look = map.kind !== 'dump' ? { tab: 'draws', upto: draw + 1 } : event === undefined ? { q: `draw ${draw}` } : { tab: 'event', at: event };
  return href('explore', { ...Object.fromEntries(fields), ...look });
}

export class AlignedList {
  /** @type {import('../lib/types.js').DrawDiff | undefined} */
  #result;
  /** @type {Side[]} */
  #sides = [];
  #chosen = -1;
  #page;
  #which;
  /** @type {VirtualList<AlignedRow>} */
  #list;
  #count = h('span', 'count');

  /** @param {import('../lib/router.js').Page} page */
  constructor(page) {
    this.#page = page;
    this.#list = new VirtualList({ label: 'Draws', height: () => 28, render: (row) => this.#row(row) }, page.signal);
    this.#which = page.bind('rows', { choices: ['all', 'different'] });
    page.onChange(() => this.show(this.#result, this.#sides), ['rows']);
    this.element = h('section', 'events',
      h('div', 'group', h('header', '', h('h2', '', 'Draws', this.#count)),
        segmented('Rows', [{ value: 'all', label: 'All' }, { value: 'different', label: 'Different' }], this.#which),
        h('div', 'aligned muted', h('span', '', 'A'), h('span', '', 'B'), h('span', '', 'Primitives'))),
      h('div', 'scroller', this.#list.element));
  }

  /** @param {import('../lib/types.js').DrawDiff | undefined} result @param {Side[]} sides */
  show(result, sides) {
    [this.#result, this.#sides] = [result, sides];
    const rows = result?.rows.filter(({ differences }) => differences.length || this.#which.get() === 'all') ?? [];
    fill(this.#count, result && number(rows.length));
    this.#list.setItems(rows);
    this.#list.reveal(rows.findIndex(({ differences }) => differences.includes(this.#chosen)));
  }

  /** It scrolls to the difference's first row, unless the choice was made in the list. @param {number} chosen */
  mark(chosen) {
    this.#chosen = chosen;
    if (!this.element.contains(document.activeElement)) this.#list.reveal(this.#list.items.findIndex(({ differences }) => differences.includes(chosen)));
    this.#list.refresh();
  }

  /** @param {AlignedRow} row */
  #row(row) {
    return h('div', { class: 'draw aligned', 'aria-current': row.differences.includes(this.#chosen) || null },
      this.#sides.map((side) => {
        const draw = row[side.key];
        return draw === null ? h('span', 'muted', '–') : h('a', { href: drawAddress(side, draw), title: `Open draw ${draw} of ${side.map.name}` }, draw);
      }),
      h('span', 'muted', number(row.primitives)),
      h('span', 'row', row.differences.slice(0, 1).map((index) =>
        h('a', { class: 'tag changed', href: this.#page.href({ difference: index || null }), 'data-key': `${row.a} ${row.b} ${index}` }, this.#result?.differences[index].kind)),
      row.differences.length > 1 && h('span', 'muted', `+${row.differences.length - 1}`)));
  }
}
