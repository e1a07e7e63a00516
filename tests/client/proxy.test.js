// Three daemons behind a real nginx, with the configurations that are shipped.
import assert from 'node:assert/strict';
import test from 'node:test';

import { startDaemon, until } from '../http/support/daemon.js';
import { RED, drawMap } from '../http/support/maps.js';
import { Postgres, lacks, startNginx, startS3 } from '../http/support/servers.js';
import { Workspace, hall } from './support/client.js';

const options = { skip: lacks.nginx, timeout: 300000 };
const MAPS = 24;

const urlsOf = (daemons) => daemons.map(({ url }) => url);
const startProxy = (keeper, drawers) => startNginx('deploy/nginx.conf', { keeper: [keeper.url], drawer: urlsOf(drawers) });
const statuses = ({ results }) => results.map(({ name, status, summary }) => [name, status, summary]);

function workspace() {
  const maps = Object.fromEntries(Array.from({ length: MAPS }, (_, i) => [`m${i}.json`, hall({ position: { keys: [[0, [i, 0, -1000]], [19, [i, 90, -1000]]] } }, { steps: 20 })]));
  return new Workspace({ ...maps, 'suite.json': { name: 'team', shots: Object.keys(maps).map((map) => ({ name: map, map, steps: { to: 19 } })) } });
}

test('each map goes to one daemon, and killing one during a suite changes no result', options, async () => {
  const daemons = await Promise.all([0, 1, 2].map(() => startDaemon()));
  const server = await startProxy(daemons[0], daemons);
  const work = workspace();
  await work.check(1, '');
  await work.run(0, 'approve suite.json');
  const alone = await work.check(0);
  assert.deepEqual(statuses(await work.check(0, `--server ${server}`)), statuses(alone));
  const loads = await Promise.all(daemons.map((daemon) => daemon.metric('requests_total{method="PUT"')));
  assert.equal(loads[0] + loads[1] + loads[2], MAPS);
  assert.ok(loads.filter(Boolean).length > 1);

  const [victim, other] = loads[1] > loads[2] ? [daemons[1], daemons[2]] : [daemons[2], daemons[1]];
  const compared = () => victim.metric('requests_total{method="POST"');
  const before = await compared();
  const checking = work.check(0, `--server ${server} --jobs 4`);
  await until(async () => (await compared()) > before);
  await victim.stop('SIGKILL');
  assert.deepEqual(statuses(await checking), statuses(alone));
  const resent = (await daemons[0].metric('requests_total{method="PUT"')) + (await other.metric('requests_total{method="PUT"'));
  assert.ok(resent > MAPS - Math.max(loads[1], loads[2]), 'its maps were sent to the others');
});

test('runs and named uploads go to the keeper, and are found there through the proxy', options, async () => {
  const [keeper, drawer] = await Promise.all([startDaemon(), startDaemon()]);
  const server = await startProxy(keeper, [drawer]);
  const work = workspace();
  await work.run(0, `check suite.json --store --update --filter m1.json --server ${server}`);
  await work.run(0, `put named m2.json --server ${server}`);
  await fetch(`${server}/v1/maps/red`, { method: 'PUT', body: JSON.stringify(drawMap([], { clear: RED })), headers: { Origin: server } });
  assert.equal((await keeper.get('/v1/references?project=team')).json().references.length, 20);
  assert.equal(await drawer.metric('requests_total{method="P'), 0);
  assert.deepEqual([...new Uint8Array(await (await fetch(`${server}/v1/shot?map=red&format=raw`)).arrayBuffer()).subarray(0, 4)], RED);
  await work.run(0, `shot named -o named.png --server ${server}`);
  assert.equal((await fetch(`${server}/v1/shot?map=rooms`)).status, 200);
  assert.equal(await drawer.metric('requests_total{method="GET",route="/v1/shot",status="200"'), 1);
});

test('a sharded run in a pool comes out as on one daemon, while each daemon is killed and the database restarts', { ...options, skip: lacks.nginx || lacks.postgres }, async (t) => {
  const database = await Postgres.start();
  const variables = { REFSHOT_DATABASE: database.newDatabase(), ...!lacks.s3 && { ...await startS3(), REFSHOT_BLOBS: 's3://shots' } };
  const start = (port = '0') => startDaemon(['--port', port, '--threads', '1'], variables, 'ignore');
  const daemons = await Promise.all([0, 1, 2].map(() => start()));
  const server = await startNginx('deploy/nginx-pool.conf', { daemon: urlsOf(daemons) });
  const [work, single] = [workspace(), await startDaemon()];
  for (const url of [server, single.url]) await work.check(0, `--store --update --server ${url}`);
  for (let i = 0; i < MAPS; i += 2) work.write(`m${i}.json`, `${work.read(`m${i}.json`)}`.replace(',90,', ',70,'));
  const build = (url) => Promise.all([1, 2, 3].map((shard) => work.check(1, `--store --build 7 --shard ${shard}/3 --jobs 2 --server ${url}`)));

  let isOver = false;
  const checking = build(server).finally(() => (isOver = true));
  const stored = () => Number(database.sql(variables.REFSHOT_DATABASE, 'SELECT count(*) FROM results')) - 20 * MAPS;
  const struckAt = [];
  for (const victim of [0, 'database', 1, 2]) {
    await until(() => isOver || stored() > (struckAt.at(-1) ?? 0) + 10);
    struckAt.push(stored());
    if (victim === 'database') await database.stop().then(() => database.resume());
    else daemons[victim] = await daemons[victim].stop('SIGKILL').then(() => start(new URL(daemons[victim].url).port));
  }
  const [reports, alone] = [await checking, await build(single.url)];
  t.diagnostic(`struck after ${struckAt.join(', ')} of ${20 * MAPS} results`);
  assert.ok(struckAt[1] < 20 * MAPS);
  assert.deepEqual(reports.map(statuses), alone.map(statuses));
  const [kept, expected] = await Promise.all([[daemons[0], reports], [single, alone]].map(async ([daemon, [{ run }]]) => (await daemon.get(`/v1/builds/${run}`)).json()));
  assert.deepEqual([kept.status, kept.runs.length, statuses(kept)], ['pending', 3, statuses(expected)]);
  for (const { images } of kept.results) if (images.color) await daemons[1].get(`/v1/images/${images.color}`);
});
