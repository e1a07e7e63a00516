// Importing a million triangles. RELEASE names the build folder of an earlier refshot, to run beside this one.
import { readFileSync, readdirSync } from 'node:fs';

import { BUILD, withDaemon } from './daemon.js';
import { groundGlb, groundObj } from './ground.js';

const TURNS = 3;

/** Of the daemon and its importer together, in MiB. @param {number} pid */
function resident(pid) {
  /** @param {string} file */
  const text = (file) => {
    try {
      return readFileSync(file, 'utf8');
    } catch {
      return ''; // it has just ended
    }
  };
  const children = readdirSync(`/proc/${pid}/task`).flatMap((task) => text(`/proc/${pid}/task/${task}/children`).split(' ').filter(Boolean));
  return [pid, ...children].reduce((sum, each) => sum + Number(/VmRSS:\s*(\d+)/.exec(text(`/proc/${each}/status`))?.[1] ?? 0), 0) / 1024;
}

/** @param {Buffer} model @param {string} build */
function measure(model, build) {
  return withDaemon({ model }, [], async (url, pid) => {
    let peak = 0;
    const watch = setInterval(() => (peak = Math.max(peak, resident(pid))), 3);
    const start = performance.now();
    const reply = await fetch(`${url}/v1/maps/model`);
    clearInterval(watch);
    if (!reply.ok) throw new Error(await reply.text());
    return { seconds: (performance.now() - start) / 1000, peak };
  }, build);
}

for (const [format, make] of Object.entries({ GLB: groundGlb, OBJ: groundObj })) {
  const model = make(1e6);
  const builds = [BUILD, process.env.RELEASE].filter(Boolean);
  const turns = builds.map(() => []);
  for (let turn = 0; turn < TURNS; turn++) for (const [i, build] of builds.entries()) turns[i].push(await measure(model, build));
  const [ours, theirs] = turns.map((all) => ({ seconds: Math.min(...all.map(({ seconds }) => seconds)), peak: Math.max(...all.map(({ peak }) => peak)) }));
  const beside = theirs ? `: ${(ours.seconds / theirs.seconds).toFixed(2)} of the release's time, and ${(ours.peak / theirs.peak).toFixed(2)} of its memory` : '';
  console.log(`a million triangles as ${format}, ${(model.length / 1e6).toFixed(0)} MB, load in ${ours.seconds.toFixed(2)} s and ${ours.peak.toFixed(0)} MiB${beside}`);
}
