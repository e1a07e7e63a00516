import assert from 'node:assert/strict';

import { BACKENDS } from './daemon.js';

export const range = (count, valueAt = (i) => i) => Array.from({ length: count }, (_, i) => valueAt(i));
export const row = (picture, count, y = 0) => range(count, (x) => picture.at(x, y));

/** Ends a dump's step, and gives its picture, which must be the same on every back end and from the exported draw list. */
export async function replay(daemon, dump, display) {
  await daemon.put('dump', dump.vsync(display).bytes);
  const hashes = await daemon.hashes('dump');
  for (const backend of BACKENDS.slice(1)) assert.deepEqual(await daemon.hashes('dump', { backend }), hashes, backend);
  assert.deepEqual(await daemon.hashes(await daemon.drawlist('dump')), hashes, 'exported');
  return daemon.shot('dump');
}
