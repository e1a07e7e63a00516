// One reference through time: each revision against the one before, and the runs that met it.
import { get, isAbort } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { ago, number, shortened } from '../lib/format.js';
import { addShortcuts } from '../lib/keys.js';
import { href } from '../lib/router.js';
import { fieldsOf } from '../lib/shot.js';
import { button, crumbs, segmented } from '../ui/controls.js';
import { notice, toastError } from '../ui/notices.js';
import { MAIN } from '../ui/scope.js';
import { storedThumbnail } from '../ui/thumbnail.js';
import { VirtualList } from '../ui/virtual.js';
import { badge, deedOf, provenance } from './badges.js';
import { Comparison } from './comparison.js';
import { describeBuffers } from './stored.js';

/** @typedef {import('../lib/types.js').Revision} Revision */

const TABS = ['revisions', 'runs', 'decisions'];

/** @param {Revision} revision */
function titleOf({ action, branch, run, source, landed }) {
  if (action === 'promote') return branch === MAIN ? `${landed ? 'Landed' : 'Promoted'} from ${source ?? 'a branch'}` : `Handed over to ${MAIN}`;
  return { approve: `Approved in run ${run}`, remove: `Removed in run ${run}`, undo: 'Approval undone', settings: 'Rules changed' }[action];
}

/** @param {{branch: string, commit: string | null}} source @param {string} time */
const whereAndWhen = ({ branch, commit }, time) => h('span', 'muted', `${branch} · `, commit && `${shortened(commit)} · `, ago(time));

/** What held on a branch once the first of the revisions, newest first, had been made.
 * @param {Revision[]} revisions @param {string} branch @returns {Revision | undefined} */
function inForce(revisions, branch) {
  const own = revisions.find((revision) => revision.branch === branch);
  return own?.origin || branch === MAIN ? own : inForce(revisions, MAIN);
}

/** @param {Revision[]} revisions From the one chosen, back in time. */
function sidesOf(revisions) {
  const [before, after] = [revisions.slice(1), revisions].map((since) => inForce(since, revisions[0].branch));
  const sides = [{ ...before, label: 'Before' }, { ...after, label: before?.color && before.color !== after?.color ? 'After' : 'Reference' }];
  return sides.slice(before?.color === after?.color ? 1 : 0).flatMap(({ label, color, buffers = null }) => (color ? [{ label, color, buffers }] : []));
}

/** @param {import('../lib/router.js').Page} page */
export async function referenceHistory(page) {
  const { signal } = page;
  const [project, name, branch] = [page.get('project'), page.get('name'), page.get('branch') || MAIN];
  page.setTitle(name);
  /** @type {import('../lib/types.js').ShotHistory} */
  const history = await get('v1/history', { project, name }, signal);
  if (!history.revisions.length && !history.results.length)
    return notice('search', 'No such reference', `${project} has never had a shot named “${name}”.`, button('Go to the gallery', href('', { project })));
  const revisions = history.revisions.filter((revision) => [branch, MAIN].includes(revision.branch));
  const current = inForce(revisions, branch);
  const chosen = () => revisions.find(({ id }) => `${id}` === page.get('revision')) ?? current ?? revisions[0];

  /** @param {Element} row @param {Revision} revision */
  function mark(row, revision) {
    const link = /** @type {HTMLAnchorElement} */ (row.firstChild);
    link.href = page.href({ revision: revision.id });
    link.ariaCurrent = revision === chosen() ? 'true' : null;
  }

  /** @type {VirtualList<Revision>} */
  const revisionList = new VirtualList({
    label: 'Revisions',
    height: () => 60,
    render(revision, gone) {
      const row = h('div', 'entry', h('a', { 'data-key': revision.id },
        storedThumbnail(revision.color, 64, gone, revision.action === 'promote' ? 'branch' : 'minus'),
        h('span', 'text', h('strong', '', titleOf(revision)), whereAndWhen(revision, revision.made)),
        revision === current ? h('span', 'tag passed', 'current') : revision.withdrawn && h('span', 'tag', 'withdrawn')));
      mark(row, revision);
      return row;
    },
  }, signal);
  /** @type {VirtualList<import('../lib/types.js').Outcome>} */
  const runList = new VirtualList({
    label: 'Runs',
    height: () => 60,
    render: (outcome) => h('div', 'entry', h('a', { href: href(`runs/${outcome.run}`, { shot: name }), title: outcome.summary },
      h('span', 'text', h('strong', '', `Run ${outcome.run}`), whereAndWhen(outcome, outcome.started)),
      outcome.review && badge(outcome.review), badge(outcome.status))),
  }, signal);
  /** @type {VirtualList<import('../lib/types.js').Decision>} */
  const decisionList = new VirtualList({
    label: 'Decisions',
    height: () => 60,
    render: (decision) => h('div', 'entry', h('a', { href: href(`runs/${decision.run}`, { shot: name }), title: decision.comment },
      h('span', 'text', h('strong', '', deedOf(decision), decision.comment && `: ${decision.comment}`), whereAndWhen(decision, decision.made)))),
  }, signal);
  decisionList.setItems(history.decisions);
  revisionList.setItems(revisions);
  runList.setItems(history.results);

  const tab = page.bind('tab', { choices: TABS, initial: revisions.length ? 'revisions' : 'runs' });
  const panels = [revisionList, runList, decisionList].map(({ element }) => h('div', 'scroller', element));
  tab.watch(() => panels.forEach((panel, index) => (panel.hidden = tab.get() !== TABS[index])));
  const comparison = new Comparison(page, { hasCauses: false });
  const [head, blank] = [h('header', 'subject'), h('div', 'blank')];

  function show() {
    const revision = chosen();
    const sides = revision ? sidesOf(revisions.slice(revisions.indexOf(revision))) : [];
    comparison.show(sides.length ? { sides, masks: revision.compare?.masks } : null);
    fill(blank, !sides.length && notice('image', 'No reference', revision
      ? 'After this revision the shot had none. Approve it in a run to give it one.'
      : `This shot has never been approved on ${branch}. Open one of its runs to approve it.`));
    if (!revision) return;
    const actions = h('div', 'row actions', history.results.some((outcome) => outcome.run === revision.run) &&
      button(`Run ${revision.run}`, href(`runs/${revision.run}`, { shot: name }), { icon: 'list', kind: 'quiet' }));
    const rules = Object.entries(revision.compare ?? {}).map(([key, value]) => `${key} ${JSON.stringify(value)}`).join(', ');
    fill(head, h('div', 'title', h('h2', '', titleOf(revision))), actions,
      h('p', 'facts', provenance(revision), ago(revision.made), revision.who && h('span', '', `by ${revision.who}`), rules && h('span', '', `Rules: ${rules}`)));
    revisionList.reveal(revisions.indexOf(revision));
    const described = sides.at(-1)?.buffers;
    if (!described) return;
    describeBuffers(described, signal).then(({ request }) => {
      if (typeof request.map === 'string') actions.append(button('Explore', href('explore', fieldsOf(request)), { icon: 'cube', kind: 'quiet' }));
    }, (error) => isAbort(error) || toastError(error));
  }

  page.watch(show, ['revision']);
  page.onChange(() => revisionList.forEachCell(mark));
  addShortcuts('History', [{
    keys: ['j', 'k', 'ArrowDown', 'ArrowUp'], does: 'Older revision, newer', repeats: true,
    run(index) {
      const next = revisions[revisions.indexOf(chosen()) + (index % 2 ? -1 : 1)];
      if (next) page.set({ revision: next.id }, 'revision');
    },
  }], signal);

  return h('div', 'workspace review history',
    h('header', 'toolbar',
      h('div', 'title', crumbs([['Gallery', href('')], [project, href('', { project, branch })]], name)),
      h('div', 'facts', provenance({ branch, commit: null }))),
    h('aside', { class: 'sidebar', 'aria-label': 'History' }, segmented('List', [
      { value: 'revisions', label: `Revisions (${number(revisions.length)})` },
      { value: 'runs', label: `Runs (${number(history.results.length)})` },
      { value: 'decisions', label: `Decisions (${number(history.decisions.length)})` },
    ], tab, 'tabs'), panels),
    h('div', 'centre', head, blank, comparison.element));
}
