// refshot diff, against pixelmatch and pngjs.
import assert from 'node:assert/strict';
import { readFileSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';

import pixelmatch from 'pixelmatch';
import { PNG } from 'pngjs';

import { randomSource } from '../http/support/daemon.js';
import { encodePng } from '../http/support/files.js';
import { Workspace } from './support/client.js';

const { CORPUS } = process.env;
const skip = !CORPUS && 'CORPUS is not set';

const flat = (width, height, color) => encodePng(width, Array(width * height).fill(color));

async function count(space, expected, ...words) {
  const { different } = (await space.run(expected ? 1 : 0, ['diff', '--json', ...words])).json();
  assert.equal(different, expected, words.join(' '));
}

test("the counts of pixelmatch's own test pictures", { skip }, async () => {
  const [keys, ...rows] = readFileSync(path.join(CORPUS, 'diff/expected.tsv'), 'utf8').trim().split('\n').map((line) => line.split('\t'));
  assert.equal(rows.length, 12);
  for (const row of rows.map((cells) => Object.fromEntries(keys.map((key, i) => [key, cells[i]])))) {
    const files = [row.a, row.b].map((name) => path.join(CORPUS, 'diff', name));
    const flags = ['--threshold', row.threshold, ...(row.include_aa === 'true' ? ['--include-aa'] : [])];
    await count(new Workspace(), Number(row.mismatch_v7_2_0), ...files, ...flags);
    await count(new Workspace(), Number(row.exact_rgba), ...files);
  }
});

test('random pictures count as in pixelmatch, whatever their filters', async () => {
  const random = randomSource(5);
  for (let round = 0; round < 40; round++) {
    const [width, height] = [1 + random(70), 1 + random(40)];
    const isOpaque = round % 2 === 0;
    const color = () => [random(256), random(256), random(256), isOpaque || random(2) ? 255 : random(256)];
    const palette = [color(), color(), color()];
    const a = Array.from({ length: width * height }, (_, i) => (random(9) ? palette[(((i % width) + i / width) >> 3) % 3] : color()));
    const nudge = (level, c) => (c === 3 ? level : Math.max(0, Math.min(255, level + random(61) - 30)));
    const b = a.map((pixel) => (random(4) ? pixel : random(3) ? pixel.map(nudge) : color()));
    const [first, second] = [a, b].map((pixels) => Buffer.from(pixels.flat()));
    const encode = (data, filterType) => PNG.sync.write({ width, height, data }, { filterType, colorType: isOpaque ? 2 : 6 });
    const space = new Workspace({ 'a.png': encode(first, round % 5), 'b.png': encode(second, random(5)) });
    const [threshold, includeAA] = [random(30) / 100, random(3) === 0];
    const expected = pixelmatch(first, second, null, width, height, { threshold, includeAA });
    await count(space, expected, 'a.png', 'b.png', '--threshold', `${threshold}`, ...(includeAA ? ['--include-aa'] : []));
    await count(space, a.filter((pixel, i) => `${pixel}` !== `${b[i]}` && (pixel[3] || b[i][3])).length, 'a.png', 'b.png');
  }
});

test('all of PngSuite reads as stored', { skip }, async () => {
  const names = readdirSync(path.join(CORPUS, 'pngsuite')).filter((name) => name.endsWith('.png'));
  assert.equal(names.length, 161);
  const space = new Workspace();
  for (const name of names) {
    const file = path.join(CORPUS, 'pngsuite', name);
    const isDeep = name.endsWith('16.png');
    const { width, height, data } = PNG.sync.read(readFileSync(file), { skipRescale: isDeep });
    space.write('plain.png', PNG.sync.write({ width, height, data: Buffer.from([...data].map((v) => (isDeep ? v >> 8 : v))) }));
    await count(space, 0, file, 'plain.png');
  }
});

test('two 16-bit pictures are compared in all 16 bits', async () => {
  const deep = (level) => PNG.sync.write({ width: 1, height: 1, data: Buffer.from(new Uint16Array([level, 0, 0, 65535]).buffer) }, { bitDepth: 16 });
  const space = new Workspace({ 'a.png': deep(0x1200), 'b.png': deep(0x1201) });
  await count(space, 1, 'a.png', 'b.png');
  await count(space, 0, 'a.png', 'b.png', '--tolerance', '1');
});

test('colour does not count where both pictures have an alpha of 0', async () => {
  const alphas = [[0, 0], [0, 1], [1, 0], [1, 1], [0, 0]];
  // Each row has whole stretches and a remainder.
  const side = (which) => encodePng(35, Array.from({ length: 70 }, (_, i) => [200 * which, 9, 9, alphas[i % 5][which]]));
  const space = new Workspace({ 'a.png': side(0), 'b.png': side(1), 'red.png': flat(8, 8, [255, 0, 0, 0]), 'blue.png': flat(8, 8, [0, 0, 255, 0]) });
  const { different, hidden } = (await space.run(1, 'diff a.png b.png --json')).json();
  assert.deepEqual([different, hidden], [42, 28]);
  await count(space, 42, 'a.png', 'b.png', '--tolerance', '5');
  assert.match((await space.run(0, 'diff red.png blue.png')).out, /not counted: 64 [^]*0 of 64 pixels/);
});

test('a 16-bit pixel is transparent only if all 16 bits of its alpha are 0', async () => {
  const deep = (...channels) => PNG.sync.write({ width: 1, height: 1, data: Buffer.from(new Uint16Array(channels).buffer) }, { bitDepth: 16 });
  for (const [first, second, expected] of [[0, 0, 0], [1, 1, 1], [0, 255, 1], [256, 256, 1]])
    await count(new Workspace({ 'a.png': deep(0, 0, 0, first), 'b.png': deep(65535, 0, 0, second) }), expected, 'a.png', 'b.png');
});

test('tolerances, allowances and masks', async () => {
  const pixels = Array.from({ length: 400 }, (_, i) => [i < 10 ? 103 : i === 399 ? 104 : 100, 0, 0, 255]);
  const space = new Workspace({ 'a.png': flat(20, 20, [100, 0, 0, 255]), 'b.png': encodePng(20, pixels) });
  const diff = async (code, flags) => (await space.run(code, `diff a.png b.png --json ${flags}`)).json();
  assert.equal((await diff(1, '--tolerance 2')).different, 11);
  assert.deepEqual((await diff(1, '--tolerance 3.0')).box, [19, 19, 1, 1]);
  assert.equal((await diff(0, '--tolerance 4')).different, 0);
  assert.equal((await diff(1, '--max-pixels 10')).passed, false);
  assert.equal((await diff(0, '--max-pixels 11')).different, 11);
  assert.equal((await diff(1, '--max-share 0.027')).passed, false);
  assert.equal((await diff(0, '--max-share 0.0275')).passed, true);
  assert.deepEqual((await diff(1, '--mask 0,0,6,1 --mask 19,19,50,50')).box, [6, 0, 4, 1]);
});

test('unequal sizes are both named, and the difference is still drawn', async () => {
  const space = new Workspace({ 'a.png': flat(640, 448, [0, 0, 0, 255]), 'b.png': flat(640, 447, [0, 0, 0, 255]) });
  assert.match((await space.run(1, 'diff a.png b.png --max-share 1 -o d.png')).out, /640 x 448 and 640 x 447/);
  const { data, height } = PNG.sync.read(space.read('d.png'));
  assert.equal(height, 448);
  assert.deepEqual([[...data.subarray(0, 3)], [...data.subarray(-4, -1)]], [[192, 192, 192], [255, 0, 0]]);
});

test('a file that cannot be read is named', async () => {
  const good = flat(8, 8, [1, 2, 3, 255]);
  const flipped = Buffer.from(good.map((byte, i) => (i === good.length - 20 ? ~byte : byte)));
  const space = new Workspace({ 'a.png': good, 'cut.png': good.subarray(0, 50), 'bad.png': flipped, 'text.png': 'no' });
  await space.refuses('diff a.png cut.png', /cut\.png: damaged PNG/);
  await space.refuses('diff bad.png a.png', /bad\.png: damaged PNG/);
  await space.refuses('diff a.png text.png', /text\.png: not a PNG/);
  await space.refuses('diff a.png none.png', /none\.png: No such file/);
  await space.refuses('diff a.png a.png --threshold 2', /--threshold: expected a number from 0 to 1/);
  await space.refuses('diff a.png', /usage/);
});
