// The View tab: the camera, and what is left out of the picture.
import { get } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { capital, matcher, number, plural } from '../lib/format.js';
import { localBinding } from '../lib/router.js';
import { COMMON_FIELDS, without } from '../lib/shot.js';
import { button, named, searchBox, select, showValue, textBox } from '../ui/controls.js';
import { icon } from '../ui/icons.js';
import { VirtualList } from '../ui/virtual.js';
import { cameraFields } from './orbit.js';

/** @typedef {import('./session.js').Session} Session */
/** @typedef {import('../lib/dom.js').Child} Child */

const EFFECTS = ['fog', 'shades', 'feedback', 'noise', 'fade'];
const FREE = 'Free camera';
const OBJECTS_WITHOUT_SEARCH = 16;

/** @param {Child} heading @param {...Child} content */
const group = (heading, ...content) => h('section', 'group', h('header', '', heading), ...content);

/** @param {string} label @param {HTMLElement} control */
const field = (label, control) => h('label', 'field', h('span', '', label), control);

/** @param {Session} session */
function cameraGroup(session) {
  const { page, map } = session;
  const spelt = () => (session.frame?.camera ? cameraFields(session.frame.camera) : {});
  const chooser = select('Camera', named(map.cameras), {
    get: () => (page.get('eye') ? FREE : page.get('camera') || map.cameras[0]),
    set: (name) => page.set({ camera: name === map.cameras[0] ? null : name, eye: null, target: null, up: null, fov: null }),
    watch: (callback) => page.watch(callback, ['camera', 'eye']),
  });
  const boxes = /** @type {const} */ ([['eye', 'Eye'], ['target', 'Target'], ['fov', 'Angle']]).map(([key, label]) => {
    const box = textBox(label, (text) =>
      page.set(key === 'fov' ? { fov: text } : { camera: null, ...spelt(), [key]: text.split(/[\s,]+/).join() }), { class: 'mono' });
    session.addEventListener('frame', () => {
      if (session.frame?.camera && !session.error) showValue(box, cameraFields(session.frame.camera)[key].replaceAll(',', ', '));
    });
    return field(label, box);
  });
  return group(h('h2', '', 'Camera'), field('Camera', chooser), boxes,
    map.animations.length > 0 &&
      field('Animation', select('Animation', [{ value: '', label: "The map's own" }, ...named(map.animations)], page.bind('animation'))));
}

/** The size, and the fields that only some kinds of map take. @param {Session} session */
function frameGroup(session) {
  const { page, map } = session;
  /** @param {string} key @param {string} [placeholder] */
  const boxFor = (key, placeholder) => textBox(capital(key), (text) => page.set({ [key]: text }), { class: 'mono', placeholder, name: key, 'data-key': key });
  const others = h('div', 'fields');
  const element = group(h('h2', '', 'Frame'), others,
    h('div', 'field', h('span', '', 'Size'), h('div', 'row', boxFor('width', `${map.width}`), '×', boxFor('height', `${map.height}`))),
    field('Aspect', boxFor('aspect', 'auto')));
  /** @type {string[]} */
  let offered = [];

  function show() {
    const keys = [...new Set([...offered, ...without(session.fields, ...COMMON_FIELDS).keys()])];
    if (others.dataset.keys !== `${keys}`) fill(others, keys.map((key) => field(capital(key), boxFor(key))));
    others.dataset.keys = `${keys}`;
    for (const box of element.querySelectorAll('input')) showValue(box, page.get(box.name));
  }

  page.watch(show);
  // Scenes and draw lists have no fields of their own. For other kinds, the daemon says what there is.
  if (!['scene', 'draw'].includes(map.kind)) {
    get('openapi.json', {}, page.signal).then(({ paths }) => {
      /** @type {{name?: string, $ref?: string}[]} */
      const parameters = paths['/v1/shot'].get.parameters;
      offered = parameters.map(({ name, $ref = '' }) => name ?? $ref.replace(/.*\//, '')).filter((name) => !COMMON_FIELDS.includes(name));
      show();
    }, () => {}); // The picture's own request will say what is wrong.
  }
  return element;
}

/** The names in `off` or `hide`, and checkboxes that are ticked for those not among them.
 * @param {Session} session @param {'off' | 'hide'} key */
function omissions(session, key) {
  const { page } = session;
  /** A name may itself hold a comma. @param {string} name */
  const isWhole = (name) => name in session.contents.layers || session.contents.objects.some((object) => object.name === name);
  const names = () => new Set(page.params.getAll(key).flatMap((item) => (item.includes(',') && !isWhole(item) ? item.split(',') : item)));
  /** @param {Iterable<string>} list */
  const set = (list) => page.set({ [key]: key === 'off' ? [...list].join() : [...list] });

  /** @param {string} name @param {string} look @param {string} [label] */
  function checkbox(name, look, label = name) {
    const input = h('input', {
      type: 'checkbox', name: key, value: name, 'data-key': `${key} ${name}`,
      onchange: () => set(input.checked ? [...names()].filter((each) => each !== name) : names().add(name)),
    });
    input.checked = !names().has(name);
    return h('label', { class: look, title: name }, input, h('span', '', label));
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
  const effects = session.map.kind === 'scene' ? EFFECTS : ['fog'];
  const element = group(h('h2', '', 'Effects'), h('div', 'chips', effects.map((name) => off.checkbox(name, 'chip', capital(name)))));
  off.keepInStep(element);
  return element;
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
    render: (name) => h('div', 'object', hide.checkbox(name, 'check'),
      button('Only', () => hide.set(objectNames().filter((other) => other !== name)), { kind: 'quiet small', hint: `Show only ${name}` })),
  }, page.signal);
  const [chips, count, showAll] = [h('div', 'chips'), h('span', 'count'), button('Show all', () => hide.set([]), { kind: 'quiet small' })];
  const finder = searchBox('Find an object', search);
  const layers = group(h('h2', '', 'Layers'), chips);
  const objects = group([h('h2', '', 'Objects', count), showAll], finder, list.element);

  function show() {
    const byPriority = Object.entries(session.contents.layers).sort(([, a], [, b]) => a - b);
    const names = objectNames();
    fill(chips, byPriority.map(([name]) => hide.checkbox(name, 'chip')));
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
    frameGroup(session), effectGroup(session), contentGroups(session));
}
