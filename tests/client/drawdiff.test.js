// refshot drawdiff, on files and with no daemon.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { Dump } from '../http/support/gs.js';
import { BLUE, GREEN, RED } from '../http/support/maps.js';
import { Workspace } from './support/client.js';

/** A square walks for 40 steps. `change` gives what is otherwise in a step. */
function walk(change = () => ({}), first = 0) {
  const dump = new Dump();
  for (let step = first; step < 40; step++) {
    const { x = step, color = RED, isBuried } = change(step);
    if (isBuried) dump.sprite([1, 1, 3, 3], { color: GREEN });
    dump.sprite([0, 0, 64, 32], { color: BLUE }).sprite([x, 2, x + 4, 6], { color }).vsync();
  }
  return dump.bytes;
}

const space = new Workspace({
  'console é.gs': walk(undefined, 3),
  'same.gs': walk(),
  'nudged.gs': walk((step) => ({ x: step + 1 / 16 })),
  'late.gs': walk((step) => ({ isBuried: step === 5, color: step === 38 ? GREEN : RED })),
  'buried.gs': walk((step) => ({ isBuried: step === 5 })),
});
const run = (code, port, ...flags) => space.run(code, ['drawdiff', 'console é.gs', port, ...flags]);

test('it exits as diff does', async () => {
  assert.equal((await run(0, 'same.gs')).out, 'steps 0 to 36 of console é.gs draw the same as same.gs, at an offset of 3\n');
  assert.match((await run(1, 'nudged.gs')).out, /^1 difference between step 0 of console é.gs \(A\) and step 3 of nudged.gs \(B\):\n +8 px {2}vertices {2}a vertex's x is 3.0625, was 3;/);
  assert.match((await run(2, 'nowhere.gs')).err, /nowhere.gs/);
  assert.match((await run(2, 'same.gs', '--step', '99')).err, /0 to 36/);
});

test('a tolerance hides a difference, but not that the pictures differ', async () => {
  assert.match((await run(0, 'nudged.gs', '--position-tolerance', '0.13')).out, /but 8 pixels of the last picture differ/);
});

test('a difference that shows is told before an earlier one that does not', async () => {
  const late = (await run(1, 'late.gs', '--json')).json();
  assert.deepEqual([late.offset, late.step, late.differences.map(({ kind, pixels }) => [kind, pixels])], [3, 35, [['vertices', 16]]]);
  assert.match((await run(1, 'buried.gs')).out, /step 2 .*\n +no pixel {2}extra/);
  await run(0, 'late.gs', '--step', '3', '--offset', '3');
});
