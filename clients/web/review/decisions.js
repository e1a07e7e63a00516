// A build as it is being reviewed: its results, and approving, rejecting and undoing them.
import { get, post } from '../lib/api.js';
import { byName, plural } from '../lib/format.js';
import { toast, toastError } from '../ui/notices.js';
import { mayWrite } from '../ui/sign-in.js';
import { STATUSES } from './badges.js';

/** @typedef {import('../lib/types.js').Result} Result */
/** @typedef {'approve' | 'reject' | 'undo'} Action */

/** @type {Record<Action, {review: Result['review'], done: string, allows: (result: Result) => boolean}>} */
const ACTIONS = {
  approve: { review: 'approved', done: 'Approved', allows: (result) => result.reviewable && result.review !== 'approved' },
  reject: { review: 'rejected', done: 'Rejected', allows: (result) => result.reviewable && result.review !== 'rejected' },
  undo: { review: null, done: 'Reopened', allows: (result) => result.review !== null },
};

/** @param {Result} result */
export const isPending = (result) => result.reviewable && !result.review;

/** @param {Action} action @param {Result[]} results */
export const openTo = (action, results) => (mayWrite() ? results.filter(ACTIONS[action].allows) : []);

/** What a decision says that its maker saw. @param {Result[]} results */
const statesOf = (results) => new Map(results.map(({ name, state }) => [name, state]));

/** Fires `change` when any result has. A result keeps its identity unless its shard is retried. */
export class Decisions extends EventTarget {
  /** The most pressing first. @type {Result[]} */
  results = [];
  /** @type {Map<string, Result>} */
  byName = new Map();
  /** Those whose decision the daemon has yet to answer. @type {Set<Result>} */
  sending = new Set();
  /** Goes with the next decision. */
  comment = '';
  /** What each decision made here was about, the latest last. @type {Result[][]} */
  #made = [];
  /** Decisions go one at a time, so that quick keys act in the order they were pressed. */
  #queue = Promise.resolve();

  /** @param {import('../lib/types.js').BuildWithResults} run @param {AbortSignal} signal */
  constructor(run, signal) {
    super();
    this.run = run;
    this.signal = signal;
    this.#adopt(run);
  }

  /** @param {import('../lib/types.js').BuildWithResults} run */
  #adopt(run) {
    this.run = run;
    // A retried shard's result is another, which nobody has ticked or seen.
    this.byName = new Map(run.results.map((result) => {
      const known = this.byName.get(result.name);
      return [result.name, known?.run === result.run ? Object.assign(known, result) : result];
    }));
    this.results = [...this.byName.values()]
      .sort((a, b) => STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status) || byName(a.name, b.name));
    this.dispatchEvent(new Event('change'));
  }

  /** @param {() => Promise<void>} job */
  #inTurn(job) {
    const done = this.#queue.then(job);
    this.#queue = done.catch(() => {});
    return done;
  }

  async #fetch() {
    this.#adopt(await get(`v1/builds/${this.run.id}`, {}, this.signal));
  }

  refresh() {
    return this.#inTurn(() => this.#fetch());
  }

  /** The results of the latest decision that still stands. */
  get latest() {
    return this.#made.findLast((results) => openTo('undo', results).length > 0) ?? [];
  }

  /** Asks first, and then approves the results as they were when it asked.
   * @param {Result[]} results @param {() => Promise<boolean>} ask */
  async approveIf(results, ask) {
    const seen = statesOf(results);
    if (openTo('approve', results).length && await ask()) await this.#inTurn(() => this.#send('approve', results, seen));
  }

  /**
   * Acts on those of the results that allow it, all or none.
   * @param {Action} action @param {() => Result[]} choose Asked once earlier decisions are through.
   * @param {(results: Result[]) => void} [after] Called on success, before `change`.
   */
  decide(action, choose, after) {
    return this.#inTurn(async () => {
      const results = openTo(action, choose());
      if (results.length) await this.#send(action, results, statesOf(results), after);
    });
  }

  /** @param {Action} action @param {Result[]} results @param {Map<string, string>} seen @param {(results: Result[]) => void} [after] */
  async #send(action, results, seen, after) {
    this.sending = new Set(results);
    this.dispatchEvent(new Event('change'));
    const reply = await post(`v1/builds/${this.run.id}/${action}`, { seen: Object.fromEntries(seen), comment: this.comment || undefined }).catch(toastError);
    this.sending = new Set();
    // Someone else may have reviewed it meanwhile.
    if (!reply) return this.#fetch().catch(() => this.dispatchEvent(new Event('change'))).then(() => {});
    const { counts } = this.run;
    const { review, done } = ACTIONS[action];
    const made = { action, who: 'you', comment: this.comment, made: new Date().toISOString() };
    for (const result of results) {
      counts[result.review ?? 'pending']--;
      counts[review ?? 'pending']++;
      Object.assign(result, { review, state: reply.states[result.name], decision: { ...made, run: result.run } });
    }
    this.comment = '';
    if (review) this.#made.push(results);
    after?.(results);
    this.dispatchEvent(new Event('change'));
    toast(`${done} ${results.length === 1 ? results[0].name : plural(results.length, 'shot')}`,
      review ? { action: ['Undo', () => this.decide('undo', () => results)] } : {});
  }
}
