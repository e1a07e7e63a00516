// The Memory tab: what the step uses each page of the 4 MiB for, and who wrote it last.
import { h } from '../../lib/dom.js';
import { capital, number } from '../../lib/format.js';
import { ask } from '../../lib/shot.js';
import { button, group, pairs } from '../../ui/controls.js';
import { PAGE_BLOCKS, eventLinks, numberAt, stepFields } from './links.js';
import { fetchedPart } from './part.js';

/** @typedef {import('../../lib/types.js').MemoryPage} MemoryPage */

/** A page takes the colour of the first of these that it has, and a corner of the second's. */
const USES = ['display', 'frame', 'z', 'palette', 'texture', 'destination', 'source'];
const ACROSS = 32;

/** @param {import('../session.js').Session} session */
export function memoryPanel(session) {
  const { page } = session;

  /** @param {MemoryPage} each @param {number} place */
  function cell({ uses }, place) {
    const [first, second] = USES.filter((use) => uses.includes(use) && !(use === 'destination' && uses.length > 1));
    const isChosen = place === numberAt(session, 'page');
    return h('button', {
      type: 'button', 'aria-label': `Page ${place}`, title: `Page ${place}: ${uses.join(', ') || 'unused'}`, 'aria-pressed': isChosen, 'data-key': place,
      tabindex: isChosen || (!place && !page.get('page')) ? 0 : -1, onclick: () => page.set({ page: place }),
      style: first ? { '--use': `var(--${first})`, '--other': `var(--${second ?? first})` } : {},
    });
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const by = { ArrowRight: 1, ArrowLeft: -1, ArrowDown: ACROSS, ArrowUp: -ACROSS }[event.key];
    if (!by) return;
    event.preventDefault();
    page.set({ page: ((numberAt(session, 'page') ?? 0) + by) & 511 }, 'page');
    /** @type {HTMLElement} */ (element.querySelector('.pages [aria-pressed="true"]')).focus();
  }

  /** @param {{pages: MemoryPage[]}} reply */
  function render({ pages }) {
    const [place, at] = [numberAt(session, 'page') ?? -1, numberAt(session, 'at')];
    const chosen = pages[place];
    return [
      group([h('h2', '', at === null ? 'After the step' : `After event ${at}`), at !== null && button('After the step', page.href({ at: null }), { kind: 'quiet small' })],
        h('div', { class: 'pages', role: 'group', 'aria-label': 'Pages of memory', onkeydown: onKey }, pages.map(cell)),
        h('div', 'row wraps uses', USES.map((use) => [use, pages.filter(({ uses }) => uses.includes(use)).length]).map(([use, count]) =>
          count !== 0 && h('span', '', h('span', { class: 'swatch', style: { background: `var(--${use})` } }), capital(`${use}`), h('span', 'count', count))))),
      chosen
        ? group(h('h2', 'plain', `Page ${place}`), pairs([
          ['Blocks', `${number(PAGE_BLOCKS * place)} to ${number(PAGE_BLOCKS * (place + 1) - 1)}`], ['Used as', chosen.uses.join(', ') || 'nothing'],
          ['Written by', eventLinks(session, chosen.written_by ? [chosen.written_by] : [])],
        ]))
        : h('p', 'none', 'Each square is a page of 8 KiB. Choose one to see who wrote it last.'),
    ];
  }

  function wanted() {
    const at = numberAt(session, 'at');
    return page.get('tab') === 'memory' ? stepFields(session, at === null ? {} : { event: at + 1 }) : null;
  }

  const element = h('div', 'scroller memory', fetchedPart(session, 'the memory map', wanted, async (fields, signal) => (await ask('memory', fields, {}, signal)).json(), render));
  return element;
}
