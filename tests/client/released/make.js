// Wrote the other files of this folder, with the programs of the first release (commit d1d7acc):
//
//   BUILD=FOLDER_OF_THAT_BUILD node tests/client/released/make.js
//
// They stand for what users have on their disks, so they are never made again by a later build.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import test from 'node:test';
import { gzipSync } from 'node:zlib';

import { folderWith, startDaemon } from '../../http/support/daemon.js';
import { encodePng } from '../../http/support/files.js';
import { gameFrame } from '../../http/support/game.js';
import { RED, drawMap } from '../../http/support/maps.js';
import { MOVED, Workspace, hall, hallSuite } from '../support/client.js';

const here = (name) => new URL(name, import.meta.url);
const flat = (level) => encodePng(4, Array(16).fill([level, 0, 0, 255]));
const image = (level, compare) => ({ image: flat(level).toString('base64'), compare });

/** Every status, review and action, on three branches and in two projects. */
async function fill(daemon) {
  const post = async (route, body = {}) => (await daemon.ok('POST', route, body)).json();
  const run = async (branch, checks, project = 'demo') => {
    const { id } = await post('/v1/runs', { project, branch, commit: branch === 'main' ? undefined : `c0ffee${branch.length}` });
    for (const [name, check] of Object.entries(checks)) await post(`/v1/runs/${id}/results`, { name, ...check });
    await post(`/v1/runs/${id}/finish`, { names: Object.keys(checks) });
    return `/v1/runs/${id}`;
  };
  await daemon.put('hall', hall());
  await daemon.put('moved é', hall(MOVED));
  await daemon.put('in/parts', JSON.stringify(drawMap([], { clear: RED })) + ' '.repeat(5 << 19));

  const same = { hall: { shot: { map: 'hall' } }, icon: image(10, { tolerance: 2 }) };
  await post(`${await run('main', { ...same, old: image(20) })}/approve`);
  await post(`${await run('merged', { ...same, old: image(20), added: image(30) })}/approve`);
  await post('/v1/promote', { project: 'demo', branch: 'merged' });
  const tidy = await run('main', { ...same, added: image(40), broken: { shot: { map: 'missing' } } });
  await post(`${tidy}/approve`, { orphans: true });
  await post(`${tidy}/approve`);
  await post(`${tidy}/undo`, { names: ['added'] });
  await post(`${tidy}/reject`);
  await daemon.ok('PATCH', '/v1/references', { project: 'demo', name: 'added', compare: { max_share: 0.25, masks: [[0, 0, 4, 1]] } });
  const moved = await run('fix/crate', { hall: { shot: { map: 'moved é' } }, icon: image(50), added: image(30) });
  await post(`${moved}/approve`, { names: ['hall'] });
  await run('main', { capture: { shot: { map: 'hall' }, ...image(60) } }, 'other');
  await post('/v1/runs', { project: 'other', branch: 'unfinished' });
}

async function readAll(daemon) {
  const replies = {};
  const get = async (route) => (replies[route] = (await daemon.get(route)).json());
  for (const { name, source } of (await daemon.get('/v1/maps')).json().maps) if (source === 'upload') await get(`/v1/maps/${encodeURIComponent(name)}`);
  for (const { id } of (await get('/v1/runs')).runs) await get(`/v1/runs/${id}`);
  for (const { name: project, branches } of (await get('/v1/projects')).projects) {
    for (const branch of branches) await get(`/v1/references?${new URLSearchParams({ project, branch })}`);
    for (const { name } of (await get(`/v1/grid?project=${project}`)).shots) await get(`/v1/history?project=${project}&name=${name}`);
  }
  return replies;
}

test('a store, and what the daemon said of it', async () => {
  const data = folderWith();
  const daemon = await startDaemon(['--data', data]);
  await fill(daemon);
  const lines = Object.entries(await readAll(daemon)).map(([route, reply]) => `${JSON.stringify(route)}: ${JSON.stringify(reply)}`);
  writeFileSync(here('replies.json'), `{\n${lines.join(',\n')}\n}\n`);
  await daemon.stop();
  writeFileSync(here('refshot.db.gz'), gzipSync(readFileSync(`${data}/refshot.db`)));
});

test('a suite with its references', async () => {
  const space = new Workspace({ 'hall.json': hall(), 'suite.json': hallSuite() });
  await space.check(0, '--update');
  for (const name of ['hall.json', 'suite.json', 'refs']) cpSync(space.path(name), here(`suite/${name}`), { recursive: true });
});

test('references of a dump that is drawn off screen, one with a mask and one cut short', async () => {
  const shots = [{ name: 'masked', compare: { masks: ['draw 3'] } }, { name: 'early', upto: 3 }, { name: 'plain' }];
  const space = new Workspace({ 'game.gs': gameFrame().vsync().bytes, 'suite.json': { maps: { game: 'game.gs' }, defaults: { map: 'game' }, shots } });
  await space.check(0, '--update');
  for (const name of ['suite.json', 'refs']) cpSync(space.path(name), here(`dump-suite/${name}`), { recursive: true });
});
