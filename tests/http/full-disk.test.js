// A store on a small disk of its own, which fills. That needs a mount namespace.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { chmodSync, rmSync, statfsSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import test from 'node:test';

import { BUILD, folderWith, startDaemon } from './support/daemon.js';
import { encodePng } from './support/files.js';
import { grey } from './support/maps.js';
import { level } from './support/uploads.js';

const options = { skip: spawnSync('unshare', ['-rm', 'true']).status !== 0 && 'no namespace can be made' };

async function onSmallDisk(mebibytes) {
  const data = folderWith();
  const folder = folderWith({ refshotd: `#!/bin/sh\nexec unshare -rm sh -c 'mount -t tmpfs -o size=${mebibytes}m small ${data} && exec ${BUILD}/refshotd --data ${data}'\n` });
  chmodSync(path.join(folder, 'refshotd'), 0o755);
  const daemon = await startDaemon([], {}, 'inherit', folder);
  const disk = `/proc/${daemon.child.pid}/root${data}`;
  const free = () => ((status) => status.bavail * status.bsize)(statfsSync(disk));
  /** Another program takes all but that many bytes. With none given, it lets go. */
  function leave(bytes) {
    rmSync(`${disk}/other`, { force: true });
    if (bytes !== undefined) writeFileSync(`${disk}/other`, Buffer.alloc(Math.max(free() - bytes, 0)));
  }
  return Object.assign(daemon, { free, leave });
}

function noise() {
  const bytes = randomBytes(3 * 128 * 128);
  return encodePng(128, Array.from({ length: 128 * 128 }, (_, i) => [...bytes.subarray(3 * i, 3 * i + 3), 255])).toString('base64');
}

test('wherever in a write the disk fills, it is whole or a 507, and reads go on', options, async (t) => {
  const daemon = await onSmallDisk(40);
  const [image, done] = [noise(), { maps: [], runs: [] }];
  const seen = new Set();
  async function attempt(kind, ...request) {
    const reply = await daemon.request(...request);
    assert.ok(reply.status < 300 || reply.status === 507, `${reply.bytes}`);
    seen.add(`${kind} ${reply.status === 507}`);
    return reply.status < 300 && reply.json();
  }
  const rooms = [...Array(48).keys()].map((n) => n * 16384).concat([...Array(24).keys()].map((n) => (n + 3) * 262144));
  for (const [n, room] of rooms.entries()) {
    daemon.leave();
    await daemon.post('/v1/prune', { keep: 1000 });
    const { id } = await daemon.post('/v1/runs', { project: 'p' });
    await daemon.post(`/v1/runs/${id}/results`, { name: `first-${n}`, shot: { map: JSON.parse(level(n, 0)) } });
    daemon.leave(room);
    const isApproved = Boolean(await attempt('approve', 'POST', `/v1/runs/${id}/approve`, {}));
    done.runs.push({ id, isApproved, hasSecond: Boolean(await attempt('result', 'POST', `/v1/runs/${id}/results`, { name: 'second', image })) });
    if (await attempt('upload', 'PUT', '/v1/maps/m', level(n, 3))) done.maps.push(n);
    if (done.maps.length) assert.deepEqual((await daemon.shot('m')).at(0, 0), grey(done.maps.at(-1)));
  }
  daemon.leave(0);
  for (const { id, isApproved, hasSecond } of done.runs) {
    const { results } = (await daemon.get(`/v1/runs/${id}`)).json();
    assert.deepEqual([results[0].review === 'approved', results.length], [isApproved, 1 + hasSecond]);
    for (const { images } of results) await daemon.get(`/v1/images/${images.color}`);
  }
  t.diagnostic(`${rooms.length} amounts of room`);
  assert.equal(seen.size, 6, 'each kind of write both worked and was refused');
});

test('prune frees a disk that runs have filled, even if another program then takes the rest', options, async () => {
  const daemon = await onSmallDisk(16);
  let status = 201;
  for (let id = 1; status === 201; id++) {
    ({ status } = await daemon.request('POST', '/v1/runs', { project: 'p' }));
    if (status === 201) ({ status } = await daemon.request('POST', `/v1/runs/${id}/results`, { name: 'a', image: noise() }));
  }
  assert.equal(status, 507);
  daemon.leave(0);
  assert.ok((await daemon.post('/v1/prune', { keep: 2 })).runs > 50);
  assert.ok(daemon.free() > 6 << 20);
  await daemon.put('m', level(1, 1));
});

test('on a full disk, deleting a name frees its content', options, async () => {
  const daemon = await onSmallDisk(32);
  await daemon.put('old', level(1, 18));
  await daemon.refuses(507, /disk is full/, 'PUT', '/v1/maps/new', level(2, 12));
  await daemon.ok('DELETE', '/v1/maps/old');
  await daemon.put('new', level(2, 12));
});
