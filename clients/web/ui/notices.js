// What a view shows when it has nothing else to: loading, empty and failed. And passing messages.
import { ApiError, messageOf } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { capital } from '../lib/format.js';
import { href } from '../lib/router.js';
import { button, iconButton } from './controls.js';
import { icon } from './icons.js';

/** @typedef {import('../lib/dom.js').Child} Child */

/** @param {string} what */
export const loading = (what) => h('div', { class: 'notice loading', role: 'status' }, h('span', 'spinner'), `Loading ${what}…`);

/** @param {import('./icons.js').IconName} name @param {string} title @param {string} advice @param {...Child} actions */
export function notice(name, title, advice, ...actions) {
  return h('div', 'notice', h('span', 'emblem', icon(name)), h('h2', '', title), h('p', '', advice),
    actions.length > 0 && h('div', 'row', ...actions));
}

/** @param {string} title @param {unknown} error @param {() => void} retry @param {...Child} actions */
export function failure(title, error, retry, ...actions) {
  const isLasting = error instanceof ApiError && ['invalid', 'bad_map', 'no_map', 'no_run', 'no_route', 'not_found'].includes(error.code);
  const ways = isLasting ? actions : [button('Try again', retry, { kind: 'primary' }), ...actions];
  const element = notice('alert', title, messageOf(error), ...(ways.some(Boolean) ? ways : [button('Go to the gallery', href(''))]));
  element.classList.add('failure');
  element.role = 'alert';
  return element;
}

export const tray = h('div', { class: 'tray', 'aria-live': 'polite' });

/** Failures have a place of their own beneath the view, as they stay and must cover nothing. */
export const failures = h('div', 'failures');

/** @type {HTMLElement | undefined} */
let lastToast;

/** Replaces the one before. A failure stays until then, or until it is dismissed or its view is left.
 * @param {string} text @param {{failed?: boolean, action?: [string, () => void]}} [options] */
export function toast(text, { failed, action } = {}) {
  const element = h('div', { class: `toast ${failed ? 'error' : 'passed'}`, role: failed ? 'alert' : null },
    icon(failed ? 'alert' : 'check'), h('p', '', capital(text)),
    action && button(action[0], () => (element.remove(), action[1]()), { kind: 'small' }),
    iconButton('close', 'Dismiss', () => element.remove()));
  lastToast?.remove();
  (failed ? failures : tray).append((lastToast = element));
  if (!failed) setTimeout(() => element.remove(), 6000);
}

/** @param {unknown} error */
export const toastError = (error) => toast(messageOf(error), { failed: true });
