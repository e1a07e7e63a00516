// Numbers, times and names as people read them.
import { h } from './dom.js';

/** @param {number} value */
export const number = (value) => value.toLocaleString('en-US');

/** @param {number} count @param {string} noun */
export const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? '' : 's'}`;

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {number} bytes */
export const size = (bytes) => (bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`);

/** Shortens a hash, with or without its prefix, and leaves anything else alone. @param {string} text */
export const shortened = (text) => text.replace(/^((?:sha256:)?[0-9a-f]{8})[0-9a-f]{24,}$/, '$1');

/** @type {[Intl.RelativeTimeFormatUnit, number][]} */
const UNITS = [['year', 31536e3], ['month', 2592e3], ['day', 86400], ['hour', 3600], ['minute', 60]];
const relative = new Intl.RelativeTimeFormat('en', { numeric: 'auto' });

/** @param {string} stamp */
export function ago(stamp) {
  const date = new Date(stamp);
  const seconds = (Date.now() - date.getTime()) / 1000;
  const unit = UNITS.find(([, length]) => seconds >= length);
  return h('time', { datetime: stamp, title: date.toLocaleString() },
    unit ? relative.format(-Math.floor(seconds / unit[1]), unit[0]) : 'just now');
}

/** A test for names that hold every word of the search. @param {string} search */
export function matcher(search) {
  const words = search.toLowerCase().split(/\s+/);
  return (/** @type {string} */ name) => words.every((word) => name.toLowerCase().includes(word));
}

/** Puts step-2 before step-10. */
export const byName = new Intl.Collator('en', { numeric: true }).compare;

/** @param {number} value @param {number} low @param {number} high */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** Quotes a word for a POSIX shell, if it needs it. @param {string} word */
export const shellWord = (word) => (/^[\w.:/,=@+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** Takes a whole number as `number` writes it. Other text stays as it is. @param {string} text */
export const withoutGrouping = (text) => (/^\d{1,3}([,\s]\d{3})+$/.test(text) ? text.replace(/\D/g, '') : text);

/** A draw or an event, with its step if that is not the one on show. @param {string} name @param {number | undefined} step @param {number} shown */
export const ofStep = (name, step, shown) => (step === undefined || step === shown ? name : `${name} of step ${step}`);
