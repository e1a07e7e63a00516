// The explorer: one map, from any camera, at any step, through any buffer.
import { get, mapPath } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { shortened } from '../lib/format.js';
import { addShortcuts } from '../lib/keys.js';
import { href } from '../lib/router.js';
import { button, crumbs, segmented, select } from '../ui/controls.js';
import { notice } from '../ui/notices.js';
import { zoomControls } from '../ui/stage.js';
import { drawsPanel } from './draws-panel.js';
import { picture } from './picture.js';
import { pixelPanel } from './pixel-panel.js';
import { Session } from './session.js';
import { share } from './share.js';
import { transport } from './transport.js';
import { viewPanel } from './view-panel.js';

const BUFFERS = [['color', 'Colour'], ['depth', 'Depth'], ['distance', 'Distance'], ['fog', 'Fog'], ['id', 'Objects']]
  .map(([value, label], index) => ({ value, label, key: `${index + 1}` }));
const BACKENDS = [{ value: 'soft', label: 'Software' }, { value: 'gl', label: 'OpenGL' }, { value: 'reference', label: 'Reference' }];
const TABS = [
  { value: 'view', label: 'View', make: viewPanel },
  { value: 'draws', label: 'Draws', make: drawsPanel },
  { value: 'pixel', label: 'Pixel', make: pixelPanel },
];

/** @param {Session} session */
function sidebar(session) {
  const tab = session.page.bind('tab', { choices: TABS.map(({ value }) => value) });
  const panels = TABS.map(({ value, make }) => {
    const panel = make(session);
    tab.watch(() => (panel.hidden = tab.get() !== value));
    return panel;
  });
  return h('aside', { class: 'sidebar', 'aria-label': 'Inspector' }, segmented('Panel', TABS, tab, 'tabs'), panels);
}

/** @param {import('../lib/router.js').Page} page */
export async function explorer(page) {
  if (!page.get('map')) return notice('cube', 'No map chosen', 'Pick one in the gallery.', button('Go to the gallery', href('')));
  const title = shortened(page.get('map'));
  page.setTitle(title);
  const session = new Session(page, await get(mapPath(page.get('map')), {}, page.signal));
  const buffer = page.bind('buffer', { initial: 'color' });
  addShortcuts('Picture', [
    { keys: BUFFERS.map(({ key }) => key), does: 'Buffer', run: (index) => buffer.set(BUFFERS[index].value) },
    { keys: ['y'], does: 'Copy this view', run: () => share(session) },
  ], page.signal);
  const { elements, tools } = picture(session);

  return h('div', 'workspace explorer',
    h('header', 'toolbar',
      h('div', 'title', crumbs([['Gallery', href('')]], title), h('span', 'tag', session.map.kind)),
      h('div', 'picture-tools', segmented('Buffer', BUFFERS, buffer), tools, zoomControls(session.viewport, page.signal)),
      h('div', 'row', select('Back end', BACKENDS, page.bind('backend', { initial: 'soft' })),
        button('Copy view', () => share(session), { icon: 'copy', key: 'Y', kind: 'shrinks' }))),
    h('div', 'centre', elements, session.map.steps > 1 && transport(session)),
    sidebar(session));
}
