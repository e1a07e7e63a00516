// Promoting a branch's references by hand: which of them, and whether in spite of a conflict.
import { post } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { number, plural } from '../lib/format.js';
import { confirmed } from '../ui/dialog.js';
import { toast } from '../ui/notices.js';
import { MAIN } from '../ui/scope.js';

/** @param {{project: string, branch: string}} scope @param {string[]} removed The names that the branch has removed. */
export async function promote(scope, removed) {
  /** @type {{names: string[], conflicts: string[]}} */
  const plan = await post('v1/promote', { ...scope, force: true, dry_run: true });
  if (!plan.names.length) return toast(`${scope.branch} has nothing left to promote`, { failed: true });
  const [conflicts, removals] = [new Set(plan.conflicts), new Set(removed)];
  const choices = [...conflicts, ...plan.names.filter((name) => !conflicts.has(name))]
    .map((name) => ({ name, box: h('input', { type: 'checkbox', checked: !conflicts.has(name) }) }));
  const list = h('div', { class: 'choices', role: 'group', 'aria-label': 'References' }, choices.map(({ name, box }) => h('label', '', box, name,
    removals.has(name) && h('span', 'tag orphaned', 'removed'), conflicts.has(name) && h('span', 'tag error', 'conflict'))));
  const warning = conflicts.size ? ` ${MAIN} has also changed those in conflict; ticking one overwrites that.` : '';
  if (!await confirmed(`Promote ${scope.branch} to ${MAIN}?`, `These will change on ${MAIN}, and on every branch that falls back to it.${warning}`, 'Promote', 'primary', list)) return;

  const chosen = choices.filter(({ box }) => box.checked).map(({ name }) => name);
  let count = 0;
  // Force goes no further than the conflicts that were shown.
  for (const force of [false, true]) {
    const names = chosen.filter((name) => conflicts.has(name) === force);
    if (names.length) count += (await post('v1/promote', { ...scope, names, force })).names.length;
  }
  if (count < chosen.length) toast(`Promoted ${number(count)} of ${number(chosen.length)}: the rest were undone or promoted meanwhile`, { failed: true });
  else toast(`Promoted ${plural(count, 'reference')} to ${MAIN}`);
}
