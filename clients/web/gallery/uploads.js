// Uploading maps, from any view. Each has a card in the tray until it is dismissed.
import { isAbort, messageOf, uploadMap } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { plural, size } from '../lib/format.js';
import { lane } from '../lib/pacing.js';
import { href } from '../lib/router.js';
import { button, iconButton } from '../ui/controls.js';
import { icon } from '../ui/icons.js';
import { toastError, tray } from '../ui/notices.js';
import { mayWrite } from '../ui/sign-in.js';
import { droppedFiles, loose, parcelsOf } from './dropped.js';

export const ACCEPTED = 'A GS dump, a model or any other map. Its files may come with it, loose, in a folder or in an archive.';

/** Fires `change` when a map has come or gone, with its name as the detail. */
export const library = new EventTarget();

/** The names that this page has uploaded, the latest last. @type {string[]} */
export const uploaded = [];

const inTurn = lane(2);

/** @param {import('./dropped.js').Parcel} parcel */
async function upload({ name, content }) {
  const controller = new AbortController();
  const status = h('span', 'muted', 'Waiting…');
  const bar = h('progress', { max: 1, value: 0, 'aria-label': `Uploading ${name}` });
  const text = h('div', 'text', h('strong', '', name), status, bar);
  const dismiss = iconButton('close', 'Dismiss', () => (controller.abort(), card.remove()));
  const card = tray.appendChild(h('div', 'toast new', icon('upload'), text, dismiss));

  /** @param {number} share */
  function showProgress(share) {
    status.textContent = share < 1 ? `${Math.floor(100 * share)}% of ${size(content.size)}` : 'Reading the map…';
    if (share < 1) bar.value = share;
    else bar.removeAttribute('value');
  }

  try {
    const { map, replaced } = await inTurn(() => uploadMap(name, content, showProgress, controller.signal), controller.signal);
    const open = button('Open', href('explore', { map: map.name }), { kind: 'small' });
    open.addEventListener('click', () => card.remove());
    status.textContent = (replaced ? 'Replaced' : 'Uploaded') + (map.warnings.length ? `, with ${plural(map.warnings.length, 'warning')}` : '');
    card.className = 'toast passed';
    fill(card, icon('check'), text, open, dismiss);
    uploaded.push(map.name);
    library.dispatchEvent(new CustomEvent('change', { detail: map.name }));
    if (!map.warnings.length) setTimeout(() => card.remove(), 15000);
  } catch (error) {
    if (isAbort(error)) return;
    status.textContent = messageOf(error);
    Object.assign(card, { className: 'toast error', role: 'alert' });
    fill(card, icon('alert'), text, dismiss);
  }
  bar.remove();
}

export function chooseFiles() {
  const input = h('input', { type: 'file', multiple: true, onchange: () => parcelsOf(loose(input.files ?? [])).forEach(upload) });
  input.click();
}

export function acceptDrops() {
  const veil = h('div', { class: 'drop-veil', hidden: true },
    h('div', 'notice', h('span', 'emblem', icon('upload')), h('h2', '', 'Drop to upload'), h('p', '', ACCEPTED)));
  document.body.append(veil);
  // Each element that the drag crosses sends its own enter and leave.
  let depth = 0;
  for (const type of /** @type {const} */ (['dragenter', 'dragover', 'dragleave', 'drop'])) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      if (!mayWrite()) return;
      depth = { dragenter: depth + 1, dragover: depth, dragleave: Math.max(depth - 1, 0), drop: 0 }[type];
      veil.hidden = depth === 0;
      if (type === 'drop') droppedFiles(event.dataTransfer).then((files) => parcelsOf(files).forEach(upload), toastError);
    });
  }
}
