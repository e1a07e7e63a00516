// The one budget: what never fits is refused, what may fit waits, and no shortage changes a byte.
import assert from 'node:assert/strict';
import test from 'node:test';

import { assertSameBytes, startDaemon } from './support/daemon.js';
import { crc32, encodePng } from './support/files.js';
import { RED, dataUri, drawMap, scene, sprite } from './support/maps.js';

const isPlain = !process.env.SANITIZE;
const NEEDS = /needs at least (\d+) MiB of memory, and --memory 128 leaves one request 112/;

/** Only its header is right. */
function pngOfSide(side) {
  const png = encodePng(1, [RED]);
  for (const at of [16, 20]) png.writeUInt32BE(side, at);
  png.writeUInt32BE(crc32(png.subarray(12, 29)), 29);
  return png;
}

test('what could never fit is refused from its sizes, with what it needs and the flag to raise', async () => {
  const daemon = await startDaemon(['--memory', '128']);
  const names = ['a', 'b', 'c', 'd'];
  const targets = Object.fromEntries(names.map((name) => [name, { width: 4096, height: 4096 }]));
  for (const [least, map] of [
    [128, drawMap([], { textures: Object.fromEntries(names.map((name) => [name, dataUri(pngOfSide(4096))])) })],
    [256, { ...drawMap([]), frames: [{ targets, draws: [...names, ...names].map((target) => sprite([0, 0, 1, 1], {}, { target })) }] }],
  ]) {
    const reply = await daemon.request('POST', '/v1/shot', map);
    assert.ok(reply.status === 413 && NEEDS.exec(reply.json().detail)[1] >= least, `${reply.bytes}`);
  }
  const socket = daemon.connect('POST /v1/shot HTTP/1.1\r\nHost: localhost\r\nContent-Length: 200000000\r\n\r\n');
  assert.match(`${Buffer.concat(await socket.toArray())}`, NEEDS);
  assert.equal(await daemon.metric('refusals_total{reason="never_fits"'), 3);
  assert.ok(!isPlain || daemon.mebibytes('VmHWM') < 40);
});

test('requests that fit only one at a time wait, caches give way, and all get their bytes', async () => {
  const [roomy, tight] = await Promise.all([startDaemon(), startDaemon(['--memory', '192'])]);
  await tight.get('/v1/shot?map=cutscene&step=100');
  const cached = await tight.metric('memory_bytes{kind="checkpoints"');
  const routes = [0, 1, 2, 3, 4].map((room) => `/v1/shot?map=rooms&room=${room}&width=2400&height=2400&buffer=depth`);
  const [replies] = await Promise.all([Promise.all(routes.map((route) => tight.get(route))), tight.shot(drawMap([]))]);
  for (const [n, route] of routes.entries()) assertSameBytes(replies[n], await roomy.get(route));
  // How many meet is up to the scheduler, so more are sent until enough have.
  const hasBeenShort = async () => await tight.metric('waits_total{reason="memory"') > 0 && await tight.metric('memory_bytes{kind="checkpoints"') < cached;
  for (let side = 2400; !(await hasBeenShort()); side += 16) {
    assert.ok(side < 2900, 'memory was never short');
    await Promise.all(routes.map((route) => tight.get(route.replaceAll('2400', side))));
  }
  assert.ok(!isPlain || tight.mebibytes('VmHWM') < 1.25 * 192);
});

test('wherever memory runs out, the answer is the right one or a 413, and the next is right', async () => {
  const [roomy, tight] = await Promise.all([startDaemon(), startDaemon(['--memory', '128'])]);
  const statuses = new Set();
  const hashOf = (reply) => (reply.headers.get('content-type').includes('json') ? `${reply.bytes}`.replace(/"timings":{.*?}/, '') : crc32(reply.bytes));
  for (const side of [700, 1100, 1500, 1900, 2400]) {
    const size = { width: side, height: side };
    const image = (await roomy.ok('POST', '/v1/shot', { map: 'rooms', room: 1, ...size })).bytes.toString('base64');
    for (const [route, body] of [
      ['shot', { map: 'rooms', format: 'tar', ...size }], ['shot', { map: 'dungeon', step: 2, format: 'json', ...size }],
      ['shot', { map: 'lighthouse', buffer: 'id', format: 'hash' }], ['compare', { shot: { map: 'rooms', ...size }, image }],
      ['shot', drawMap(Array(side * 20).fill(sprite([0, 0, 1, 1], { color: RED })))],
    ]) {
      const reply = await tight.request('POST', `/v1/${route}`, body);
      statuses.add(reply.status);
      if (reply.status === 200) assert.equal(hashOf(reply), hashOf(await roomy.ok('POST', `/v1/${route}`, body)), `${route} at ${side}`);
      else assert.match(reply.json().detail, NEEDS);
    }
  }
  assert.deepEqual([...statuses].sort(), [200, 413]);
  assert.ok(!isPlain || tight.mebibytes('VmHWM') < 1.25 * 128);
});

test("an importer's memory is the budget's too", { skip: !isPlain }, async () => {
  const daemon = await startDaemon(['--memory', '128']);
  const model = `v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n${'v 0 0 0\nf 1 2 -1\n'.repeat(1000000)}`;
  await daemon.refuses(413, NEEDS, 'PUT', '/v1/maps/m', model);
  await daemon.put('m', model.slice(0, 32));
  assert.equal(await daemon.metric('memory_bytes{kind="importers"'), 0);
});

test('a map that is larger than its cache is loaded once, and so is one that fails for many at once', async () => {
  const daemon = await startDaemon(['--map-cache', '1']);
  await Promise.all([0, 1, 2, 3].map((step) => daemon.shot('field', { step, width: 8, height: 8 })));
  await daemon.shot('field', { width: 8, height: 8 });
  assert.deepEqual([await daemon.metric('map_loads_total'), await daemon.metric('map_cache_bytes')], [1, 0]);
  const bad = scene([...Array(100000).fill({}), 1]);
  await Promise.all([0, 1, 2, 3].map((n) => daemon.refuses(400, /objects/, 'PUT', `/v1/maps/m${n}`, bad)));
  assert.ok(await daemon.metric('map_loads_total') < 5);
});

test('a wide picture and a tall one are compared within their own pixels', async () => {
  const [wide, tall] = [16384, 1].map((width) => encodePng(width, Array(16384).fill(RED)).toString('base64'));
  const verdict = await (await startDaemon(['--memory', '128'])).post('/v1/compare', { image: wide, reference: { color: tall } });
  assert.deepEqual([verdict.status, verdict.different], ['changed', 2 * 16383]);
});

test('near the limit, requests that come together are drawn or told that they never fit', async () => {
  const daemon = await startDaemon(['--memory', '192']);
  const statuses = new Set();
  for (const side of [2780, 2860, 2900, 3600]) {
    const replies = await Promise.all([0, 1, 2, 3].map((room) => daemon.request('GET', `/v1/shot?map=rooms&room=${room}&width=${side}&height=${side}&buffer=depth`)));
    for (const { status } of replies) statuses.add(status);
  }
  assert.deepEqual([...statuses], [200, 413]);
});
