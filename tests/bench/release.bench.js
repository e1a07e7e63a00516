// This build against an earlier one, by turns. RELEASE names that one's build folder, which has its `bench` too.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

import { BUILD } from './daemon.js';

const MODELS = process.env.CORPUS ? ['small-city/scene.gltf', 'zdm2/zdm2.glb', 'house-scene/house.glb'].map((name) => `${process.env.CORPUS}/models/${name}`) : [];
const [ROUNDS, COMMANDS] = [5, 30];

/** Each scene's milliseconds on `soft`. @param {string} build @returns {[string, number][]} */
function timesOf(build) {
  const table = execFileSync(path.join(build, 'bench'), ['--section', 'cpu', '--threads', '1', ...process.argv.slice(2), ...MODELS], { encoding: 'utf8' });
  return [...table.matchAll(/^ {2}(\S+) +\d+ +([\d.]+) /gm)].map(([, scene, ms]) => [scene, Number(ms)]);
}

/** @param {string[]} builds */
function compareDrawing(builds) {
  /** @type {Map<string, number[]>} */
  const best = new Map();
  for (let round = 0; round < ROUNDS; round++) {
    for (const [side, build] of builds.entries()) {
      for (const [scene, ms] of timesOf(build)) best.set(scene, (best.get(scene) ?? [Infinity, Infinity]).map((before, i) => (i === side ? Math.min(before, ms) : before)));
    }
  }
  for (const [scene, [ours, theirs]] of best) console.log(`  ${scene.padEnd(24)} ${ours.toFixed(2)} ms against ${theirs.toFixed(2)}: ${(theirs / ours).toFixed(2)}`);
  const ratios = [...best.values()].map(([ours, theirs]) => theirs / ours);
  const mean = ratios.reduce((product, ratio) => product * ratio) ** (1 / ratios.length);
  console.log(`building and drawing on one thread: ${mean.toFixed(2)} times as fast (target 1.3), and at least ${Math.min(...ratios).toFixed(2)} (target 1)`);
}

/** @param {string[]} builds */
function compareColdShots(builds) {
  const folder = mkdtempSync(path.join(tmpdir(), 'refshot-bench-'));
  const times = builds.map(() => /** @type {number[]} */ ([]));
  for (let n = 0; n < COMMANDS; n++) {
    for (const [side, build] of builds.entries()) {
      const start = performance.now();
      execFileSync(path.join(build, 'refshot'), ['shot', 'field', '-o', path.join(folder, 'field.png')]);
      times[side].push(performance.now() - start);
    }
  }
  rmSync(folder, { recursive: true });
  const [ours, theirs] = times.map((all) => all.sort((a, b) => a - b)[COMMANDS / 2]);
  console.log(`refshot shot field, from cold: ${ours.toFixed(0)} ms against ${theirs.toFixed(0)}: ${(ours / theirs).toFixed(2)} of the time (target 0.5)`);
}

if (process.env.RELEASE) {
  compareDrawing([BUILD, process.env.RELEASE]);
  compareColdShots([BUILD, process.env.RELEASE]);
} else {
  console.log('Skipped: the comparison with an earlier build, as RELEASE is not set.');
}
