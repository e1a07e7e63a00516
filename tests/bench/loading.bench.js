// From the last byte of a large dump's upload to its first picture, beside unpacking it to a file.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import http from 'node:http';
import { tmpdir } from 'node:os';
import path from 'node:path';

import { withDaemon } from './daemon.js';
import { world3d } from './dumps/games.js';

const [FRAMES, ROUNDS] = [114, 5];

/** @param {Buffer} body */
const timeUpload = (body) => withDaemon({}, [], async (url) => {
  const request = http.request(`${url}/v1/maps/m`, { method: 'PUT' }).end(body);
  const answered = once(request, 'response');
  await once(request, 'finish');
  const start = performance.now();
  (await answered)[0].resume();
  const shot = await fetch(`${url}/v1/shot?map=m`);
  if (!shot.ok) throw new Error(await shot.text());
  await shot.arrayBuffer();
  return performance.now() - start;
});

/** @param {string} tool @param {string} packed @param {string} plain */
function timeUnpacking(tool, packed, plain) {
  rmSync(plain);
  const start = performance.now();
  execFileSync(tool, ['-dkq', packed]);
  return performance.now() - start;
}

const folder = mkdtempSync(path.join(tmpdir(), 'refshot-bench-'));
try {
  const [plain, dump] = [path.join(folder, 'game.gs'), world3d(FRAMES)];
  writeFileSync(plain, dump);
  for (const [tool, ending, level] of [['zstd', 'zst', '-3'], ['xz', 'xz', '-0']]) {
    execFileSync(tool, ['-kq', level, plain]);
    const packed = `${plain}.${ending}`;
    let [ours, theirs] = [Infinity, Infinity];
    for (let round = 0; round < ROUNDS; round++) {
      theirs = Math.min(theirs, timeUnpacking(tool, packed, plain));
      ours = Math.min(ours, await timeUpload(readFileSync(packed)));
    }
    console.log(`A dump of ${(dump.length / 1e6).toFixed(0)} MB: its first picture takes ${ours.toFixed(0)} ms, and ${tool} -d ${theirs.toFixed(0)} ms: ${(ours / theirs).toFixed(2)} times`);
  }
} finally {
  rmSync(folder, { recursive: true });
}
