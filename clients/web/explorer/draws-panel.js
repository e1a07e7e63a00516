// The Draws tab: the frame's draws in order, and the picture as it stands after any of them.
import { fill, h } from '../lib/dom.js';
import { clamp, number, ofStep, plural } from '../lib/format.js';
import { addShortcuts } from '../lib/keys.js';
import { ask, without } from '../lib/shot.js';
import { button, iconButton, showValue, slider, swatch } from '../ui/controls.js';
import { failure, loading } from '../ui/notices.js';
import { VirtualList } from '../ui/virtual.js';

/** @typedef {import('../lib/types.js').Draw} Draw */

/** @type {Record<string, string>} */
const SHAPES = { points: 'point', lines: 'line', line_strip: 'line', sprite: 'sprite' };
/** @type {Record<string, string>} */
const TERMS = { src: 'Cs', dst: 'Cd', zero: '0', src_alpha: 'As', dst_alpha: 'Ad' };

/** @param {{prim: string, primitives: number}} draw */
export const geometryOf = (draw) => plural(draw.primitives, SHAPES[draw.prim] ?? 'triangle');

/** @param {unknown} value @returns {string} */
function spell(value) {
  if (Array.isArray(value)) return value.map(spell).join(', ');
  return value instanceof Object ? Object.entries(value).map(([key, each]) => `${key} ${spell(each)}`).join(', ') : `${value}`;
}

/** A draw's state, in the pipeline's order. @param {Record<string, any>} state @returns {[string, import('../lib/dom.js').Child][]} */
function stagesOf({ gouraud, texture: t, fog, alpha_test: alpha, depth, blend: b, ...rest }) {
  return [
    ['Shading', gouraud ? 'Gouraud' : 'flat'],
    ['Texture', t && `${t.size.join(' × ')}, ${t.filter}, ${spell(t.wrap)}, ${t.function}${t.mip === 'none' ? '' : ', mipmapped'}`],
    ['Fog', fog && (Array.isArray(fog) ? [swatch(fog), fog.join(' ')] : spell(fog))],
    ['Alpha test', alpha && `${alpha.test} ${alpha.ref}, else ${alpha.fail}`],
    ['Depth', depth && `${depth.test}, ${depth.write ? 'writes' : 'does not write'} Z`],
    ['Blend', b && `(${TERMS[b.a]} − ${TERMS[b.b]}) × ${TERMS[b.c] ?? `${b.fix}/128`} + ${TERMS[b.d]}`],
    ...Object.entries(rest).map(([key, value]) => /** @type {[string, string]} */ ([key, spell(value)])),
  ];
}

/** @param {import('./session.js').Session} session */
export function drawsPanel(session) {
  const { page } = session;
  /** @type {import('../lib/types.js').Draws | null} */
  let outline = null;
  /** The fields that the outline is for. */
  let outlined = '';
  const listFields = () => without(session.moment, 'upto');
  /** @param {Draw} draw */
  const nameOf = (draw) => ofStep(draw.name ?? draw.prim, draw.step, session.step);
  const shownCount = () => Math.min(page.get('upto') ? Number(page.get('upto')) : Infinity, outline?.count ?? 0);
  /** @param {number} count */
  const stopAt = (count) => outline && page.set({ upto: clamp(count, 0, outline.count), tab: 'draws' }, 'upto');
  /** From the whole picture, going on starts at the first draw. @param {number} direction */
  const stepBy = (direction) => (outline ? stopAt(!page.get('upto') && direction > 0 ? 1 : shownCount() + direction) : page.set({ tab: 'draws' }));

  /** @param {Element} row @param {Draw} _draw @param {number} index */
  function markRow(row, _draw, index) {
    row.ariaCurrent = page.get('upto') && index === shownCount() - 1 ? 'true' : null;
    row.classList.toggle('later', index >= shownCount());
    return row;
  }

  /** @type {VirtualList<Draw>} */
  const list = new VirtualList({
    label: 'Draws',
    height: () => 30,
    render(draw, _signal, index) {
      const row = h('button', { type: 'button', class: 'draw', 'data-key': index, onclick: () => stopAt(index + 1) },
        h('span', 'ordinal', session.map.kind !== 'dump' && index + 1), h('span', 'name', nameOf(draw)),
        draw.off_screen && h('span', 'tag', 'off screen'), h('span', 'muted', geometryOf(draw)));
      markRow(row, draw, index);
      return row;
    },
  }, page.signal);
  const scrubber = slider('Scrub the draws', stopAt);
  const [tally, details, state] = [h('strong'), h('div', 'details'), h('div', '', loading('the draws'))];
  const all = button('Show all', () => page.set({ upto: null }), { kind: 'quiet small' });

  function show() {
    const isStale = outlined !== `${listFields()}`;
    list.element.ariaBusy = details.ariaBusy = `${isStale}`;
    if (isStale) session.drawBox = null;
    if (!outline || isStale) return;
    const draw = page.get('upto') ? outline.draws[shownCount() - 1] : undefined;
    scrubber.max = `${outline.count}`;
    showValue(scrubber, shownCount());
    tally.textContent = page.get('upto') ? `${number(shownCount())} of ${plural(outline.count, 'draw')}` : plural(outline.count, 'draw');
    all.hidden = !page.get('upto');
    list.forEachCell(markRow);
    // A draw records only its layer's priority, which several layers may share.
    const layers = Object.entries(outline.layers).filter(([, priority]) => priority === draw?.layer).map(([name]) => name);
    fill(details, draw
      ? [h('h2', '', nameOf(draw)), h('dl', 'pairs',
        [['Geometry', geometryOf(draw)], ['Layer', `${draw.layer}${layers.length ? `, ${layers.join(' or ')}` : ''}`],
          ...stagesOf(outline.states[draw.state])]
          .flatMap(([label, value]) => [h('dt', '', label), h('dd', value ? '' : 'muted', value || 'off')]))]
      : h('p', 'muted', outline.count ? 'Choose a draw to see its state, and the picture as it stood then.' : 'This step draws nothing.'));
    if (draw) list.reveal(shownCount() - 1);
    session.drawBox = draw && !draw.off_screen ? draw.box : null;
    session.emit('marks');
  }

  const isWanted = () => page.get('tab') === 'draws' || session.isInParts;
  session.whenSettled(() => (isWanted() ? listFields() : null), async (fields, signal) => {
    /** @type {import('../lib/types.js').Draws} */
    const reply = (outline = await (await ask('draws', fields, {}, signal)).json());
    if (session.isInParts) {
      session.contents = reply;
      session.emit('contents');
    }
    outlined = `${fields}`;
    fill(state);
    list.setItems(reply.draws);
    show();
  }, (error, retry) => {
    list.setItems([]);
    fill(state, failure('Could not list the draws', error, retry));
  });
  page.onChange(show);
  all.hidden = true;
  addShortcuts('Steps', [{ keys: ['[', ']'], does: 'One draw back, on', run: (index) => stepBy(index || -1), repeats: true }], page.signal);

  return h('div', 'draws',
    h('div', 'group', h('header', '', tally, all), h('div', 'row',
      iconButton('left', 'Previous draw', () => stepBy(-1), { key: '[' }), scrubber, iconButton('right', 'Next draw', () => stepBy(1), { key: ']' }))),
    h('div', 'scroller', state, list.element), details);
}
