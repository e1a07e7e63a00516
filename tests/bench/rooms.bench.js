// Every room of a made-up ROM against 300 shots of `field`: each to PNG, over HTTP, from one daemon.
import { spawnSync } from 'node:child_process';

import { ROOMS, Rom, furnish } from '../http/support/rom.js';
import { withDaemon } from './daemon.js';

const [FIELD_SHOTS, OBJECTS, ROUNDS] = [300, 150, 3];

/**
 * Milliseconds to fetch them one after another.
 * @param {string[]} urls
 */
function timeOf(urls) {
  const start = performance.now();
  const { status } = spawnSync('curl', ['--fail', '--fail-early', '--silent', '--show-error', '--noproxy', '*', ...urls], { stdio: ['ignore', 'ignore', 'inherit'] });
  if (status !== 0) throw new Error(`curl exited with ${status}`);
  return performance.now() - start;
}

let seed = 8;
const rom = furnish(new Rom({ moved: true }), OBJECTS, (limit) => (seed = (seed * 48271) % 2147483647) % limit);
await withDaemon({ 'game.sfc': rom.bytes }, ['--shot-cache', '0'], (url) => {
  const sides = [
    Array.from({ length: ROOMS }, (_, room) => `${url}/v1/shot?map=game.sfc&room=${room}`),
    Array.from({ length: FIELD_SHOTS }, (_, step) => `${url}/v1/shot?map=field&step=${step}`),
  ];
  const best = [Infinity, Infinity];
  for (let round = 0; round < ROUNDS; round++) for (const [i, urls] of sides.entries()) best[i] = Math.min(best[i], timeOf(urls));
  const [rooms, field] = best;
  console.log(`${ROOMS} rooms of ${OBJECTS} objects to PNG: ${rooms.toFixed(0)} ms; ${FIELD_SHOTS} field shots: ${field.toFixed(0)} ms: ${(rooms / field).toFixed(2)} times (target 1)`);
});
