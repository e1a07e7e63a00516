// Kills, crashes and backups. KILLS= sets how many of the first.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { copyFileSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';

import { BUILD, ON_POSTGRES, folderWith, randomSource, startDaemon } from './support/daemon.js';
import { RED, drawMap } from './support/maps.js';

const colorFor = (n) => [n & 255, (n >> 8) & 255, 7, 128];

/** Every fifth map is large enough to be stored in parts. */
async function upload(daemon, n, done) {
  await daemon.put(`m${n}`, JSON.stringify(drawMap([], { clear: colorFor(n) })) + ' '.repeat(n % 5 ? 0 : 5 << 20));
  done.maps.push(n);
}

async function review(daemon, n, done) {
  const { id } = await daemon.post('/v1/runs', { project: 'p' });
  const run = { id, names: [], isApproved: false };
  done.runs.push(run);
  for (const name of [`a${n}`, `b${n}`]) {
    await daemon.post(`/v1/runs/${id}/results`, { name, shot: { map: drawMap([], { clear: colorFor(n) }) } });
    run.names.push(name);
  }
  await daemon.post(`/v1/runs/${id}/approve`, {});
  run.isApproved = true;
}

/** Works until the daemon dies, and notes what it acknowledges. */
function keepBusy(daemon, done) {
  return Promise.all([upload, upload, review, review].map(async (work) => {
    try {
      while (!done.isOver) await work(daemon, done.next++, done);
    } catch (error) {
      if (!(error instanceof TypeError)) throw error;
    }
  }));
}

async function assertKept(daemon, { maps, runs }) {
  const listed = (await daemon.get('/v1/maps')).json().maps.filter(({ source }) => source === 'upload').map(({ name }) => Number(name.slice(1)));
  assert.deepEqual(maps.filter((n) => !listed.includes(n)), []);
  for (const n of listed) assert.deepEqual((await daemon.shot(`m${n}`)).at(0, 0), colorFor(n));
  const references = new Set((await daemon.get('/v1/references?project=p')).json().references.map(({ name }) => name));
  for (const { id, names, isApproved } of runs) {
    const { results } = (await daemon.get(`/v1/runs/${id}`)).json();
    assert.deepEqual(results.map(({ name }) => name).slice(0, names.length), names);
    const states = new Set(results.flatMap(({ name, review: state }) => [state === 'approved', references.has(name)]));
    assert.ok(states.size <= 1 && (!isApproved || states.has(true)), `run ${id} is approved whole or not at all`);
    for (const { images } of results) await daemon.get(`/v1/images/${images.color}`);
  }
}

test('nothing acknowledged is lost, and nothing is half done, over many kills', async (t) => {
  const [kills, random, flags] = [Number(process.env.KILLS ?? 12), randomSource(9), ['--data', folderWith()]];
  const done = { next: 0, maps: [], runs: [] };
  for (let n = 0; n < kills; n++) {
    const daemon = await startDaemon(flags);
    await (n === 0 && review(daemon, done.next++, done));
    await Promise.all([keepBusy(daemon, done), sleep(random(200)).then(() => daemon.stop('SIGKILL'))]);
  }
  await assertKept(await startDaemon(flags), done);
  t.diagnostic(`${kills} kills; ${done.maps.length} uploads, ${done.runs.length} runs and ${done.runs.filter((run) => run.isApproved).length} approvals acknowledged`);
});

test('a backup taken while serving is a store with all that was acknowledged before it', { skip: ON_POSTGRES }, async () => {
  const [data, copy] = [folderWith(), path.join(folderWith(), 'new é')];
  const daemon = await startDaemon(['--data', data]);
  const done = { next: 2, maps: [], runs: [] };
  await Promise.all([upload(daemon, 0, done), review(daemon, 1, done)]);
  const before = structuredClone(done);
  const busy = keepBusy(daemon, done);
  await sleep(50);
  const backUp = (from) => spawnSync(path.join(BUILD, 'refshotd'), ['--data', from, '--backup', copy], { encoding: 'utf8' });
  assert.equal(backUp(data).status, 0);
  done.isOver = true;
  await busy;
  assert.match(backUp(data).stderr, /already there/);
  assert.match(backUp(folderWith()).stderr, /No such file/);
  await assertKept(await startDaemon(['--data', copy]), before);
});

test('an importer that crashes fails its own request, and no other', async () => {
  const folder = folderWith();
  const importer = path.join(folder, 'refshot-import');
  copyFileSync(path.join(BUILD, 'refshotd'), path.join(folder, 'refshotd'));
  writeFileSync(importer, '#!/bin/sh\nkill -KILL $$\n', { mode: 0o755 });
  const daemon = await startDaemon([], {}, 'inherit', folder);
  const model = 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n';
  await daemon.refuses(400, /the importer stopped/, 'PUT', '/v1/maps/m', model);
  assert.deepEqual((await daemon.shot(drawMap([], { clear: RED }))).at(0, 0), RED);
  rmSync(importer);
  symlinkSync(path.join(BUILD, 'refshot-import'), importer);
  assert.equal((await daemon.put('m', model)).kind, 'scene');
  assert.equal(readFileSync(`/proc/${daemon.child.pid}/task/${daemon.child.pid}/children`, 'utf8'), '');
});
