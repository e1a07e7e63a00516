// drawdiff on seeded games: one is disguised in every harmless way at once, and has a fault planted. GAMES says how many.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { isDeepStrictEqual } from 'node:util';

import { startDaemon } from './support/daemon.js';
import { FAULTS, dumpOf, frameOf, seeded } from './support/port.js';
import { range } from './support/replay.js';

const daemon = await startDaemon();
const GAMES = Number(process.env.GAMES ?? (process.env.SANITIZE ? 1 : 8));
const compare = async (port) => (await daemon.ok('POST', '/v1/drawdiff', { a: 'console', b: (await daemon.put('port', port)).name })).json();

test('the fault is named first and alone, and a disguise raises no alarm', async (t) => {
  const misses = [];
  for (let seed = 1; seed <= GAMES; seed++) {
    const random = seeded(1000 + seed);
    const [offset, steps] = [random(3), range(3, (step) => frameOf(seed, step))];
    const frames = [steps[offset]];
    await daemon.put('console', dumpOf(frames));
    const harmless = await compare(dumpOf(steps, random));
    assert.deepEqual([harmless.offset, harmless.differences.map(({ text }) => text)], [offset, []], `seed ${seed}`);
    for (const [name, plant] of Object.entries(FAULTS)) {
      const [change, expected] = plant(random, frames);
      const found = await compare(dumpOf(steps.map(change), random));
      const [first = {}] = found.differences;
      if (found.offset !== offset || found.differences.length !== 1 || !isDeepStrictEqual({ ...first, ...expected }, first))
        misses.push(`seed ${seed}, ${name}: offset ${found.offset} for ${offset}; ${found.differences.map(({ text, pixels }) => `${text} (${pixels})`).join(' | ')}`);
    }
  }
  const planted = GAMES * Object.keys(FAULTS).length;
  t.diagnostic(`${planted - misses.length} of ${planted} faults were named first and alone, at the right offset`);
  assert.deepEqual(misses, []);
});
