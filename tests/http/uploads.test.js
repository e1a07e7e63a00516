// Which uploads are kept and which reclaimed, two daemons on one store, and writes that are sent twice.
import assert from 'node:assert/strict';
import { statSync } from 'node:fs';
import path from 'node:path';
import test from 'node:test';

import { ON_POSTGRES, folderWith, startDaemon } from './support/daemon.js';
import { drawMap, grey } from './support/maps.js';
import { byHash, level } from './support/uploads.js';

const isKept = async (daemon, name) => (await daemon.request('GET', `/v1/maps/${name}`)).status === 200;

test('prune takes the uploads that no name, run or reference has, and the file shrinks', async () => {
  const data = folderWith();
  const daemon = await startDaemon(['--data', data]);
  const [loose, approved, passed, announced] = await Promise.all([1, 2, 3, 4].map((n) => byHash(daemon, level(n, 3))));
  const named = (await daemon.put('named', level(5, 3))).hash;
  const all = [loose, approved, passed, announced, named];
  const kept = async () => (await Promise.all(all.map((name) => isKept(daemon, name)))).map(Number).join('');
  await daemon.post('/v1/runs', { project: 'p' });
  await daemon.post('/v1/runs/1/results', { name: 'a', shot: { map: approved } });
  await daemon.post('/v1/runs/1/approve');
  await daemon.post('/v1/runs', { project: 'p', maps: [announced] });
  assert.equal((await daemon.post('/v1/runs/2/results', { name: 'a', shot: { map: passed }, compare: { tolerance: 1 } })).status, 'passed');

  assert.deepEqual([(await daemon.post('/v1/prune', { keep: 0, dry_run: true })).uploads, await kept()], [3, '11111']);
  assert.deepEqual([(await daemon.post('/v1/prune', { keep: 1 })).upload_bytes, await kept()], [level(1, 3).length, '01111']);
  assert.equal(await daemon.refuses(404, /no upload has/, 'POST', '/v1/runs', { project: 'p', maps: [loose] }), 'no_map');
  await daemon.ok('DELETE', '/v1/maps/named');
  await daemon.post('/v1/prune', { keep: 0 });
  assert.equal(await kept(), '01000');
  assert.ok(ON_POSTGRES || statSync(path.join(data, 'refshot.db')).size < 4 << 20);
});

test('under a quota the upload that was used longest ago makes room, and a needed one never does', async () => {
  const daemon = await startDaemon(['--upload-quota', '4']);
  await daemon.put('named', level(1, 1));
  const [first, second] = [await byHash(daemon, level(2, 1)), await byHash(daemon, level(3, 1))];
  await isKept(daemon, first);
  await byHash(daemon, level(4, 1));
  assert.deepEqual(await Promise.all([first, second, 'named'].map((name) => isKept(daemon, name))), [true, false, true]);
  for (const mebibytes of [3, 5]) await daemon.refuses(507, /--upload-quota 4/, 'PUT', '/v1/maps/more', level(5, mebibytes));
  assert.equal(await isKept(daemon, first), true);
  await daemon.put('named', level(5, 3));
});

test('what one daemon replaces or deletes, the next request to another sees', async () => {
  const flags = ['--data', folderWith()];
  const [one, other] = await Promise.all([startDaemon(flags), startDaemon(flags)]);
  const route = '/v1/shot?map=m&format=raw';
  for (const n of [1, 2, 1]) {
    await one.put('m', level(n, 0));
    for (let again = 0; again < 3; again++) assert.equal((await other.get(route)).bytes[0], n);
  }
  await one.ok('DELETE', '/v1/maps/m');
  await other.refuses(404, /no map/, 'GET', route);
});

test('of two decisions that race on two daemons, one wins and the other is told', async () => {
  const flags = ['--data', folderWith()];
  const daemons = await Promise.all([startDaemon(flags), startDaemon(flags)]);
  for (let n = 1; n <= 15; n++) {
    const { id } = await daemons[0].post('/v1/runs', { project: 'p' });
    const { state } = await daemons[1].post(`/v1/runs/${id}/results`, { name: 'a', shot: { map: drawMap([], { clear: grey(n) }) } });
    const replies = await Promise.all(['approve', 'reject'].map((action, i) => daemons[(i + n) % 2].request('POST', `/v1/runs/${id}/${action}`, { seen: { a: state } })));
    assert.deepEqual(replies.map((reply) => reply.json().code).sort(), ['stale_decision', undefined]);
    assert.equal((await daemons[0].get(`/v1/runs/${id}`)).json().results[0].review, replies[0].status === 200 ? 'approved' : 'rejected');
  }
});

test('prunes on one daemon take nothing from the writes of another', async () => {
  const flags = ['--data', folderWith()];
  const [writer, pruner] = await Promise.all([startDaemon(flags), startDaemon(flags)]);
  let isDone = false;
  const pruning = (async () => {
    while (!isDone) await pruner.post('/v1/prune', { keep: 1 });
  })();
  try {
    for (let n = 0; n < 20; n++) {
      await writer.put('m', level(n % 3, n % 5 ? 0 : 18));
      const { id } = await writer.post('/v1/runs', { project: 'p' });
      const { images } = await writer.post(`/v1/runs/${id}/results`, { name: 'a', shot: { map: 'm' } });
      await pruner.get(`/v1/images/${images.color}`);
      assert.deepEqual((await pruner.shot('m')).at(0, 0), grey(n % 3));
    }
  } finally {
    isDone = true;
    await pruning;
  }
});

test('a write that is sent again with its key is answered as before, on any daemon, and is done once', async () => {
  const flags = ['--data', folderWith()];
  const daemons = await Promise.all([startDaemon(flags), startDaemon(flags)]);
  async function twice(route, body) {
    const send = async (daemon) => ((reply) => [reply.status, reply.json()])(await daemon.ok('POST', route, body, { 'Idempotency-Key': 'k' }));
    const replies = await Promise.all(daemons.map(send));
    assert.deepEqual([replies[1], await send(daemons[0])], [replies[0], replies[0]]);
    return replies[0][1];
  }
  const { id } = await twice('/v1/runs', { project: 'p' });
  await twice(`/v1/runs/${id}/results`, { name: 'a', shot: { map: drawMap([]) } });
  await twice(`/v1/runs/${id}/finish`, {});
  await twice(`/v1/runs/${id}/approve`, {});
  const { decisions, results } = (await daemons[0].get('/v1/history?project=p&name=a')).json();
  assert.deepEqual([decisions.length, results.length, (await daemons[0].get('/v1/runs')).json().runs.length], [1, 1, 1]);
});

test('names sort by their bytes, and one that is not text names nothing', async () => {
  const daemon = await startDaemon();
  const names = ['B', 'Z', 'a', 'a b', 'a-a', 'é'];
  for (const name of names.toReversed()) await daemon.put(name, level(1, 0));
  assert.deepEqual((await daemon.get('/v1/maps')).json().maps.filter(({ source }) => source === 'upload').map(({ name }) => name), names);
  for (const route of ['/v1/maps/%FF', '/v1/images/%FF']) await daemon.refuses(404, /no /, 'GET', route);
});
