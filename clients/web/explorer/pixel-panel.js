// The Pixel tab: every fragment that covered one pixel, and what each stage made of it.
import { fill, h } from '../lib/dom.js';
import { number, ofStep, plural } from '../lib/format.js';
import { ask } from '../lib/shot.js';
import { button, group, pairs, swatch } from '../ui/controls.js';
import { icon } from '../ui/icons.js';
import { failure, loading, notice } from '../ui/notices.js';
import { partialNotice } from './caveats.js';
import { bufferName, eventChanges } from './dump/links.js';

/** @typedef {import('../lib/types.js').Fragment} Fragment */
/** @typedef {import('./session.js').Session} Session */

/** @type {Record<string, string>} */
const RESULTS = { written: 'Written', alpha_test: 'Alpha test', dest_alpha_test: 'Dest. alpha', depth_test: 'Depth test' };

/** The last are the ones that decide the pixel. */
const MOST_SHOWN = 500;

/** @param {number[]} color */
const colorOf = (color) => [swatch(color), color.join(' ')];

/** @param {Fragment} f @param {Session} session */
const nameOf = (f, session) => ofStep(f.name ?? 'unnamed', f.step, session.step);

/** @param {Fragment} f */
function stagesOf(f) {
  return pairs([
    ['Vertex', colorOf(f.interpolated.color)],
    ['UV', f.texture && `${f.texture.u}, ${f.texture.v}`],
    ['Texel', f.texture?.texel && colorOf(f.texture.texel)],
    ['Shaded', f.texture && colorOf(f.shaded)],
    [`Fog, F ${f.fog}`, f.fog < 255 && colorOf(f.fogged)],
    ['Alpha test', !f.passed_alpha && 'failed'],
    ['Z', `${number(f.z)}${f.wrote_z ? ', written' : ''}`],
    ['Z before', number(f.before.z)],
    ['Before', colorOf(f.before.color)],
    ['After', colorOf(f.color)],
  ]);
}

/** @param {import('../lib/types.js').Circuit} circuit @param {Session} session @returns {HTMLElement} */
function circuitItem({ circuit, weight, buffer, color, fragments }, session) {
  return h('div', 'circuit', pairs([[`Circuit ${circuit}`, [...colorOf(color), `, weighing ${weight} of 255`]], ['Reads', bufferName(buffer)]]),
    Boolean(fragments?.length) && h('ol', 'fragments', fragments?.slice(-MOST_SHOWN).map((f) => fragmentItem(f, false, session))));
}

/** A dump's draw has its number in its name. @param {Fragment} f @param {boolean} isOpen @param {Session} session */
function fragmentItem(f, isOpen, session) {
  const { page, map } = session;
  const [isWritten, isDraw] = [f.result === 'written', (f.kind ?? 'draw') === 'draw'];
  return h('li', '', h('details', { class: isWritten ? 'fragment' : 'fragment stopped', open: isOpen || Boolean(f.circuits) },
    h('summary', '', icon('right'), swatch(isWritten ? f.color : f.fogged), h('span', 'name', nameOf(f, session)),
      map.kind !== 'dump' && isDraw && h('span', 'muted', `#${f.draw + 1}`), f.role && f.role !== 'draw' && h('span', 'tag', f.role),
      h('span', `tag ${isWritten ? 'passed' : 'error'}`, !isWritten && icon('close'), RESULTS[f.result] ?? f.result)),
    f.circuits?.map((circuit) => circuitItem(circuit, session)),
    isDraw ? stagesOf(f) : pairs([['After', colorOf(f.color)]]),
    pairs([['In', f.buffer && `${bufferName(f.buffer)}, pixel ${f.at?.join(', ')}`]]),
    h('div', 'row',
      f.event !== undefined && button('Open its event', page.href(eventChanges(session, f.step ?? session.step, f.event)), { kind: 'small' }),
      isDraw && button('Go to this draw', page.href({ upto: f.draw + 1, tab: 'draws' }), { kind: 'small' }))));
}

/** @param {import('../lib/types.js').Pixel} pixel @param {Session} session */
function history({ x, y, clear, color, depth, fog, id, fragments }, session) {
  const owner = id ? fragments.findLast((f) => f.id === id) : undefined;
  const decisive = fragments.findLast((f) => f.result === 'written' && f.id === id) ?? fragments.findLast((f) => f.result === 'written');
  return [
    group(h('h2', 'plain', `Pixel ${x}, ${y}`), partialNotice(session.page),
      pairs([['Colour', colorOf(color)], ['Z', number(depth)], ['F', `${fog}`], ['Object', owner ? nameOf(owner, session) : 'none']])),
    group(h('h2', '', plural(fragments.length, 'fragment')),
      h('ol', { class: 'fragments', 'aria-label': 'Fragments' },
        session.map.kind !== 'dump' && h('li', 'cleared', swatch(clear), h('span', 'name', 'Cleared'), h('span', 'muted', clear.join(' '))),
        fragments.length > MOST_SHOWN && h('li', 'cleared muted', `${number(fragments.length - MOST_SHOWN)} more; stop at an earlier draw to see them`),
        fragments.slice(-MOST_SHOWN).map((fragment) => fragmentItem(fragment, fragment === decisive, session)))),
  ];
}

/** @param {Session} session */
export function pixelPanel(session) {
  const { page } = session;
  const content = h('div', '', loading('the history'));
  const prompt = notice('target', 'No pixel picked', 'Click the picture, or press P, to see every fragment that covered a pixel and why it was or was not drawn.');

  function wanted() {
    const { pixel } = session;
    return pixel && page.get('tab') === 'pixel' ? new URLSearchParams([...session.moment, ['x', `${pixel.x}`], ['y', `${pixel.y}`]]) : null;
  }

  let shown = '';
  function dimIfStale() {
    const fields = wanted();
    content.ariaBusy = `${`${fields}` !== shown}`;
    content.hidden = !session.pixel;
    prompt.hidden = !content.hidden;
  }

  session.whenSettled(wanted, async (fields, signal) => {
    fill(content, history(await (await ask('pixel', fields, {}, signal)).json(), session));
    shown = `${fields}`;
    dimIfStale();
  }, (error, retry) => {
    fill(content, failure('Could not trace this pixel', error, retry, button('Forget it', () => page.set({ pixel: null }))));
    shown = `${wanted()}`;
    dimIfStale();
  });
  page.watch(dimIfStale);
  return h('div', 'scroller', prompt, content);
}
