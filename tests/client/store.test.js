// References in the daemon's store.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';

import { ON_POSTGRES, folderWith, randomSource, startDaemon } from '../http/support/daemon.js';
import { encodePng } from '../http/support/files.js';
import { MOVED, Workspace, hall, hallSuite } from './support/client.js';

const post = async (daemon, route, body = {}) => (await daemon.ok('POST', route, body)).json();
const picture = (level) => encodePng(4, Array(16).fill([level & 255, level >> 8, 0, 255])).toString('base64');

/** A finished run of project p, whose results are flat pictures of the given levels. */
async function runOf(daemon, branch, levels, compare) {
  const { id } = await post(daemon, '/v1/runs', { project: 'p', branch, commit: 'c0ffee' });
  for (const [name, level] of Object.entries(levels)) await post(daemon, `/v1/runs/${id}/results`, { name, image: picture(level), compare });
  const run = await post(daemon, `/v1/runs/${id}/finish`, { names: Object.keys(levels) });
  return { ...run, route: `/v1/runs/${id}`, statuses: run.results.map(({ status }) => status).join(' ') };
}

async function approve(daemon, ...run) {
  const { route } = await runOf(daemon, ...run);
  await post(daemon, `${route}/approve`);
  return route;
}

async function statuses(daemon, ...run) {
  return (await runOf(daemon, ...run)).statuses;
}

test('a failed run is approved without its map, then promoted', async () => {
  const daemon = await startDaemon();
  const space = new Workspace({ 'hall.json': hall(), 'suite.json': hallSuite() });
  const server = `--server ${daemon.url}`;
  await space.check(0, `${server} --store --update`);
  space.write('hall.json', hall(MOVED));
  const variables = { REFSHOT_SERVER: daemon.url, GITHUB_HEAD_REF: 'fix/crate', GITHUB_SHA: 'abc123' };
  const { run, results } = (await space.run(1, 'check suite.json --store --json --html r.html', variables)).json();
  assert.match(results[0].summary, /crate moved/);
  assert.equal(`${space.read('r.html')}`.match(/<img/g).length, 3);
  const { branch, commit, counts } = (await daemon.get(`/v1/runs/${run}`)).json();
  assert.deepEqual([branch, commit, counts.changed], ['fix/crate', 'abc123', 1]);
  await space.run(0, `reject --run ${run} hall ${server}`);
  await space.run(0, `undo --run ${run} ${server}`);
  await new Workspace().run(0, `approve --run ${run} ${server}`);
  await space.check(0, `${server} --store --branch fix/crate`);
  await space.check(1, `${server} --store`);
  await space.run(0, `promote --project demo --branch fix/crate ${server}`);
  await space.check(0, `${server} --store`);
  assert.deepEqual(space.list('.'), ['hall.json', 'r.html', 'suite.json']);
  await space.refuses('check suite.json --store', /--server URL, or --data DIR/);
});

test('a branch falls back to main, and two that change one shot conflict', async () => {
  const daemon = await startDaemon();
  await approve(daemon, 'main', { a: 1, b: 1 });
  await approve(daemon, 'x', { a: 2, b: 1 });
  await approve(daemon, 'y', { a: 3, b: 3 });
  assert.equal(await statuses(daemon, 'main', { a: 1, b: 1 }), 'passed passed');
  await post(daemon, '/v1/promote', { project: 'p', branch: 'x' });
  await daemon.refuses(409, /main has also changed "a";/, 'POST', '/v1/promote', { project: 'p', branch: 'y' });
  assert.equal(await statuses(daemon, 'main', { a: 2, b: 1 }), 'passed passed');
  await post(daemon, '/v1/promote', { project: 'p', branch: 'y', force: true });
  assert.equal(await statuses(daemon, 'x', { a: 3, b: 3 }), 'passed passed');
  const { revisions } = (await daemon.get('/v1/history?project=p&name=a&branch=main')).json();
  assert.deepEqual(revisions.map(({ action, commit }) => `${action} ${commit}`), ['promote c0ffee', 'promote c0ffee', 'approve c0ffee']);
});

test('undo brings back the reference before, unless it has moved on', async () => {
  const daemon = await startDaemon();
  const first = await approve(daemon, 'main', { a: 1 });
  const second = await approve(daemon, 'main', { a: 2 });
  await daemon.refuses(409, /approved again/, 'POST', `${first}/undo`);
  await post(daemon, `${second}/undo`);
  assert.equal(await statuses(daemon, 'main', { a: 1 }), 'passed');
  await post(daemon, `${first}/undo`);
  assert.equal(await statuses(daemon, 'main', { a: 1 }), 'new');
});

test('of racing approvals one wins, and the others get a conflict', async () => {
  const daemon = await startDaemon();
  await approve(daemon, 'main', { a: 1 });
  const runs = await Promise.all([2, 3, 4].map((a) => runOf(daemon, 'main', { a })));
  const replies = await Promise.all([...runs, ...runs].map(({ route }) => daemon.request('POST', `${route}/approve`, { names: ['a'] })));
  assert.deepEqual(replies.map(({ status }) => status).sort(), [200, 409, 409, 409, 409, 409]);
  assert.equal(await statuses(daemon, 'main', { a: 2 + (replies.findIndex(({ status }) => status === 200) % 3) }), 'passed');
});

test('orphans are removed only when asked, and pruning keeps every reference', async () => {
  const daemon = await startDaemon();
  await approve(daemon, 'main', { a: 1, b: 2 });
  const failed = await runOf(daemon, 'main', { a: 3, b: 2 });
  const renamed = await runOf(daemon, 'main', { a: 1, c: 2 });
  assert.equal(renamed.statuses, 'passed orphaned new');
  assert.deepEqual((await post(daemon, `${renamed.route}/approve`)).names, ['c']);
  assert.deepEqual((await post(daemon, `${renamed.route}/approve`, { orphans: true, dry_run: true })).names, ['b']);
  assert.equal(await statuses(daemon, 'main', { a: 1, c: 2 }), 'passed orphaned passed');
  await post(daemon, `${renamed.route}/approve`, { orphans: true });
  assert.deepEqual(await post(daemon, '/v1/prune', { keep: 0, dry_run: true }), { runs: 4, images: 2, uploads: 0, upload_bytes: 0, dry_run: true });
  await daemon.get(failed.route);
  await post(daemon, '/v1/prune', { keep: 0 });
  await daemon.refuses(404, /no such image/, 'GET', `/v1/images/${failed.results[0].images.color}`);
  const { results } = await runOf(daemon, 'main', { a: 1, c: 5 });
  assert.deepEqual(results.map(({ different }) => different ?? 0), [0, 16]);
});

test('masks and tolerances outlast approval, promotion and a restart', async () => {
  const flags = ['--data', folderWith()];
  const daemon = await startDaemon(flags);
  const compare = { tolerance: 2, masks: [[0, 0, 4, 1]] };
  await approve(daemon, 'x', { a: 1 }, compare);
  await approve(daemon, 'x', { a: 10 });
  await post(daemon, '/v1/promote', { project: 'p', branch: 'x' });
  await daemon.stop();
  const again = await startDaemon(flags);
  assert.deepEqual((await again.get('/v1/references?project=p')).json().references[0].compare, compare);
  assert.equal(await statuses(again, 'main', { a: 12 }), 'passed');
  assert.equal((await runOf(again, 'main', { a: 13 })).results[0].different, 12);
  await again.ok('PATCH', '/v1/references', { project: 'p', name: 'a', compare: { tolerance: 3 } });
  assert.equal(await statuses(again, 'main', { a: 13 }), 'passed');
});

test('an acknowledged approval survives kill -9', async () => {
  const flags = ['--data', folderWith()];
  const random = randomSource(9);
  const acknowledged = {};
  for (let round = 0; round < 6; round++) {
    const daemon = await startDaemon(flags);
    const work = async (name) => {
      await approve(daemon, 'main', { [name]: round });
      acknowledged[name] = round;
    };
    await work(`${round}`);
    const writing = Promise.allSettled([0, 1, 2, 3].map((i) => work(`${round}-${i}`)));
    await new Promise((resolve) => setTimeout(resolve, random(30)));
    await daemon.stop('SIGKILL');
    await writing;
  }
  const { counts } = await runOf(await startDaemon(flags), 'main', acknowledged);
  assert.equal(counts.passed, Object.keys(acknowledged).length);
});

test('a disk that is full gives a clear error, and loses nothing', { skip: ON_POSTGRES }, async () => {
  const daemon = await startDaemon();
  await approve(daemon, 'main', { a: 1 });
  const { route } = await runOf(daemon, 'main', { a: 2 });
  const limitFiles = (bytes) => execFileSync('prlimit', ['--pid', `${daemon.child.pid}`, `--fsize=${bytes}:`]);
  limitFiles(4096);
  await daemon.refuses(507, /disk is full.*nothing was changed/, 'POST', `${route}/approve`);
  assert.equal((await daemon.get(route)).json().counts.approved, 0);
  limitFiles('unlimited');
  assert.equal(await statuses(daemon, 'main', { a: 1 }), 'passed');
  await post(daemon, `${route}/approve`);
});

test('names stay text, and mistakes are named', async () => {
  const daemon = await startDaemon();
  const name = "'; DROP TABLE runs; -- <é>";
  const route = await approve(daemon, 'main', { [name]: 1 });
  assert.equal((await daemon.get(`/v1/history?project=p&name=${encodeURIComponent(name)}`)).json().results.length, 1);
  await daemon.refuses(409, /has finished/, 'POST', `${route}/results`, { name: 'b', image: picture(1) });
  await daemon.refuses(404, /no result named "b"/, 'POST', `${route}/reject`, { names: ['b'] });
  await daemon.refuses(404, /no run 99/, 'GET', '/v1/runs/99');
  await daemon.refuses(400, /branch: expected one line/, 'POST', '/v1/runs', { project: 'p', branch: 'a\nb' });
});
