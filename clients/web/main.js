// The frame round every view, and which view an address means.
import { drawdiff } from './drawdiff/drawdiff.js';
import { explorer } from './explorer/explorer.js';
import { gallery } from './gallery/gallery.js';
import { acceptDrops, library } from './gallery/uploads.js';
import { fill, h } from './lib/dom.js';
import { addShortcuts } from './lib/keys.js';
import { Page, currentAddress, href } from './lib/router.js';
import { grid } from './review/grid.js';
import { referenceHistory } from './review/history.js';
import { run } from './review/run.js';
import { runs } from './review/runs.js';
import { button, iconButton } from './ui/controls.js';
import { showShortcuts } from './ui/dialog.js';
import { icon } from './ui/icons.js';
import { failure, failures, loading, notice, tray } from './ui/notices.js';
import { currentSession, forgetSession, isSignedIn, signInForm, signOutButton } from './ui/sign-in.js';

/**
 * A view starts afresh when one of the keys of its `subject` changes.
 * @type {{path: RegExp, section: string, what: string, subject?: string[], view: (page: Page) => Promise<HTMLElement>}[]}
 */
const ROUTES = [
  { path: /^$/, section: '', what: 'the gallery', view: gallery },
  { path: /^explore$/, section: '', what: 'the map', subject: ['map'], view: explorer },
  { path: /^reference$/, section: '', what: 'the reference', subject: ['project', 'branch', 'name'], view: referenceHistory },
  { path: /^drawdiff$/, section: 'drawdiff', what: 'the maps', view: drawdiff },
  { path: /^runs$/, section: 'runs', what: 'the runs', view: runs },
  { path: /^runs\/\d+$/, section: 'runs', what: 'the run', view: run },
  { path: /^grid$/, section: 'grid', what: 'the grid', view: grid },
];

const sections = /** @type {const} */ ([['', 'Gallery', 'image'], ['drawdiff', 'Compare', 'columns'], ['runs', 'Runs', 'list'], ['grid', 'Grid', 'grid']])
  .map(([path, label, name]) => h('a', { href: href(path) }, icon(name), label));
const main = h('main', { class: 'scroller', tabindex: -1 });
const account = h('span', 'account');

function startAfresh() {
  forgetSession();
  open();
}

/** @type {Page | undefined} */
let page;

/** Where the user was in each view that they left, for when they come back. @type {Map<string, number>} */
const scrolls = new Map();

async function open() {
  const { path, params } = currentAddress();
  const route = ROUTES.find((each) => each.path.test(path));
  const isFirst = !page;
  if (page) scrolls.set(page.href(), main.scrollTop);
  page?.leave();
  const opened = (page = new Page(path, params));
  for (const dialog of document.querySelectorAll('dialog')) dialog.close();
  fill(failures);
  for (const link of sections) link.ariaCurrent = route && link.hash === href(route.section) ? 'page' : null;
  document.title = 'refshot';
  if (!route) return fill(main, notice('search', 'There is no such page', 'Check the address.', button('Go to the gallery', href(''))));
  fill(main, loading(route.what));
  if (!isFirst) main.focus();
  try {
    const { tokens, access } = await currentSession();
    fill(account, tokens && access !== 'none' && signOutButton(access, startAfresh));
    const element = access === 'none' ? signInForm(startAfresh) : await route.view(opened);
    opened.signal.throwIfAborted();
    fill(main, element);
    dispatchEvent(new Event('resize')); // so that virtual lists take up their room before the scroll is restored
    main.scrollTop = scrolls.get(opened.href()) ?? 0;
  } catch (error) {
    if (opened.signal.aborted) return;
    opened.leave();
    fill(main, failure(`Could not load ${route.what}`, error, open));
  }
}

function follow() {
  const { path, params } = currentAddress();
  const subject = ROUTES.find((each) => each.path.test(path))?.subject ?? [];
  if (page?.path === path && !page.signal.aborted && subject.every((key) => params.get(key) === page?.params.get(key))) page.arrive(params);
  else open();
}

function switchTheme() {
  const { dataset } = document.documentElement;
  dataset.theme = dataset.theme === 'dark' ? 'light' : 'dark';
  localStorage.setItem('refshot-theme', dataset.theme);
}

document.body.append(
  button('Skip to the content', () => main.focus(), { kind: 'skip' }),
  h('header', 'masthead',
    h('a', { class: 'brand', href: href(''), 'aria-label': 'refshot' }, h('img', { src: 'web/icon.svg', alt: '' }), h('span', '', 'refshot')),
    h('nav', { 'aria-label': 'Sections' }, sections),
    account,
    iconButton('keyboard', 'Keyboard shortcuts', showShortcuts, { key: '?', kind: 'wide-only' }),
    h('button', { type: 'button', class: 'button quiet square theme', title: 'Switch theme', 'aria-label': 'Switch theme', onclick: switchTheme },
      icon('moon'), icon('sun'))),
  main, failures, tray);
addShortcuts('Everywhere', [{ keys: ['?'], does: 'This sheet', run: showShortcuts }]);
acceptDrops();
// Dropping a new version of the map that is being explored shows it from the same view.
library.addEventListener('change', (event) => {
  if (page?.path === 'explore' && event instanceof CustomEvent && event.detail === page.get('map')) open();
});
addEventListener('signedout', () => isSignedIn() && startAfresh());
addEventListener('popstate', follow);
open();
