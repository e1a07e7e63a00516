// The line that parts two pictures on one stage.
import { h } from '../lib/dom.js';
import { clamp } from '../lib/format.js';
import { icon } from '../ui/icons.js';

/** @param {import('../ui/stage.js').Stage} stage */
export function swipeHandle(stage) {
  const element = h('div', { class: 'swipe', role: 'slider', tabindex: 0, 'aria-label': 'Swipe', 'aria-valuemin': 0, 'aria-valuemax': 100 },
    h('span', '', icon('left'), icon('right')));
  /** `share` is of the stage's width. */
  const handle = { element, share: 0.5 };

  /** @param {number} share */
  function moveTo(share) {
    handle.share = clamp(share, 0, 1);
    element.style.left = `${100 * handle.share}%`;
    element.ariaValueNow = `${Math.round(100 * handle.share)}`;
    stage.redraw();
  }

  element.addEventListener('pointerdown', (event) => element.setPointerCapture(event.pointerId));
  element.addEventListener('pointermove', (event) => {
    const { left, width } = stage.element.getBoundingClientRect();
    if (element.hasPointerCapture(event.pointerId)) moveTo((event.clientX - left) / width);
  });
  element.addEventListener('keydown', (event) => {
    const by = { ArrowLeft: -0.02, ArrowRight: 0.02, Home: -1, End: 1 }[event.key];
    if (!by) return;
    event.preventDefault();
    moveTo(handle.share + by);
  });
  moveTo(0.5);
  stage.element.append(element);
  return handle;
}
