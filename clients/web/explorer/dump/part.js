// A part of a panel that is fetched for the view.
import { fill, h } from '../../lib/dom.js';
import { failure, loading } from '../../ui/notices.js';

/**
 * What `render` makes of what `load` gives. It is made again whenever the address changes, so that its links lead on from
 * there; and is dimmed while it is out of date, and empty while it is not wanted.
 * @template T
 * @param {import('../session.js').Session} session @param {string} what
 * @param {() => URLSearchParams | null} wanted
 * @param {(fields: URLSearchParams, signal: AbortSignal) => Promise<T>} load
 * @param {(loaded: T, signal: AbortSignal) => import('../../lib/dom.js').Child} render The signal fires when its result goes.
 */
export function fetchedPart(session, what, wanted, load, render) {
  const element = h('div', 'part');
  /** @type {{fields: string, render: (signal: AbortSignal) => import('../../lib/dom.js').Child}} */
  let held = { fields: '', render: () => loading(what) };
  let controller = new AbortController();

  function show() {
    const fields = wanted();
    element.hidden = !fields;
    element.ariaBusy = `${held.fields !== `${fields}`}`;
    if (held.fields && held.fields !== `${fields}`) return;
    controller.abort();
    fill(element, held.render((controller = new AbortController()).signal));
  }

  session.whenSettled(wanted, async (fields, signal) => {
    const loaded = await load(fields, signal);
    held = { fields: `${fields}`, render: (gone) => render(loaded, gone) };
    show();
  }, (error, retry) => {
    held = { fields: `${wanted()}`, render: () => failure(`Could not load ${what}`, error, retry, h('span')) };
    show();
  });
  session.page.watch(show);
  session.addEventListener('events', show);
  session.page.signal.addEventListener('abort', () => controller.abort());
  return element;
}
