// The Pixel tab: every fragment that covered one pixel, and what each stage made of it.
import { fill, h } from '../lib/dom.js';
import { number, plural } from '../lib/format.js';
import { ask, without } from '../lib/shot.js';
import { button, group, swatch } from '../ui/controls.js';
import { icon } from '../ui/icons.js';
import { failure, loading, notice } from '../ui/notices.js';

/** @typedef {import('../lib/types.js').Fragment} Fragment */
/** @typedef {import('../lib/dom.js').Child} Child */

/** @type {Record<string, string>} */
const RESULTS = { written: 'Written', alpha_test: 'Alpha test', dest_alpha_test: 'Dest. alpha', depth_test: 'Depth test' };

/** The last are the ones that decide the pixel. */
const MOST_SHOWN = 500;

/** @param {number[]} color */
const colorOf = (color) => [swatch(color), color.join(' ')];

/** @param {[string, Child][]} pairs */
const table = (pairs) => h('dl', 'pairs', pairs.flatMap(([label, value]) => (value ? [h('dt', '', label), h('dd', '', value)] : [])));

/** @param {Fragment} f @param {boolean} isOpen @param {import('../lib/router.js').Page} page */
function fragmentItem(f, isOpen, page) {
  const isWritten = f.result === 'written';
  return h('li', '', h('details', { class: isWritten ? 'fragment' : 'fragment stopped', open: isOpen },
    h('summary', '', icon('right'), swatch(isWritten ? f.color : f.fogged), h('span', 'name', f.name ?? 'unnamed'),
      h('span', 'muted', `#${f.draw + 1}`),
      h('span', `tag ${isWritten ? 'passed' : 'error'}`, !isWritten && icon('close'), RESULTS[f.result] ?? f.result)),
    table([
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
    ]),
    button('Go to this draw', page.href({ upto: f.draw + 1, tab: 'draws' }), { kind: 'small' })));
}

/** @param {import('../lib/types.js').Pixel} pixel @param {import('./session.js').Session} session */
function history({ x, y, clear, color, depth, fog, id, fragments }, { page }) {
  const owner = id ? fragments.findLast((f) => f.id === id)?.name : null;
  const decisive = fragments.findLast((f) => f.result === 'written' && f.id === id) ?? fragments.findLast((f) => f.result === 'written');
  return [
    group(h('h2', 'plain', `Pixel ${x}, ${y}`),
      table([['Colour', colorOf(color)], ['Z', number(depth)], ['F', `${fog}`], ['Object', owner ?? 'none']])),
    group(h('h2', '', plural(fragments.length, 'fragment')),
      h('ol', { class: 'fragments', 'aria-label': 'Fragments' },
        h('li', 'cleared', swatch(clear), h('span', 'name', 'Cleared'), h('span', 'muted', clear.join(' '))),
        fragments.length > MOST_SHOWN && h('li', 'cleared muted', `${number(fragments.length - MOST_SHOWN)} more; stop at an earlier draw to see them`),
        fragments.slice(-MOST_SHOWN).map((fragment) => fragmentItem(fragment, fragment === decisive, page)))),
  ];
}

/** @param {import('./session.js').Session} session */
export function pixelPanel(session) {
  const { page } = session;
  const content = h('div', '', loading('the history'));
  const prompt = notice('target', 'No pixel picked', 'Click the picture, or press P, to see every fragment that covered a pixel and why it was or was not drawn.');

  function wanted() {
    const { pixel } = session;
    return pixel && page.get('tab') === 'pixel' ? new URLSearchParams([...without(session.fields, 'buffer'), ['x', `${pixel.x}`], ['y', `${pixel.y}`]]) : null;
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
