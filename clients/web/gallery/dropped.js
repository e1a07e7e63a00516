// What was dropped or chosen, as the maps that it makes.
import { writeTar } from '../lib/tar.js';

/** @typedef {{path: string, file: File}} Placed */
/** @typedef {{name: string, content: Blob}} Parcel */

/** Files that are no map, but that one may name. */
const COMPANION = /\.(mtl|bin|png|jpe?g|webp|tga|bmp|dds|gif|psd|npy|raw)$/i;

/** @param {FileSystemEntry} entry @returns {Promise<Placed[]>} */
async function filesUnder(entry) {
  if (entry.name.startsWith('.')) return [];
  if (entry.isFile) return [{ path: entry.fullPath.slice(1), file: await new Promise((/** @type {FileCallback} */ resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject)) }];
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @type {Placed[]} */
  const found = [];
  // A folder is listed in batches, until an empty one.
  for (let batch; (batch = await new Promise((/** @type {FileSystemEntriesCallback} */ resolve, reject) => reader.readEntries(resolve, reject))).length;)
    found.push(...(await Promise.all(batch.map(filesUnder))).flat());
  return found;
}

/** @param {Iterable<File>} files @returns {Placed[]} */
export const loose = (files) => [...files].map((file) => ({ path: file.name, file }));

/** Call it while the drop is being handled: its items are gone afterwards. @param {DataTransfer} transfer */
export async function droppedFiles({ items, files }) {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  return entries.some(({ isDirectory }) => isDirectory) ? (await Promise.all(entries.map(filesUnder))).flat() : loose(files);
}

/** Files that come with companions are one map, named after their folder or their model. Otherwise each is its own.
 * @param {Placed[]} files @returns {Parcel[]} */
export function parcelsOf(files) {
  const maps = files.filter(({ path }) => !COMPANION.test(path));
  if (files.length < 2 || maps.length === files.length) return files.map(({ path, file }) => ({ name: path, content: file }));
  const tops = new Set(files.map(({ path }) => path.split('/')[0]));
  const main = maps.find(({ path }) => /\.(json|gltf|glb|obj|dae|fbx|ply|stl)$/i.test(path)) ?? files[0];
  return [{ name: tops.size === 1 ? [...tops][0] : main.file.name, content: writeTar(files.sort((a, b) => (a.path < b.path ? -1 : 1))) }];
}
