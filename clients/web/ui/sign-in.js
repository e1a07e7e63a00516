// Signing in to a daemon that has tokens. It answers with a cookie, which pictures' requests carry too.
import { get, messageOf, request } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { button } from './controls.js';
import { notice } from './notices.js';

/** @type {{tokens: boolean, access: 'none' | 'read' | 'write'} | undefined} */
let session;

/** Asked for once, and again after it is forgotten. @returns {Promise<NonNullable<typeof session>>} */
export const currentSession = async () => (session ??= await get('v1/session'));

export const isSignedIn = () => Boolean(session && session.access !== 'none');

export const mayWrite = () => session?.access === 'write';

export function forgetSession() {
  session = undefined;
}

/** @param {() => void} onDone */
export function signInForm(onDone) {
  const input = h('input', { type: 'password', 'aria-label': 'Token', placeholder: 'Token', autocomplete: 'off', required: true });
  const outcome = h('p', { role: 'alert' });

  /** @param {Event} event */
  async function submit(event) {
    event.preventDefault();
    try {
      await request('v1/session', { method: 'POST', token: input.value.trim() });
      onDone();
    } catch (error) {
      fill(outcome, `Not signed in: ${messageOf(error)}`);
    }
  }

  const element = notice('key', 'Sign in', 'This daemon needs a token. A read token can look and explore; a write token can also upload and approve.',
    h('form', { class: 'row', onsubmit: submit }, input, h('button', 'button primary', 'Sign in')));
  element.append(outcome);
  requestAnimationFrame(() => input.focus());
  return element;
}

/** @param {'read' | 'write'} access @param {() => void} onDone */
export function signOutButton(access, onDone) {
  return button(access === 'read' ? 'Read only: sign out' : 'Sign out', () => request('v1/session', { method: 'DELETE' }).then(onDone, onDone),
    { icon: 'key', kind: 'quiet' });
}
