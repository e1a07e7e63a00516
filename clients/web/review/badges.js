// How statuses, runs and counts look, wherever they appear.
import { h } from '../lib/dom.js';
import { capital, number, shortened } from '../lib/format.js';
import { icon } from '../ui/icons.js';

/** @typedef {import('../lib/types.js').Status} Status */
/** @typedef {import('../lib/types.js').Build} Build */
/** @typedef {import('../ui/icons.js').IconName} IconName */

/** The most pressing first. @type {Status[]} */
export const STATUSES = ['error', 'changed', 'new', 'orphaned', 'passed'];

/** Colour is never the only sign. @type {Record<Status | import('../lib/types.js').Review, IconName>} */
export const SIGNS = { error: 'alert', changed: 'difference', new: 'plus', orphaned: 'minus', passed: 'check', approved: 'check', rejected: 'close' };

/** @param {keyof SIGNS} status */
export const badge = (status) => h('span', `tag ${status}`, icon(SIGNS[status]), capital(status));

/** @param {Status} status @param {number} count */
export const counted = (status, count) => `${number(count)} ${status}${status === 'error' && count !== 1 ? 's' : ''}`;

/** A run that names no build is one by itself. @param {import('../lib/types.js').RunHead} lead */
export const nameOf = ({ id, build }) => (build ? `Build ${build}` : `Run ${id}`);

/** @param {Build} build */
export const hasLastingFailure = ({ counts: c }) => c.error + c.changed + c.new + c.orphaned > c.approved + c.rejected + c.pending;

/** @param {Build} build @returns {[tone: string, sign: IconName, label: string]} */
function verdictOf(build) {
  const { finished, missing, counts: c } = build;
  if (missing.length > 2) return ['new', 'clock', `Lacks ${number(missing.length)} shards`];
  if (missing.length) return ['new', 'clock', `Lacks shard${missing.length > 1 ? 's' : ''} ${missing.join(', ')}`];
  if (!finished) return ['new', 'clock', 'Unfinished'];
  if (c.pending) return ['changed', 'eye', `${number(c.pending)} to review`];
  if (c.rejected) return ['rejected', 'close', 'Rejected'];
  if (hasLastingFailure(build)) return ['error', 'alert', 'Failed'];
  return ['passed', 'check', c.approved ? 'Approved' : 'Passed'];
}

/** @param {Build} build */
export function buildBadge(build) {
  const [tone, sign, label] = verdictOf(build);
  return h('span', { class: `tag verdict ${tone}`, title: build.missing.length > 2 && `Shards ${build.missing.join(', ')}` }, icon(sign), label);
}

/** @param {import('../lib/types.js').Decision} decision */
export const deedOf = ({ action, who }) => ({ approve: 'Approved', reject: 'Rejected', undo: 'Reopened' }[action] + (who ? ` by ${who}` : ''));

/** @param {{branch: string, commit: string | null}} source */
export function provenance({ branch, commit }) {
  return [
    h('span', { class: 'fact', title: `Branch ${branch}` }, icon('branch'), h('span', '', branch)),
    commit && h('span', { class: 'fact mono', title: `Commit ${commit}` }, icon('commit'), h('span', '', shortened(commit))),
  ];
}
