// The list of runs, newest first. Those of one build are one row.
import { get } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { ago } from '../lib/format.js';
import { newestOnly, poll } from '../lib/pacing.js';
import { href } from '../lib/router.js';
import { button } from '../ui/controls.js';
import { firstRun } from '../ui/first-run.js';
import { failure, notice } from '../ui/notices.js';
import { scopePicker } from '../ui/scope.js';
import { STATUSES, buildBadge, counted, nameOf, provenance } from './badges.js';

/** @typedef {import('../lib/types.js').Build} Build */

const PAGE_SIZE = 30;
const REFRESH_MS = 4000;

/** @param {Build} run */
function runRow(run) {
  const present = STATUSES.filter((status) => run.counts[status] > 0);
  return h('li', '', h('a', { class: 'run', href: href(`runs/${run.id}`), 'data-key': run.id },
    h('span', 'identity', h('strong', '', nameOf(run), h('span', 'muted', run.project)), h('span', 'facts', provenance(run))),
    h('span', 'tally',
      h('span', 'bar', present.map((status) => h('span', { class: status, style: { 'flex-grow': `${run.counts[status]}` } }))),
      h('span', 'facts', present.length ? present.map((status) => h('span', `keyed ${status}`, counted(status, run.counts[status]))) : 'No shots')),
    buildBadge(run), ago(run.started)));
}

/** @param {import('../lib/router.js').Page} page */
export async function runs(page) {
  const { signal } = page;
  page.setTitle('Runs');
  const { projects } = await get('v1/projects', {}, signal);
  if (!projects.length) {
    const empty = h('div', 'page', h('header', 'page-head', h('h1', '', 'Runs')), firstRun());
    poll(async () => {
      if (empty.isConnected && (await get('v1/projects', {}, signal)).projects.length) empty.replaceWith(await runs(page));
    }, REFRESH_MS, signal);
    return empty;
  }
  const picker = scopePicker(page, projects, { allProjects: true, allBranches: true });
  const content = h('div');
  const query = () => ({ project: picker.project(), branch: picker.branch(), before: page.get('before'), limit: PAGE_SIZE + 1 });

  /** @param {AbortSignal} stale */
  async function load(stale) {
    const asked = page.href();
    /** @type {{builds: Build[]}} */
    const { builds: found } = await get('v1/builds', query(), stale);
    const fresh = h('div', '', found.length
      ? h('ol', { class: 'runs', 'aria-label': 'Runs' }, found.slice(0, PAGE_SIZE).map(runRow))
      : notice('list', 'No runs here', 'They may have been pruned, or made on another branch.', button('Show all runs', href('runs'))),
    h('div', 'more row',
      page.get('before') && button('Newest', page.href({ before: null }), { icon: 'left' }),
      found.length > PAGE_SIZE && button('Older runs', page.href({ before: found[PAGE_SIZE - 1].id }))));
    if (asked === page.href() && !fresh.isEqualNode(content.firstChild)) fill(content, fresh);
  }

  /** @type {() => void} */
  const reload = newestOnly(load, { signal, onError: (error) => fill(content, failure('Could not load the runs', error, reload)) });
  await load(signal);
  page.onChange(() => (reload(), content.closest('main')?.scrollTo(0, 0)));
  poll(() => load(signal), REFRESH_MS, signal);
  return h('div', 'page', h('header', 'page-head', h('h1', '', 'Runs'), picker.element), content);
}
