// The routes that let a client look around: views, draws, stored buffers, the grid, the dashboard.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import test from 'node:test';
import { assertNear, startDaemon } from './support/daemon.js';
import { BLUE, BROWN_HAZE, RED, cube, drawMap, scene, sprite, texture, wall } from './support/maps.js';

const daemon = await startDaemon();
const get = async (route) => (await daemon.get(route)).json();
const post = async (route, body) => (await daemon.ok('POST', route, body)).json();

async function run(project, shots, branch) {
  const { id } = await post('/v1/runs', { project, branch });
  for (const [name, map] of Object.entries(shots)) await post(`/v1/runs/${id}/results`, { name, shot: { map } });
  return post(`/v1/runs/${id}/finish`, { names: Object.keys(shots) });
}

test('a view gives the size, the aspect and where a moving camera is', async () => {
  const eye = { keys: [[0, [0, 0, 100]], [10, [200, 0, 100]]] };
  const map = scene([], { cameras: { dolly: { eye, target: [0, 0, -50], fov: 60 } } });
  const { request, camera } = await post('/v1/view', { map, step: 5 });
  assert.deepEqual([request.width, request.height], [512, 448]);
  assertNear(request.aspect, 4 / 3, 1e-9);
  assert.deepEqual([camera.eye, camera.target], [[100, 0, 100], [0, 0, -50]]);
  assertNear(camera.fov, 60, 0.001);
  assert.deepEqual((await post('/v1/view', { map, eye: [1, 2, 3], target: [4, 5, 6] })).camera.target, [4, 5, 6]);
  assert.equal((await post('/v1/view', { map: drawMap([]) })).camera, null);
  await daemon.refuses(400, /camera/, 'GET', '/v1/view?map=field&camera=nowhere');
});

test("a framing camera's view draws the same picture, and looks at the middle", async () => {
  const map = { kind: 'scene', objects: [{ name: 'box', position: [500, 0, 0], mesh: cube(100) }] };
  for (const name of ['iso', 'top']) {
    const { camera } = await post('/v1/view', { map, camera: name });
    camera.target.forEach((value, axis) => assertNear(value, [500, 0, 0][axis], 0.01));
    const [named, spelt] = await Promise.all([name, camera].map((c) => daemon.shot(map, { camera: c, buffer: 'id' })));
    assert.ok(named.where((id) => id).length > 10000);
    assert.ok(named.where((id, x, y) => id !== spelt.at(x, y)).length < 50);
  }
});

test('draws are listed with their boxes, and share their states', async () => {
  const textured = { name: 'c', texture: { source: 't' }, scissor: [0, 0, 2, 7] };
  const map = drawMap(
    [sprite([1, 2, 4, 6], {}, { name: 'a' }), sprite([20, 20, 30, 30]), sprite([0, 0, 8, 8], {}, textured, [0, 0, 2, 1])],
    { textures: { t: texture(2, [RED, BLUE]) } });
  const { count, draws, states } = await post('/v1/draws', { map });
  assert.equal(count, 3);
  assert.deepEqual(draws.map(({ name, box, state, primitives }) => [name, box, state, primitives]),
    [['a', [1, 2, 3, 4], 0, 1], ['draw 1', null, 0, 1], ['c', [0, 0, 3, 8], 1, 1]]);
  assert.deepEqual(states.map((state) => state.texture?.size), [undefined, [2, 1]]);
  assert.equal((await post('/v1/draws', { map, upto: 1 })).draws.length, 1);
});

test('draws are numbered as in the draw list', async () => {
  const { draws, objects } = await get('/v1/draws?map=field');
  assert.deepEqual(objects, (await get('/v1/maps/field')).objects);
  assert.deepEqual(draws.map((draw) => [draw.name, draw.off_screen]),
    (await daemon.draws('field')).map((draw) => [draw.name ?? null, 'target' in draw]));
});

test("a result's buffer files give back both sides' buffers, and outlast pruning", async () => {
  const [before, after] = [2000, 3000].map((depth) => scene([wall('door', depth)], { fog: BROWN_HAZE }));
  await post(`/v1/runs/${(await run('buffers', { hall: before })).id}/approve`, {});
  const { results: [{ images, reviewable }], counts } = await run('buffers', { hall: after });
  assert.deepEqual([reviewable, counts.pending], [true, 1]);
  await post('/v1/prune', { keep: 1, project: 'buffers' });
  for (const [hash, map] of [[images.reference_buffers, before], [images.buffers, after]]) {
    assert.deepEqual((await get(`/v1/buffers/${hash}`)).objects.map(({ name }) => name), ['door']);
    for (const buffer of ['depth', 'fog', 'id']) {
      const stored = await daemon.get(`/v1/buffers/${hash}?buffer=${buffer}`);
      assert.equal(stored.headers.get('refshot-size'), '512x448');
      assert.ok(stored.bytes.equals((await daemon.shot(map, { buffer })).bytes), buffer);
    }
  }
  await daemon.refuses(404, /not a buffer file/, 'GET', `/v1/buffers/${images.color}?buffer=id`);
  await daemon.refuses(404, /no such image/, 'GET', '/v1/buffers/00');
  await daemon.refuses(400, /buffer.*depth/, 'GET', `/v1/buffers/${images.buffers}?buffer=distance`);
});

test('the grid tells the run in which a shot changed from those in which it stayed so', async () => {
  const [red, blue] = [RED, BLUE].map((clear) => drawMap([], { clear }));
  const { id: first } = await run('grid', { a: red, b: red });
  await post(`/v1/runs/${first}/approve`, {});
  for (const a of [blue, 'no such map', blue]) await run('grid', { a, b: red });
  await run('grid', { a: red }, 'side');
  const { runs, shots: [a, b] } = await get('/v1/grid?project=grid');
  assert.deepEqual(runs.map(({ id }) => id - first), [4, 3, 2, 1, 0]);
  assert.deepEqual(Object.values(a.statuses), ['new', 'changed', 'error', 'changed', 'passed']);
  assert.deepEqual([a.changes.sort(), a.reviews], [[first, first + 1], { [first]: 'approved' }]);
  assert.deepEqual([b.changes, b.statuses[first + 4]], [[first], 'orphaned']);
  const page = await get(`/v1/grid?project=grid&branch=main&limit=1&before=${first + 2}`);
  assert.deepEqual(page.shots.map(({ statuses }) => statuses), [{ [first + 1]: 'changed' }, { [first + 1]: 'passed' }]);
});

test("the dashboard's files are served as they are, under a strict policy", async () => {
  const page = await daemon.get('/');
  assert.match(page.headers.get('content-type'), /^text\/html/);
  assert.match(page.headers.get('content-security-policy'), /^default-src 'none'; script-src 'self';/);
  assert.equal((await daemon.request('GET', '/', undefined, { 'If-None-Match': page.headers.get('etag'), 'Cache-Control': 'max-age=0' })).status, 304);
  const filesIn = (path) => (statSync(path).isFile() ? [path] : readdirSync(path).flatMap((name) => filesIn(`${path}/${name}`)));
  for (const file of filesIn('clients/web').filter((name) => !name.endsWith('.d.ts'))) {
    const reply = await daemon.get(file.slice('clients'.length));
    assert.ok(reply.bytes.equals(readFileSync(file)), file);
    assert.notEqual(reply.headers.get('content-type'), 'application/octet-stream', file);
  }
  await daemon.refuses(404, /no file/, 'GET', '/web/absent.js');
});
