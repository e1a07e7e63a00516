// Taking the view elsewhere: as a command, a suite entry, a link or a file.
import { h } from '../lib/dom.js';
import { ask, curlLine, shotName, suiteEntry } from '../lib/shot.js';
import { button } from '../ui/controls.js';
import { codeBlock, openDialog } from '../ui/dialog.js';
import { toastError } from '../ui/notices.js';

/** @param {import('./session.js').Session} session */
export function share({ fields, page, map }) {
  /** @param {string} label @param {'shot' | 'drawlist'} route @param {string} ending @param {Record<string, string>} [more] */
  function download(label, route, ending, more = {}) {
    async function save() {
      const link = h('a', { download: `${shotName(fields)}.${ending}` });
      link.href = URL.createObjectURL(await (await ask(route, fields, more, page.signal)).blob());
      link.click();
      URL.revokeObjectURL(link.href);
    }
    return button(label, () => save().catch((error) => (dialog.close(), toastError(error))), { icon: 'download' });
  }

  const dialog = openDialog('Copy this view',
    h('h3', '', 'As a command'), codeBlock(curlLine(fields), 'the curl line'),
    h('h3', '', 'As an entry in a suite’s ', h('code', '', 'shots')), codeBlock(suiteEntry(fields), 'the suite entry'),
    h('h3', '', 'As a link'), codeBlock(new URL(page.href(), location.href).href, 'the link'),
    h('h3', '', 'As a file'),
    h('div', 'row wraps', download('PNG', 'shot', 'png'), download('All buffers', 'shot', 'tar', { format: 'tar' }), download('Draw list', 'drawlist', 'json'),
      map.kind !== 'dump' && download('GS dump', 'shot', 'gs', { format: 'gs' })));
  /** @type {HTMLElement} */ (dialog.querySelector('.code button')).focus();
}
