// Building elements. Strings only ever become text nodes and attribute values.

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | (Leaf | Leaf[])[]} Child */
/** @typedef {Record<string, unknown>} Props Attributes; `onNAME` adds a listener, and `style` is an object. */

/** @param {Child[]} children */
function nodesOf(children) {
  return children.flat(2).flatMap((child) => (child || child === 0 ? [child instanceof Node ? child : `${child}`] : []));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {string | Props} [props] A string is the class. @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, props = {}, ...children) {
  const element = document.createElement(tag);
  for (const [key, value] of Object.entries(typeof props === 'string' ? { class: props || null } : props)) {
    if (value === null || value === undefined || (value === false && !key.startsWith('aria-'))) continue;
    if (key.startsWith('on')) element.addEventListener(key.slice(2), /** @type {EventListener} */ (value));
    else if (key === 'style') for (const [name, text] of Object.entries(value)) element.style.setProperty(name, text);
    else element.setAttribute(key, `${value}`);
  }
  element.append(...nodesOf(children));
  return element;
}

/** Runs `change`, then gives the focus back to the element with the same `data-key`, if it was replaced.
 * @param {Element} parent @param {() => void} change */
export function keepingFocus(parent, change) {
  const focused = document.activeElement;
  const key = focused instanceof HTMLElement && parent.contains(focused) && focused.dataset.key;
  change();
  const heir = key && !focused.isConnected && parent.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (heir instanceof HTMLElement) heir.focus({ preventScroll: true });
}

/** Replaces the children. @param {Element} parent @param {...Child} children */
export function fill(parent, ...children) {
  keepingFocus(parent, () => parent.replaceChildren(...nodesOf(children)));
}

/** @param {HTMLCanvasElement} canvas @param {CanvasRenderingContext2DSettings} [settings] */
export function contextOf(canvas, settings) {
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d', settings));
}

/** Calls back whenever the element's size changes, until the signal.
 * @param {Element} element @param {() => void} callback @param {AbortSignal} signal */
export function onResize(element, callback, signal) {
  const observer = new ResizeObserver(callback);
  observer.observe(element);
  signal.addEventListener('abort', () => observer.disconnect());
}
