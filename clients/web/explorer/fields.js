// The View tab's inputs: the camera, the frame, and the fields of the map's own kind.
import { fill, h } from '../lib/dom.js';
import { capital, withoutGrouping } from '../lib/format.js';
import { addShortcuts } from '../lib/keys.js';
import { ownFields } from '../lib/kinds.js';
import { COMMON_FIELDS, without } from '../lib/shot.js';
import { group, iconButton, named, select, showValue, textBox } from '../ui/controls.js';
import { cameraFields } from './orbit.js';

/** @typedef {import('./session.js').Session} Session */
/** @typedef {import('../lib/router.js').Page} Page */

const FREE = 'Free camera';
/** What the boxes' placeholders call leaving them empty. */
const DEFAULTS = /^(none|auto|its own)$/i;

export const SHOWS = [['picture', 'The picture'], ['alpha', 'Alpha'], ['wireframe', 'Wireframe'], ['overdraw', 'Overdraw']].map(([value, label]) => ({ value, label }));

/** These are views of the colour buffer. @param {Page} page @returns {import('../lib/router.js').Binding} */
export const showBinding = (page) => ({
  ...page.bind('show', { initial: 'picture' }), set: (show) => page.set({ show: show === 'picture' ? null : show, buffer: null }),
});

/** @param {string} label @param {HTMLElement} control */
const field = (label, control) => h(control.matches('div') ? 'div' : 'label', 'field', h('span', '', label), control);

/** @param {Page} page @param {string} key @param {string} label @param {string} [placeholder] @param {string} [rival] */
function boxFor(page, key, label, placeholder, rival) {
  const box = textBox(label, (typed) => {
    const text = DEFAULTS.test(typed) ? '' : withoutGrouping(typed);
    page.set({ [key]: text, ...(text && rival && { [rival]: null }) });
    showValue(box, page.get(key));
  }, { class: 'mono', placeholder });
  page.watch(() => showValue(box, page.get(key)), [key]);
  return box;
}

/** @param {Page} page @param {string} key @param {string} label */
function switchFor(page, key, label, usual = false) {
  const input = h('input', { type: 'checkbox', onchange: () => page.set({ [key]: input.checked === usual ? null : `${input.checked}` }) });
  page.watch(() => (input.checked = page.get(key) ? /^(true|1)$/i.test(page.get(key)) : usual), [key]);
  return h('label', 'check option', input, label);
}

/** @param {Session} session */
export function cameraGroup(session) {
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
  const animations = map.animations.length > 1 && !map.animations.includes('all') ? [...map.animations, 'all'] : map.animations;
  return group(h('h2', '', 'Camera'), field('Camera', chooser), boxes,
    animations.length > 0 &&
      field('Animation', select('Animation', [{ value: '', label: "The map's own" }, ...named(animations)], page.bind('animation'))));
}

/** @param {Session} session */
export function frameGroup({ page, map }) {
  return group(h('h2', '', 'Frame'),
    field('Size', h('div', 'row', boxFor(page, 'width', 'Width', `${map.width}`), '×', boxFor(page, 'height', 'Height', `${map.height}`))),
    field('Aspect', boxFor(page, 'aspect', 'Aspect', 'auto')),
    field('Show', select('Show', SHOWS, showBinding(page))),
    map.kind === 'dump' && switchFor(page, 'follow', 'Follow copies', true));
}

/** @param {Session} session @param {{room: string, name?: string}[]} rooms */
function roomChooser(session, rooms) {
  const { page } = session;
  const place = () => (page.get('room') ? rooms.findIndex(({ room }) => Number(room) === Number(page.get('room'))) : 0);
  /** Hidden objects are one room's, so only layers carry over. @param {string | undefined} room @param {string} [gesture] */
  function enter(room, gesture) {
    const hide = page.params.getAll('hide').flatMap((item) => item.split(',')).filter((name) => name.replace(/^layer:/, '') in session.contents.layers);
    if (room) page.set({ room, hide, upto: null, highlight: null }, gesture);
  }
  /** @param {number} direction */
  const move = (direction) => enter(rooms[place() + direction]?.room, 'room');
  addShortcuts('Steps', [{ keys: ['j', 'k'], does: 'Next room, previous', run: (index) => move(index ? -1 : 1), repeats: true }], page.signal);
  return field('Room', h('div', 'row chooser',
    select('Room', rooms.map(({ room, name }) => ({ value: room, label: name ? `${room} ${name}` : room })),
      { get: () => rooms[place()]?.room ?? page.get('room'), set: enter, watch: (callback) => page.watch(callback, ['room']) }),
    iconButton('left', 'Previous room', () => move(-1), { key: 'K' }), iconButton('right', 'Next room', () => move(1), { key: 'J' })));
}

/** @param {Session} session */
export function kindGroup(session) {
  const { page, map } = session;
  const own = ownFields(map.kind);
  const rooms = map.rooms && map.rooms.length > 1 ? map.rooms : null;
  const listed = [...COMMON_FIELDS, 'event', ...own.map(({ key }) => key), ...(rooms ? ['room'] : [])];
  const others = h('div', 'fields');
  const element = group(h('h2', '', capital(map.kind)), rooms && roomChooser(session, rooms),
    own.map(({ key, form, label = key, example, rival }) =>
      (form === 'switch' ? switchFor(page, key, label) : field(label, boxFor(page, key, label, example, rival)))), others);
  /** A box stays once it has appeared, so that emptying it can be taken back. @type {Map<string, HTMLElement>} */
  const boxes = new Map();
  page.watch(() => {
    const fresh = [...new Set(without(session.fields, ...listed, ...boxes.keys()).keys())];
    for (const key of fresh) boxes.set(key, field(key, boxFor(page, key, key)));
    if (fresh.length) fill(others, [...boxes.values()]);
    element.hidden = !own.length && !boxes.size;
  });
  return element;
}
