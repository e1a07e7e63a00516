// The names of a dump's events and buffers, and the addresses that lead to them.
import { h } from '../../lib/dom.js';
import { ofStep } from '../../lib/format.js';

/** @typedef {import('../session.js').Session} Session */
/** @typedef {import('../../lib/types.js').GsBuffer} GsBuffer */

export const PAGE_BLOCKS = 32;

/** As the command line has it. @param {GsBuffer & {width?: number, height?: number}} buffer */
export const bufferName = ({ psm, bp, width, height }) => `${psm}${width ? ` ${width}×${height}` : ''}@${bp}`;

/** @param {import('../../lib/types.js').Box | null | undefined} box */
export const boxName = (box) => box && `${box[2]} × ${box[3]} at ${box[0]}, ${box[1]}`;

/** What a dump's own routes take of the view. @param {Session} session @param {Record<string, string | number>} [more] */
export const stepFields = ({ map, step }, more = {}) =>
  new URLSearchParams(Object.entries({ map: map.name, step, ...more }).map(([key, value]) => [key, `${value}`]));

/** The number that a key of the address holds, if any. @param {Session} session @param {string} key */
export const numberAt = ({ page }, key) => (/^\d+$/.test(page.get(key)) ? Number(page.get(key)) : null);

/** What was chosen among one step's draws means nothing in another's.
 * @param {Session} session @param {number} step @param {number} event @returns {import('../../lib/router.js').Changes} */
export const eventChanges = (session, step, event) =>
  ({ at: event, tab: 'event', ...(step !== session.step && { step: step || null, upto: null, event: null, highlight: null, texture: null }) });

/** @param {Session} session @param {import('../../lib/types.js').EventLink[]} links @param {string} otherwise */
export function eventLinks(session, links, otherwise = 'the saved state, or an earlier step') {
  return links.length
    ? h('span', 'links', links.map(({ step, event, kind }) =>
      h('a', { href: session.page.href(eventChanges(session, step, event)) }, `${ofStep(`event ${event}`, step, session.step)} (${kind})`)))
    : h('span', 'muted', otherwise);
}

/** It leads to its first page in the memory map. @param {Session} session @param {GsBuffer} buffer */
export const bufferLink = ({ page }, buffer) =>
  h('a', { href: page.href({ tab: 'memory', page: Math.floor(buffer.bp / PAGE_BLOCKS) }), title: `${64 * buffer.fbw} pixels wide` }, bufferName(buffer));
