// A step's events, a row each, with a search.
import { messageOf } from '../../lib/api.js';
import { fill, h } from '../../lib/dom.js';
import { clamp, matcher, number, plural } from '../../lib/format.js';
import { addShortcuts } from '../../lib/keys.js';
import { ask } from '../../lib/shot.js';
import { searchBox } from '../../ui/controls.js';
import { failure, loading } from '../../ui/notices.js';
import { VirtualList } from '../../ui/virtual.js';
import { geometryOf } from '../draws-panel.js';
import { bufferName, numberAt, stepFields } from './links.js';

/** @typedef {import('../../lib/types.js').GsEvent} GsEvent */

const MOST_LISTED = '100000';
/** In a search, these words are the daemon's filters, and any other with "=" tests a register. */
const FILTER = /^(kind|address|format|rect)=(.+)/i;

/** @param {GsEvent} e */
export const eventName = (e) => (e.kind === 'draw' ? `draw ${e.draw}` : e.kind);

/** @param {GsEvent} e */
const summaryOf = (e) => (e.kind === 'draw' ? (e.texture ? bufferName(e.texture) : geometryOf(e)) : [e.from, e.to].flatMap((each) => (each ? bufferName(each) : [])).join(' → '));

/** @param {GsEvent} e */
const wordsOf = (e) => [`event ${e.event}`, eventName(e), summaryOf(e), ...(e.kind === 'draw' ? [e.role, e.prim, bufferName(e.frame), e.blend && 'blend'] : [])].join(' ');

/** The session fires `events` when a step's have come. */
export class EventList {
  /** @type {GsEvent[]} */
  #all = [];
  /** The fields that those are for. */
  #listed = '';
  /** What the daemon's filters keep, and the fields that asked for it. @type {{fields: string, kept?: Set<number>, error?: unknown}} */
  #filtered = { fields: '' };
  #session;
  /** @type {VirtualList<GsEvent>} */
  #list;
  #count = h('span', 'count');
  #state = h('div', '', loading('the events'));

  /** @param {import('../session.js').Session} session */
  constructor(session) {
    const { page } = (this.#session = session);
    this.#list = new VirtualList({ label: 'Events', height: () => 28, render: (event) => this.#row(event) }, page.signal);
    /** @param {URLSearchParams} fields @param {AbortSignal} signal @returns {Promise<GsEvent[]>} */
    const load = async (fields, signal) => (await (await ask('events', fields, { brief: 'true', limit: MOST_LISTED }, signal)).json()).events;
    session.whenSettled(() => stepFields(session), async (fields, signal) => {
      this.#all = await load(fields, signal);
      this.#listed = `${fields}`;
      this.#search();
      session.emit('events');
    }, (error, retry) => {
      this.#list.setItems([]);
      fill(this.#state, failure('Could not list the events', error, retry));
    });
    session.whenSettled(() => this.#filters(), async (fields, signal) => {
      this.#filtered = { fields: `${fields}`, kept: new Set((await load(fields, signal)).map(({ event }) => event)) };
      this.#search();
    }, (error) => {
      this.#filtered = { fields: `${this.#filters()}`, kept: new Set(), error };
      this.#search();
    });
    page.onChange(() => this.#search(), ['q']);
    page.onChange(() => this.#mark(), ['at', 'step']);
    addShortcuts('Events', [
      { keys: ['j', 'k'], does: 'Next event, previous', run: (index) => this.#move(index ? -1 : 1), repeats: true },
      { keys: ['J', 'K'], does: 'Next draw, previous', run: (index) => this.#move(index ? -1 : 1, 'draw'), repeats: true },
      { keys: ['Escape'], does: 'Choose none', run: () => page.set({ at: null, highlight: null }) },
    ], page.signal);
    const finder = searchBox('PSMT4, upload, ALPHA.FIX=93', page.bind('q', { gesture: 'search' }), page.signal);
    finder.querySelector('input')?.setAttribute('aria-label', 'Search the events');
    this.element = h('section', { class: 'events', onkeydown: (/** @type {KeyboardEvent} */ event) => this.#onKey(event) },
      h('div', 'group', h('header', '', h('h2', '', 'Events', this.#count)), finder), h('div', 'scroller', this.#state, this.#list.element));
  }

  /** Those of the step on show; none until they have come. */
  get all() {
    return this.#listed === `${stepFields(this.#session)}` ? this.#all : [];
  }

  /** @returns {GsEvent | undefined} */
  get chosen() {
    return this.all[numberAt(this.#session, 'at') ?? -1];
  }

  #filters() {
    const words = this.#session.page.get('q').split(/\s+/).filter((word) => /=./.test(word));
    const register = words.filter((word) => !FILTER.test(word)).join();
    const named = words.flatMap((word) => (FILTER.test(word) ? [[word.split('=')[0].toLowerCase(), word.split('=')[1]]] : []));
    return words.length ? stepFields(this.#session, { ...Object.fromEntries(named), ...(register && { register }) }) : null;
  }

  #search() {
    const [filters, { fields, kept, error }] = [this.#filters(), this.#filtered];
    if (!this.#listed || (filters && `${filters}` !== fields)) return;
    const text = this.#session.page.get('q').replace(/\S*=\S*/g, '').trim();
    const numbered = /^(draw|event) (\d+)$/i.exec(text);
    /** @type {(e: GsEvent) => boolean} */
    const matches = numbered ? (e) => [eventName(e), `event ${e.event}`].includes(text.toLowerCase()) : (e) => !text || matcher(text)(wordsOf(e));
    const found = this.#all.filter((e) => (!filters || kept?.has(e.event)) && matches(e));
    this.#count.textContent = found.length < this.#all.length ? `${number(found.length)} of ${number(this.#all.length)}` : number(found.length);
    fill(this.#state, !found.length && h('p', 'none', filters && error ? messageOf(error) : this.#all.length ? `None of the ${plural(this.#all.length, 'event')} match.` : 'This step does nothing.'));
    this.#list.setItems(found);
    this.#mark();
  }

  /** @param {GsEvent} e */
  #row(e) {
    return h('button', { type: 'button', class: `draw ${e.kind}`, 'data-key': e.event, 'aria-current': e === this.chosen || null, onclick: () => this.#choose(e) },
      h('span', 'ordinal', e.event), h('span', 'what', eventName(e)), e.kind === 'draw' && e.role !== 'draw' && h('span', 'tag', e.role), h('span', 'name muted', summaryOf(e)));
  }

  #mark() {
    const { chosen } = this;
    this.#list.element.ariaBusy = `${this.all !== this.#all}`;
    this.#list.reveal(chosen ? this.#list.items.indexOf(chosen) : -1);
    this.#list.forEachCell((row, e) => (row.ariaCurrent = e === chosen ? 'true' : null));
    this.#session.eventBox = chosen?.screen ?? null;
    this.#session.emit('marks');
  }

  /** A highlight that is on goes with it. @param {GsEvent} e @param {string} [gesture] */
  #choose(e, gesture) {
    const { page } = this.#session;
    page.set({ at: e.event, tab: page.get('tab') === 'memory' ? 'memory' : 'event', ...(page.get('highlight') && e.kind === 'draw' && { highlight: e.listed }) }, gesture);
  }

  /** @param {number} rows @param {string} [kind] */
  #move(rows, kind) {
    const at = numberAt(this.#session, 'at') ?? -1;
    const beyond = this.#list.items.filter((e) => (!kind || e.kind === kind) && (rows > 0 ? e.event > at : e.event < at));
    if (beyond.length) this.#choose(beyond[clamp(rows > 0 ? rows - 1 : beyond.length + rows, 0, beyond.length - 1)], 'event');
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const rows = { ArrowDown: 1, ArrowUp: -1, PageDown: 20, PageUp: -20, End: Infinity, Home: -Infinity }[event.key];
    if (!rows || (event.target instanceof HTMLInputElement && !Number.isFinite(rows))) return;
    event.preventDefault();
    this.#move(rows);
    const row = this.#list.element.querySelector('[aria-current]');
    if (row instanceof HTMLElement) row.focus({ preventScroll: true });
  }
}
