// The Textures tab: a step's distinct textures, and one of them closely.
import { h } from '../../lib/dom.js';
import { number } from '../../lib/format.js';
import { pictureOf } from '../../lib/pictures.js';
import { ask } from '../../lib/shot.js';
import { readTar } from '../../lib/tar.js';
import { button, group, iconButton, pairs } from '../../ui/controls.js';
import { thumbnail } from '../../ui/thumbnail.js';
import { VirtualList } from '../../ui/virtual.js';
import { downloadButton } from '../share.js';
import { bufferLink, eventLinks, numberAt, stepFields } from './links.js';
import { fetchedPart } from './part.js';
import { pictureAt } from './pictures.js';

/** @typedef {import('../session.js').Session} Session */
/** @typedef {import('../../lib/types.js').TextureEntry} TextureEntry */

/** @param {Session} session @param {import('../../lib/types.js').DrawEvent} e @param {AbortSignal} signal */
function closeUp(session, { draw, event, texture, palette }, signal) {
  const { page } = session;
  if (!texture) return h('p', 'none', `Draw ${draw} has no texture.`);
  const view = { draw, as: (palette && page.get('as')) || 'colors', level: Math.min(numberAt(session, 'level') ?? 0, (texture.levels ?? 1) - 1) };
  /** @param {'as' | 'level'} key @param {[string | number, string][]} choices */
  const chips = (key, choices) => choices.length > 1 && h('div', 'chips', choices.map(([value, label], i) =>
    h('button', { type: 'button', class: 'chip', 'aria-pressed': view[key] === value, 'data-key': label, onclick: () => page.set({ [key]: i ? value : null }) }, label)));
  return group([h('h2', 'plain', `The texture of draw ${draw}`), iconButton('close', 'Close the texture', () => page.set({ texture: null, as: null, level: null }))],
    h('div', 'shown', pictureAt(session, 'texture', view, signal, 1024)),
    chips('as', palette ? [['colors', 'Colours'], ['indices', 'Indices'], ['palette', 'Palette']] : []),
    chips('level', Array.from({ length: texture.levels ?? 1 }, (_, level) => [level, `Level ${level}`])),
    pairs([['Texture', bufferLink(session, texture)], ['Written by', eventLinks(session, texture.written_by ?? [])], ['Palette by', palette && eventLinks(session, palette.written_by ?? [])]]),
    h('div', 'row', button(`Open draw ${draw}`, page.href({ at: event, tab: 'event' }), { kind: 'small' }),
      downloadButton('PNG', `draw-${draw}-${view.as}.png`, () => ask('texture', stepFields(session, view), {}, page.signal), 'small')));
}

/** @param {Session} session */
export function texturesPanel(session) {
  const { page } = session;
  const isShown = () => page.get('tab') === 'textures';
  /** The archive has every picture, for the price of one frame. @type {Record<string, ArrayBuffer>} */
  let files = {};

  /** @param {TextureEntry} entry */
  const isChosen = ({ draws }) => draws.includes(numberAt(session, 'texture') ?? -1);
  /** @type {VirtualList<TextureEntry>} */
  const list = new VirtualList({
    label: 'Textures', minWidth: 100, gap: 8, height: (width) => (width * 3) / 4 + 22,
    render: (entry, signal) => h('button', {
      type: 'button', class: 'shown', 'data-key': entry.name, 'aria-current': isChosen(entry) || null, title: `Used by draw ${entry.draws.slice(0, 12).join(', ')}${entry.draws.length > 12 ? ', …' : ''}`,
      onclick: () => (page.set({ texture: entry.draws[0], level: null }), (element.scrollTop = 0)),
    }, thumbnail(entry.name, () => pictureOf(new Response(files[entry.name])), 128, signal), h('span', 'name muted', `${entry.psm} ${entry.width}×${entry.height}`)),
  }, page.signal);

  /** @param {URLSearchParams} fields @param {AbortSignal} signal @returns {Promise<ArrayBuffer>} */
  async function load(fields, signal) {
    const tar = await (await ask('textures', fields, {}, signal)).arrayBuffer();
    files = readTar(tar);
    list.setItems(JSON.parse(new TextDecoder().decode(files['textures.json'])).textures);
    return tar;
  }

  /** @param {ArrayBuffer} tar */
  function heading(tar) {
    list.forEachCell((cell, entry) => (cell.ariaCurrent = isChosen(entry) ? 'true' : null));
    return group([h('h2', '', 'Textures', h('span', 'count', number(list.items.length))), downloadButton('All', `step-${session.step}-textures.tar`, async () => new Response(tar), 'quiet small')]);
  }

  const element = h('div', 'scroller textures',
    fetchedPart(session, 'the texture', () => (isShown() && page.get('texture') ? stepFields(session, { draw: page.get('texture') }) : null),
      async (fields, signal) => (await ask('events', fields, {}, signal)).json(), ({ events }, signal) => closeUp(session, events[0], signal)),
    fetchedPart(session, 'the textures', () => (isShown() ? stepFields(session) : null), load, heading), list.element);
  return element;
}
