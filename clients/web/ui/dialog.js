// Modal sheets, and text to copy.
import { fill, h } from '../lib/dom.js';
import { shortcutGroups } from '../lib/keys.js';
import { button, iconButton } from './controls.js';
import { icon } from './icons.js';

/** @param {string} title @param {...import('../lib/dom.js').Child} content */
export function openDialog(title, ...content) {
  const dialog = h('dialog', {
    'aria-label': title,
    onclose: () => dialog.remove(),
    onmousedown: (/** @type {Event} */ event) => event.target === dialog && dialog.close(),
  }, h('header', '', h('h2', '', title), iconButton('close', 'Close', () => dialog.close())), h('div', 'body', ...content));
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** @param {string} title @param {string} consequence @param {string} verb @param {string} [kind] @param {Node} [details]
 * @returns {Promise<boolean>} */
export function confirmed(title, consequence, verb, kind = 'primary', details) {
  const yes = button(verb, () => dialog.close('yes'), { kind });
  const dialog = openDialog(title, h('p', '', consequence), details, h('footer', '', button('Cancel', () => dialog.close()), yes));
  dialog.classList.add('narrow');
  yes.focus();
  return new Promise((resolve) => dialog.addEventListener('close', () => resolve(dialog.returnValue === 'yes')));
}

/** @param {string} text @param {string} what For the button's label. */
export function codeBlock(text, what) {
  const code = h('code', '', text);
  const outcome = h('span', { class: 'outcome', role: 'status' });
  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      fill(outcome, icon('check'), 'Copied');
    } catch {
      // A page served over plain HTTP from another machine has no clipboard.
      getSelection()?.selectAllChildren(code);
      fill(outcome, 'Selected: now copy it');
    }
    setTimeout(() => fill(outcome), 2500);
  }
  return h('div', 'code', h('pre', '', code), outcome, iconButton('copy', `Copy ${what}`, copy));
}

/** @type {Record<string, string>} */
const KEY_NAMES = { ' ': 'Space', ArrowLeft: '←', ArrowRight: '→', ArrowUp: '↑', ArrowDown: '↓', Escape: 'Esc' };

/** @param {string} key */
const keyName = (key) => KEY_NAMES[key] ?? (/^[A-Z]$/.test(key) ? `Shift ${key}` : key.length === 1 ? key.toUpperCase() : key);

export function showShortcuts() {
  const titles = [...new Set([...shortcutGroups].map((group) => group.title))].reverse();
  openDialog('Keyboard and mouse', h('div', 'shortcuts', titles.map((title) => h('section', '', h('h3', '', title),
    h('dl', '', [...shortcutGroups].filter((group) => group.title === title).flatMap((group) => group.shortcuts)
      .map(({ keys, does }) => h('div', '', h('dt', '', does), h('dd', '', keys.map((key) => h('kbd', '', keyName(key)))))))))));
}
