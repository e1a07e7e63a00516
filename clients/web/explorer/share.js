// Taking the view elsewhere: as a command, a suite entry, a link or a file.
import { h } from '../lib/dom.js';
import { ask, curlLine, shotName, suiteEntry } from '../lib/shot.js';
import { button } from '../ui/controls.js';
import { codeBlock, openDialog } from '../ui/dialog.js';
import { toastError } from '../ui/notices.js';
import { currentSession } from '../ui/sign-in.js';

/** @param {string} label @param {string} name Of the file. @param {() => Promise<Response>} fetchIt @param {string} [kind] */
export function downloadButton(label, name, fetchIt, kind) {
  async function save() {
    const link = h('a', { download: name, href: URL.createObjectURL(await (await fetchIt()).blob()) });
    link.click();
    URL.revokeObjectURL(link.href);
  }
  const element = button(label, () => save().catch((error) => (element.closest('dialog')?.close(), toastError(error))), { icon: 'download', kind });
  return element;
}

/** @param {import('./session.js').Session} session */
export async function share({ fields, moment, page, map }) {
  const { tokens } = await currentSession();
  /** @param {string} label @param {string} route @param {URLSearchParams} asked @param {string} ending @param {Record<string, string>} [more] */
  const download = (label, route, asked, ending, more = {}) => downloadButton(label, `${shotName(asked)}.${ending}`, () => ask(route, asked, more, page.signal));
  const step = page.get('step') || '0';
  const dialog = openDialog('Copy this view',
    h('h3', '', 'As a command'), codeBlock(curlLine(fields, tokens), 'the curl line'),
    h('h3', '', 'As an entry in a suite’s ', h('code', '', 'shots')), codeBlock(suiteEntry(fields), 'the suite entry'),
    h('h3', '', 'As a link'), codeBlock(new URL(page.href(), location.href).href, 'the link'),
    h('h3', '', 'As a file'),
    h('div', 'row wraps', download('PNG', 'shot', fields, 'png'), download('All buffers', 'shot', moment, 'tar', { format: 'tar' }), download('Draw list', 'drawlist', moment, 'json'),
      map.kind === 'dump'
        ? download('GS dump', 'cut', new URLSearchParams({ map: map.name }), 'gs', { from: step, to: step })
        : download('GS dump', 'shot', moment, 'gs', { format: 'gs' })));
  /** @type {HTMLElement} */ (dialog.querySelector('.code button')).focus();
}
