// The causes that several shots share: a line for each, to look at its shots or approve them at once.
import { fill, h } from '../lib/dom.js';
import { capital, number } from '../lib/format.js';
import { button } from '../ui/controls.js';
import { isPending, openTo } from './decisions.js';

/** @typedef {import('../lib/types.js').Result} Result */

const MOST_GROUPS = 50;

/** The largest first. @param {Result[]} results */
function groupsOf(results) {
  /** @type {Map<string, Result[]>} */
  const groups = new Map();
  for (const result of results) if (result.cause && !groups.get(result.cause)?.push(result)) groups.set(result.cause, [result]);
  return [...groups].filter(([, alike]) => alike.length > 1).sort((a, b) => b[1].length - a[1].length).slice(0, MOST_GROUPS);
}

/** A cause has no amounts, so its edit is told instead if all have the same. @param {string} cause @param {Result[]} results */
function wordsOf(cause, results) {
  const edits = new Set(results.flatMap((result) => (result.conflict ? [] : result.edits ?? [])));
  return capital(edits.size === 1 ? [...edits][0] : cause);
}

/** @param {import('../lib/router.js').Page} page @param {import('./decisions.js').Decisions} decisions
 * @param {(results: Result[]) => void} approve */
export function causeGroups(page, decisions, approve) {
  const list = h('ul', { class: 'cause-groups', 'aria-label': 'Shared causes' });
  const show = () => fill(list, groupsOf(decisions.results).map(([cause, results]) => {
    const [isChosen, pending] = [page.get('why') === cause, openTo('approve', results.filter(isPending))];
    return h('li', '',
      h('button', {
        type: 'button', 'aria-pressed': isChosen, 'data-key': cause, title: wordsOf(cause, results),
        onclick: () => page.set({ why: isChosen ? null : cause, shot: null, cause: null }),
      }, h('strong', '', wordsOf(cause, results)), h('span', 'muted', `${number(results.length)} shots`)),
      pending.length > 0 && button(`Approve ${number(pending.length)}`, () => approve(pending), { kind: 'small', once: true }));
  }));
  page.watch(show, ['why']);
  decisions.addEventListener('change', show);
  return list;
}
