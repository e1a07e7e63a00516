// The explorer's picture: what the pointer and the arrow keys do to it.
import { fill, h } from '../lib/dom.js';
import { clamp } from '../lib/format.js';
import { addShortcuts } from '../lib/keys.js';
import { href, localBinding } from '../lib/router.js';
import { button, segmented } from '../ui/controls.js';
import { failure, loading } from '../ui/notices.js';
import { Stage } from '../ui/stage.js';
import { caveats } from './caveats.js';
import { cameraFields, dolly, orbit, truck, turnTo } from './orbit.js';
import { readout } from './readout.js';

/** @typedef {import('../lib/types.js').Camera} Camera */
/** @typedef {import('./session.js').Session} Session */

const RADIANS_A_PIXEL = 0.005;
const PIXELS_AN_ARROW = 16;
const [PICK_COLOR, DRAW_COLOR] = ['#fff', '#4df3ff'];

/** The address is ahead of the frame while a drag goes on. @param {Session} session @returns {Camera | null} */
function currentCamera({ page, frame }) {
  const [eye, target] = ['eye', 'target'].map((key) => page.get(key).split(',').map(Number));
  const isSpelt = [eye, target].every((vector) => vector.length === 3 && vector.every(Number.isFinite));
  return frame?.camera && isSpelt
    ? /** @type {Camera} */ ({ eye, target, up: [0, 1, 0], fov: Number(page.get('fov')) || frame.camera.fov })
    : frame?.camera ?? null;
}

/** @param {Session} session */
export function picture(session) {
  const { page, viewport, map } = session;
  const hasCamera = map.cameras.length > 0;
  const tool = localBinding(hasCamera ? 'camera' : 'picture');
  const movesCamera = () => tool.get() === 'camera';

  /** @param {(camera: Camera) => Camera} move */
  function moveCamera(move) {
    const camera = currentCamera(session);
    if (camera) page.set({ camera: null, up: null, ...cameraFields(move(camera)) }, 'camera');
  }

  /** @param {number} dx @param {number} dy @param {boolean} other */
  function drag(dx, dy, other) {
    const shownWidth = viewport.width * viewport.placement.across;
    if (!movesCamera()) viewport.pan(dx, dy);
    else if (other) moveCamera((camera) => truck(camera, dx / shownWidth, dy / shownWidth));
    else moveCamera((camera) => orbit(camera, dx * RADIANS_A_PIXEL, dy * RADIANS_A_PIXEL));
  }

  /** @param {number} dx @param {number} dy */
  function movePick(dx, dy) {
    const from = session.pixel ?? { x: viewport.width >> 1, y: viewport.height >> 1 };
    const [x, y] = [clamp(from.x + dx, 0, viewport.width - 1), clamp(from.y + dy, 0, viewport.height - 1)];
    page.set({ pixel: `${x},${y}`, tab: 'pixel' }, 'pixel');
    viewport.reveal(x, y);
  }

  const stage = new Stage(viewport, `${map.name}, as drawn`, page.signal, {
    drag,
    zoom: (factor, x, y, other) => (movesCamera() && !other ? moveCamera((camera) => dolly(camera, factor)) : viewport.zoomBy(factor, x, y)),
    arrow: (dx, dy, other) =>
      (movesCamera() ? drag(dx * PIXELS_AN_ARROW, dy * PIXELS_AN_ARROW, other) : movePick(dx * (other ? 10 : 1), dy * (other ? 10 : 1))),
    click(x, y) {
      const pixel = viewport.pixelAt(x, y);
      if (pixel) page.set({ pixel: `${pixel.x},${pixel.y}`, tab: 'pixel' }, 'pixel');
    },
  });
  stage.paint = () => {
    const [{ frame, pixel, drawBox, eventBox }, tab] = [session, page.get('tab')];
    if (frame) stage.drawPicture(frame.picture);
    const box = tab === 'draws' ? drawBox : !page.get('memory') && eventBox;
    if (box) stage.drawBox(box, DRAW_COLOR);
    if (pixel && tab === 'pixel') stage.drawBox([pixel.x, pixel.y, 1, 1], PICK_COLOR);
  };
  page.onChange(() => stage.redraw(), ['pixel', 'tab']);
  session.addEventListener('marks', () => stage.redraw());

  const values = readout(session);
  stage.onHover = values.hover;

  function turnToPointer() {
    const spot = values.spot();
    if (!spot || !Number.isFinite(spot.distance)) return;
    const across = (spot.x + 0.5) / viewport.width - 0.5;
    const down = (spot.y + 0.5 - viewport.height / 2) / (viewport.width * viewport.stretch);
    moveCamera((camera) => turnTo(camera, across, down, spot.distance));
  }

  const cover = h('div', 'cover', loading('the picture'));
  const reset = button('Reset the view', href('explore', { map: map.name }));
  session.addEventListener('frame', () =>
    fill(cover, session.error !== null && failure('This view cannot be drawn', session.error, session.redraw, page.params.size > 1 && reset)));
  session.addEventListener('busy', () => (stage.element.ariaBusy = `${session.isBusy}`));
  stage.element.ariaBusy = 'true';
  tool.watch(() => (stage.element.dataset.tool = tool.get()));

  addShortcuts('Picture', [
    { keys: ['Click', 'p'], does: "Show a pixel's history", run: () => (tool.set('picture'), stage.canvas.focus(), movePick(0, 0)) },
    { keys: ['Arrows'], does: 'Move the picked pixel, while inspecting' },
    { keys: ['Ctrl', 'Wheel'], does: 'Magnify' },
  ], page.signal);
  if (hasCamera) {
    addShortcuts('Camera', [
      { keys: ['c'], does: 'Switch between orbiting and inspecting', run: () => tool.set(movesCamera() ? 'picture' : 'camera') },
      { keys: ['Drag', 'Arrows'], does: 'Orbit; with Shift, slide' },
      { keys: ['Wheel', 'w', 's'], does: 'Go nearer, farther', run: (index) => moveCamera((camera) => dolly(camera, index === 1 ? 1.1 : 1 / 1.1)), repeats: true },
      { keys: ['f'], does: 'Orbit round what is under the pointer', run: turnToPointer },
    ], page.signal);
  }

  stage.element.append(...caveats(session), cover);
  return {
    elements: [stage.element, values.element],
    tools: hasCamera && segmented('Dragging', [
      { value: 'camera', label: 'Orbit', icon: 'orbit', key: 'C' },
      { value: 'picture', label: 'Inspect', icon: 'move', key: 'C' },
    ], tool),
  };
}
