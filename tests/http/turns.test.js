// Long requests hold up no short one, nor one client another; and every stage stops when it should.
import assert from 'node:assert/strict';
import { execSync, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync } from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';

import { BACKENDS, BUILD, folderWith, startDaemon, until } from './support/daemon.js';
import { RED, dataUri, drawMap, scene, sprite } from './support/maps.js';

const ENDLESS = { map: scene([], { steps: 1e6, effects: { feedback: {} } }), step: 999999 };
const plain = drawMap([], { clear: RED });
const inHand = async (daemon) => await daemon.metric('workers_busy') + await daemon.metric('queue_length');
const patient = { timeout: 120000 };

test('a short request is served beside more long ones than there are workers, and those stop with their clients', patient, async () => {
  const daemon = await startDaemon(['--workers', '1', '--time-limit', '86400']);
  const long = Array.from({ length: 7 }, (_, n) => daemon.send('POST', '/v1/shot', { ...ENDLESS, width: 500 + (n >> 1) }));
  await until(async () => await inHand(daemon) === long.length);
  assert.deepEqual((await daemon.shot(plain)).at(0, 0), RED);
  await daemon.shot(ENDLESS.map, { step: 2, width: 500 });
  await until(async () => await daemon.metric('waits_total{reason="place"') > 0);
  for (const socket of long) socket.destroy();
  await until(async () => await inHand(daemon) === 0);
  assert.equal(await daemon.metric('refusals_total{reason="hang_up"'), long.length);
});

test('a short frame on gl is drawn between the bands of one huge sprite', { ...patient, skip: !BACKENDS.includes('gl') }, async () => {
  const daemon = await startDaemon(['--time-limit', '86400']);
  const heavy = daemon.send('POST', '/v1/shot?backend=gl', drawMap(Array(2000).fill(sprite([0, 0, 4096, 4096], {}, { blend: {} })), { width: 4096, height: 4096 }));
  await until(async () => await inHand(daemon) === 1);
  assert.deepEqual((await daemon.shot(plain, { backend: 'gl' })).at(0, 0), RED);
  heavy.destroy();
  await until(async () => await inHand(daemon) === 0);
});

test("a client's one request goes before another's many, even when those fill the queue", patient, async () => {
  const daemon = await startDaemon(['--workers', '1', '--queue', '200', '--time-limit', '86400']);
  const many = Array.from({ length: 210 }, (_, n) => daemon.send('POST', '/v1/shot', { ...ENDLESS, width: 300 + n }, 'Refshot-Client: greedy\r\n'));
  await until(async () => await daemon.metric('refusals_total{reason="queue_full"') === 9);
  await daemon.ok('POST', '/v1/shot', plain, { 'Refshot-Client': 'modest' });
  assert.deepEqual([await daemon.metric('refusals_total{reason="queue_full"'), await daemon.metric('stage_seconds_count{stage="draw"') < 100], [10, true]);
  for (const socket of many) socket.destroy();
});

test('the time limit stops importing, unpacking and waiting for a seek', patient, async () => {
  const daemon = await startDaemon(['--time-limit', '1']);
  const models = Array.from({ length: 20000 }, (_, n) => ({ model: dataUri(`v 0 0 0\nv 1 0 0\nv 0 ${n + 1} 0\nf 1 2 3\n`) }));
  const spaces = execSync('head -c 20M /dev/zero | tr "\\0" " " | bzip2');
  const padded = Buffer.concat([execSync('bzip2', { input: '{"kind": "draw", "frames": [{}' }), ...Array(150).fill(spaces)]);
  await daemon.refuses(503, /time limit/, 'POST', '/v1/shot', scene(models));
  await daemon.refuses(503, /time limit/, 'PUT', '/v1/maps/m', padded);
  await Promise.all([0, 1, 2].map(() => daemon.refuses(503, /time limit/, 'POST', '/v1/shot', ENDLESS)));
});

test("a hang-up or a shutdown is no shot's result, and the time limit is", patient, async () => {
  const flags = ['--data', folderWith()];
  const daemon = await startDaemon(flags);
  await daemon.post('/v1/runs', { project: 'p' });
  const check = ['POST', '/v1/runs/1/results', { name: 'a', shot: ENDLESS }];
  await once(daemon.send(...check).end().resume(), 'close');
  const cut = daemon.request(...check);
  await until(async () => await inHand(daemon) === 1);
  await daemon.stop();
  assert.equal((await cut).json().code, 'stopping');
  const { status, summary } = (await (await startDaemon([...flags, '--time-limit', '1'])).ok(...check)).json();
  assert.deepEqual([status, summary], ['error', 'it was stopped: it ran past the time limit']);
});

test('connections that trickle their headers or bodies, or never read, are dropped; a quiet one that was served is not', patient, async () => {
  const daemon = await startDaemon(['--stall-limit', '1']);
  const served = daemon.send('GET', '/healthz').resume();
  const slow = [daemon.connect('GET /healthz HTTP/1.1\r\nX-Slow: '), daemon.connect('PUT /v1/maps/m HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99999\r\n\r\n')];
  const deaf = daemon.send('GET', '/v1/shot?map=rooms&width=3000&height=3000&format=raw').pause();
  while (await daemon.metric('refusals_total{reason="too_slow"') < 3) {
    for (const socket of slow) socket.write(' ');
    await sleep(100);
  }
  await until(async () => await daemon.metric('in_flight_bytes') === 0);
  assert.equal(served.destroyed, false);
  for (const socket of [served, deaf, ...slow]) socket.destroy();
});

test('without a token, no body is held', async () => {
  const headers = { Authorization: `Bearer ${'w'.repeat(16)}` };
  const daemon = await startDaemon(['--write-token', 'w'.repeat(16)]);
  const stalled = ['GET /healthz', 'PUT /v1/maps/m', 'POST /v1/shot'].map((line) => daemon.connect(`${line} HTTP/1.1\r\nHost: localhost\r\nContent-Length: 1000000\r\n\r\n${' '.repeat(900000)}`));
  await until(() => stalled.every((socket) => !socket.connecting && socket.writableLength === 0));
  await daemon.ok('POST', '/v1/shot', plain, headers);
  assert.equal(await daemon.metric('in_flight_bytes', headers), 0);
  for (const socket of stalled) socket.destroy();
});

const FORBID_JIT = 'import ctypes, os, sys; assert ctypes.CDLL(None).prctl(65, 1, 0, 0, 0) == 0; os.execv(sys.argv[1], sys.argv[1:])';
const mayForbid = spawnSync('python3', ['-c', FORBID_JIT, '/bin/true']).status === 0;

test('where no code may be compiled, llvmpipe is a 503 that says why', { skip: !mayForbid && 'this kernel cannot forbid it' }, async () => {
  const folder = folderWith({ refshotd: `#!/bin/sh\nexec python3 -c '${FORBID_JIT}' '${BUILD}/refshotd' "$@"\n` });
  chmodSync(path.join(folder, 'refshotd'), 0o755);
  const daemon = await startDaemon(['--gl-device', 'llvmpipe'], {}, 'inherit', folder);
  assert.equal(await daemon.refuses(503, /MemoryDenyWriteExecute/, 'POST', '/v1/shot?backend=gl', plain), 'no_gl');
  assert.equal((await daemon.get('/v1/info')).json().backends.gl.available, false);
});
