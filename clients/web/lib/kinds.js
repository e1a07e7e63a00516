// What each kind of map can be asked for, beyond what its description says. A kind that is missing
// here still works: whatever the address holds is shown and passed on.
import { SHOT_FIELDS } from './shot-fields.js';

/** @type {Record<string, string[] | undefined>} */
export const EFFECTS = { scene: ['fog', 'shades', 'feedback', 'noise', 'fade'], draw: ['fog'], dump: ['fog'] };

/** The fields that have an input in the kind's panel, switches last. @param {string} kind */
export const ownFields = (kind) => SHOT_FIELDS.filter((field) => field.kind === kind && field.label)
  .sort((a, b) => Number(a.form === 'switch') - Number(b.form === 'switch'));
