// How statuses, runs and counts look, wherever they appear.
import { h } from '../lib/dom.js';
import { capital, number, shortened } from '../lib/format.js';
import { icon } from '../ui/icons.js';

/** @typedef {import('../lib/types.js').Status} Status */
/** @typedef {import('../ui/icons.js').IconName} IconName */

/** The most pressing first. @type {Status[]} */
export const STATUSES = ['error', 'changed', 'new', 'orphaned', 'passed'];

/** Colour is never the only sign. @type {Record<Status | import('../lib/types.js').Review, IconName>} */
export const SIGNS = { error: 'alert', changed: 'difference', new: 'plus', orphaned: 'minus', passed: 'check', approved: 'check', rejected: 'close' };

/** @param {keyof SIGNS} status */
export const badge = (status) => h('span', `tag ${status}`, icon(SIGNS[status]), capital(status));

/** @param {Status} status @param {number} count */
export const counted = (status, count) => `${number(count)} ${status}${status === 'error' && count !== 1 ? 's' : ''}`;

/** @param {import('../lib/types.js').Run} run @returns {[tone: string, sign: IconName, label: string]} */
function verdictOf({ finished, counts: c }) {
  if (!finished) return ['new', 'clock', 'Unfinished'];
  if (c.pending) return ['changed', 'eye', `${number(c.pending)} to review`];
  if (c.rejected) return ['rejected', 'close', 'Rejected'];
  if (c.error + c.changed + c.new + c.orphaned > c.approved) return ['error', 'alert', 'Failed'];
  return ['passed', 'check', c.approved ? 'Approved' : 'Passed'];
}

/** @param {import('../lib/types.js').Run} run */
export function runBadge(run) {
  const [tone, sign, label] = verdictOf(run);
  return h('span', `tag verdict ${tone}`, icon(sign), label);
}

/** @param {{branch: string, commit: string | null}} source */
export function provenance({ branch, commit }) {
  return [
    h('span', { class: 'fact', title: `Branch ${branch}` }, icon('branch'), h('span', '', branch)),
    commit && h('span', { class: 'fact mono', title: `Commit ${commit}` }, icon('commit'), h('span', '', shortened(commit))),
  ];
}
