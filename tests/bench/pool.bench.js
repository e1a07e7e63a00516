// A run in the store: on SQLite against PostgreSQL, and on one daemon against two. Each daemon has one thread, on a core of its own.
import { execFile, execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';

import { Postgres, startNginx } from '../http/support/servers.js';
import { BUILD, withDaemon } from './daemon.js';

const [SHOTS, ROUNDS] = [300, 3];
const cwd = mkdtempSync(path.join(tmpdir(), 'refshot-bench-'));
writeFileSync(path.join(cwd, 'suite.json'), JSON.stringify({ name: 'bench', shots: [{ name: 'walk', map: 'field', steps: { to: SHOTS - 1 } }] }));

/** @param {string} url @param {string[]} flags */
async function check(url, ...flags) {
  const start = performance.now();
  await promisify(execFile)(path.join(BUILD, 'refshot'), ['check', 'suite.json', '--store', '--jobs', '8', '--server', url, ...flags], { cwd });
  return performance.now() - start;
}

/** @param {number} core @param {string[]} flags @param {(url: string) => Promise<void>} work */
const onCore = (core, flags, work) => withDaemon({}, ['--threads', '1', '--shot-cache', '0', ...flags], (url, pid) => {
  execFileSync('taskset', ['--all-tasks', '--pid', '--cpu-list', `${core}`, `${pid}`]);
  return work(url);
});

const server = await Postgres.start({ isDurable: true });
const database = server.newDatabase();
const statementsOf = async (/** @type {string} */ url) => Number(/^refshot_store_statements_total (\d+)/m.exec(await (await fetch(`${url}/metrics`)).text())?.[1]);
const written = () => Number(server.sql(database, 'SELECT sum(n_tup_ins + n_tup_upd) FROM pg_stat_user_tables'));
const serverCpu = () => execFileSync('sh', ['-c', `for id in $(pgrep -P ${server.child.pid}); do cat /proc/$id/schedstat; done`], { encoding: 'utf8' })
  .trim().split('\n').reduce((ms, line) => ms + parseInt(line) / 1e6, 0);

await onCore(0, [], (lite) => onCore(0, ['--database', database], (first) => onCore(1, ['--database', database], async (second) => {
  const sides = [lite, first, await startNginx('deploy/nginx-pool.conf', { daemon: [first] }), await startNginx('deploy/nginx-pool.conf', { daemon: [first, second] })];
  for (const url of [lite, sides[3]]) await check(url, '--update');
  const best = sides.map(() => Infinity);
  for (let round = 0; round < ROUNDS; round++) for (const [i, url] of sides.entries()) best[i] = Math.min(best[i], await check(url));
  console.log(`${SHOTS} shots in the store: ${best[0].toFixed(0)} ms on SQLite, ${best[1].toFixed(0)} on PostgreSQL: ${(best[1] / best[0]).toFixed(2)} times (target 1.25)`);
  console.log(`behind nginx: ${best[2].toFixed(0)} ms on one daemon, ${best[3].toFixed(0)} on two: ${(best[2] / best[3]).toFixed(2)} times as fast (target 1.7)`);

  // An idle connection reports its counts within ten seconds.
  await sleep(11000);
  const before = [await statementsOf(first), written(), serverCpu()];
  await check(first);
  const cpu = serverCpu();
  await sleep(11000);
  const [queries, rows, ms] = [await statementsOf(first), written(), cpu].map((count, i) => ((count - before[i]) / SHOTS).toFixed(2));
  console.log(`for each shot that passes: ${queries} queries, ${rows} rows written, and ${ms} ms of the database's CPU`);
})));
rmSync(cwd, { recursive: true });
