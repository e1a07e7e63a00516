// Tar files, which the daemon sends and takes.

const BLOCK = 512;

/** The members by name. The daemon's have short names. @param {ArrayBuffer} tar */
export function readTar(tar) {
  /** @param {number} at @param {number} length */
  const textAt = (at, length) => new TextDecoder().decode(new Uint8Array(tar, at, length)).replace(/\0.*/s, '');
  /** @type {Record<string, ArrayBuffer>} */
  const members = {};
  for (let at = 0, size = 0; at < tar.byteLength && textAt(at, 100); at += BLOCK * (1 + Math.ceil(size / BLOCK))) {
    size = parseInt(textAt(at + 124, 12), 8);
    members[textAt(at, 100)] = tar.slice(at + BLOCK, at + BLOCK + size);
  }
  return members;
}

/** @param {string} type @param {Blob} content */
function member(type, content) {
  const header = new Uint8Array(BLOCK);
  /** @param {number} at @param {string} text */
  const put = (at, text) => header.set(new TextEncoder().encode(text), at);
  put(0, 'file');
  put(100, '0000644');
  put(124, content.size.toString(8).padStart(11, '0'));
  put(148, `${' '.repeat(8)}${type}`);
  put(257, 'ustar\u000000');
  put(148, `${header.reduce((sum, byte) => sum + byte, 0).toString(8).padStart(6, '0')}\0`);
  return [header, content, new Uint8Array(-content.size & (BLOCK - 1))];
}

/** A pax record, which starts with its own length. @param {string} path */
function pathRecord(path) {
  const rest = new Blob([` path=${path}\n`]);
  return new Blob([`${rest.size + `${rest.size + `${rest.size}`.length}`.length}`, rest]);
}

/** The files are not read until it is. @param {{path: string, file: Blob}[]} files */
export function writeTar(files) {
  return new Blob([...files.flatMap(({ path, file }) => [...member('x', pathRecord(path)), ...member('0', file)]), new Uint8Array(2 * BLOCK)]);
}
