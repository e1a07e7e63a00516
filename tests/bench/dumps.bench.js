// Replaying dumps: the fill rate on one thread, and a game-like dump on two. The peer is the reference back end.
import { readFileSync } from 'node:fs';
import path from 'node:path';

import { withDaemon } from './daemon.js';
import { gameDump } from './game-dump.js';

const [FILL_PIXELS, FRAMES, ROUNDS] = [100 * 512 * 448, 60, 5];

/**
 * Milliseconds to parse, plan and draw all the steps that the shot needs.
 * @param {string} url
 */
async function timeOf(url) {
  const reply = await fetch(`${url}&format=raw`, { headers: { 'Cache-Control': 'no-cache' } });
  if (!reply.ok) throw new Error(await reply.text());
  await reply.arrayBuffer();
  return [...reply.headers.get('server-timing').matchAll(/(?:build|draw);dur=([\d.]+)/g)].reduce((sum, [, ms]) => sum + Number(ms), 0);
}

/** @param {() => Promise<number>} measure */
async function bestOf(measure) {
  let best = Infinity;
  for (let round = 0; round < ROUNDS; round++) best = Math.min(best, await measure());
  return best;
}

if (process.env.CORPUS) {
  await withDaemon({ fill: readFileSync(path.join(process.env.CORPUS, 'gs/bench-fill.gs.xz')) }, ['--threads', '1'], async (url) => {
    const [soft, reference] = [await bestOf(() => timeOf(`${url}/v1/shot?map=fill`)), await timeOf(`${url}/v1/shot?map=fill&backend=reference`)];
    console.log(`bench-fill, 1 thread: ${(FILL_PIXELS / soft / 1000).toFixed(0)} million pixels a second (target 110); ${(reference / soft).toFixed(0)} times the reference`);
  });
} else {
  console.log('bench-fill: skipped, since CORPUS is not set');
}

// A daemon for each round, so that no checkpoint is left from the one before.
const game = { game: gameDump(FRAMES) };
const frame = (await bestOf(() => withDaemon(game, ['--threads', '2'], (url) => timeOf(`${url}/v1/shot?map=game&step=${FRAMES - 1}`)))) / FRAMES;
const reference = await withDaemon(game, [], (url) => timeOf(`${url}/v1/shot?map=game&backend=reference`));
console.log(`game-like dump, 2 threads: ${(1000 / frame).toFixed(0)} frames a second (target 60); ${(reference / frame).toFixed(0)} times the reference`);
