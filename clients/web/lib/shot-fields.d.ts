// The daemon writes this module from its table of shot fields.

export interface ShotField {
  key: string;
  form: 'whole' | 'number' | 'ratio' | 'hex' | 'switch' | 'choice' | 'text' | 'vector' | 'names' | 'json';
  /** The only kind of map that takes it. One with a label has an input in that kind's panel. */
  kind?: string;
  label?: string;
  example?: string;
  /** Filling this one in clears that. */
  rival?: string;
}

export const SHOT_FIELDS: ShotField[];
