// Small pictures of a dump's textures and buffers.
import { h } from '../../lib/dom.js';
import { pictureOf } from '../../lib/pictures.js';
import { ask } from '../../lib/shot.js';
import { thumbnail } from '../../ui/thumbnail.js';
import { PAGE_BLOCKS, stepFields } from './links.js';

/** @typedef {import('../session.js').Session} Session */

/** @param {Session} session @param {string} route @param {Record<string, string | number>} more @param {AbortSignal} signal */
export function pictureAt(session, route, more, signal, side = 180) {
  const fields = stepFields(session, more);
  return thumbnail(`${session.map.hash} ${route} ${fields}`, async () => pictureOf(await ask(route, fields, {}, signal)), side, signal);
}

/** @param {string} caption @param {string} address @param {HTMLElement} picture */
export const figure = (caption, address, picture) => h('a', { class: 'shown', href: address, 'data-key': caption }, picture, h('span', 'muted', caption));

/** A buffer after that many events, as far as the box. It leads to the same on the stage.
 * @param {Session} session @param {string} caption @param {import('../../lib/types.js').GsBuffer} buffer
 * @param {import('../../lib/types.js').Box} box @param {number} event @param {AbortSignal} signal */
export function bufferFigure(session, caption, { bp, fbw, psm }, [x, y, width, height], event, signal) {
  const memory = bp % PAGE_BLOCKS ? JSON.stringify({ bp, fbw, psm }) : `${bp / PAGE_BLOCKS},${fbw},${psm}`;
  const view = { memory, event, width: Math.min(x + width, 2048), height: Math.min(y + height, 2048) };
  return figure(caption, session.page.href({ ...view, upto: null, highlight: null }), pictureAt(session, 'shot', view, signal));
}
