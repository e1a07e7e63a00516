// Turns mouse, pen, touch and arrow keys on an element into drags, zooms, hovers and clicks.

/**
 * Positions are in CSS pixels from the element's corner. `other` asks for a gesture's second meaning:
 * Shift, another button or a second finger for a drag, and Ctrl for the wheel.
 * @typedef {object} Gestures
 * @property {(dx: number, dy: number, other: boolean) => void} drag
 * @property {(factor: number, x: number, y: number, other: boolean) => void} zoom
 * @property {(dx: number, dy: number, other: boolean) => void} arrow
 * @property {(point: {x: number, y: number} | null) => void} hover
 * @property {(x: number, y: number) => void} click
 */

/** How far a pointer may wander and still make a click. */
const SLOP = 4;

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {HTMLElement} element @param {Gestures} on */
export function listenForGestures(element, on) {
  /** @type {Map<number, {x: number, y: number}>} */
  const held = new Map();
  let isDragging = false;

  /** @param {MouseEvent} event */
  function pointOf(event) {
    const { left, top } = element.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  }

  element.addEventListener('pointerdown', (event) => {
    element.setPointerCapture(event.pointerId);
    held.set(event.pointerId, pointOf(event));
    isDragging = held.size > 1;
  });

  element.addEventListener('pointermove', (event) => {
    const [from, to] = [held.get(event.pointerId), pointOf(event)];
    if (!from) return on.hover(to);
    const [dx, dy] = [to.x - from.x, to.y - from.y];
    if (!isDragging && Math.hypot(dx, dy) < SLOP) return;
    isDragging = true;
    element.classList.add('dragging');
    on.hover(null);
    held.set(event.pointerId, to);
    const partner = [...held.values()].find((point) => point !== to);
    if (!partner) return on.drag(dx, dy, event.shiftKey || event.buttons > 1);
    const spread = (/** @type {typeof to} */ point) => Math.hypot(point.x - partner.x, point.y - partner.y) || 1;
    on.zoom(spread(to) / spread(from), (to.x + partner.x) / 2, (to.y + partner.y) / 2, false);
    on.drag(dx / 2, dy / 2, true);
  });

  /** @param {PointerEvent} event */
  function release(event) {
    const point = held.get(event.pointerId);
    held.delete(event.pointerId);
    element.classList.remove('dragging');
    if (!point || isDragging || event.type !== 'pointerup' || event.button !== 0) return;
    on.hover(point);
    on.click(point.x, point.y);
  }
  element.addEventListener('pointerup', release);
  element.addEventListener('pointercancel', release);
  // A finger leaves as it lifts, and what it touched should stay readable.
  element.addEventListener('pointerleave', (event) => event.pointerType === 'touch' || on.hover(null));
  element.addEventListener('contextmenu', (event) => event.preventDefault());

  element.addEventListener('wheel', (event) => {
    event.preventDefault();
    const { x, y } = pointOf(event);
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 33);
    on.zoom(2 ** (-pixels / 400), x, y, event.ctrlKey || event.metaKey);
  }, { passive: false });

  element.addEventListener('keydown', (event) => {
    if (!Object.hasOwn(ARROWS, event.key) || event.altKey || event.metaKey) return;
    event.preventDefault();
    on.arrow(...ARROWS[event.key], event.shiftKey);
  });
}
