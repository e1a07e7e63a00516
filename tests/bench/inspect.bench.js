// What looking into a dump costs, in frames of it: whole requests on the shop, at a step whose checkpoint is at hand.
import { withDaemon } from './daemon.js';
import { shop } from './dumps/games.js';

const ROUNDS = 15;
const SHOT = 'shot?format=raw';
const ASKED = {
  'a frame, colour only': SHOT,
  'the same with follow=false': `${SHOT}&follow=false`,
  'a page of 200 events': 'events?offset=1000',
  'a texture': 'texture?draw=800',
  "a pixel's history": 'pixel?x=320&y=200',
  'depth with follow=false': `${SHOT}&buffer=depth&follow=false`,
  'depth, followed': `${SHOT}&buffer=depth`,
  'ids with follow=false': `${SHOT}&buffer=id&follow=false`,
  'ids, followed': `${SHOT}&buffer=id`,
};

await withDaemon({ 'shop.gs': shop() }, ['--threads', '1', '--shot-cache', '0'], async (url) => {
  const best = Object.values(ASKED).map(() => Infinity);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [i, route] of Object.values(ASKED).entries()) {
      const start = performance.now();
      const reply = await fetch(`${url}/v1/${route}&map=shop.gs&step=8`);
      await reply.arrayBuffer();
      if (!reply.ok) throw new Error(`${route}: ${reply.status}`);
      best[i] = Math.min(best[i], performance.now() - start);
    }
  }
  console.log('\nLooking into the shop, on one thread: ms, and frames');
  Object.keys(ASKED).forEach((name, i) => console.log(`  ${name.padEnd(34)}${best[i].toFixed(2).padStart(8)}  ${(best[i] / best[0]).toFixed(2)}`));
});
