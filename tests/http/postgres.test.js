// What is particular to PostgreSQL. `make test` also runs the store's own tests on it, with STORE=postgres.
import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import test from 'node:test';

import { BUILD, startDaemon, until } from './support/daemon.js';
import { drawMap, grey } from './support/maps.js';
import { Postgres, lacks } from './support/servers.js';
import { level } from './support/uploads.js';

const options = { skip: lacks.postgres, timeout: 120000 };
const server = lacks.postgres ? null : await Postgres.start();
const refusalOf = (...flags) => spawnSync(path.join(BUILD, 'refshotd'), ['--port', '0', ...flags], { encoding: 'utf8', timeout: 60000 }).stderr;
const isReady = async (daemon) => (await daemon.request('GET', '/readyz')).status === 200;

test('daemons that start together make the tables once, and a newer schema is refused', options, async () => {
  const url = server.newDatabase();
  const daemons = await Promise.all([0, 1, 2, 3].map(() => startDaemon(['--database', url], {}, 'ignore')));
  await daemons[0].put('m', level(1, 0));
  assert.deepEqual([(await daemons[3].shot('m')).at(0, 0), server.sql(url, 'SELECT count(*) FROM about')], [grey(1), '1']);
  server.sql(url, 'UPDATE about SET version = 99');
  assert.match(refusalOf('--database', url), /version 99, from a newer refshot/);
  await until(async () => !await isReady(daemons[0]));
});

test('while the database is away the daemon says so and draws bundled maps, and then it recovers', options, async () => {
  const daemon = await startDaemon(['--database', server.newDatabase()], {}, 'pipe');
  let log = '';
  daemon.child.stderr.on('data', (text) => (log += text));
  await Promise.all([1, 2, 3].map((n) => daemon.put(`m${n}`, level(n, 0))));
  await server.stop();
  await until(async () => !await isReady(daemon));
  const reply = await daemon.request('GET', '/v1/shot?map=m1');
  assert.deepEqual([reply.status, reply.json().code, reply.headers.get('retry-after')], [503, 'no_store', '1']);
  for (const route of ['/healthz', '/v1/shot?map=rooms']) await daemon.get(route);
  await server.resume();
  await until(() => isReady(daemon));
  for (const n of [1, 2, 3]) assert.deepEqual((await daemon.shot(`m${n}`)).at(0, 0), grey(n));
  await until(() => /does not answer.*is back/s.test(log));
  assert.doesNotMatch(log + reply.bytes, /secret/);
});

test('a password reaches no message, however the URL is wrong', options, () => {
  const host = `127.0.0.1:${server.port}`;
  for (const [words, message] of [
    [['--database', `postgresql://test:secret@${host}/postgres`], /password authentication failed/],
    [['--database', `postgresql://test:a@secret@${host}/x`], /percent-encoded/], [['--database', `postgresql://test:secret/a@${host}/x`], /percent-encoded/],
    [['--database', `postgresql://test:secret%zz@${host}/x`], /percent-encoded/], [['--database', `mysql://test:secret@${host}/x`], /expected postgresql:/],
    [[`--databse=postgresql://test:secret@${host}/x`], /unknown flag --databse;/], [['--data', `postgresql://test:secret@${host}/x`], /--database takes/],
  ]) {
    const text = refusalOf(...words);
    assert.match(text, message);
    assert.doesNotMatch(text, /secret/);
  }
});

/** Runs the statements in a transaction that stays open. Gives a function that ends it with some more. */
async function holding(url, statements) {
  const psql = spawn('psql', ['-XAtq', url], { stdio: ['pipe', 'pipe', 'ignore'] });
  psql.stdin.write(`BEGIN; ${statements}; SELECT 1;\n`);
  await once(psql.stdout, 'data');
  return (more) => once(psql.stdin.end(`${more}; ROLLBACK;\n`) && psql, 'exit');
}

test('a transaction that deadlocks is tried again, and one that waits obeys the time limit', options, async () => {
  const url = server.newDatabase();
  const [daemon, hurried] = await Promise.all([[], ['--time-limit', '1']].map((flags) => startDaemon(['--database', url, ...flags])));
  await daemon.post('/v1/runs', { project: 'p' });
  const release = await holding(url, "SET deadlock_timeout = '1h'; LOCK results");
  const adding = daemon.post('/v1/runs/1/results', { name: 'a', shot: { map: drawMap([]) } });
  await until(() => server.sql(url, 'SELECT count(*) FROM pg_locks WHERE NOT granted') === '1');
  await release('LOCK runs');
  assert.equal((await adding).status, 'new');
  await until(() => server.sql(url, 'SELECT deadlocks FROM pg_stat_database WHERE datname = current_database()') === '1');

  const end = await holding(url, 'LOCK runs');
  await hurried.refuses(503, /time limit/, 'GET', '/v1/runs');
  await end('SELECT 1');
  await hurried.get('/v1/runs');
});

test('a dump restores to a store that goes on where it was', options, async () => {
  const [url, restored] = [server.newDatabase(), server.newDatabase()];
  const daemon = await startDaemon(['--database', url]);
  await daemon.put('m', level(7, 1));
  await daemon.post('/v1/runs', { project: 'p' });
  server.run('pg_dump', '-Fc', '-f', `${server.folder}/dump`, url);
  server.run('pg_restore', '-d', restored, `${server.folder}/dump`);
  const again = await startDaemon(['--database', restored]);
  assert.deepEqual([(await again.shot('m')).at(0, 0), (await again.post('/v1/runs', { project: 'p' })).id], [grey(7), 2]);
});
