// Screenshots from a user's own engine, made here by arithmetic on a shot; and the guards of depth, fog and alpha.
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { test } from 'node:test';
import { PNG } from 'pngjs';

import { startDaemon } from '../http/support/daemon.js';
import { encodePng } from '../http/support/files.js';
import { BROWN_HAZE, RED, drawMap, sprite } from '../http/support/maps.js';
import { range } from '../http/support/replay.js';
import { Workspace, hall } from './support/client.js';

const daemon = await startDaemon();
const [WIDTH, HEIGHT] = [128, 112];

/** `colorAt` has the shot and a pixel of the screenshot. */
async function held(map, colorAt, { compare, size: [width, height] = [WIDTH, HEIGHT], from = {} } = {}) {
  const picture = await daemon.shot(map, { width: WIDTH, height: HEIGHT, ...from });
  const image = encodePng(width, range(width * height, (i) => [...colorAt(picture, i % width, Math.floor(i / width)), 255].slice(0, 4)));
  return (await daemon.ok('POST', '/v1/compare', { shot: { map, width: WIDTH, height: HEIGHT }, image: image.toString('base64'), compare })).json();
}

const same = (p, x, y) => p.rgb(x, y);
const inside = (p, x, y) => (x >= 0 && x < WIDTH && y >= 0 && y < HEIGHT ? p.rgb(x, y) : [0, 0, 0]);
const gained = (gain) => (color) => color.map((value) => Math.min(255, Math.round(value * gain)));

test('it says where it differs, on what, and by how much', async () => {
  const crate = (await daemon.shot(hall())).where(([r, g]) => r > g).length;
  const verdict = await held(hall(), (p, x, y) => (x === 3 && y === 4 ? [0, 70, 0] : p.rgb(x, y)[0] === 255 ? [252, 0, 0] : p.rgb(x, y)));
  assert.deepEqual(verdict.causes.map(({ object, change, pixels }) => [object, change, pixels]), [['crate', 'differs', crate], [null, 'differs', 1]]);
  assert.deepEqual(verdict.largest, { difference: 70, x: 3, y: 4, color: [0, 70, 0], expected: [0, 0, 0], depth: 0, fog: 255 });
  assert.deepEqual(verdict.histogram.filter(({ pixels }) => pixels), [{ from: 3, to: 4, pixels: crate }, { from: 65, to: 128, pixels: 1 }]);
  assert.deepEqual(verdict.patterns, []);
  assert.match(verdict.summary, /^\d+ pixels; the largest difference is 70, at 3,4; it differs on crate and background/);
});

test('a slip of the whole picture is named, alone or with others, and through noise', async () => {
  const noisy = (color, x, y) => color.map((value) => Math.max(value - ((x * 7 + y * 3) % 3 === 0), 0));
  for (const [colorAt, patterns, words] of [
    [(p, x, y) => inside(p, x - 1, y), [{ kind: 'shifted', by: [1, 0] }], /the picture is shifted by a pixel to the right;/],
    [(p, x, y) => inside(p, x + 1, y + 1), [{ kind: 'shifted', by: [-1, -1] }], /shifted by a pixel up and to the left;/],
    [(p, x, y) => p.rgb(x, HEIGHT - 1 - y), [{ kind: 'upside_down' }], /is upside down;/],
    [(p, x, y) => p.rgb(x, y).reverse(), [{ kind: 'red_blue_swapped' }], /has red and blue swapped;/],
    [(p, x, y) => p.rgb(x, HEIGHT - 1 - y).reverse(), [{ kind: 'upside_down' }, { kind: 'red_blue_swapped' }], /upside down, and has red/],
    [(p, x, y) => gained(2)(p.rgb(x, y)), ['gain'], /has a gain of (2|1\.99);/],
    [(p, x, y) => gained(0.5)(p.rgb(x, y)), ['gain'], /has a gain of 0\.(50|49)/],
    [(p, x, y) => (x < 40 && y > 70 ? [9, 200, 9] : p.rgb(x, y)), [], /pixels; the largest/],
    [(p, x, y) => p.rgb(x, y).map((value) => value ^ 8), [], /pixels; the largest/],
  ]) {
    for (const [map, spoil] of [['field', (color) => color], ['town', noisy]]) {
      const verdict = await held(map, (p, x, y) => spoil(colorAt(p, x, y), x, y));
      assert.deepEqual(verdict.patterns.map((each) => (each.gain ? each.kind : each)), patterns, `${map}: ${verdict.summary}`);
      assert.match(verdict.summary, words);
    }
  }
});

test('fog that is left off, or is of another colour or thickness, is named as fog', async () => {
  for (const map of ['field', 'town', 'dungeon', hall({}, { fog: BROWN_HAZE })])
    assert.match((await held(map, same, { from: { off: ['fog'] } })).summary, /the picture differs only with fog;/);
  for (const change of [{ color: [0, 0, 200] }, { far: 3000 }]) {
    const other = await daemon.shot(hall({}, { fog: { ...BROWN_HAZE, ...change } }));
    assert.deepEqual((await held(hall({}, { fog: BROWN_HAZE }), (_, x, y) => other.rgb(x, y))).patterns, [{ kind: 'fog' }]);
  }
  assert.deepEqual((await held(hall({}, { fog: BROWN_HAZE }), (p, x, y) => (p.rgb(x, y)[0] === 112 ? [0, 0, 200] : p.rgb(x, y)))).patterns, [], 'another background is no fog');
});

test('a screenshot may be a whole multiple of the size, and any other size is named', async () => {
  const tripled = (p, x, y) => p.rgb(Math.floor(x / 3), Math.floor(y / 3));
  const [size, compare] = [[3 * WIDTH, 3 * HEIGHT], { scale: 'auto' }];
  assert.equal((await held('field', tripled, { size, compare })).status, 'passed');
  assert.equal((await held('field', same, { compare })).status, 'passed');
  const spotted = await held(hall(), (p, x, y) => (x === 7 && y === 4 ? [90, 0, 0] : tripled(p, x, y)), { size, compare });
  assert.deepEqual([spotted.box, spotted.largest.color, PNG.sync.read(Buffer.from(spotted.files.color, 'base64')).width], [[2, 1, 1, 1], [10, 0, 0], WIDTH]);
  assert.match((await held('field', tripled, { size })).summary, /^384 x 336, but the reference is 128 x 112 \("scale": "auto"/);
  assert.match((await held('field', tripled, { size: [256, 336], compare })).summary, /^256 x 336, but the reference is 128 x 112;/);
});

test("a screenshot's alpha counts only if it is guarded, and it has no depth to guard", async () => {
  assert.equal((await held(hall(), (p, x, y) => p.at(x, y), { compare: { alpha: true } })).status, 'passed');
  assert.deepEqual((await held(hall(), same, { compare: { alpha: true } })).guarded, { alpha: { pixels: WIDTH * HEIGHT, most: 127 } });
  await daemon.refuses(400, /compare.depth: an image has no/, 'POST', '/v1/compare', { shot: { map: 'field' }, image: encodePng(1, [RED]).toString('base64'), compare: { depth: 0 } });
});

/** Its colour is black whatever the vertex has. */
const suiteOf = (vertex, compare) => ({ name: 'demo', shots: [{ name: 'a', compare, map: drawMap([sprite([0, 0, 4, 2], { z: 1000, fog: 100, color: [0, 0, 0, 64], ...vertex }, { depth: {}, fog: [0, 0, 0] })]) }] });

for (const flags of ['', `--store --server ${daemon.url}`]) {
  test(`depth, fog and alpha change unseen unless they are guarded, with references ${flags ? 'in the store' : 'as files'}`, async () => {
    const space = new Workspace({ 'suite.json': suiteOf() });
    await space.check(0, `--update ${flags}`);
    for (const [vertex, allowing, guarding, breach] of [
      [{ z: 1005 }, { depth: 5, fog: 0, alpha: true }, { depth: 4 }, { depth: { pixels: 8, most: 5 } }],
      [{ fog: 97 }, { depth: 0, fog: 3 }, { fog: 2 }, { fog: { pixels: 8, most: 3 } }],
      [{ color: [0, 0, 0, 65] }, { alpha: true, masks: [[0, 0, 4, 2]] }, { alpha: true }, { alpha: { pixels: 8, most: 1 } }],
    ]) {
      for (const compare of [undefined, allowing]) {
        space.write('suite.json', suiteOf(vertex, compare));
        await space.check(0, flags);
      }
      space.write('suite.json', suiteOf(vertex, guarding));
      const { guarded, different, summary } = (await space.check(1, flags)).shots.a;
      assert.deepEqual([guarded, different], [breach, 8]);
      assert.match(summary, new RegExp(`${Object.keys(breach)} differs by up to \\d in 8`));
    }
  });
}

test('a reference that lacks a guarded buffer fails until it is updated', async () => {
  const space = new Workspace({ 'suite.json': suiteOf() });
  await space.check(0, '--update');
  rmSync(space.path('refs/a.buffers'));
  await space.check(0);
  space.write('suite.json', suiteOf({}, { fog: 9, max_share: 1 }));
  assert.match((await space.check(1)).shots.a.summary, /the reference has no fog to guard: .* --update/);
  await space.check(0, '--update');
  await space.check(0);
});
