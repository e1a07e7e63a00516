// What must be said over the picture: that it is not yet the one asked for, or not the whole frame.
import { fill, h } from '../lib/dom.js';
import { number, plural } from '../lib/format.js';
import { button } from '../ui/controls.js';
import { icon } from '../ui/icons.js';

/** @typedef {import('./session.js').Session} Session */

/** Says that the frame is stopped early or is a buffer of memory, with the way back. False if it is neither.
 * @param {import('../lib/router.js').Page} page */
export function partialNotice(page) {
  const [upto, event, memory] = ['upto', 'event', 'memory'].map((key) => page.get(key));
  const stops = [upto && plural(Number(upto), 'draw'), event && plural(Number(event), 'event')].filter(Boolean).join(' and ');
  const text = memory ? `A buffer of memory${stops && `, after ${stops}`}` : stops && `Not the final frame: stopped after ${stops}`;
  const whole = { upto: null, event: null, memory: null, ...(memory && { width: null, height: null }) };
  return Boolean(text) && h('div', { class: 'caveat', role: 'status' }, icon('alert'), h('span', '', text), button('Show the whole frame', page.href(whole), { kind: 'small' }));
}

/** It is made anew for each frame, and shows only after a moment, so that scrubbing does not flicker. @param {Session} session */
function pendingNotice(session) {
  const element = h('div');
  let shown = '';
  function show() {
    const drawn = Number(session.frame?.fields.get('step'));
    const isPending = session.frame && session.isBusy && !session.error && !session.isPlaying && drawn !== session.step;
    const text = isPending ? `Drawing step ${number(session.step)}… This is still step ${number(drawn)}.` : '';
    if (text !== shown) fill(element, text && h('div', { class: 'awaited', role: 'status' }, h('div', 'caveat', h('span', 'spinner'), text)));
    shown = text;
  }
  session.addEventListener('busy', show);
  return element;
}

/** @param {Session} session */
export function caveats(session) {
  const { page, map } = session;
  const element = h('div', 'caveats');
  const show = () => fill(element, partialNotice(page), session.frame?.warnings.filter((text) => !map.warnings.includes(text) && !session.isInParts)
    .map((text) => h('div', 'caveat', icon('alert'), h('span', '', text))));
  page.watch(show, ['upto', 'event', 'memory']);
  session.addEventListener('settle', show);
  return [pendingNotice(session), element];
}
