// The front page: maps, and the references of one project's branch.
import { get } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { byName, matcher, number } from '../lib/format.js';
import { newestOnly, poll } from '../lib/pacing.js';
import { href } from '../lib/router.js';
import { button, searchBox } from '../ui/controls.js';
import { firstRun } from '../ui/first-run.js';
import { failure, loading, notice, toastError } from '../ui/notices.js';
import { MAIN, scopePicker } from '../ui/scope.js';
import { mayWrite } from '../ui/sign-in.js';
import { VirtualList } from '../ui/virtual.js';
import { CARD_LAYOUT, mapCard, referenceCard } from './cards.js';
import { promote } from './promote.js';
import { ACCEPTED, chooseFiles, library, uploaded } from './uploads.js';

/** @typedef {import('../lib/router.js').Page} Page */
/** @typedef {import('../lib/types.js').MapEntry} MapEntry */
/** @typedef {import('../lib/types.js').Revision} Revision */

/** More would push the references far down the page. */
const MAPS_AT_FIRST = 12;
const SOURCES = ['upload', 'bundled', 'folder'];

/** @param {Page} page @param {string} what */
const noMatch = (page, what) => h('p', 'none', `No ${what} match “${page.get('q')}”. `, h('a', { href: page.href({ q: null }) }, 'Clear the search'));

/** @param {Page} page @param {MapEntry[]} maps */
function mapSection(page, maps) {
  const { signal } = page;
  const list = new VirtualList({ ...CARD_LAYOUT, label: 'Maps', render: mapCard }, signal);
  const [count, footer] = [h('span', 'count'), h('div', 'more')];

  function show() {
    const matches = matcher(page.get('q'));
    const found = maps.filter(({ name }) => matches(name))
      .sort((a, b) => uploaded.lastIndexOf(b.name) - uploaded.lastIndexOf(a.name) || SOURCES.indexOf(a.source) - SOURCES.indexOf(b.source));
    const shown = page.get('maps') === 'all' ? found : found.slice(0, Math.max(MAPS_AT_FIRST, new Set(uploaded).size));
    count.textContent = number(found.length);
    fill(footer, found.length === 0 && noMatch(page, 'maps'),
      shown.length < found.length && button(`Show all ${number(found.length)} maps`, () => page.set({ maps: 'all' })));
    list.setItems(shown);
  }

  page.watch(show, ['q', 'maps']);
  library.addEventListener('change', newestOnly(async (stale) => {
    ({ maps } = await get('v1/maps', {}, stale));
    show();
  }, { signal, onError: toastError }), { signal });
  return h('section', '',
    h('header', 'section-head', h('h2', '', 'Maps', count), mayWrite() && h('span', 'muted wide-only', 'Drop a file anywhere to upload it')),
    list.element, footer);
}

/** @param {Page} page @param {import('../lib/types.js').Project[]} projects */
async function referenceSection(page, projects) {
  const { signal } = page;
  const picker = scopePicker(page, projects);
  const scope = () => ({ project: picker.project(), branch: picker.branch() });
  /** @type {VirtualList<Revision>} */
  const list = new VirtualList({ ...CARD_LAYOUT, label: 'References', render: (item, gone) => referenceCard(item, scope(), gone) }, signal);
  const [count, actions, footer] = [h('span', 'count'), h('div', 'row wraps'), h('div', 'more')];
  /** @type {Revision[] | null} */
  let references = null;
  /** The names that the branch has removed. @type {string[]} */
  let removed = [];

  function show() {
    const matches = matcher(page.get('q'));
    const found = references?.filter(({ name }) => matches(name)) ?? [];
    count.textContent = references && number(found.length);
    fill(actions, references && removed.length > 0 && h('span', { class: 'tag orphaned', title: removed.join('\n') }, `${number(removed.length)} removed on this branch`),
      references && mayWrite() && (removed.length > 0 || references.some(({ branch }) => branch !== MAIN)) &&
        button(`Promote to ${MAIN}`, () => promote(scope(), removed).catch(toastError).then(reload), { icon: 'branch' }));
    if (!references) fill(footer, loading('references'));
    else if (references.length) fill(footer, found.length === 0 && noMatch(page, 'references'));
    else fill(footer, notice('image', 'No references on this branch yet', 'Approve the new shots of a run, and they appear here.',
      button('Review its runs', href('runs', scope()), { kind: 'primary' })));
    list.setItems(found);
  }

  async function load(/** @type {AbortSignal} */ stale) {
    references = null;
    show();
    /** @type {{references: Revision[], removed: string[]}} */
    const reply = await get('v1/references', scope(), stale);
    ({ removed } = reply);
    references = reply.references.sort((a, b) => byName(a.name, b.name));
    show();
  }

  /** @param {unknown} error */
  const onError = (error) => fill(footer, failure('Could not load the references', error, reload));
  const reload = newestOnly(load, { signal, onError });
  await load(signal).catch(onError);
  page.onChange(reload, ['project', 'branch']);
  page.onChange(show, ['q']);
  return h('section', '', h('header', 'section-head', h('h2', '', 'References', count), actions, picker.element), list.element, footer);
}

/** @param {Page} page */
export async function gallery(page) {
  page.setTitle('Gallery');
  const [{ maps }, { projects }] = await Promise.all([get('v1/maps', {}, page.signal), get('v1/projects', {}, page.signal)]);
  const references = projects.length ? await referenceSection(page, projects) : firstRun();
  if (!projects.length) {
    poll(async () => {
      const reply = references.isConnected && await get('v1/projects', {}, page.signal);
      if (reply && reply.projects.length) references.replaceWith(await referenceSection(page, reply.projects));
    }, 3000, page.signal);
  }
  return h('div', 'page',
    h('header', 'page-head', h('h1', '', 'Gallery'),
      searchBox('Search maps and references', page.bind('q', { gesture: 'search' }), page.signal),
      mayWrite() && button('Upload', chooseFiles, { icon: 'upload', kind: 'primary', hint: ACCEPTED })),
    mapSection(page, maps), references);
}
