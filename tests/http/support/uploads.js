// Uploads of a chosen size.
import { createHash } from 'node:crypto';

import { drawMap, grey } from './maps.js';

/** A map of that grey, padded to about that size. */
export const level = (n, mebibytes) => JSON.stringify(drawMap([], { clear: grey(n) })) + ' '.repeat(mebibytes << 20);

/** Uploads it with no name. Gives its hash name. */
export const byHash = async (daemon, content) => (await daemon.put(`sha256:${createHash('sha256').update(content).digest('hex')}`, content)).hash;
