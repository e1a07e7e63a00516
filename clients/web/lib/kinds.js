// What each kind of map can be asked for, beyond what its description says. A kind or a field that
// is missing here still works: whatever the address holds is shown and passed on.

/** A field with no `example` is a switch. @typedef {{key: string, label: string, example?: string}} OwnField */

/** @type {Record<string, {effects?: string[], fields?: OwnField[]} | undefined>} */
export const KINDS = {
  scene: { effects: ['fog', 'shades', 'feedback', 'noise', 'fade'] },
  draw: { effects: ['fog'] },
  dump: { effects: ['fog'], fields: [{ key: 'memory', label: 'Memory', example: 'FBP,FBW,PSM' }] },
  room: {
    fields: [
      { key: 'flags', label: 'Flags', example: '0x0000' },
      { key: 'open_doors', label: 'Open doors', example: 'none, or 0,2' },
      { key: 'layer_mode', label: 'Layer mode', example: 'its own' },
      { key: 'blockset', label: 'Blockset', example: 'its own' },
      { key: 'dark_world', label: 'Dark world' },
      { key: 'attic_bombed', label: 'Attic bombed' },
    ],
  },
};
