// Input past the limits, and clients that take too long.
import assert from 'node:assert/strict';
import { execFileSync, execSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import test from 'node:test';

import { folderWith, startDaemon, until } from './support/daemon.js';
import { crc32, encodePng } from './support/files.js';
import { Dump, tag } from './support/gs.js';
import { RED, dataUri, drawMap, scene } from './support/maps.js';

const GB = 10 ** 9;
const unsanitized = { skip: Boolean(process.env.SANITIZE) && 'the sanitizers need more memory' };
const shell = (command, files) => execSync(command, { cwd: folderWith(files), maxBuffer: GB });

test('the docs list every limit that /v1/info does', async () => {
  const { limits } = (await (await startDaemon(['--gl-device', 'none'])).get('/v1/info')).json();
  const table = /## Limits\n(.*?)\n## /s.exec(readFileSync('docs/daemon.md', 'utf8'))[1];
  assert.deepEqual([...table.matchAll(/^\| `(\w+)`/gm)].map(([, name]) => name).sort(), Object.keys(limits).sort());
});

/** A compressed dump with steps of 8 MiB. Each adds 1 to red, after a packet that is mostly ignored. */
function longDump(mebibytes) {
  const start = new Dump().set({ ALPHA: { b: 2, c: 2, d: 1, fix: 128 } }).bytes;
  const step = new Dump().send([tag(0, 0), Buffer.alloc(8 << 20)], 0).sprite([0, 0, 64, 32], { color: [1, 0, 0] }, { abe: 1 }).vsync().parts.slice(3);
  const [first, each] = [start, Buffer.concat(step)].map((part) => shell('zstd -1 -c part', { part }));
  return Buffer.concat([first, ...Array(mebibytes / 8).fill(each)]);
}

test('a dump of twice the cap plays and seeks, plain or compressed, and again from the store', unsanitized, async () => {
  const packed = longDump(1200);
  const [data, maps] = [folderWith(), folderWith({ 'packed.gs.zst': packed })];
  execFileSync('zstd', ['-dq', 'packed.gs.zst', '-o', 'plain.gs'], { cwd: maps });
  for (const map of ['plain.gs', 'uploaded', 'uploaded']) {
    const daemon = await startDaemon(['--threads', '2', '--data', data, '--maps', maps]);
    execFileSync('prlimit', [`--pid=${daemon.child.pid}`, `--data=${0.6 * GB}`]);
    if (map === 'uploaded' && !(await daemon.get('/v1/maps')).json().maps.some(({ name }) => name === map)) await daemon.put(map, packed);
    for (const step of [149, 3, 100]) assert.deepEqual((await daemon.shot(map, { step })).rgb(5, 5), [step + 1, 0, 0]);
    assert.ok(daemon.mebibytes('VmHWM') < 477);
    await daemon.stop();
  }
});

test('under a cap of 1 GB, what is past a limit is refused and what users bring is drawn', unsanitized, async () => {
  const daemon = await startDaemon(['--threads', '2']);
  execFileSync('prlimit', [`--pid=${daemon.child.pid}`, `--data=${GB}`]);
  const huge = encodePng(1, [RED]);
  huge.writeUInt32BE(60000, 16);
  huge.writeUInt32BE(60000, 20);
  huge.writeUInt32BE(crc32(huge.subarray(12, 29)), 29);
  for (const [detail, body] of [
    [/over the limit of 640 MiB once parsed/, `{"kind":"scene","objects":[${'{},'.repeat(10 ** 7)}{}]}`],
    [/nested past the limit of 2048/, `{"kind":${'['.repeat(10 ** 6)}`],
    [/16384/, drawMap([], { textures: { huge: dataUri(huge) } })],
    [/unpacked, it is over the limit of 4096 MiB/, longDump(4200)],
    [/files are over the limit of 2048 MiB/, shell('truncate -s 700M a b c && tar -c --sparse a b c')],
  ]) await daemon.refuses(413, detail, 'PUT', '/v1/maps/m', body);
  await daemon.refuses(400, /frames: .*1000000/, 'PUT', '/v1/maps/m', `{"kind":"draw","frames":[${'{},'.repeat(10 ** 6)}{}]}`);
  await daemon.refuses(400, /steps: .*1000000/, 'PUT', '/v1/maps/m', scene([], { steps: 10 ** 6 + 1 }));

  const vertex = (i) => `{"x":${i % 500}.5,"y":${(7 * i) % 448}.25,"z":${i},"u":3.5,"v":7,"color":[128,100,90,128],"fog":200}`;
  const list = `{"kind":"draw","frames":[{"draws":[{"prim":"points","vertices":[${Array.from({ length: 400000 }, (_, i) => vertex(i))}]}]}]}`;
  assert.ok(list.length > 32 * 10 ** 6);
  assert.equal((await daemon.ok('POST', '/v1/shot?format=hash', list)).json().draws, 1);
  assert.ok(daemon.mebibytes('VmHWM') < 953);
});

test('an archive that is measured before it is unpacked, and stored in parts, comes back whole', async () => {
  const flags = ['--data', folderWith()];
  const map = drawMap([{ prim: 'sprite', texture: { source: 't' }, vertices: [{ x: 0, y: 0 }, { x: 8, y: 8 }] }], { textures: { t: 'last.png' } });
  const tar = shell('truncate -s 70M large && tar -c map.json large last.png', { 'map.json': map, 'last.png': encodePng(1, [[9, 8, 7, 255]]) });
  const first = await startDaemon(flags);
  await first.put('m', tar);
  await first.stop();
  assert.deepEqual((await (await startDaemon(flags)).shot('m')).at(0, 0), [9, 8, 7, 128]);
});

test('clients that stall, in their headers, their bodies or their reading, hold up nobody', async () => {
  const daemon = await startDaemon(['--workers', '1']);
  await daemon.put('m', drawMap([], { clear: RED }));
  const stalled = Array.from({ length: 200 }, (_, i) => daemon.connect(i % 2 ? 'GET /v1/ma' : 'PUT /v1/maps/m HTTP/1.1\r\nHost: localhost\r\nContent-Length: 700000000\r\n\r\n{'));
  stalled.push(daemon.connect('GET /v1/shot?map=m&width=4096&height=2048&format=raw HTTP/1.1\r\nHost: localhost\r\n\r\n').pause());
  await until(async () => (await daemon.metric('in_flight_bytes')) > 32 << 20);
  assert.deepEqual((await daemon.shot('m')).at(0, 0), RED);
  for (const socket of stalled) socket.destroy();
  await until(async () => (await daemon.metric('in_flight_bytes')) === 0);
});

test('large bodies and replies in flight have a cap, and small ones pass it', async () => {
  const daemon = await startDaemon(['--in-flight', '1']);
  const large = JSON.stringify(drawMap([])) + ' '.repeat(200000);
  const hog = daemon.connect(`PUT /v1/maps/m HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9000000\r\n\r\n${' '.repeat(2 << 20)}`);
  await until(async () => (await daemon.metric('in_flight_bytes')) >= 2 << 20);
  await daemon.put('small', drawMap([]));
  for (const request of [['PUT', '/v1/maps/other', large], ['GET', '/v1/shot?map=small&width=1024&height=1024&format=raw']]) {
    const { status, headers } = await daemon.request(...request);
    assert.deepEqual([status, headers.get('retry-after')], [503, '1']);
  }
  await once(hog.resume(), 'close');
  await until(async () => (await daemon.metric('refusals_total{reason="too_slow"')) === 1); // counted just after it is closed
  await until(async () => (await daemon.request('PUT', '/v1/maps/other', large)).status === 201);
});

test('a JSON body past its limit is refused from its header', async () => {
  const socket = (await startDaemon()).connect('POST /v1/shot HTTP/1.1\r\nHost: localhost\r\nContent-Length: 300000000\r\n\r\n');
  assert.match(`${Buffer.concat(await socket.toArray())}`, /^HTTP\/1.1 413.*over the limit of 256 MiB/s);
});
