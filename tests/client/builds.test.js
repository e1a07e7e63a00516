// Shards and retries as one build, decisions that name what they saw, and the webhook.
import assert from 'node:assert/strict';
import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, rmSync } from 'node:fs';
import http from 'node:http';
import { test } from 'node:test';

import { folderWith, startDaemon, until } from '../http/support/daemon.js';
import { encodePng } from '../http/support/files.js';
import { drawMap, grey } from '../http/support/maps.js';
import { MOVED, Workspace, hall, hallSuite } from './support/client.js';
import { startProject } from './support/repository.js';

const daemon = await startDaemon();
const post = async (to, route, body = {}, headers = {}) => (await to.ok('POST', route, body, headers)).json();

test('shards and retries make one build, with one status, one list of orphans and one approval', async () => {
  const repository = await startProject(daemon, { a: 1, b: 1, c: 1, gone: 1 });
  repository.setShots(['a', 'b', 'c']);
  repository.branch('topic', { b: 2, c: 2 });
  const build = `--project ${repository.project} --build 77`;
  const shard = (code, n) => repository.check(code, null, `--shard ${n}/3`, { GITHUB_RUN_ID: '77' });
  await shard(0, 1);
  assert.match((await repository.run(1, `status ${build}`)).out, /incomplete, without shards 2, 3: 1 passed/);
  for (const n of [2, 3, 3]) await shard(1, n);
  const { status, counts, orphans } = (await repository.run(1, `status ${build} --json`)).json();
  assert.deepEqual([status, counts.passed, counts.changed, orphans], ['pending', 1, 2, ['gone']]);
  const waiting = repository.run(0, `status ${build} --wait 600`);
  assert.deepEqual((await repository.run(0, `approve ${build} --json`)).json().names, ['b', 'c']);
  assert.match((await waiting).out, /1 passed, 2 approved/);
  await repository.run(0, `reject ${build} c`);
  await repository.run(1, `status ${build}`);
  const { builds } = (await daemon.get(`/v1/builds?project=${repository.project}&branch=topic`)).json();
  assert.deepEqual(builds.map((each) => [each.status, each.runs.map(({ retry }) => Boolean(retry))]), [['rejected', [false, false, true, false]]]);
});

test("with files, shards' downloaded outputs give one report, and are approved where they lie", async () => {
  const shots = ['a', 'b', 'c'].map((name) => ({ name }));
  const space = new Workspace({ 'hall.json': hall(), 'suite.json': hallSuite(shots) });
  await space.check(0, '--update');
  space.write('hall.json', hall(MOVED));
  const download = async (n) => {
    await space.check(1, `--shard ${n}/2`);
    cpSync(space.path('refshot-out'), space.path(`downloads/shard ${n}`), { recursive: true });
    rmSync(space.path('refshot-out'), { recursive: true });
  };
  await download(1);
  assert.match((await space.run(1, 'status suite.json --output downloads')).out, /without shard 2/);
  await download(2);
  const { out } = await space.run(1, 'status suite.json --output downloads --html all.html');
  assert.match(out, /^changed +3 shots: crate moved 20 cm \(a, b, c\)$/m);
  assert.equal(`${space.read('all.html')}`.match(/base64,/g).length, 9);
  await space.run(0, /To accept them: refshot (.*)/.exec(out)[1]);
  await space.check(0);
});

test('the printed approve line takes this check, and is left out where nothing can be approved', async () => {
  const space = new Workspace({ 'hall.json': hall(), 'suite.json': hallSuite(), 'port.png': encodePng(1, [[0, 0, 0, 255]]) });
  await space.check(1);
  space.write('hall.json', hall(MOVED));
  await space.run(0, /To accept them: refshot (.*)/.exec((await space.run(1, 'check suite.json -o out')).out)[1]);
  await space.check(0);
  space.write('suite.json', hallSuite([{ name: 'hall', image: 'port.png' }]));
  assert.doesNotMatch((await space.run(1, 'check suite.json')).out, /approve/);
});

test('a decision is refused if its state has changed, and history keeps each with its maker', async () => {
  const tokens = { ana: 'a'.repeat(16), ben: 'b'.repeat(16) };
  const guarded = await startDaemon([], { REFSHOT_WRITE_TOKEN: Object.entries(tokens).map((pair) => pair.join(':')).join() });
  const [ana, ben] = Object.values(tokens).map((token) => ({ Authorization: `Bearer ${token}` }));
  await post(guarded, '/v1/runs', { project: 'p', commit: 'c0ffee' }, ana);
  const { state } = await post(guarded, '/v1/runs/1/results', { name: 'a', shot: { map: drawMap([]) } }, ana);
  const { states } = await post(guarded, '/v1/runs/1/reject', { seen: { a: state }, comment: 'too dark' }, ana);
  const refusal = (await guarded.request('POST', '/v1/runs/1/approve', { seen: { a: state } }, ben)).json();
  assert.deepEqual([refusal.code, refusal.detail], ['stale_decision', '"a" was rejected by ana since you looked: too dark']);
  await post(guarded, '/v1/runs/1/approve', { seen: states }, ben);
  const { decisions } = (await guarded.get('/v1/history?project=p&name=a', ben)).json();
  assert.deepEqual(decisions.map(({ action, who, comment, commit }) => [action, who, comment, commit]), [['approve', 'ben', null, 'c0ffee'], ['reject', 'ana', 'too dark', 'c0ffee']]);
});

test("the webhook is told each of a build's statuses in order, signed, through its own failure and a restart", async (t) => {
  const told = [];
  let refusals = 0;
  const hook = http.createServer(async (request, reply) => {
    const body = Buffer.concat(await request.toArray());
    if (refusals++ > 0) told.push([JSON.parse(body).status, request.headers['refshot-signature'] === `sha256=${createHmac('sha256', 'secret').update(body).digest('hex')}`]);
    reply.writeHead(refusals > 1 ? 204 : 500).end();
  }).listen(0, '127.0.0.1');
  t.after(() => hook.close().closeAllConnections());
  await once(hook, 'listening');
  const flags = ['--data', folderWith(), '--webhook', `http://127.0.0.1:${hook.address().port}/`, '--webhook-secret', 'secret'];
  const first = await startDaemon(flags, {}, 'ignore');
  await post(first, '/v1/runs', { project: 'p', build: '9' });
  await post(first, '/v1/runs/1/results', { name: 'a', shot: { map: drawMap([], { clear: grey(1) }) } });
  await post(first, '/v1/runs/1/finish');
  await until(() => refusals > 0);
  await first.stop();
  await post(await startDaemon(flags), '/v1/builds/1/approve');
  await until(() => told.at(-1)?.[0] === 'approved');
  assert.deepEqual(told, [['incomplete', true], ['pending', true], ['approved', true]]);
});
