// The gallery's cards, for maps and for references.
import { get, isAbort, mapPath, messageOf, request } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { ago, capital, plural } from '../lib/format.js';
import { pictureOf, wordsOf } from '../lib/pictures.js';
import { href } from '../lib/router.js';
import { ask } from '../lib/shot.js';
import { iconButton } from '../ui/controls.js';
import { confirmed } from '../ui/dialog.js';
import { icon } from '../ui/icons.js';
import { toast, toastError } from '../ui/notices.js';
import { MAIN } from '../ui/scope.js';
import { mayWrite } from '../ui/sign-in.js';
import { storedThumbnail, thumbnail } from '../ui/thumbnail.js';
import { library } from './uploads.js';

/** @typedef {import('../lib/types.js').MapInfo} MapInfo */

const PICTURE_SIDE = 360;
const CAPTION_HEIGHT = 58;

export const CARD_LAYOUT = { minWidth: 250, gap: 16, height: (/** @type {number} */ width) => (width * 3) / 4 + CAPTION_HEIGHT };

/** What has been learnt of each map, by its name and hash. @type {Map<string, {info: MapInfo, step: number}>} */
const posters = new Map();

/** A cutscene opens on black, so a blank first step gives way to a later one.
 * @param {string} name @param {AbortSignal} signal */
async function loadPoster(name, signal) {
  /** @type {MapInfo} */
  const info = await get(mapPath(name), {}, signal);
  /** @param {number} step */
  const draw = async (step) => pictureOf(await ask('shot', new URLSearchParams({ map: name }), { step: `${step}` }, signal));
  const first = await draw(0);
  const isBlank = info.steps > 1 && wordsOf(first).every((word, _, words) => word === words[0]);
  const step = isBlank ? Math.min(Math.floor(info.steps / 2), 10 * info.rate) : 0;
  return { info, step, picture: step ? await draw(step) : first };
}

/** @param {string} name */
async function remove(name) {
  if (!await confirmed(`Delete ${name}?`, 'Suites that use this name will stop finding it. Stored references stay.', 'Delete', 'danger')) return;
  await request(mapPath(name), { method: 'DELETE' });
  toast(`Deleted ${name}`);
  library.dispatchEvent(new CustomEvent('change', { detail: name }));
}

/** @param {import('../lib/types.js').MapEntry} map @param {AbortSignal} signal */
export function mapCard({ name, source, hash }, signal) {
  // A file in the folder may change at any time, and has no hash in the list to tell that by.
  const key = source === 'folder' ? null : `${hash} ${name}`;
  const facts = h('span', 'facts');
  const link = h('a', { href: href('explore', { map: name }), 'data-key': name });

  /** @param {{info: MapInfo, step: number}} poster */
  function describe({ info, step }) {
    link.href = href('explore', { map: name, step: step || null });
    /** @param {number} count @param {string} noun */
    const several = (count, noun) => count > 1 && ` · ${plural(count, noun)}`;
    fill(facts, info.warnings.length > 0 && h('span', { class: 'tinted changed', title: plural(info.warnings.length, 'warning') }, icon('alert')),
      h('span', '', capital(info.kind), several(info.rooms?.length ?? 0, 'room') || several(info.steps, 'step'),
        h('span', 'wide-only', several(info.cameras.length, 'camera'))));
  }

  async function load() {
    try {
      const { picture, ...poster } = await loadPoster(name, signal);
      if (key) posters.set(key, poster);
      describe(poster);
      return picture;
    } catch (error) {
      if (!isAbort(error)) fill(facts, h('span', 'tinted error', messageOf(error)));
      throw error;
    }
  }

  const known = key && posters.get(key);
  if (known) describe(known);
  link.append(thumbnail(key, load, PICTURE_SIDE, signal),
    h('span', 'caption', h('span', 'row', h('strong', { title: name }, name), h('span', 'tag', source)), facts));
  return h('div', 'card', link, source === 'upload' && mayWrite() && iconButton('trash', `Delete ${name}`, () => remove(name).catch(toastError)));
}

/** @param {import('../lib/types.js').Revision} reference @param {{project: string, branch: string}} scope @param {AbortSignal} signal */
export function referenceCard({ name, color, made, run, branch }, scope, signal) {
  return h('div', 'card', h('a', { href: href('reference', { ...scope, name }), 'data-key': name },
    storedThumbnail(color, PICTURE_SIDE, signal),
    h('span', 'caption',
      h('span', 'row', h('strong', { title: name }, name), branch !== MAIN && h('span', 'tag new', 'this branch')),
      h('span', 'facts', h('span', '', run ? `Run ${run} · ` : '', ago(made))))));
}
