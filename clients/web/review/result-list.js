// A run's shots, to filter, go through and tick.
import { fill, h } from '../lib/dom.js';
import { capital, matcher, number } from '../lib/format.js';
import { button, searchBox } from '../ui/controls.js';
import { icon } from '../ui/icons.js';
import { mayWrite } from '../ui/sign-in.js';
import { storedThumbnail } from '../ui/thumbnail.js';
import { VirtualList } from '../ui/virtual.js';
import { SIGNS, STATUSES } from './badges.js';
import { wordsFor } from './causes.js';
import { isPending, openTo } from './decisions.js';
import { causeGroups } from './groups.js';

/** @typedef {import('../lib/types.js').Result} Result */

export class ResultList {
  /** @type {Set<Result>} */
  ticked = new Set();
  /** Where a range that is ticked with Shift starts. @type {Result | undefined} */
  #anchor;
  /** What is on show while the address names no shot. @type {Result | undefined} */
  #first;
  #filters = h('div', { class: 'chips', role: 'group', 'aria-label': 'Show' });
  #bulk = h('div', 'bulk');
  #none = h('div');
  #tickAll = h('input', { type: 'checkbox', 'aria-label': 'Select all', hidden: !mayWrite(), onchange: () => this.#tick(this.shown, this.#tickAll.checked) });

  /** @param {import('../lib/router.js').Page} page @param {import('./decisions.js').Decisions} decisions
   * @param {(action: import('./decisions.js').Action) => void} decide @param {(results: Result[]) => void} approveTogether */
  constructor(page, decisions, decide, approveTogether) {
    this.page = page;
    this.decisions = decisions;
    this.decide = decide;
    /** @type {VirtualList<Result>} */
    this.list = new VirtualList({ label: 'Shots', height: () => 60, render: (result, signal) => this.#row(result, signal) }, page.signal);
    this.element = h('aside', { class: 'sidebar', 'aria-label': 'Shots' },
      h('div', 'group', searchBox('Search shots', page.bind('q', { gesture: 'search' }), page.signal), this.#filters),
      causeGroups(page, decisions, approveTogether), h('div', 'list-head', this.#tickAll, this.#bulk),
      h('div', 'scroller', this.list.element, this.#none));
    const reveal = () => this.current && this.list.reveal(this.shown.indexOf(this.current));
    page.watch(() => ((this.#first = undefined), this.#filter(), reveal()), ['q', 'show', 'why']);
    page.onChange(reveal, ['shot']);
    page.onChange(() => this.#mark());
    decisions.addEventListener('change', () => this.#filter());
  }

  get shown() {
    return this.list.items;
  }

  /** @returns {Result | undefined} */
  get current() {
    return this.page.get('shot') ? this.decisions.byName.get(this.page.get('shot')) : this.#first;
  }

  /** @param {Result | undefined} result */
  open(result) {
    if (result) this.page.set({ shot: result.name, cause: null }, 'shot');
  }

  /** @param {number} direction */
  move(direction) {
    const hadFocus = this.list.element.contains(document.activeElement);
    this.open(this.shown[(this.current ? this.shown.indexOf(this.current) : -1) + direction]);
    if (hadFocus) /** @type {HTMLElement | null} */ (this.list.element.querySelector('[aria-current]'))?.focus({ preventScroll: true });
  }

  /** The next that awaits a review, going round to the top. @param {Result} result */
  pendingAfter(result) {
    const at = this.shown.indexOf(result);
    return this.shown.slice(at + 1).find(isPending) ?? this.shown.find(isPending);
  }

  /** @param {Result[]} results @param {boolean} isOn */
  #tick(results, isOn) {
    for (const result of results) {
      if (isOn && result.reviewable && mayWrite()) this.ticked.add(result);
      else this.ticked.delete(result);
    }
    this.#mark();
  }

  /** @param {Result} result @param {boolean} [isRange] */
  toggle(result, isRange) {
    const ends = [this.shown.indexOf(result), this.shown.indexOf((isRange && this.#anchor) || result)];
    this.#anchor = result;
    this.#tick(ends.includes(-1) ? [result] : this.shown.slice(Math.min(...ends), Math.max(...ends) + 1), !this.ticked.has(result));
  }

  untickAll() {
    this.#tick([...this.ticked], false);
  }

  #filter() {
    const { page, decisions: { results, run } } = this;
    const [show, why, matches] = [page.get('show'), page.get('why'), matcher(page.get('q'))];
    const found = results.filter((result) => (show === 'pending' ? isPending(result) : !show || result.status === show) &&
      (!why || result.cause === why) && matches(result.name));
    this.#first = found.find(({ name }) => name === this.#first?.name) ?? found[0];
    if (found.length !== this.shown.length || found.some((result, index) => result !== this.shown[index])) this.list.setItems(found);
    // A decision must never reach a shot that a filter has put out of sight.
    this.ticked = new Set(found.filter((result) => this.ticked.has(result)));

    /** @param {string} value @param {string} label @param {number} count */
    const chip = (value, label, count) => (count > 0 || show === value) && h('button', {
      type: 'button', class: `chip ${value}`, 'aria-pressed': show === value, 'data-key': value || 'all',
      onclick: () => page.set({ show: value, shot: null, cause: null }),
    }, label, h('span', 'count', number(count)));
    fill(this.#filters, chip('', 'All', results.length), chip('pending', 'To review', run.counts.pending),
      STATUSES.map((status) => chip(status, capital(status), run.counts[status])));
    fill(this.#none, found.length === 0 && results.length > 0 &&
      h('p', 'none', 'No shots here. ', h('a', { href: page.href({ q: null, show: null, why: null }) }, 'Show them all')));
    this.#mark();
  }

  /** @param {Result} result @param {AbortSignal} signal */
  #row(result, signal) {
    const { name, status, summary, images, reviewable, causes, edits, conflict } = result;
    const gist = conflict ? 'conflict' : edits?.[0] ?? (causes?.length ? wordsFor(causes[0]).join(' ') : summary.split(';')[0]);
    const row = h('div', 'entry',
      h('input', {
        type: 'checkbox', 'aria-label': `Select ${name}`, disabled: !reviewable, hidden: !mayWrite(),
        onclick: (/** @type {MouseEvent} */ event) => this.toggle(result, event.shiftKey),
      }),
      h('a', { 'data-key': name },
        storedThumbnail(images.color ?? images.reference, 64, signal, SIGNS[status]),
        h('span', 'text', h('strong', { title: name }, name),
          h('span', 'muted', h('span', `tinted ${status}`, capital(status)), ['changed', 'error'].includes(status) && ` · ${gist}`)),
        h('span')));
    this.#markRow(row, result);
    return row;
  }

  /** @param {Element} row @param {Result} result */
  #markRow(row, result) {
    const [box, link] = /** @type {[HTMLInputElement, HTMLAnchorElement]} */ ([...row.children]);
    const { review } = result;
    box.checked = this.ticked.has(result);
    link.href = this.page.href({ shot: result.name, cause: null });
    link.ariaCurrent = result === this.current ? 'true' : null;
    link.lastChild?.replaceWith(this.decisions.sending.has(result) ? h('span', { class: 'spinner', role: 'img', 'aria-label': 'Saving' })
      : review ? h('span', { class: `seal ${review}`, role: 'img', 'aria-label': capital(review), title: capital(review) }, icon(SIGNS[review]))
        : h('span'));
  }

  #mark() {
    this.list.forEachCell((row, result) => this.#markRow(row, result));
    const ticked = [...this.ticked];
    const tickable = this.shown.filter(({ reviewable }) => reviewable).length;
    Object.assign(this.#tickAll, {
      disabled: tickable === 0, checked: tickable > 0 && ticked.length === tickable, indeterminate: ticked.length > 0 && ticked.length < tickable,
    });
    fill(this.#bulk, ticked.length
      ? [h('strong', '', `${number(ticked.length)} selected`), /** @type {const} */ (['undo', 'reject', 'approve']).map((action) =>
        openTo(action, ticked).length > 0 && button(capital(action), () => this.decide(action), { kind: action === 'approve' ? 'small primary' : 'small', once: true }))]
      : h('span', 'muted', `${number(this.shown.length)} of ${number(this.decisions.results.length)} shots`));
  }
}
