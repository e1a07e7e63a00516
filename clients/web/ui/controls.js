// Buttons and inputs. Those that take a binding keep themselves in step with it.
import { fill, h } from '../lib/dom.js';
import { addShortcuts } from '../lib/keys.js';
import { icon } from './icons.js';

/** @typedef {import('../lib/router.js').Binding} Binding */
/** @typedef {import('./icons.js').IconName} IconName */
/** With `once`, the second click of a double click does nothing.
 * @typedef {{icon?: IconName, kind?: string, key?: string, disabled?: boolean, hint?: string, once?: boolean}} Look */
/** @typedef {{value: string, label: string, icon?: IconName, key?: string}} Option */

/** @param {string} text @param {string} [key] */
const withKey = (text, key) => (key ? `${text} (${key})` : text);

/** `action` is a function, or an address to make it a link.
 * @param {string} label @param {(() => void) | string} action @param {Look} [look] */
export function button(label, action, { icon: name, kind = '', key, disabled, hint, once } = {}) {
  const props = { class: `button ${kind}`, 'data-key': label, title: (hint || key) && withKey(hint ?? label, key) };
  const content = [name && icon(name), h('span', 'label', label)];
  return typeof action === 'string'
    ? h('a', { ...props, href: action }, content)
    : h('button', { ...props, type: 'button', disabled, onclick: (/** @type {MouseEvent} */ { detail }) => (once && detail > 1) || action() }, content);
}

/** @param {IconName} name @param {string} label @param {() => void} action @param {Look} [look] */
export function iconButton(name, label, action, { key, disabled, kind = '' } = {}) {
  return h('button', {
    type: 'button', class: `button quiet square ${kind}`, title: withKey(label, key), 'aria-label': label,
    'data-key': label, disabled, onclick: () => action(),
  }, icon(name));
}

/** One of a few. @param {string} label @param {Option[]} options @param {Binding} binding @param {string} [kind] */
export function segmented(label, options, binding, kind = 'segmented') {
  const buttons = options.map((option) =>
    h('button', { type: 'button', value: option.value, title: withKey(option.label, option.key), onclick: () => binding.set(option.value) },
      option.icon && icon(option.icon), h('span', option.icon ? 'label' : '', option.label)));
  binding.watch(() => {
    for (const each of buttons) each.setAttribute('aria-pressed', `${each.value === binding.get()}`);
  });
  return h('div', { class: kind, role: 'group', 'aria-label': label }, buttons);
}

/** One of many. A value from the address that is not among them is shown all the same.
 * @param {string} label @param {Option[] | (() => Option[])} options @param {Binding} binding */
export function select(label, options, binding) {
  const element = h('select', { 'aria-label': label, title: label, onchange: () => binding.set(element.value) });
  let shown = '';
  binding.watch(() => {
    const value = binding.get();
    const offered = Array.isArray(options) ? options : options();
    const all = offered.some((option) => option.value === value) ? offered : [...offered, { value, label: value }];
    if (shown !== JSON.stringify(all)) fill(element, all.map((option) => h('option', { value: option.value }, option.label)));
    shown = JSON.stringify(all);
    element.value = value;
  });
  return element;
}

/** @param {string[]} names @returns {Option[]} */
export const named = (names) => names.map((name) => ({ value: name, label: name }));

/** With a signal, "/" goes to it until then. @param {string} label @param {Binding} binding @param {AbortSignal} [signal] */
export function searchBox(label, binding, signal) {
  const input = h('input', {
    type: 'search', placeholder: label, 'aria-label': label, spellcheck: 'false',
    oninput: () => binding.set(input.value),
    onkeydown: (/** @type {KeyboardEvent} */ event) => ['Enter', 'Escape'].includes(event.key) && input.blur(),
  });
  binding.watch(() => {
    if (input.value !== binding.get()) input.value = binding.get();
  });
  if (signal) addShortcuts('Everywhere', [{ keys: ['/'], does: 'Search', run: () => input.select() }], signal);
  return h('label', 'search', icon('search'), input, signal && h('kbd', { 'aria-hidden': true }, '/'));
}

/** Shows a value in a box that the user is not in the middle of editing. @param {HTMLInputElement} input @param {string | number} value */
export function showValue(input, value) {
  if (input.type === 'range' || input !== document.activeElement || !input.dataset.edited) input.value = `${value}`;
  if (input.type === 'range') input.style.setProperty('--filled', `${(100 * Number(value)) / (Number(input.max) || 1)}%`);
}

/** A box whose text counts once it is entered. @param {string} label @param {(text: string) => void} onEnter
 * @param {import('../lib/dom.js').Props} [props] */
export function textBox(label, onEnter, props) {
  const input = h('input', {
    type: 'text', 'aria-label': label, spellcheck: 'false', ...props,
    oninput: () => (input.dataset.edited = 'yes'),
    onchange: () => {
      delete input.dataset.edited;
      onEnter(input.value.trim());
    },
  });
  return input;
}

/** @param {string} label @param {(value: number) => void} onMove */
export function slider(label, onMove) {
  const input = h('input', { type: 'range', 'aria-label': label, min: 0, oninput: () => onMove(input.valueAsNumber) });
  return input;
}

/** @param {number[]} color */
export const swatch = ([r, g, b]) => h('span', { class: 'swatch', style: { background: `rgb(${r} ${g} ${b})` } });

/** Labels and their values, less those that have none. @param {[string, import('../lib/dom.js').Child][]} rows */
export const pairs = (rows) => h('dl', 'pairs', rows.flatMap(([label, value]) => (value ? [h('dt', '', label), h('dd', '', value)] : [])));

/** A titled part of a sidebar. @param {import('../lib/dom.js').Child} heading @param {...import('../lib/dom.js').Child} content */
export const group = (heading, ...content) => h('section', 'group', h('header', '', heading), ...content);

/** The way back up, ending in the view's own heading. @param {[string, string][]} links @param {string} title */
export function crumbs(links, title) {
  return h('div', 'crumbs',
    links.map(([label, address]) => [h('a', { href: address, 'data-key': address }, label), icon('right')]),
    h('h1', { title }, title));
}
