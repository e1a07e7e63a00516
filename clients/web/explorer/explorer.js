// The explorer: one map, from any camera, at any step, through any buffer.
import { get, mapPath } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { shortened } from '../lib/format.js';
import { addShortcuts } from '../lib/keys.js';
import { href } from '../lib/router.js';
import { ask } from '../lib/shot.js';
import { button, crumbs, segmented, select } from '../ui/controls.js';
import { notice } from '../ui/notices.js';
import { zoomControls } from '../ui/stage.js';
import { drawsPanel } from './draws-panel.js';
import { EventList } from './dump/event-list.js';
import { eventPanel } from './dump/event-panel.js';
import { memoryPanel } from './dump/memory-panel.js';
import { texturesPanel } from './dump/textures-panel.js';
import { SHOWS, showBinding } from './fields.js';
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

/** @param {EventList} events @returns {typeof TABS} */
const dumpTabs = (events) => [
  { value: 'event', label: 'Event', make: (session) => eventPanel(session, events) },
  { value: 'textures', label: 'Textures', make: texturesPanel },
  { value: 'memory', label: 'Memory', make: memoryPanel },
];

/** @param {Session} session @param {typeof TABS} tabs */
function sidebar(session, tabs) {
  const tab = session.page.bind('tab', { choices: tabs.map(({ value }) => value) });
  const panels = tabs.map(({ value, make }) => {
    const panel = make(session);
    tab.watch(() => (panel.hidden = tab.get() !== value));
    return panel;
  });
  return h('aside', { class: 'sidebar', 'aria-label': 'Inspector' }, segmented('Panel', tabs, tab, 'tabs'), panels);
}

/** @type {Session | undefined} */
let latest;

/** A new version of the map on show keeps its zoom, and its camera even if that was fitted to the old one.
 * @param {import('../lib/router.js').Page} page @param {import('../lib/types.js').MapInfo} map */
async function openSession(page, map) {
  const old = latest?.map.hash !== map.hash && `${latest?.page.params}` === `${page.params}` ? latest : undefined;
  const camera = old?.frame?.camera;
  if (camera) {
    const now = await ask('view', old.moment, {}, page.signal).then((reply) => reply.json(), () => null);
    if (now?.camera && JSON.stringify(now.camera) !== JSON.stringify(camera))
      page.set({ camera: null, eye: `${camera.eye}`, target: `${camera.target}`, up: camera.up.some(Boolean) ? `${camera.up}` : null, fov: camera.fov });
  }
  return (latest = new Session(page, map, old?.viewport));
}

/** @param {import('../lib/router.js').Page} page */
export async function explorer(page) {
  if (!page.get('map')) return notice('cube', 'No map chosen', 'Pick one in the gallery.', button('Go to the gallery', href('')));
  const title = shortened(page.get('map'));
  page.setTitle(title);
  const session = await openSession(page, await get(mapPath(page.get('map')), {}, page.signal));
  const [buffer, show] = [page.bind('buffer', { initial: 'color' }), showBinding(page)];
  addShortcuts('Picture', [
    { keys: BUFFERS.map(({ key }) => key), does: 'Buffer', run: (index) => buffer.set(BUFFERS[index].value) },
    { keys: ['6', '7', '8'], does: 'Alpha, wireframe, overdraw', run: (index) => show.set(show.get() === SHOWS[index + 1].value ? 'picture' : SHOWS[index + 1].value) },
    { keys: ['y'], does: 'Copy this view', run: () => share(session) },
  ], page.signal);
  const { elements, tools } = picture(session);
  const events = session.map.kind === 'dump' ? new EventList(session) : undefined;

  return h('div', `workspace explorer ${events ? 'dump' : ''}`,
    h('header', 'toolbar',
      h('div', 'title', crumbs([['Gallery', href('')]], title), h('span', 'tag', session.map.kind)),
      h('div', 'picture-tools', segmented('Buffer', BUFFERS, buffer), tools, zoomControls(session.viewport, page.signal)),
      h('div', 'row', select('Back end', BACKENDS, page.bind('backend', { initial: 'soft' })),
        button('Copy view', () => share(session), { icon: 'copy', key: 'Y', kind: 'shrinks' }))),
    h('div', 'centre', elements, session.map.steps > 1 && transport(session)),
    events?.element, sidebar(session, [...TABS, ...(events ? dumpTabs(events) : [])]));
}
