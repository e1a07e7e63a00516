// What each kind of map can be asked for, beyond what its description says. A kind or a field that
// is missing here still works: whatever the address holds is shown and passed on.

/** A field with no `example` is a switch. Filling one in clears its `rival`.
 * @typedef {{key: string, label: string, example?: string, rival?: string}} OwnField */

/** @type {Record<string, {effects?: string[], fields?: OwnField[]} | undefined>} */
export const KINDS = {
  scene: { effects: ['fog', 'shades', 'feedback', 'noise', 'fade'] },
  draw: { effects: ['fog'] },
  dump: { effects: ['fog'], fields: [{ key: 'memory', label: 'Memory', example: 'FBP,FBW,PSM' }] },
  room: {
    fields: [
      { key: 'flags', label: 'Flags in play', example: 'chest 0: 0x0100', rival: 'save_flags' },
      { key: 'save_flags', label: 'Saved flags', example: 'chest 0: 0x0010', rival: 'flags' },
      { key: 'open_doors', label: 'Open doors', example: 'none, or 0,2' },
      { key: 'layer_mode', label: 'Layer mode', example: 'its own' },
      { key: 'blockset', label: 'Blockset', example: 'its own' },
      { key: 'dark_world', label: 'Dark world' },
      { key: 'attic_bombed', label: 'Attic bombed' },
    ],
  },
};
