// A small uncached shot beside 32 long requests, against the same on an idle daemon. RELEASE names an earlier build, to compare throughput with.
import { setTimeout as sleep } from 'node:timers/promises';

import { BUILD, withDaemon } from './daemon.js';

const [SHOTS, LONG] = [1000, 32];

/** @param {string} url @param {number} n */
const draw = async (url, n) => (await fetch(`${url}/v1/shot?map=field&step=${n % 100}&width=256&height=224`, { headers: { 'Cache-Control': 'no-cache' } })).arrayBuffer();

/** The median and the 99th percentile. @param {string} url */
async function latencies(url) {
  const times = [];
  for (let n = 0; n < SHOTS; n++) {
    await sleep(n % 7);
    const start = performance.now();
    await draw(url, n);
    times.push(performance.now() - start);
  }
  times.sort((a, b) => a - b);
  return [times[SHOTS / 2], times[SHOTS * 0.99]];
}

await withDaemon({}, [], async (url) => {
  await draw(url, 0);
  const idle = await latencies(url);
  const stop = new AbortController();
  const long = Array.from({ length: LONG }, (_, n) => fetch(`${url}/v1/shot?map=cutscene&step=2041&width=${1000 + n}&height=1000`, { signal: stop.signal }).then(() => 1, () => 0));
  await sleep(10000);
  const busy = await latencies(url);
  stop.abort();
  const ended = (await Promise.all(long)).filter(Boolean).length;
  console.log(`a small shot, median and 99th percentile: ${idle.map((ms) => ms.toFixed(1)).join(', ')} ms idle; ${busy.map((ms) => ms.toFixed(1)).join(', ')} ms beside ` +
    `${LONG - ended} long requests: ${(busy[1] / idle[1]).toFixed(2)} times at the 99th (target 5)`);
});

/** @param {string} build */
const rateOf = (build) => withDaemon({}, [], async (url) => {
  await draw(url, 0);
  const start = performance.now();
  await Promise.all([0, 1, 2, 3].map(async () => {
    for (let n = 0; n < SHOTS / 4; n++) await draw(url, n);
  }));
  return (1000 * SHOTS) / (performance.now() - start);
}, build);

if (process.env.RELEASE) {
  let [ours, theirs] = [0, 0];
  for (let round = 0; round < 5; round++) [ours, theirs] = [Math.max(ours, await rateOf(BUILD)), Math.max(theirs, await rateOf(process.env.RELEASE))];
  console.log(`small shots from four connections: ${Math.round(ours)} a second; the earlier build ${Math.round(theirs)}: ${(ours / theirs).toFixed(2)} times (target 0.95)`);
}
