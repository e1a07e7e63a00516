// How time and memory grow with the work. Each line compares ten times the usual with the usual, on a fresh daemon.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { gzipSync } from 'node:zlib';

import { BUILD, withDaemon } from './daemon.js';
import { world3d } from './dumps/games.js';
import { groundGlb } from './ground.js';

/** @param {string} url @param {string} method @param {object | Buffer} [body] */
async function ask(url, method, body) {
  const reply = await fetch(url, { method, body: Buffer.isBuffer(body) ? body : JSON.stringify(body) });
  const bytes = Buffer.from(await reply.arrayBuffer());
  if (!reply.ok) throw new Error(`${bytes}`);
  return bytes;
}

/** @param {(url: string) => Promise<void> | void} work */
function measure(work) {
  return withDaemon({}, ['--shot-cache', '0'], async (url, pid) => {
    const start = performance.now();
    await work(url);
    return { seconds: (performance.now() - start) / 1000, peak: /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1] / 1024 };
  });
}

/** @param {string} what @param {number} usual @param {(count: number) => (url: string) => Promise<void> | void} prepare */
async function compare(what, usual, prepare) {
  const [small, large] = [await measure(prepare(usual)), await measure(prepare(10 * usual))];
  const text = ({ seconds, peak }) => `${seconds.toFixed(2)} s, ${peak.toFixed(0)} MiB`;
  console.log(`${what}: ${usual} take ${text(small)}; ${10 * usual} take ${text(large)}: ${(large.seconds / small.seconds).toFixed(1)} times the time`);
}

/** @param {Buffer} map @param {number} step */
const uploadAndDraw = (map, step) => async (url) => {
  await ask(`${url}/v1/maps/m`, 'PUT', map);
  await ask(`${url}/v1/shot?map=m&step=${step}`, 'GET');
};

await compare('triangles, uploaded and drawn', 100000, (count) => uploadAndDraw(groundGlb(count), 0));

await compare('frames of a dump of 4.4 MB each, uploaded and drawn to the last', 13, (count) => uploadAndDraw(world3d(count), count - 1));

/** Frames of 2,000 strips of 65 vertices. Gzip's members follow each other, so one frame is packed for all. @param {number} count */
function drawFrames(count) {
  const vertex = (/** @type {number} */ n, /** @type {number} */ i) => ({
    x: ((n * 37) % 480) + i / 2, y: ((n * 91) % 440) + (i % 2) * 6.0625, z: 1000 * n + i, u: i / 16, v: i % 2, color: [n % 256, 3 * i, 99, 128], fog: 255 - i,
  });
  const draws = Array.from({ length: 2000 }, (_, n) => ({ prim: 'strip', depth: {}, vertices: Array.from({ length: 65 }, (__, i) => vertex(n, i)) }));
  const frame = gzipSync(`${JSON.stringify({ draws })},`);
  return Buffer.concat([gzipSync('{"kind": "draw", "frames": ['), ...Array(count).fill(frame), gzipSync('{}]}')]);
}

await compare('frames of a draw map of 130,000 vertices each, uploaded and drawn', 10, (count) => uploadAndDraw(drawFrames(count), count - 1));

await compare('shots, recorded in the store and checked', 200, (count) => (url) => {
  const folder = mkdtempSync(path.join(tmpdir(), 'refshot-bench-'));
  const shots = Array.from({ length: count }, (_, i) => ({ name: `s${i}`, map: 'town', step: i % 300, fov: 40 + i / 300, width: 128, height: 112 }));
  writeFileSync(path.join(folder, 'suite.json'), JSON.stringify({ name: 'p', shots }));
  for (const flags of [['--update'], []]) {
    const { status } = spawnSync(path.join(BUILD, 'refshot'), ['check', 'suite.json', '--store', '--server', url, ...flags], { cwd: folder });
    if (status !== 0) throw new Error(`refshot exited with ${status}`);
  }
  rmSync(folder, { recursive: true });
});

await compare('runs of 5 changes, each approved and listed', 100, (count) => async (url) => {
  for (let n = 0; n < count; n++) {
    const run = `${url}/v1/runs/${JSON.parse(await ask(`${url}/v1/runs`, 'POST', { project: 'p' })).id}`;
    for (const name of 'abcde') await ask(`${run}/results`, 'POST', { name, shot: { map: { kind: 'draw', width: 8, height: 8, frames: [{ clear: [n % 256, n >> 8, 0] }] } } });
    await ask(`${run}/finish`, 'POST', {});
    await ask(`${run}/approve`, 'POST', {});
    for (const route of ['runs', 'references', 'grid']) await ask(`${url}/v1/${route}?project=p`, 'GET');
  }
});
