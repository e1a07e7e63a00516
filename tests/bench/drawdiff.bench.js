// What comparing two dumps costs, against drawing the same steps: whole requests, on one thread.
import { withDaemon } from './daemon.js';
import { Game, LINEAR, MIX, ballRing, prop } from './dumps/frames.js';
import { PSM, TRIANGLE } from '../http/support/gs.js';

const ROUNDS = 9;

/** 2,000 draws and 130,000 vertices in a step, as strips or as a list at other addresses.
 * @param {{first?: number, steps?: number, props?: number, isPort?: boolean, fix?: number}} options */
function game({ first = 0, steps = 2, props = 125, isPort = false, fix = 93 }) {
  const dump = new Game(640);
  return dump.play((frame) => {
    dump.target(0).set({ ZBUF: { zbp: 140, psm: 1 }, TEST: { zte: 1, ztst: 1 } }).fill({ color: 0x80402010 }).set({ TEX1: LINEAR });
    for (let n = 0; n < props; n++) {
      dump.set({ TEX0: dump.stream((isPort ? 13000 : 12032) + 96 * (n % 4), n % 5 ? PSM.T4 : PSM.T8, 128, n), ALPHA: { ...MIX, c: 2, fix } });
      for (let ring = 0; ring < 16; ring++) {
        const strip = ballRing(prop(n, first + frame, 640, 90), ring, 16, 32, first + frame);
        dump.set({ TEST: { ate: 1, atst: 6, aref: ring % 2, zte: 1, ztst: 2 } });
        dump.mesh(isPort ? strip.slice(2).flatMap((_, i) => strip.slice(i, i + 3)) : strip, { abe: Number(n % 10 === 0), ...(isPort && { type: TRIANGLE }) });
      }
    }
    dump.show(0);
  }, steps);
}

const FILES = {
  'console.gs': game({}), 'port.gs': game({ isPort: true }), 'faulty.gs': game({ isPort: true, fix: 0 }),
  'long.gs': game({ steps: 1000, props: 4 }), 'short.gs': game({ first: 647, steps: 4, props: 4, isPort: true }),
};
const ASKED = {
  'drawing both steps': ['shot?format=raw&step=1&map=console.gs', 'shot?format=raw&step=1&map=port.gs'],
  'comparing them, with no fault': ['drawdiff?a=console.gs&b=port.gs&offset=0&step=1'],
  'with one fault, which is weighed': ['drawdiff?a=console.gs&b=faulty.gs&offset=0&step=1'],
  'one step of 64 draws, offset given': ['drawdiff?a=short.gs&b=long.gs&step=0&offset=647'],
  'the same, found among 1,000 steps': ['drawdiff?a=short.gs&b=long.gs&step=0'],
};

await withDaemon(FILES, ['--threads', '1', '--shot-cache', '0'], async (url) => {
  const best = Object.values(ASKED).map(() => Infinity);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [i, routes] of Object.values(ASKED).entries()) {
      const start = performance.now();
      for (const route of routes) {
        const reply = await fetch(`${url}/v1/${route}`);
        const body = Buffer.from(await reply.arrayBuffer());
        if (!reply.ok || (i && JSON.parse(`${body}`).differences.length !== Number(route.includes('faulty')))) throw new Error(`${route}: ${body}`);
      }
      best[i] = Math.min(best[i], performance.now() - start);
    }
  }
  console.log('\nComparing two dumps, on one thread: ms, and over the first row or the row before');
  Object.keys(ASKED).forEach((name, i) => console.log(`  ${name.padEnd(38)}${best[i].toFixed(1).padStart(8)}  ${i === 3 ? '' : (best[i] / best[i < 3 ? 0 : 3]).toFixed(2)}`));
});
