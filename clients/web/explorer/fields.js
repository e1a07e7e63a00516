// The View tab's inputs: the camera, the frame, and the fields of the map's own kind.
import { fill, h } from '../lib/dom.js';
import { capital } from '../lib/format.js';
import { addShortcuts } from '../lib/keys.js';
import { ownFields } from '../lib/kinds.js';
import { COMMON_FIELDS, without } from '../lib/shot.js';
import { group, iconButton, named, select, showValue, textBox } from '../ui/controls.js';
import { cameraFields } from './orbit.js';

/** @typedef {import('./session.js').Session} Session */
/** @typedef {import('../lib/router.js').Page} Page */

const FREE = 'Free camera';

/** @param {string} label @param {HTMLElement} control */
const field = (label, control) => h(control.matches('div') ? 'div' : 'label', 'field', h('span', '', label), control);

/** @param {Page} page @param {string} key @param {string} label @param {string} [placeholder] @param {string} [rival] */
function boxFor(page, key, label, placeholder, rival) {
  const box = textBox(label, (text) => page.set({ [key]: text, ...(text && rival && { [rival]: null }) }), { class: 'mono', placeholder });
  page.watch(() => showValue(box, page.get(key)), [key]);
  return box;
}

/** @param {Page} page @param {string} key @param {string} label */
function switchFor(page, key, label) {
  const input = h('input', { type: 'checkbox', onchange: () => page.set({ [key]: input.checked ? 'true' : null }) });
  page.watch(() => (input.checked = /^(true|1)$/i.test(page.get(key))), [key]);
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
    field('Aspect', boxFor(page, 'aspect', 'Aspect', 'auto')));
}

/** @param {Page} page @param {{room: string, name?: string}[]} rooms */
function roomChooser(page, rooms) {
  const place = () => (page.get('room') ? rooms.findIndex(({ room }) => Number(room) === Number(page.get('room'))) : 0);
  /** What is hidden is named by one room's objects, so it does not carry over. @param {string | undefined} room */
  const enter = (room) => room && page.set({ room, hide: null, upto: null }, 'room');
  /** @param {number} direction */
  const move = (direction) => enter(rooms[place() + direction]?.room);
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
  const listed = [...COMMON_FIELDS, ...own.map(({ key }) => key), ...(rooms ? ['room'] : [])];
  const others = h('div', 'fields');
  const element = group(h('h2', '', capital(map.kind)), rooms && roomChooser(page, rooms),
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
