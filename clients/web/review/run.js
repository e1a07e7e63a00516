// Reviewing the build that a run is of: its shots at the side, and the chosen one against its reference.
import { get } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { ago, capital, number, plural, shortened } from '../lib/format.js';
import { addShortcuts } from '../lib/keys.js';
import { poll } from '../lib/pacing.js';
import { href } from '../lib/router.js';
import { fieldsOf } from '../lib/shot.js';
import { button, crumbs, iconButton } from '../ui/controls.js';
import { confirmed } from '../ui/dialog.js';
import { notice } from '../ui/notices.js';
import { MAIN } from '../ui/scope.js';
import { mayWrite } from '../ui/sign-in.js';
import { badge, buildBadge, counted, deedOf, hasLastingFailure, nameOf, provenance } from './badges.js';
import { Comparison } from './comparison.js';
import { Decisions, isPending, openTo } from './decisions.js';
import { ResultList } from './result-list.js';

/** @typedef {import('../lib/types.js').Result} Result */
/** @typedef {import('./decisions.js').Action} Action */

const REFRESH_MS = 2000;

/** @param {Result} result @returns {import('./comparison.js').Subject | null} */
function subjectOf({ images, request, causes, edits, box, compare, reviewable, status }) {
  const isOwnPicture = status === 'changed' && !reviewable;
  const sides = [
    { label: isOwnPicture ? 'refshot' : 'Reference', color: images.reference, buffers: images.reference_buffers },
    { label: isOwnPicture ? 'Your picture' : 'This run', color: images.color, buffers: images.buffers },
  ].flatMap(({ color, ...side }) => (color ? [{ ...side, color }] : []));
  return sides.length && status !== 'error' ? { sides, request, causes, edits, box: status === 'changed' ? box : undefined, masks: compare?.masks } : null;
}

/** @param {Result} result */
function explanation({ status, summary, reviewable, different, approval }) {
  if (status === 'new') return 'There is no reference yet. Approving makes this picture the reference.';
  if (status === 'orphaned') return 'No shot has this name any more. Approving removes the reference.';
  if (approval) return `It matched what was approved on ${approval.branch}${approval.landed ? ', which is now the reference' : ''}.`;
  if (status === 'passed') return different ? capital(summary) : 'It matched.';
  if (status === 'error') return '';
  return capital(summary) + (reviewable ? '' : '. Your picture is held against the shot, so there is nothing to approve.');
}

/** The last decision on the shot may be from an earlier run of the branch. @param {Result} result */
function remarks({ decision, run, missing = [] }) {
  return [
    ...missing.map((warning) => h('p', 'tinted changed', capital(warning))),
    decision && h('p', 'decision', deedOf(decision), decision.run === run ? ' ' : ` in run ${decision.run}, `, ago(decision.made), decision.comment && `: ${decision.comment}`),
  ];
}

/** @param {import('../lib/types.js').Build} build */
function factsOf(build) {
  const { baseline, shards, runs, started } = build;
  const retries = runs.filter(({ retry }) => retry).length;
  return [...provenance(build), ...[
    build.branch !== MAIN && baseline?.known && baseline.commit && `against ${MAIN} at ${shortened(baseline.commit)}`,
    build.build && shards && plural(shards, 'shard'), retries && `${number(retries)} retried`, ago(started),
  ].map((fact) => Boolean(fact) && h('span', 'fact', fact))];
}

/** @param {import('../lib/types.js').Build} build */
function whatNext(build) {
  if (!build.finished) return 'More shots may come, as it has not finished.';
  if (build.counts.rejected) return `It fails, with ${plural(build.counts.rejected, 'shot')} rejected.`;
  return hasLastingFailure(build) ? 'It still has failures that no review can mend.' : 'It is approved, and these pictures now pass.';
}

/** @param {import('../lib/router.js').Page} page */
export async function run(page) {
  const { signal } = page;
  const decisions = new Decisions(await get(`v1/${page.path.replace('runs', 'builds')}`, {}, signal), signal);
  const { project, branch } = decisions.run;
  page.setTitle(nameOf(decisions.run));
  const list = new ResultList(page, decisions, decide, approveTogether);
  const comparison = new Comparison(page);
  const comment = h('input', {
    type: 'text', class: 'comment', placeholder: 'Comment on the next decision', 'aria-label': 'Comment', maxlength: 300,
    oninput: () => (decisions.comment = comment.value.trim()),
    onkeydown: (/** @type {KeyboardEvent} */ event) => ['Enter', 'Escape'].includes(event.key) && comment.blur(),
  });
  const [standing, facts, wholeRun, head, blank] = [h('div', 'row'), h('div', 'facts'), h('div', 'row'), h('header', 'subject'), h('div', 'blank')];
  const element = h('div', 'workspace review',
    h('header', 'toolbar',
      h('div', 'title', crumbs([['Runs', href('runs')], [project, href('runs', { project })]], nameOf(decisions.run)), standing),
      facts, comment, wholeRun),
    list.element, h('div', 'centre', head, blank, comparison.element));

  /** For the ticked shots, or else the one on show. @param {Action} action */
  function decide(action) {
    const ticked = [...list.ticked];
    if (ticked.length) decisions.decide(action, () => ticked, () => list.untickAll());
    else decideOne(action);
  }

  /** A decision moves on to the next shot, so an undo with nothing to undo here goes back to the last one.
   * @param {Action} action */
  function decideOne(action) {
    const seen = list.current;
    const choose = () => (action === 'undo' && !seen?.review ? decisions.latest : seen ? [seen] : []);
    decisions.decide(action, choose, ([result]) => {
      const next = action === 'undo' ? result : list.pendingAfter(result);
      if (next !== list.current && (action === 'undo' || list.current === seen)) list.open(next);
    });
  }

  /** @param {Result[]} pending */
  function approveTogether(pending) {
    const parts = /** @type {const} */ (['changed', 'new', 'orphaned'])
      .map((status) => /** @type {const} */ ([status, pending.filter((result) => result.status === status).length])).filter(([, count]) => count > 0);
    const removal = parts.some(([status]) => status === 'orphaned') ? ' The references of orphaned shots are removed.' : '';
    decisions.approveIf(pending, () => confirmed(`Approve ${plural(pending.length, 'shot')}?`,
      `This settles the references on ${branch} for ${parts.map(([status, count]) => counted(status, count)).join(', ')}.${removal} You can undo it.`, 'Approve'));
  }

  const approveAll = () => approveTogether(decisions.results.filter(isPending));

  /** @param {Result} result */
  function actionsFor(result) {
    /** @param {Action} action @param {import('../ui/controls.js').Look} look */
    const offer = (action, look) => openTo(action, [result]).length > 0 && button(capital(action), () => decideOne(action), { ...look, once: true, disabled: decisions.sending.has(result) });
    return h('div', 'row actions',
      button('History', href('reference', { project, branch, name: result.name }), { icon: 'clock', kind: 'quiet shrinks', hint: "This reference's history" }),
      typeof result.request?.map === 'string' &&
        button('Explore', href('explore', fieldsOf(result.request)), { icon: 'cube', kind: 'quiet shrinks', hint: 'Open this shot in the explorer' }),
      offer('undo', { icon: 'undo', key: 'U' }), offer('reject', { icon: 'close', key: 'R' }), offer('approve', { icon: 'check', key: 'A', kind: 'primary' }));
  }

  function nothingToShow() {
    const result = list.current;
    if (result?.status === 'error') return notice('alert', 'This shot could not be checked', `${capital(result.summary)}. Fix the suite or the map, and check again.`);
    if (result) return notice('check', 'Your picture matched the shot', 'A run keeps the pictures of failures only.');
    if (page.get('shot')) return notice('search', 'No such shot', `This run has none named “${page.get('shot')}”. Choose one from the list.`);
    if (!decisions.results.length) return notice('clock', 'No shots yet', decisions.run.finished ? 'This run checked none.' : 'They appear here as they are checked.');
    return page.get('show') === 'pending' && !decisions.run.counts.pending
      ? notice('check', 'All reviewed', whatNext(decisions.run))
      : notice('search', 'No shots match', 'Change the search or the filter.');
  }

  function show() {
    const [result, { pending }] = [list.current, decisions.run.counts];
    const subject = result ? subjectOf(result) : null;
    element.dataset.pane = page.get('shot') ? 'subject' : 'list';
    fill(standing, buildBadge(decisions.run), decisions.sending.size > 0 && h('span', { class: 'muted', role: 'status' }, 'Saving…'));
    fill(facts, factsOf(decisions.run));
    comment.hidden = !mayWrite() || !decisions.results.some(({ reviewable }) => reviewable);
    if (!decisions.comment) comment.value = '';
    fill(wholeRun, pending > 0 && mayWrite() && button(`Approve all ${number(pending)}`, approveAll, { key: 'Shift A', hint: 'Approve everything that awaits a review' }));
    fill(head,
      h('div', 'title', iconButton('list', 'Back to the list', () => page.set({ shot: null }), { kind: 'narrow-only' }),
        result && [h('h2', { title: result.name }, result.name), badge(result.status), result.review && badge(result.review)]),
      result && [actionsFor(result), explanation(result) && h('p', '', explanation(result)), remarks(result)]);
    fill(blank, !subject && nothingToShow());
    comparison.show(subject);
  }

  page.watch(show, ['shot', 'show', 'q', 'why']);
  decisions.addEventListener('change', show);
  poll(async () => (decisions.run.finished ? undefined : decisions.refresh()), REFRESH_MS, signal);
  addShortcuts('Review', [
    { keys: ['j', 'k', 'ArrowDown', 'ArrowUp'], does: 'Next shot, previous', run: (index) => list.move(index % 2 ? -1 : 1), repeats: true },
    { keys: ['a'], does: 'Approve', run: () => decide('approve') },
    { keys: ['r'], does: 'Reject', run: () => decide('reject') },
    { keys: ['u'], does: 'Undo this one, or else the last', run: () => decide('undo') },
    { keys: ['x', 'X'], does: 'Select this one, a range', run: (index) => list.current && list.toggle(list.current, index > 0) },
    { keys: ['Escape'], does: 'Select none', run: () => list.untickAll() },
    { keys: ['A'], does: 'Approve all', run: approveAll },
  ], signal);
  return element;
}
