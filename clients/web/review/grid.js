// Shots down, builds across: where each shot changed.
import { get } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { byName, capital, matcher, plural, shortened } from '../lib/format.js';
import { newestOnly } from '../lib/pacing.js';
import { href } from '../lib/router.js';
import { button, iconButton, searchBox, segmented } from '../ui/controls.js';
import { firstRun } from '../ui/first-run.js';
import { icon } from '../ui/icons.js';
import { failure, notice } from '../ui/notices.js';
import { scopePicker } from '../ui/scope.js';
import { VirtualList } from '../ui/virtual.js';
import { SIGNS, nameOf } from './badges.js';

/** @typedef {import('../lib/types.js').GridRow} GridRow */
/** @typedef {import('../lib/types.js').RunHead} RunHead */

const RUNS_SHOWN = 24;

/** @param {import('../lib/types.js').Status} status @param {boolean} isChange @param {string} [review] */
function mark(status, isChange, review = '') {
  const isQuiet = status === 'passed' && !isChange;
  return h('span', `mark ${status} ${isChange || status === 'error' ? 'solid' : ''}`,
    !isQuiet && icon(SIGNS[status]), review && h('span', `pip ${review}`));
}

/** @param {GridRow} shot @param {RunHead} run */
function cell({ name, statuses, reviews, changes }, run) {
  const { id } = run;
  const [status, review, isChange] = [statuses[id], reviews[id], changes.includes(id)];
  if (!status) return h('span', 'cell');
  const note = isChange ? ', and its picture changed here' : status === 'changed' ? ', as in the run before' : '';
  const label = `${nameOf(run)}: ${status}${note}${review ? `; ${review}` : ''}`;
  // Tab stops only where there is something to see.
  return h('a', { class: 'cell', href: href(`runs/${id}`, { shot: name }), title: label, 'aria-label': label, tabindex: status === 'passed' && !isChange ? -1 : null },
    mark(status, isChange, review));
}

/** @param {RunHead} run */
function columnHead(run) {
  const { id, branch, commit, started } = run;
  const title = [nameOf(run), branch, commit && shortened(commit), new Date(started).toLocaleString()].filter(Boolean).join(' · ');
  return h('a', { class: 'cell', href: href(`runs/${id}`), title, 'aria-label': title }, `#${id}`);
}

const key = () => h('div', 'key', [
  [mark('changed', true), 'changed here'], [mark('changed', false), 'still differs'], [mark('new', true), 'new'],
  [mark('orphaned', false), 'orphaned'], [mark('error', false), 'error'], [mark('passed', true), 'changed, and passes'],
  [mark('passed', false), 'passed'], [mark('changed', false, 'approved'), 'approved'], [mark('changed', false, 'rejected'), 'rejected'],
].map(([sign, text]) => h('span', '', sign, capital(`${text}`))));

/** @param {import('../lib/router.js').Page} page */
export async function grid(page) {
  const { signal } = page;
  page.setTitle('Grid');
  const { projects } = await get('v1/projects', {}, signal);
  if (!projects.length) return h('div', 'page', h('header', 'page-head', h('h1', '', 'Shots by run')), firstRun());
  const picker = scopePicker(page, projects);
  const scope = () => ({ project: picker.project(), branch: picker.branch() });
  const filter = page.bind('show', { choices: ['all', 'changed'] });
  /** Oldest first. @type {RunHead[]} */
  let runs = [];
  /** @type {GridRow[]} */
  let shots = [];
  /** @type {VirtualList<GridRow>} */
  const list = new VirtualList({
    label: 'Shots',
    height: () => 36,
    render: (shot) => h('div', 'grid-row',
      h('a', { class: 'name', href: href('reference', { ...scope(), name: shot.name }), title: shot.name }, shot.name), runs.map((run) => cell(shot, run))),
  }, signal);
  const [head, state, paging] = [h('div', 'grid-row grid-head'), h('div', 'blank'), h('div', 'row')];
  const table = h('div', 'grid', head, list.element);
  const scroller = h('div', 'scroller', table);

  /** Being new in the first run shown is where a shot starts, not a change. @param {GridRow} shot */
  const hasNews = ({ statuses, changes }) => runs.some(({ id }, index) =>
    statuses[id] && (index > 0 || statuses[id] !== 'new') && (statuses[id] !== 'passed' || changes.includes(id)));

  function show() {
    const matches = matcher(page.get('q'));
    const found = shots.filter((shot) => matches(shot.name) && (filter.get() === 'all' || hasNews(shot)));
    table.style.setProperty('--runs', `${runs.length}`);
    scroller.hidden = found.length === 0;
    fill(head, h('span', 'name', plural(found.length, 'shot')), runs.map(columnHead));
    fill(state, found.length === 0 && (shots.length
      ? notice('search', 'No shots here', 'None matches the search and the filter.', button('Show them all', page.href({ q: null, show: null })))
      : notice('grid', 'No runs here', 'Choose another branch, or check a suite on this one.')));
    list.setItems(found);
  }

  /** @param {AbortSignal} stale */
  async function load(stale) {
    /** @type {import('../lib/types.js').Grid} */
    const reply = await get('v1/grid', { ...scope(), before: page.get('before'), limit: RUNS_SHOWN + 1, builds: 'true' }, stale);
    // The extra run shows that there are older ones.
    runs = reply.runs.slice(0, RUNS_SHOWN).reverse();
    shots = reply.shots.filter(({ statuses }) => runs.some(({ id }) => statuses[id])).sort((a, b) => byName(a.name, b.name));
    fill(paging,
      iconButton('left', 'Older runs', () => page.set({ before: runs[0].id }), { disabled: reply.runs.length <= RUNS_SHOWN }),
      iconButton('right', 'Newest runs', () => page.set({ before: null }), { disabled: !page.get('before') }));
    paging.hidden = reply.runs.length <= RUNS_SHOWN && !page.get('before');
    show();
    requestAnimationFrame(() => (scroller.scrollLeft = scroller.scrollWidth));
  }

  /** @type {() => void} */
  const reload = newestOnly(load, {
    signal,
    onError(error) {
      scroller.hidden = true;
      fill(state, failure('Could not load the grid', error, reload));
    },
  });
  await load(signal);
  page.onChange(reload, ['project', 'branch', 'before']);
  page.onChange(show, ['q', 'show']);
  return h('div', 'page fills',
    h('header', 'page-head', h('h1', '', 'Shots by run'), searchBox('Search shots', page.bind('q', { gesture: 'search' }), signal),
      segmented('Show', [{ value: 'all', label: 'All' }, { value: 'changed', label: 'With changes' }], filter), picker.element, paging),
    state, scroller, key());
}
