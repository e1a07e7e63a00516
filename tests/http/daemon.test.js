// The process, its settings, and the maps that it keeps.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, readdirSync, writeFileSync } from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import test from 'node:test';

import { BUILD, assertSameBytes, folderWith, startDaemon, until } from './support/daemon.js';
import { encodePng } from './support/files.js';
import { GREEN, RED, drawMap, grey, scene, sprite, square } from './support/maps.js';

const daemon = await startDaemon();
const plain = (clear) => drawMap([], { clear });
const colorOf = async (from, name) => (await from.shot(name)).at(0, 0);
const run = (...flags) => spawnSync(path.join(BUILD, 'refshotd'), ['--port', '0', '--data', folderWith(), ...flags], { encoding: 'utf8', timeout: 20000 });

/** A request that draws for hours unless it is stopped. */
const endless = (to) => to.request('POST', '/v1/shot', { map: scene([], { steps: 1e6, effects: { feedback: {} } }), step: 999999, width: 2048, height: 2048 });

function connect(to, text) {
  const socket = net.connect(new URL(to.url).port, '127.0.0.1');
  socket.write(text);
  return socket;
}

test('an upload is kept by name and, unchanging, by hash', async () => {
  const route = '/v1/maps/levels/caf%C3%A9%20%22one%22';
  const name = 'levels/café "one"';
  const first = await daemon.ok('PUT', route, plain(RED));
  const hash = `sha256:${createHash('sha256').update(JSON.stringify(plain(RED))).digest('hex')}`;
  assert.deepEqual([first.status, first.json().name, first.json().kind, first.json().hash], [201, name, 'draw', hash]);
  assert.equal((await daemon.ok('PUT', route, plain(GREEN))).status, 200);
  assert.deepEqual([await colorOf(daemon, name), await colorOf(daemon, hash)], [GREEN, RED]);
  assert.ok((await daemon.get('/v1/maps')).json().maps.some((map) => map.name === name && map.source === 'upload'));
  assert.equal((await daemon.ok('DELETE', route)).status, 204);
  await daemon.refuses(404, /no map is named/, 'GET', route);
  await daemon.refuses(404, /no map is named/, 'DELETE', route);
  assert.deepEqual(await colorOf(daemon, hash), RED);
  await daemon.refuses(409, /other content/, 'PUT', `/v1/maps/${hash}`, plain(GREEN));
});

test('a failed upload leaves the earlier map in place', async () => {
  await daemon.put('kept', plain(RED));
  const refused = (detail, body) => daemon.refuses(400, detail, 'PUT', '/v1/maps/kept', body);
  await refused(/line 1, column 15/, '{"kind": "draw"');
  await refused(/frames\[0\]\.clear\[0\]: .*0 to 255/, plain([256, 0, 0]));
  await refused(/empty/, '');
  await refused(/UTF-16/, Buffer.from(`\ufeff${JSON.stringify(plain(GREEN))}`, 'utf16le'));
  const socket = connect(daemon, 'PUT /v1/maps/kept HTTP/1.1\r\nHost: localhost\r\nContent-Length: 999\r\n\r\n{');
  await once(socket.end(), 'finish');
  assert.deepEqual(await colorOf(daemon, 'kept'), RED);
  socket.destroy();
});

test('names that are not plain paths are refused', async () => {
  for (const name of ['', 'a%2F..%2Fb', 'a//b', 'a%0Ab', 'a%00b', '%ff', 'x'.repeat(513)])
    await daemon.refuses(400, /name/, 'PUT', `/v1/maps/${name}`, plain(RED));
});

test('a body past the limit is refused from its header', async () => {
  const socket = connect(daemon, 'PUT /v1/maps/big HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99999999999\r\n\r\n');
  assert.match(String(await once(socket, 'data')), /^HTTP\/1.1 413/);
  socket.destroy();
});

test('uploads survive a kill', async () => {
  const flags = ['--data', path.join(folderWith(), 'new/data')];
  const first = await startDaemon(flags);
  await first.put('saved', plain(RED));
  await first.stop('SIGKILL');
  assert.deepEqual(await colorOf(await startDaemon(flags), 'saved'), RED);
});

test('a store from a newer release is refused, and left as it is', async () => {
  const data = folderWith();
  await (await startDaemon(['--data', data])).stop();
  const file = path.join(data, 'refshot.db');
  const bytes = readFileSync(file);
  assert.equal(bytes.readUInt32BE(60), 2); // SQLite's user_version
  bytes.writeUInt32BE(99, 60);
  writeFileSync(file, bytes);
  assert.match(run('--data', data).stderr, /version 99, from a newer refshot/);
  assert.ok(readFileSync(file).equals(bytes));
});

test('--maps serves a folder, read-only, and notices changes to any file a map names', async () => {
  const mesh = square(900, { uvs: Array(4).fill([0, 0]), texture: 'paint.png' });
  const root = folderWith({ 'outside.json': plain(RED), 'maps/a b/room.JSON': scene([{ mesh, position: [0, 0, -100] }]), 'maps/notes.txt': 'hello', 'maps/.git/x.json': plain(RED) });
  const served = await startDaemon(['--maps', path.join(root, 'maps')]);
  const name = 'a b/room.JSON';
  assert.deepEqual((await served.get('/v1/maps')).json().maps.filter(({ source }) => source === 'folder'), [{ name, source: 'folder' }]);
  assert.deepEqual(await colorOf(served, name), grey(128));
  for (const level of [10, 200]) {
    writeFileSync(path.join(root, 'maps/a b/paint.png'), encodePng(level, Array(level).fill(grey(level, 255))));
    assert.deepEqual(await colorOf(served, name), grey(level));
  }
  writeFileSync(path.join(root, 'maps', name), JSON.stringify(plain(GREEN)));
  assert.deepEqual(await colorOf(served, name), GREEN);
  await served.refuses(409, /read-only/, 'PUT', '/v1/maps/a%20b/room.JSON', plain(RED));
  await served.refuses(409, /read-only/, 'DELETE', '/v1/maps/a%20b/room.JSON');
  await served.refuses(404, /no map/, 'GET', '/v1/shot?map=../outside.json');
});

test('loaded maps stay within their budget', async () => {
  const cramped = await startDaemon([], { REFSHOT_MAP_CACHE: '1' });
  for (let i = 0; i < 9; i++) await cramped.put(`m${i}`, plain(grey(i)));
  const held = (await cramped.get('/v1/info')).json().in_use.map_cache_bytes;
  assert.ok(held > 0 && held <= 2 ** 20);
  for (let i = 0; i < 9; i++) assert.deepEqual(await colorOf(cramped, `m${i}`), grey(i));
});

test('threads and instruction sets change no byte', async () => {
  const map = scene([{ mesh: square(90, { colors: [RED, GREEN, grey(9), grey(99, 9)] }), position: [0, 0, -200], rotation: [50, 20, 10] }]);
  const other = await startDaemon(['--threads=5', '--simd', 'portable'], { REFSHOT_THREADS: '3' });
  assert.deepEqual((await other.get('/v1/info')).json().backends.soft, { available: true, simd: 'portable', threads: 5 });
  assertSameBytes(await other.shot(map), await daemon.shot(map));
});

test('gl needs no display; without a driver it says why, and soft still works', async () => {
  const headless = await startDaemon([], { DISPLAY: '', WAYLAND_DISPLAY: '' });
  assert.deepEqual((await headless.shot(plain(RED), { backend: 'gl' })).at(0, 0), RED);
  assert.match((await headless.get('/v1/info')).json().backends.gl.device, /OpenGL/);
  for (const without of [await startDaemon([], { __EGL_VENDOR_LIBRARY_DIRS: folderWith() }), await startDaemon(['--gl-device', 'no such card'])]) {
    await without.refuses(503, /EGL|device/, 'POST', '/v1/shot', { map: plain(RED), backend: 'gl' });
    assert.equal((await without.get('/v1/info')).json().backends.gl.available, false);
    assert.deepEqual(await colorOf(without, plain(RED)), RED);
  }
});

test('a full queue answers 503, and the time limit frees the worker', async () => {
  const busy = await startDaemon(['--workers', '1', '--queue', '0', '--time-limit', '2']);
  const replies = [endless(busy), endless(busy)];
  const refusal = await Promise.race(replies);
  assert.deepEqual([refusal.status, refusal.headers.get('retry-after'), refusal.json().detail], [503, '1', 'the queue is full']);
  await busy.get('/healthz');
  await busy.refuses(503, /the queue is full/, 'GET', '/readyz');
  assert.ok((await Promise.all(replies)).some((reply) => /time limit/.test(reply.json().detail)));
  await until(async () => (await busy.request('GET', '/v1/maps')).status === 200);
  await busy.get('/readyz');
});

test('a client that hangs up frees its worker', { timeout: 60000 }, async () => {
  const single = await startDaemon(['--workers', '1', '--time-limit', '86400']);
  await single.put('long', scene([], { steps: 1e6, effects: { feedback: {} } }));
  const socket = connect(single, 'GET /v1/shot?map=long&step=999999&width=2048&height=2048 HTTP/1.1\r\nHost: localhost\r\n\r\n');
  await once(socket.end().resume(), 'close');
  assert.deepEqual(await colorOf(single, plain(RED)), RED);
});

test('SIGTERM answers what is in hand, and exits cleanly', async () => {
  const stopping = await startDaemon();
  const reply = endless(stopping);
  await until(async () => (await stopping.get('/v1/info')).json().in_use.checkpoint_bytes > 0);
  assert.equal(await stopping.stop(), 0);
  assert.deepEqual([(await reply).status, (await reply).json().detail], [503, 'the daemon is stopping']);
});

test('bad settings are named', () => {
  const cases = [
    [['--port', '70000'], 2, /--port: .*0 to 65535/], [['--prot', '1'], 2, /unknown flag --prot/], [['--maps'], 2, /needs a value/],
    [['--maps', '/no/such/folder'], 1, /\/no\/such\/folder: No such file/], [['--host', '0.0.0.0'], 1, /--no-auth/],
    [['--port', new URL(daemon.url).port], 1, /already in use/],
  ];
  for (const [flags, status, message] of cases) {
    const result = run(...flags);
    assert.equal(result.status, status);
    assert.match(result.stderr, message);
  }
  assert.match(run('--help').stdout, /--threads N/);
});

test('the time limit also stops a list that is still being built', async () => {
  const hurried = await startDaemon(['--time-limit', '1']);
  const meshes = { dust: { positions: Array(100000).fill([0, 0, -500]), triangles: [[0, 1, 2]] } };
  await hurried.refuses(503, /time limit/, 'POST', '/v1/drawlist', scene(Array(100000).fill({ mesh: 'dust', shadow: true }), { meshes }));
});

test('the memory that parsing a large map took is given back', { skip: Boolean(process.env.SANITIZE), timeout: 60000 }, async (t) => {
  const fresh = await startDaemon();
  const kib = (field) => Number(new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${fresh.child.pid}/status`, 'utf8'))[1]);
  await fresh.put('large', drawMap(Array(150000).fill(sprite([0, 0, 1, 1], { color: RED }))));
  await until(() => t.signal.aborted || kib('VmRSS') < kib('VmHWM') / 2);
  assert.ok(kib('VmRSS') < kib('VmHWM') / 2);
});

test('a throwaway store is made when it is first needed, and then works', async () => {
  const data = folderWith();
  const brief = await startDaemon(['--data', data, '--throwaway']);
  await brief.get('/v1/shot?map=rooms');
  assert.deepEqual(readdirSync(data), []);
  await Promise.all(['a', 'b', 'c'].map((name) => brief.put(name, drawMap([]))));
  assert.equal((await brief.get('/v1/maps')).json().maps.filter(({ name }) => name.length === 1).length, 3);
});
