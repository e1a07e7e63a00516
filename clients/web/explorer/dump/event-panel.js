// The Event tab: all that is known of the chosen event.
import { h } from '../../lib/dom.js';
import { number, plural } from '../../lib/format.js';
import { ask } from '../../lib/shot.js';
import { button, group, pairs } from '../../ui/controls.js';
import { notice } from '../../ui/notices.js';
import { geometryOf } from '../draws-panel.js';
import { downloadButton } from '../share.js';
import { eventName } from './event-list.js';
import { boxName, bufferLink, eventLinks, stepFields } from './links.js';
import { fetchedPart } from './part.js';
import { bufferFigure, figure, pictureAt } from './pictures.js';

/** @typedef {import('../session.js').Session} Session */
/** @typedef {import('../../lib/types.js').GsEvent} GsEvent */
/** @typedef {import('../../lib/types.js').DrawEvent} DrawEvent */

/** @param {import('../../lib/types.js').Registers} registers @param {GsEvent | undefined} earlier The last of its kind. */
function registerGroup(registers, earlier) {
  const rows = Object.entries(registers).map(([name, { raw, ...fields }]) => {
    const was = earlier?.registers?.[name];
    return h('div', { class: was && was.raw !== raw ? 'register differs' : 'register', 'data-register': name },
      h('dt', { title: raw }, name),
      h('dd', '', Object.entries(fields).map(([field, value]) => (was && was[field] !== value
        ? h('mark', { title: `was ${was[field]}` }, `${field}=${value}`, h('s', '', was[field]))
        : h('span', '', `${field}=${value}`)))));
  });
  return group([h('h2', '', 'Registers'), earlier && h('span', 'muted', `Changes since ${earlier.kind === 'draw' ? eventName(earlier) : `event ${earlier.event}`} are marked`)],
    h('dl', 'registers mono', rows));
}

/** @param {Session} session @param {DrawEvent} e @param {AbortSignal} signal */
function textureGroup(session, { draw, texture, palette }, signal) {
  /** @param {string | null} as */
  const address = (as) => session.page.href({ tab: 'textures', texture: draw, as, level: null });
  return texture && group(h('h2', '', 'Texture'),
    h('div', 'figures', figure('Texture', address(null), pictureAt(session, 'texture', { draw }, signal)),
      palette && figure('Palette', address('palette'), pictureAt(session, 'texture', { draw, as: 'palette' }, signal))),
    pairs([
      ['Texture', bufferLink(session, texture)], ['Samples', boxName(texture.rect)], ['Written by', eventLinks(session, texture.written_by ?? [])],
      ['Palette', palette && [bufferLink(session, palette), `, ${palette.entries} entries`]],
      ['Loaded by', palette && eventLinks(session, palette.loaded_by ? [palette.loaded_by] : [], 'an earlier step')],
      ['Written by', palette && eventLinks(session, palette.written_by ?? [])],
    ]));
}

/** @param {Session} session @param {DrawEvent} e */
function drawFacts(session, e) {
  const { page } = session;
  const isLit = page.get('highlight') === `${e.listed}`;
  /** @param {string} label @param {string} format */
  const model = (label, format) => downloadButton(label, `draw-${e.draw}.${format}`, () => ask('geometry', stepFields(session, { draw: e.draw, format }), {}, page.signal), 'small');
  return [
    pairs([
      ['Geometry', `${geometryOf(e)}, of ${number(e.vertex_count)} vertices`], ['Wrote', typeof e.pixels === 'number' && plural(e.pixels, 'pixel')],
      ['Bounds', boxName(e.bounds) ?? 'none'], ['Blend', e.blend ?? 'off'], ['Frame', bufferLink(session, e.frame)], ['Z buffer', e.z_buffer && bufferLink(session, e.z_buffer)],
    ]),
    h('div', 'row wraps',
      button(isLit ? 'No highlight' : 'Highlight', page.href({ highlight: isLit ? null : e.listed, buffer: null, follow: null }), { kind: 'small' }),
      button('Stop here', page.href({ upto: e.listed + 1, event: null, follow: null }), { kind: 'small' }), model('OBJ', 'obj'), model('glTF', 'gltf')),
  ];
}

/** @param {Session} session @param {import('../../lib/types.js').TransferEvent} e */
const transferFacts = (session, { from, to, bytes, hash, entries }) => pairs([
  ['From', from && [bufferLink(session, from), `, ${boxName(from.rect)}`]], ['Written by', from && eventLinks(session, from.written_by ?? [])],
  ['To', to && [bufferLink(session, to), `, ${boxName(to.rect)}`]], ['Size', bytes && plural(bytes, 'byte')], ['Entries', entries], ['Hash', hash],
]);

/** All that the step draws to a frame buffer, so that one draw is seen in its place. @param {GsEvent[]} all @param {DrawEvent} draw
 * @returns {import('../../lib/types.js').Box} */
function extentOf(all, { frame }) {
  const boxes = all.flatMap((e) => (e.kind === 'draw' && e.frame.bp === frame.bp && e.frame.fbw === frame.fbw && e.bounds ? [e.bounds] : []));
  return [0, 0, boxes.reduce((most, [x, , width]) => Math.max(most, x + width), 1), boxes.reduce((most, [, y, , height]) => Math.max(most, y + height), 1)];
}

/** @param {Session} session @param {GsEvent[]} all @param {GsEvent} e @param {AbortSignal} signal */
function targetGroup(session, all, e, signal) {
  const [buffer, box] = e.kind === 'draw' ? [e.frame, extentOf(all, e)] : [e.to, e.to?.rect];
  return buffer && box && group(h('h2', '', 'Target'),
    h('div', 'figures', ['Before', 'After'].map((caption, more) => bufferFigure(session, caption, buffer, box, e.event + more, signal))));
}

/** @param {Session} session @param {import('./event-list.js').EventList} list */
export function eventPanel(session, list) {
  const { page } = session;
  const prompt = notice('list', 'No event chosen', 'Choose one in the list, or press J, to see its registers, its texture, and its target before and after.');

  /** The event, after the last of its kind. */
  function wanted() {
    const { chosen } = list;
    prompt.hidden = Boolean(chosen);
    if (!chosen || page.get('tab') !== 'event') return null;
    const place = list.all.filter(({ kind }) => kind === chosen.kind).indexOf(chosen);
    return stepFields(session, { kind: chosen.kind, offset: Math.max(place - 1, 0), limit: place ? 2 : 1 });
  }

  /** @param {{events: GsEvent[]}} reply @param {AbortSignal} signal */
  function render({ events }, signal) {
    const e = events[events.length - 1];
    return [
      group([h('h2', 'plain', eventName(e)), h('span', 'row', e.kind === 'draw' && e.role !== 'draw' && h('span', 'tag', e.role), h('span', 'muted', `event ${e.event}`))],
        e.kind === 'draw' ? drawFacts(session, e) : transferFacts(session, e)),
      e.kind === 'draw' && textureGroup(session, e, signal), targetGroup(session, list.all, e, signal),
      e.registers && registerGroup(e.registers, events.at(-2)),
    ];
  }

  session.addEventListener('events', () => session.settleSoon());
  return h('div', 'scroller', prompt, fetchedPart(session, 'the event', wanted, async (fields, signal) => (await ask('events', fields, {}, signal)).json(), render));
}
