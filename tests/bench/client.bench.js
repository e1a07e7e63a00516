// The client as whole commands: checking against drawing, and diff against odiff and pixelmatch.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import path from 'node:path';

import { PNG } from 'pngjs';

const BUILD = path.resolve(process.env.BUILD || 'build');
const REFSHOT = path.join(BUILD, 'refshot');
// The native program, without the Node script that npm puts before it.
const ODIFF = createRequire(import.meta.url).resolve(`@odiff/${process.platform}-${process.arch}/odiff`);
const PIXELMATCH = path.resolve('node_modules/pixelmatch/bin/pixelmatch');
const cwd = mkdtempSync(path.join(tmpdir(), 'refshot-bench-'));

function run(code, program, ...words) {
  const start = performance.now();
  const { status, stderr } = spawnSync(program, words, { cwd });
  if (status !== code) throw new Error(`${program} ${words.join(' ')} exited with ${status}: ${stderr}`);
  return performance.now() - start;
}

/** The best time of each, as they take turns. */
async function race(rounds, ...sides) {
  const best = sides.map(() => Infinity);
  for (let round = 0; round < rounds; round++) for (const [i, side] of sides.entries()) best[i] = Math.min(best[i], await side());
  return best;
}

/** In a daemon that is already up and has the maps loaded. The reply is only a hash, so nothing is encoded. */
async function benchCheck() {
  const shots = ['field', 'town'].flatMap((map) => Array.from({ length: 100 }, (_, step) => ({ map, step })));
  writeFileSync(path.join(cwd, 'suite.json'), JSON.stringify({ shots: shots.map((shot, i) => ({ name: `${i}`, ...shot })) }));
  run(0, REFSHOT, 'check', 'suite.json', '--update');
  const daemon = spawn(path.join(BUILD, 'refshotd'), ['--port', '0', '--data', cwd, '--log', 'off', '--shot-cache', '0'], { stdio: ['ignore', 'pipe', 'inherit'] });
  try {
    const [url] = /http\S+/.exec(await once(daemon.stdout, 'data'));
    const urls = shots.map(({ map, step }) => `${url}/v1/shot?map=${map}&step=${step}&format=hash`);
    const draw = () => run(0, 'curl', '--fail', '--silent', '--noproxy', '*', '--parallel', '--parallel-immediate', '--parallel-max', '8', ...urls);
    const [drawing, checking] = await race(3, draw, () => run(0, REFSHOT, 'check', 'suite.json'));
    console.log(`200 unchanged shots: drawing ${drawing.toFixed(0)} ms, checking ${checking.toFixed(0)} ms: ${(checking / drawing).toFixed(2)} times (target 1.5)`);
  } finally {
    daemon.kill();
    await once(daemon, 'exit');
  }
}

async function benchDiff(label, rounds) {
  const [exact, ours, odiff, oursAa, odiffAa, pixelmatch] = await race(
    rounds,
    () => run(1, REFSHOT, 'diff', '0.png', '1.png'),
    () => run(1, REFSHOT, 'diff', '0.png', '1.png', '--threshold', '0.1', '--include-aa'),
    () => run(22, ODIFF, '0.png', '1.png', '--threshold', '0.1'),
    () => run(1, REFSHOT, 'diff', '0.png', '1.png', '--threshold', '0.1'),
    () => run(22, ODIFF, '0.png', '1.png', '--threshold', '0.1', '--aa'),
    () => run(66, process.execPath, PIXELMATCH, '0.png', '1.png'),
  );
  const against = (name, own, peer) => `${name} ${peer.toFixed(1)} (${(peer / own).toFixed(2)} times)`;
  console.log(`diff, ${label}, in ms: exact ${exact.toFixed(1)}; threshold ${ours.toFixed(1)}, ${against('odiff', ours, odiff)}; ` +
    `excusing anti-aliasing ${oursAa.toFixed(1)}, ${against('odiff', oursAa, odiffAa)}, ${against('pixelmatch', oursAa, pixelmatch)}`);
}

try {
  await benchCheck();
  for (const [width, height, rounds] of [[512, 448, 15], [3840, 2160, 3]]) {
    for (const step of [0, 1]) run(0, REFSHOT, 'shot', 'field', `--step=${step}`, `--width=${width}`, `--height=${height}`, '-o', `${step}.png`);
    await benchDiff(`${width} x ${height}`, rounds);
    for (const file of ['0.png', '1.png'].map((name) => path.join(cwd, name))) writeFileSync(file, PNG.sync.write(PNG.sync.read(readFileSync(file))));
    await benchDiff(`${width} x ${height} as pngjs writes it`, rounds);
  }
} finally {
  rmSync(cwd, { recursive: true });
}
