// A run as it is being reviewed: its results, and approving, rejecting and undoing them.
import { get, post } from '../lib/api.js';
import { byName, plural } from '../lib/format.js';
import { toast, toastError } from '../ui/notices.js';
import { STATUSES } from './badges.js';

/** @typedef {import('../lib/types.js').Result} Result */
/** @typedef {'approve' | 'reject' | 'undo'} Action */

/** @type {Record<Action, {review: Result['review'], done: string, allows: (result: Result) => boolean}>} */
const ACTIONS = {
  approve: { review: 'approved', done: 'Approved', allows: (result) => result.reviewable && result.review !== 'approved' },
  reject: { review: 'rejected', done: 'Rejected', allows: (result) => isPending(result) },
  undo: { review: null, done: 'Reopened', allows: (result) => result.review !== null },
};

/** @param {Result} result */
export const isPending = (result) => result.reviewable && !result.review;

/** @param {Action} action @param {Result[]} results */
export const openTo = (action, results) => results.filter(ACTIONS[action].allows);

/** Fires `change` when any result has. A result keeps its identity for as long as this lasts. */
export class Decisions extends EventTarget {
  /** The most pressing first. @type {Result[]} */
  results = [];
  /** @type {Map<string, Result>} */
  byName = new Map();
  /** What each decision made here was about, the latest last. @type {Result[][]} */
  #made = [];
  /** Decisions go one at a time, so that quick keys act in the order they were pressed. */
  #queue = Promise.resolve();

  /** @param {import('../lib/types.js').RunWithResults} run @param {AbortSignal} signal */
  constructor(run, signal) {
    super();
    this.run = run;
    this.signal = signal;
    this.#adopt(run);
  }

  /** @param {import('../lib/types.js').RunWithResults} run */
  #adopt(run) {
    this.run = run;
    for (const result of run.results) this.byName.set(result.name, Object.assign(this.byName.get(result.name) ?? result, result));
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
    this.#adopt(await get(`v1/runs/${this.run.id}`, {}, this.signal));
  }

  refresh() {
    return this.#inTurn(() => this.#fetch());
  }

  /** The results of the latest decision that still stands. */
  get latest() {
    return this.#made.findLast((results) => openTo('undo', results).length > 0) ?? [];
  }

  /**
   * Acts on those of the results that allow it, all or none.
   * @param {Action} action @param {() => Result[]} choose Asked once earlier decisions are through.
   * @param {(results: Result[]) => void} [after] Called on success, before `change`.
   */
  decide(action, choose, after) {
    return this.#inTurn(async () => {
      const results = openTo(action, choose());
      if (!results.length) return;
      try {
        await post(`v1/runs/${this.run.id}/${action}`, { names: results.map(({ name }) => name) });
      } catch (error) {
        toastError(error);
        // Someone else may have reviewed it meanwhile.
        return this.#fetch().catch(() => {});
      }
      const { counts } = this.run;
      const { review, done } = ACTIONS[action];
      for (const result of results) {
        counts[result.review ?? 'pending']--;
        counts[review ?? 'pending']++;
        result.review = review;
      }
      if (review) this.#made.push(results);
      after?.(results);
      this.dispatchEvent(new Event('change'));
      toast(`${done} ${results.length === 1 ? results[0].name : plural(results.length, 'shot')}`,
        review ? { action: ['Undo', () => this.decide('undo', () => results)] } : {});
    });
  }
}
