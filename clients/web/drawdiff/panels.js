// The list of differences, and all that is known of one.
import { h } from '../lib/dom.js';
import { capital, plural } from '../lib/format.js';
import { pictureOf } from '../lib/pictures.js';
import { ask } from '../lib/shot.js';
import { group } from '../ui/controls.js';
import { thumbnail } from '../ui/thumbnail.js';
import { drawAddress } from './aligned.js';

/** @typedef {import('../lib/types.js').Difference} Difference */
/** @typedef {import('../lib/types.js').DifferenceSide} DifferenceSide */
/** @typedef {import('./drawdiff.js').Side} Side */

/** @param {Difference} difference */
const weightOf = ({ pixels }) => (pixels ? plural(pixels, 'pixel') : 'no pixel');

/** @param {import('../lib/router.js').Page} page @param {Difference[]} differences @param {number} chosen */
export function differenceList(page, differences, chosen) {
  return differences.length > 0 && h('ol', { 'aria-label': 'Differences' }, differences.map((difference, index) =>
    h('li', '', h('a', { class: 'draw', href: page.href({ difference: index || null }), 'data-key': index, 'aria-current': index === chosen || null },
      h('span', 'ordinal', weightOf(difference)), h('span', difference.pixels ? 'tag changed' : 'tag', difference.kind), h('span', 'text', difference.text)))));
}

/** @param {Side} side @param {DifferenceSide | null} part @param {AbortSignal} signal */
function textureOf({ key, map, fields }, part, signal) {
  if (!part?.state['PRIM.TME'] || (!part.texture && map.kind !== 'dump')) return h('span', 'muted', `${key.toUpperCase()}: none${part?.state['PRIM.TME'] ? ' that was sent' : ''}`);
  const load = async () => pictureOf(part.texture
    ? new Response(Uint8Array.from(atob(part.texture), (letter) => letter.charCodeAt(0)))
    : await ask('texture', new URLSearchParams({ map: map.name, step: fields.get('step') ?? '', draw: `${part.draw}` }), {}, signal));
  return h('span', 'shown', thumbnail(null, load, 180, signal), h('span', 'muted', key.toUpperCase()));
}

/** Those that differ come first. @param {(DifferenceSide | null)[]} parts */
function stateTable(parts) {
  /** @param {string} field */
  const differs = (field) => parts.every(Boolean) && parts[0]?.state[field] !== parts[1]?.state[field];
  const fields = [...new Set(parts.flatMap((part) => Object.keys(part?.state ?? {})))];
  return h('table', 'sides mono', h('tr', '', h('td'), h('th', '', 'A'), h('th', '', 'B')),
    [...fields.filter(differs), ...fields.filter((field) => !differs(field))].map((field) =>
      h('tr', differs(field) ? 'differs' : '', h('th', '', field), parts.map((part) => h('td', '', part?.state[field] ?? '–')))));
}

/** @param {Difference} difference @param {Side[]} sides @param {AbortSignal} signal */
export function differencePanel(difference, sides, signal) {
  const parts = [difference.a, difference.b];
  return [
    group([h('h2', 'plain', capital(difference.kind)), h('span', 'muted', `changes ${weightOf(difference)}`)], h('p', '', difference.text),
      h('dl', 'pairs', sides.map((side, i) => {
        const part = parts[i];
        return [h('dt', '', side.key.toUpperCase()), h('dd', '', part
          ? [part.draw === null ? part.name : h('a', { href: drawAddress(side, part.draw, part.event) }, part.name),
            part.draws > 1 && ` and ${part.draws - 1} more`, `, ${plural(part.primitives, 'primitive')}`]
          : 'nothing')];
      }))),
    parts.some((part) => part?.state['PRIM.TME']) && group(h('h2', '', 'Textures'), h('div', 'figures', sides.map((side, i) => textureOf(side, parts[i], signal)))),
    group([h('h2', '', 'Registers'), h('span', 'muted', 'The fields that each first draw uses')], stateTable(parts)),
  ];
}
