// A shot's fields, held as a query, and the other forms that they take.
//
// Fields that belong to some kind of map, or are not known, are passed on untouched. One whose
// value is an object or a list is held as JSON text, and travels in a body.
import { queryString, request, serverUrl } from './api.js';
import { shellWord, shortened } from './format.js';
import { SHOT_FIELDS } from './shot-fields.js';

export const COMMON_FIELDS = SHOT_FIELDS.filter(({ kind }) => !kind).map(({ key }) => key);

/** Past this, a list of hidden objects would not fit in a request's first line. */
const LONGEST_QUERY = 4000;

/** @param {URLSearchParams} fields @param {...string} keys */
export function without(fields, ...keys) {
  return new URLSearchParams([...fields].filter(([key]) => !keys.includes(key)));
}

/** The fields that say which frame, and not how it is looked at. @param {URLSearchParams} fields */
export const momentOf = (fields) => without(fields, 'buffer', 'show', 'highlight');

/** @param {URLSearchParams} fields @param {string} key @returns {unknown} */
function valueOf(fields, key) {
  const text = fields.get(key) ?? '';
  const form = SHOT_FIELDS.find((field) => field.key === key)?.form;
  if (form === 'text' || form === 'choice') return text;
  if (form === 'vector') return text.split(',').map(Number);
  if (form === 'names') return key === 'animation' ? text : fields.getAll(key).flatMap((item) => (key === 'off' ? item.split(',') : item));
  try {
    return /^([[{]|([\d.]+|true|false)$)/.test(text) ? JSON.parse(text) : text;
  } catch {
    return text;
  }
}

/** @param {URLSearchParams} fields */
const asObject = (fields) => Object.fromEntries([...fields.keys()].map((key) => [key, valueOf(fields, key)]));

/** @param {string} route @param {URLSearchParams} fields */
function asRequest(route, fields) {
  const isLong = `${fields}`.length > LONGEST_QUERY;
  const inBody = [...fields.keys()].filter((key) =>
    (COMMON_FIELDS.includes(key) ? key === 'hide' && isLong : typeof valueOf(fields, key) === 'object'));
  const body = inBody.length ? Object.fromEntries(inBody.map((key) => [key, valueOf(fields, key)])) : undefined;
  return { path: `v1/${route}${queryString(without(fields, ...inBody))}`, body };
}

/** @param {string} route @param {URLSearchParams} fields
 * @param {Record<string, string>} more @param {AbortSignal} signal */
export function ask(route, fields, more, signal) {
  const { path, body } = asRequest(route, new URLSearchParams([...fields, ...Object.entries(more)]));
  return request(path, { body, signal });
}

/** A name for the shot that is safe in a file system. @param {URLSearchParams} fields */
export function shotName(fields) {
  const map = shortened(fields.get('map') ?? '').replace(/\.\w+$/, '');
  const own = [...without(fields, ...COMMON_FIELDS).values()];
  return [map, ...own.filter((text) => /^\d\w*$/.test(text)), fields.get('camera'), fields.get('step'), fields.get('buffer')].filter(Boolean).join('-')
    .replace(/[^\p{L}\p{N}_]+/gu, '-').replace(/^-|-$/g, '').slice(0, 80) || 'shot';
}

/** @param {URLSearchParams} fields @param {boolean} needsToken */
export function curlLine(fields, needsToken) {
  const { path, body } = asRequest('shot', fields);
  const words = ['-o', `${shotName(fields)}.png`, `${serverUrl()}/${path}`, ...(body ? ['-d', JSON.stringify(body)] : [])];
  return `curl --fail ${needsToken ? '-H "Authorization: Bearer $REFSHOT_TOKEN" ' : ''}${words.map(shellWord).join(' ')}`;
}

/** @param {URLSearchParams} fields */
export function suiteEntry(fields) {
  const shot = momentOf(fields);
  const members = Object.entries({ name: shotName(shot), ...asObject(shot) });
  return `{${members.map(([key, value]) => `${JSON.stringify(key)}: ${JSON.stringify(value)}`).join(', ')}}`;
}

/** Gives back the 4:3 that a reply has rounded to 1.33333333333. @param {number} aspect */
function asRatio(aspect) {
  for (let down = 1; down <= 4096; down++)
    if (Math.abs(Math.round(aspect * down) / down - aspect) < 1e-10 * aspect) return `${Math.round(aspect * down)}:${down}`;
  return `${aspect}`;
}

/** The fields that ask for a recorded shot again. @param {import('./types.js').ShotRequest} recorded */
export function fieldsOf({ camera, ...recorded }) {
  const fields = new URLSearchParams();
  const flat = { ...recorded, ...(typeof camera === 'object' ? camera : { camera }), aspect: asRatio(recorded.aspect) };
  for (const [key, value] of Object.entries(flat)) {
    if (value === undefined || (key === 'step' && value === 0) || (key === 'up' && `${value}` === '0,0,0')) continue;
    if (key === 'hide' && Array.isArray(value)) for (const name of value) fields.append(key, name);
    else fields.set(key, typeof value === 'object' && !COMMON_FIELDS.includes(key) ? JSON.stringify(value) : `${value}`);
  }
  return fields;
}
