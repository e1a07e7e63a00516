// The View tab, and the part of it that leaves effects, layers and objects out of the picture.
import { fill, h } from '../lib/dom.js';
import { capital, matcher, number, plural } from '../lib/format.js';
import { EFFECTS } from '../lib/kinds.js';
import { localBinding } from '../lib/router.js';
import { button, group, searchBox } from '../ui/controls.js';
import { icon } from '../ui/icons.js';
import { VirtualList } from '../ui/virtual.js';
import { cameraGroup, frameGroup, kindGroup } from './fields.js';

/** @typedef {import('./session.js').Session} Session */

const OBJECTS_WITHOUT_SEARCH = 16;

/** @param {Session} session @param {string} name */
const isLayer = ({ contents }, name) => Object.hasOwn(contents.layers, name);
/** @param {Session} session @param {string} name */
const isObject = ({ contents }, name) => contents.objects.some((object) => object.name === name);
/** For `hide`, in which a name alone stands for both. @param {Session} session @param {'object' | 'layer'} kind @param {string} name */
const nameFor = (session, kind, name) => (isLayer(session, name) && isObject(session, name) ? `${kind}:${name}` : name);

/** The names in `off` or `hide`, and checkboxes that are ticked for those not among them.
 * @param {Session} session @param {'off' | 'hide'} key */
function omissions(session, key) {
  const { page } = session;
  /** A name may itself hold a comma. @param {string} name */
  const isWhole = (name) => isLayer(session, name.replace(/^layer:/, '')) || isObject(session, name.replace(/^object:/, ''));
  const names = () => new Set(page.params.getAll(key).flatMap((item) => (item.includes(',') && !isWhole(item) ? item.split(',') : item))
    .flatMap((name) => (key === 'hide' ? [nameFor(session, 'object', name), nameFor(session, 'layer', name)] : name)));
  /** @param {Iterable<string>} list */
  const set = (list) => page.set({ [key]: key === 'off' ? [...list].join() : [...list] });

  /** @param {string} name @param {string} look @param {string} label */
  function checkbox(name, look, label) {
    const input = h('input', {
      type: 'checkbox', name: key, value: name, 'data-key': `${key} ${name}`,
      onchange: () => set(input.checked ? [...names()].filter((each) => each !== name) : names().add(name)),
    });
    input.checked = !names().has(name);
    return h('label', { class: look, title: label }, input, h('span', '', label));
  }

  /** @param {Element} parent */
  function keepInStep(parent) {
    page.onChange(() => {
      const omitted = names();
      for (const input of parent.querySelectorAll('input')) if (input.name === key) input.checked = !omitted.has(input.value);
    }, [key]);
  }
  return { names, set, checkbox, keepInStep };
}

/** @param {Session} session */
function effectGroup(session) {
  const off = omissions(session, 'off');
  const effects = EFFECTS[session.map.kind] ?? [];
  const element = group(h('h2', '', 'Effects'), h('div', 'chips', effects.map((name) => off.checkbox(name, 'chip', capital(name)))));
  off.keepInStep(element);
  return effects.length > 0 && element;
}

/** @param {Session} session */
function contentGroups(session) {
  const { page } = session;
  const hide = omissions(session, 'hide');
  const search = localBinding('');
  const objectNames = () => [...new Set(session.contents.objects.map(({ name }) => name))];
  /** @type {VirtualList<string>} */
  const list = new VirtualList({
    label: 'Objects',
    height: () => 30,
    render: (name) => h('div', 'object', hide.checkbox(nameFor(session, 'object', name), 'check', name),
      button('Only', () => hide.set(objectNames().filter((other) => other !== name).map((other) => nameFor(session, 'object', other))), { kind: 'quiet small', hint: `Show only ${name}` })),
  }, page.signal);
  const [chips, count, showAll] = [h('div', 'chips'), h('span', 'count'), button('Show all', () => hide.set([]), { kind: 'quiet small' })];
  const finder = searchBox('Find an object', search);
  const layers = group(h('h2', '', 'Layers'), chips);
  const objects = group([h('h2', '', 'Objects', count), showAll], finder, list.element);

  function show() {
    const byPriority = Object.entries(session.contents.layers).sort(([, a], [, b]) => a - b);
    const names = objectNames();
    fill(chips, byPriority.map(([name]) => hide.checkbox(nameFor(session, 'layer', name), 'chip', name)));
    list.setItems(names.filter(matcher(search.get())));
    count.textContent = number(names.length);
    layers.hidden = byPriority.length === 0;
    objects.hidden = names.length === 0;
    finder.hidden = names.length <= OBJECTS_WITHOUT_SEARCH && !search.get();
  }

  search.watch(show);
  session.addEventListener('contents', show);
  page.watch(() => (showAll.hidden = !page.get('hide')), ['hide']);
  [layers, objects].forEach(hide.keepInStep);
  return [layers, objects];
}

/** @param {Session} session */
function warningGroup(session) {
  const element = h('div');
  function show() {
    const { warnings } = session.contents;
    fill(element, warnings.length > 0 && h('details', 'warnings',
      h('summary', '', icon('alert'), plural(warnings.length, 'warning')), h('ul', '', warnings.map((text) => h('li', '', text)))));
  }
  session.addEventListener('contents', show);
  show();
  return element;
}

/** @param {Session} session */
export function viewPanel(session) {
  return h('div', 'scroller', warningGroup(session), session.map.cameras.length > 0 && cameraGroup(session),
    kindGroup(session), frameGroup(session), effectGroup(session), contentGroups(session));
}
