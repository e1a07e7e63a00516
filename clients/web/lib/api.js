// Every request that the dashboard makes. Paths are relative, so a proxy may serve it under a prefix.

/** @typedef {Record<string, string | number | null | undefined>} Query */

export class ApiError extends Error {
  /** @param {string} code the daemon's, or `unavailable` if it gave none @param {string} detail */
  constructor(code, detail) {
    super(detail);
    this.code = code;
  }
}

const unreachable = () => new ApiError('unavailable', 'The daemon did not answer. Check that refshotd is still running.');

/** A proxy's errors are not problem JSON. @param {number} status @param {string} body */
function problem(status, body) {
  try {
    const { code = 'unavailable', detail = body } = JSON.parse(body);
    return new ApiError(code, detail);
  } catch {
    return new ApiError('unavailable', `The server answered with status ${status}.`);
  }
}

/** For a request that relied on the cookie, which may have expired. @param {ApiError} error */
function withSessionChecked(error) {
  if (error.code === 'no_token') dispatchEvent(new Event('signedout'));
  return error;
}

/** Leaves commas, colons and slashes readable, and empty values out. @param {Query | URLSearchParams} query */
export function queryString(query) {
  /** @param {string | number} text */
  const encode = (text) => encodeURIComponent(text).replace(/%2C|%3A|%2F/g, decodeURIComponent);
  const pairs = query instanceof URLSearchParams ? [...query] : Object.entries(query);
  const text = pairs.flatMap(([key, value]) => (value || value === 0 ? `${encode(key)}=${encode(value)}` : [])).join('&');
  return text && `?${text}`;
}

/**
 * A request with a body is a POST unless it says otherwise.
 * @param {string} path
 * @param {{method?: string, body?: object, token?: string, signal?: AbortSignal}} [options]
 */
export async function request(path, { method, body, token, signal } = {}) {
  const sending = body && { method: 'POST', body: JSON.stringify(body), headers: { 'Content-Type': 'application/json' } };
  const reply = await fetch(path, { ...sending, ...(method && { method }), ...(token && { headers: { Authorization: `Bearer ${encodeURI(token)}` } }), signal }).catch((error) => {
    throw signal?.aborted ? error : unreachable();
  });
  if (reply.ok) return reply;
  const error = problem(reply.status, await reply.text());
  throw token ? error : withSessionChecked(error);
}

/** @param {string} path @param {Query} [query] @param {AbortSignal} [signal] @returns {Promise<any>} */
export async function get(path, query = {}, signal) {
  return (await request(path + queryString(query), { signal })).json();
}

/** @param {string} path @param {object} body @returns {Promise<any>} */
export async function post(path, body) {
  return (await request(path, { body })).json();
}

/** @param {string} name */
export const mapPath = (name) => `v1/maps/${encodeURIComponent(name)}`;

/** @param {string} hash */
export const imagePath = (hash) => `v1/images/${hash}`;

/** The daemon's address as a command line would give it. */
export const serverUrl = () => new URL('.', location.href).href.slice(0, -1);

/**
 * Uses XMLHttpRequest, as fetch cannot report an upload's progress.
 * @param {string} name @param {Blob} file @param {(share: number) => void} onProgress @param {AbortSignal} signal
 * @returns {Promise<{map: import('./types.js').MapInfo, replaced: boolean}>}
 */
export function uploadMap(name, file, onProgress, signal) {
  return new Promise((resolve, reject) => {
    const xhr = new XMLHttpRequest();
    xhr.open('PUT', mapPath(name));
    xhr.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    xhr.onload = () => {
      if (xhr.status >= 300) reject(withSessionChecked(problem(xhr.status, xhr.responseText)));
      else resolve({ map: JSON.parse(xhr.responseText), replaced: xhr.status === 200 });
    };
    xhr.onerror = () => reject(new ApiError('unavailable', 'It could not be sent. Check the size limit, and that refshotd is running.'));
    xhr.onabort = () => reject(signal.reason);
    signal.addEventListener('abort', () => xhr.abort());
    xhr.send(file);
  });
}

/** @param {unknown} error */
export const isAbort = (error) => error instanceof DOMException && error.name === 'AbortError';

/** Whether the daemon is away or busy, so that the same request may soon work. @param {unknown} error */
export const isPassing = (error) => error instanceof ApiError && ['unavailable', 'busy', 'stopping', 'no_store'].includes(error.code);

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
