// Other people's PS2 programs, against what PCSX2's software renderer made of them.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import test from 'node:test';

import { PNG } from 'pngjs';

import { startDaemon } from './support/daemon.js';
import { memoryOf } from './support/gs.js';

const folder = process.env.CORPUS && path.join(process.env.CORPUS, 'gs');
const options = { skip: !folder && 'CORPUS is not set' };
const daemon = folder && (await startDaemon(['--maps', folder]));
const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');

// docs/dumps.md explains each of these. The rest must equal PCSX2's picture and memory.
const GRADIENTS = ['sdk-cube', 'sdk-teapot', 'line-7', 'line-8', 'rov-blend', 'rov-tex-z-date', 'rov2-0', 'z-prec', 'triangle-1-aa', 'line-4-aa'];
const UNFINISHED = ['hline', 'line-4', 'texture-shuffle'];
const LEAST_SHARES = { 'sample-bilinear': 0.98, 'page-wrap-scissor': 0.96 };

function* dumps() {
  for (const line of readFileSync(path.join(folder, 'expected.tsv'), 'utf8').trim().split('\n').slice(1)) {
    const [file, vsyncs, fbp, fbw, psm, width, height, picture, rgba, vram] = line.split('\t');
    const view = { step: vsyncs - 1, memory: { fbp: +fbp, fbw: +fbw, psm: +psm }, width: +width, height: +height };
    yield { name: file.split('.')[0], file, view, picture, rgba, vram };
  }
}

/** A pixel is drawn if it is not black in either picture. */
function compare(ours, theirs) {
  const counts = { drawn: 0, unequal: 0, far: 0 };
  for (let i = 0; i < ours.length; i += 4) {
    const distance = Math.max(Math.abs(ours[i] - theirs[i]), Math.abs(ours[i + 1] - theirs[i + 1]), Math.abs(ours[i + 2] - theirs[i + 2]));
    counts.drawn += distance + ours[i] + ours[i + 1] + ours[i + 2] > 0;
    counts.unequal += distance > 0;
    counts.far += distance > 2;
  }
  return counts;
}

test("each dump equals PCSX2's result, or is as near as its gradients allow", options, async (t) => {
  for (const { name, file, view, picture, rgba, vram } of dumps()) {
    const { bytes } = await daemon.shot(file, view);
    const { drawn, unequal, far } = compare(bytes, PNG.sync.read(readFileSync(path.join(folder, picture))).data);
    const same = [sha256(bytes) === rgba, sha256(await memoryOf(daemon, file, { step: view.step })) === vram];
    t.diagnostic(`${name}: ${drawn} drawn, ${unequal} unequal, ${far} by over 2; RGBA ${same[0]}, memory ${same[1]}`);
    if ([...GRADIENTS, ...UNFINISHED].includes(name) || name in LEAST_SHARES) assert.ok(1 - far / drawn >= (LEAST_SHARES[name] ?? 0.99), name);
    else assert.deepEqual(same, [true, true], name);
  }
});

test('each is the same on the reference, on GL and as an exported draw list', options, async () => {
  for (const { name, file, view } of dumps()) {
    if (name.startsWith('rov')) continue; // thousands of passes, which take llvmpipe most of a minute
    const soft = await daemon.hashes(file, view);
    assert.deepEqual(await daemon.hashes(file, { ...view, backend: 'reference' }), soft, name);
    if (/^(sdk-cube|hw-|texture-|frame-|aa1)/.test(name)) {
      assert.deepEqual(await daemon.hashes(file, { ...view, backend: 'gl' }), soft, name);
      assert.deepEqual(await daemon.hashes(await daemon.drawlist(file, view)), soft, name);
    }
  }
});

test("a history ends on the pixel's colour, through both circuits and their merge", options, async () => {
  const fileOf = (wanted) => [...dumps()].find(({ name }) => name === wanted).file;
  // The second has one circuit, which it merges with the background; an upload made its pixel.
  for (const [name, step, x, y, count, owner] of [['sdk-teapot', 3, 547, 185, 2, 2], ['hw-texamerge', 0, 60, 60, 1, 0]]) {
    const { fragments, id } = (await daemon.ok('POST', '/v1/pixel', { map: fileOf(name), step, x, y })).json();
    const { kind, color, circuits } = fragments.at(-1);
    assert.deepEqual([kind, circuits.length, id, color.slice(0, 3)], ['merge', count, owner, (await daemon.shot(fileOf(name), { step })).rgb(x, y)], name);
  }
});
