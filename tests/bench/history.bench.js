// A store with a long history: what finding baselines adds to a check, and how long each page's data takes.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

import { BUILD, withDaemon } from './daemon.js';

const [SHOTS, WHOLE_BUILDS, CHANGES_A_COMMIT] = [2000, 25, 0.5];
const NAMES = Array.from({ length: SHOTS }, (_, n) => `shot-${n}`);

/** Small shots, as those make a check quickest and the baseline's share of it largest. @param {number} n @param {number} version */
const sceneOf = (n, version) => ({
  map: { kind: 'draw', width: 128, height: 112, frames: [{ clear: [n & 255, (n >> 8) + 8 * (version >> 8 & 31), version & 255, 128], draws: [] }] },
});

/** @param {string} folder @param {number} commits @returns {string[]} Their ids, the oldest first. */
function makeRepository(folder, commits) {
  const git = (/** @type {string[]} */ words, input = '') => execFileSync('git', words, { cwd: folder, input, encoding: 'utf8', maxBuffer: 1 << 26 });
  git(['init', '-q', '-b', 'main']);
  git(['fast-import', '--quiet'], Array.from({ length: commits }, (_, n) => `commit refs/heads/main\ncommitter test <test@example.com> ${1e9 + n} +0000\ndata 0\n\n`).join(''));
  git(['branch', 'topic', `main~${commits / 50}`]);
  git(['symbolic-ref', 'HEAD', 'refs/heads/topic']);
  return git(['rev-list', '--reverse', 'main']).trim().split('\n');
}

/** Every commit is checked, and every other changes a shot. Only the first and the last few draw all shots.
 * @param {string} url @param {string[]} ids @param {number} branches @returns {Promise<number[]>} Each shot's version where `topic` began. */
async function fillStore(url, ids, branches) {
  const post = async (/** @type {string} */ route, body = {}) => {
    const reply = await fetch(url + route, { method: 'POST', body: JSON.stringify(body) });
    if (!reply.ok) throw new Error(await reply.text());
    return reply.json();
  };
  /** @param {object} head @param {[number, number][]} shots */
  async function check(head, shots) {
    const { id } = await post('/v1/runs', { project: 'game', ...head });
    await Promise.all([0, 1, 2, 3].map(async () => {
      for (let next; (next = shots.pop());) await post(`/v1/runs/${id}/results`, { name: NAMES[next[0]], shot: sceneOf(...next) });
    }));
    if ((await post(`/v1/runs/${id}/finish`)).counts.pending) await post(`/v1/runs/${id}/approve`);
  }
  const versions = NAMES.map(() => 0);
  let atFork = versions;
  for (const [at, commit] of ids.entries()) {
    const ancestors = ids.slice(Math.max(at - 2, 0), at + 1).reverse();
    const changed = at % (1 / CHANGES_A_COMMIT) ? [] : [(at * CHANGES_A_COMMIT * 7) % SHOTS];
    for (const n of changed) versions[n]++;
    const drawn = at === 0 || at >= ids.length - WHOLE_BUILDS ? [...NAMES.keys()] : changed;
    await check({ commit, history: { ancestors, first_parents: ancestors, time: 1e9 + at } }, drawn.map((n) => [n, versions[n]]));
    if (at % (ids.length / branches) === 0) {
      const own = `${at}`.padStart(40, 'b');
      await check({ branch: `topic-${at}`, commit: own, history: { ancestors: [own, ...ancestors], fork: commit, time: 1e9 + at } }, NAMES.slice(0, 10).map((_, n) => [n, 1e4 + at]));
    }
    if (at === ids.length - 1 - ids.length / 50) atFork = [...versions];
  }
  return atFork;
}

/** @param {number} rounds @param {() => unknown} work */
async function best(rounds, work) {
  let least = Infinity;
  while (rounds-- > 0) {
    const start = performance.now();
    await work();
    least = Math.min(least, performance.now() - start);
  }
  return least;
}

/** @param {number} commits @param {number} branches @returns {Promise<Record<string, number>>} */
const measure = (commits, branches) => withDaemon({}, [], async (url) => {
  const folder = mkdtempSync(path.join(tmpdir(), 'refshot-bench-'));
  const versions = await fillStore(url, makeRepository(folder, commits), branches);
  const { id } = (await (await fetch(`${url}/v1/runs?limit=1`)).json()).runs[0];
  /** @type {Record<string, number>} */
  const times = {};
  for (const [page, route] of Object.entries({
    projects: 'projects', runs: 'builds?limit=31', 'a build': `builds/${id}`, gallery: 'references?project=game&branch=topic-0',
    grid: 'grid?project=game&branch=main&limit=25&builds=true', history: 'history?project=game&name=shot-0',
  })) times[page] = await best(7, async () => (await fetch(`${url}/v1/${route}`)).arrayBuffer());

  writeFileSync(path.join(folder, 'suite.json'), JSON.stringify({ name: 'game', shots: NAMES.map((name, n) => ({ name, ...sceneOf(n, versions[n]) })) }));
  const check = (/** @type {string[]} */ ...flags) => {
    const { status, stderr } = spawnSync(path.join(BUILD, 'refshot'), ['check', 'suite.json', '--server', url, '--store', ...flags], { cwd: folder, env: { PATH: process.env.PATH } });
    if (status) throw new Error(`the check failed: ${stderr}`);
  };
  check('--branch', 'by-name', '--update');
  /** @type {number[][]} */
  const rounds = [[], []];
  for (let round = 0; round < 21; round++) {
    rounds[0].push(await best(1, check));
    rounds[1].push(await best(1, () => check('--branch', 'by-name')));
  }
  // Each result waits for the disk, so the best of these would be luck.
  [times['a check by ancestry'], times['a check by name']] = rounds.map((all) => all.sort((a, b) => a - b)[all.length >> 1]);
  rmSync(folder, { recursive: true });
  return times;
});

const [short, long] = [await measure(1000, 200), await measure(10000, 200)];
for (const [what, ms] of Object.entries(long)) console.log(`${what}: ${ms.toFixed(1)} ms with 10,000 commits, ${(ms / short[what]).toFixed(2)} times that with 1,000`);
console.log(`finding baselines adds ${(100 * (long['a check by ancestry'] / long['a check by name'] - 1)).toFixed(1)}% (targets: under 10%, pages under 200 ms, at most 2 times)`);
