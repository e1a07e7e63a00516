// Keyboard shortcuts. A view declares its own, and the help sheet lists whichever are in force.

/**
 * `keys` are values of KeyboardEvent.key. One without `run` is only listed.
 * @typedef {{keys: string[], does: string, run?: (index: number) => void, repeats?: boolean}} Shortcut
 */

/** @type {Set<{title: string, shortcuts: Shortcut[]}>} */
export const shortcutGroups = new Set();

/** @param {string} title @param {Shortcut[]} shortcuts @param {AbortSignal} [signal] */
export function addShortcuts(title, shortcuts, signal) {
  if (signal?.aborted) return;
  const group = { title, shortcuts };
  shortcutGroups.add(group);
  signal?.addEventListener('abort', () => shortcutGroups.delete(group));
}

/** Whether the focused control has its own use for the key. @param {KeyboardEvent} event */
function isTaken({ target, key }) {
  if (!(target instanceof Element)) return false;
  if (target.matches('input:not([type=checkbox], [type=range]), select')) return true;
  if (key.startsWith('Arrow')) return target.matches('[type=range]');
  return key === ' ' && target.matches('button, summary, [type=checkbox]');
}

addEventListener('keydown', (event) => {
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
  if (isTaken(event) || document.querySelector('dialog[open]')) return;
  // Caps Lock must not turn "approve this" into "approve all".
  const letter = event.shiftKey ? event.key.toUpperCase() : event.key.toLowerCase();
  const key = event.key.length === 1 ? letter : event.key;
  const shortcut = [...shortcutGroups].flatMap((group) => group.shortcuts).find((s) => s.run && s.keys.includes(key));
  if (!shortcut) return;
  event.preventDefault();
  if (!event.repeat || shortcut.repeats) shortcut.run?.(shortcut.keys.indexOf(key));
});
