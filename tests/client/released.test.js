// What the first release stored still opens. released/make.js says how those files were made.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, readFileSync, rmSync, statSync } from 'node:fs';
import { test } from 'node:test';
import { gunzipSync } from 'node:zlib';

import { BUILD, folderWith, startDaemon } from '../http/support/daemon.js';
import { encodePng } from '../http/support/files.js';
import { gameFrame } from '../http/support/game.js';
import { RED } from '../http/support/maps.js';
import { Postgres, lacks, startS3 } from '../http/support/servers.js';
import { byHash, level } from '../http/support/uploads.js';
import { MOVED, SMALL, Workspace, hall } from './support/client.js';

const released = (name) => new URL(`released/${name}`, import.meta.url);
const replies = JSON.parse(readFileSync(released('replies.json')));
const releasedStore = () => folderWith({ 'refshot.db': gunzipSync(readFileSync(released('refshot.db.gz'))) });
const openStore = () => startDaemon(['--data', releasedStore()]);

/** Leaves out the fields that `old` lacks, as a later release may add some. */
function withFieldsOf(old, value) {
  if (!old || !value || typeof old !== 'object' || typeof value !== 'object') return value;
  if (Array.isArray(value)) return value.map((item, i) => withFieldsOf(old[i], item));
  return Object.fromEntries(Object.keys(old).map((key) => [key, withFieldsOf(old[key], value[key])]));
}

async function assertWhole(daemon) {
  for (const [route, old] of Object.entries(replies)) assert.deepEqual(withFieldsOf(old, (await daemon.get(route)).json()), old, route);
  assert.deepEqual((await daemon.shot('in/parts')).at(0, 0), RED);
  const hashes = new Set(JSON.stringify(replies).match(/(?<=")[0-9a-f]{64}(?=")/g));
  assert.equal(hashes.size, 13);
  assert.equal((await daemon.ok('POST', '/v1/prune', { keep: 100 })).json().images, 0);
  for (const hash of hashes) assert.equal(createHash('sha256').update((await daemon.get(`/v1/images/${hash}`)).bytes).digest('hex'), hash);
}

test('a released store reads back whole: maps, runs, references, histories and images', async () => assertWhole(await openStore()));

test('a released store is copied whole to PostgreSQL and S3, again after a failure, and back to a folder', { skip: lacks.postgres }, async () => {
  const [server, s3] = await Promise.all([Postgres.start(), lacks.s3 ? {} : startS3()]);
  const variables = { ...s3, REFSHOT_BLOBS: lacks.s3 ? '' : 's3://shots/copy' };
  const [url, data, back] = [server.newDatabase(), releasedStore(), `${folderWith()}/back`];
  const copy = (...words) => ((result) => result.stdout + result.stderr)(spawnSync(`${BUILD}/refshotd`, words, { encoding: 'utf8', env: { ...process.env, ...variables } }));
  const source = await startDaemon(['--data', data]);
  const { id } = await source.post('/v1/runs', { project: 'pruned' });
  await source.post('/v1/prune', { project: 'pruned', keep: 0 });

  const target = await startDaemon(['--database', url], variables);
  server.sql(url, 'ALTER TABLE revisions ADD CONSTRAINT failing CHECK (id < 3)');
  assert.match(copy('--data', data, '--copy-to', url), /violates check constraint/);
  assert.deepEqual((await target.get('/v1/runs')).json().runs, []);
  server.sql(url, 'ALTER TABLE revisions DROP CONSTRAINT failing');
  for (let again = 0; again < 2; again++) assert.match(copy('--data', data, '--copy-to', url), /^copied and checked 13 images/);
  assert.equal(server.sql(url, "SELECT count(*) FROM images WHERE bytes = ''"), lacks.s3 ? '0' : '13');
  assert.match(copy('--database', url, '--copy-to', back), /^copied and checked 13 images/);
  for (const daemon of [target, await startDaemon(['--data', back])]) {
    await assertWhole(daemon);
    assert.equal((await daemon.post('/v1/runs', { project: 'next' })).id, id + 1);
  }
  assert.match(copy('--data', data, '--copy-to', url), /holds another store: its runs differ/);
});

test("a released store's references keep their maps through a prune, and its file shrinks", async () => {
  const data = releasedStore();
  const daemon = await startDaemon(['--data', data]);
  const { buffers } = replies['/v1/references?project=demo&branch=main'].references.find(({ name }) => name === 'hall');
  const { map } = (await daemon.get(`/v1/buffers/${buffers}`)).json();
  for (const { name, source } of (await daemon.get('/v1/maps')).json().maps) if (source === 'upload') await daemon.ok('DELETE', `/v1/maps/${encodeURIComponent(name)}`);
  await byHash(daemon, level(1, 9));
  await daemon.post('/v1/prune', { keep: 0 });
  await daemon.shot(map);
  assert.ok(statSync(`${data}/refshot.db`).size < 1 << 20);
});

test('reviews go on from where the release left them', async () => {
  const daemon = await openStore();
  const post = async (route, body = {}) => (await daemon.ok('POST', route, body)).json();
  const check = async (branch, fields) => post(`/v1/runs/${(await post('/v1/runs', { project: 'demo', branch })).id}/results`, fields);
  const icon = (level) => ({ name: 'icon', image: encodePng(4, Array(16).fill([level, 0, 0, 255])).toString('base64') });
  const moved = { name: 'hall', shot: { map: 'moved é' } };
  assert.equal((await check('main', icon(12))).status, 'passed');
  assert.equal((await check('main', icon(13))).status, 'changed');
  assert.match((await check('main', moved)).summary, /crate moved/);
  assert.equal((await check('fix/crate', moved)).status, 'passed');
  assert.deepEqual((await post('/v1/runs/4/approve')).names, ['icon']);
  await post('/v1/runs/4/undo', { names: ['hall'] });
  assert.deepEqual((await post('/v1/promote', { project: 'demo', branch: 'fix/crate' })).names, ['icon']);
  assert.equal((await check('main', icon(50))).status, 'passed');
  assert.equal((await check('fix/crate', moved)).status, 'changed');
});

test('a released buffer file gives the depth and ids that it was made from', async () => {
  const daemon = await openStore();
  const { buffers } = replies['/v1/references?project=demo&branch=main'].references.find(({ name }) => name === 'hall');
  const { objects } = (await daemon.get(`/v1/buffers/${buffers}`)).json();
  assert.deepEqual(objects.map(({ name }) => name).sort(), ['crate', 'wall']);
  for (const buffer of ['depth', 'fog', 'id']) assert.ok((await daemon.get(`/v1/buffers/${buffers}?buffer=${buffer}`)).bytes.equals((await daemon.shot('hall', { buffer })).bytes), buffer);
});

test("a suite's released references pass, and their buffer files name causes", async () => {
  const space = new Workspace();
  cpSync(released('suite'), space.folder, { recursive: true });
  await space.check(0, '--update');
  for (const name of ['refs/hall.png', 'refs/hall.buffers']) assert.ok(space.read(name).equals(readFileSync(released(`suite/${name}`))), `${name} is left as it is`);
  space.write('hall.json', hall(MOVED));
  const { causes, differs, reference_size: size } = (await space.check(1)).shots.hall;
  assert.deepEqual(causes.map(({ object, change }) => `${object} ${change}`).sort(), ['crate moved', 'wall covered', 'wall uncovered']);
  assert.deepEqual([differs.includes('map'), differs.includes('request'), size], [true, false, [SMALL.width, SMALL.height]]);
  space.write('hall.json', hall());
  const suite = space.read('suite.json');
  space.write('suite.json', { ...JSON.parse(suite), defaults: { map: 'hall', compare: { depth: 0, fog: 0, alpha: true } } });
  assert.deepEqual((await space.check(1)).shots.hall.guarded, { alpha: null });
  space.write('suite.json', suite);
  rmSync(space.path('refs/hall.buffers'));
  await space.check(0);
});

test("a dump's released references are compared without following its copies, masks included", async () => {
  const space = new Workspace({ 'game.gs': gameFrame().vsync().bytes });
  cpSync(released('dump-suite'), space.folder, { recursive: true });
  await space.check(0);
  space.write('game.gs', gameFrame(undefined, { color: [0, 250, 0] }).vsync().bytes);
  const { masked, early, plain } = (await space.check(1)).shots;
  assert.deepEqual([masked.status, early.status, plain.causes.map(({ object }) => object)], ['passed', 'passed', ['draw 3']]);
  await space.check(0, '--update');
  space.write('game.gs', gameFrame().vsync().bytes);
  assert.deepEqual((await space.check(1)).shots.plain.causes.map(({ object }) => object), ['draw 2']);
});
