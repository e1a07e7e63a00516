// Three daemons behind a real nginx, with the configuration that is shipped.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import net from 'node:net';
import test from 'node:test';

import { folderWith, startDaemon, until } from '../http/support/daemon.js';
import { RED, drawMap } from '../http/support/maps.js';
import { Workspace, hall } from './support/client.js';

const NGINX = '/usr/sbin/nginx';
const options = { skip: !existsSync(NGINX) && 'nginx is not installed', timeout: 300000 };
const MAPS = 24;

async function startProxy(t, keeper, drawers) {
  const free = net.createServer().listen(0, '127.0.0.1');
  await once(free, 'listening');
  const address = `127.0.0.1:${free.address().port}`;
  await once(free.close(), 'close');
  const hostOf = (daemon) => new URL(daemon.url).host;
  const site = readFileSync('deploy/nginx.conf', 'utf8').replace('listen 8152', `listen ${address}`).replace('keeper:8152', hostOf(keeper))
    .replace(/server drawer:8152.*/, (line) => drawers.map((daemon) => line.replace('drawer:8152', hostOf(daemon))).join('\n'));
  const paths = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((name) => `${name}_temp_path ${name};`).join(' ');
  const folder = folderWith({ 'nginx.conf': `daemon off; master_process off; pid pid; error_log log; events {} http { access_log off; ${paths} ${site} }` });
  const child = spawn(NGINX, ['-p', folder, '-c', 'nginx.conf', '-e', 'log'], { stdio: 'inherit' });
  t.after(() => child.kill());
  await until(async () => (assert.equal(child.exitCode, null), fetch(`http://${address}/healthz`).then(({ ok }) => ok, () => false)));
  return `http://${address}`;
}

async function count(daemon, pattern) {
  return [...`${(await daemon.get('/metrics')).bytes}`.matchAll(new RegExp(`^refshot_${pattern}.* (\\d+)$`, 'gm'))].reduce((sum, [, value]) => sum + Number(value), 0);
}

function workspace() {
  const maps = Object.fromEntries(Array.from({ length: MAPS }, (_, i) => [`m${i}.json`, hall({ position: { keys: [[0, [i, 0, -1000]], [19, [i, 90, -1000]]] } }, { steps: 20 })]));
  return new Workspace({ ...maps, 'suite.json': { name: 'team', shots: Object.keys(maps).map((map) => ({ name: map, map, steps: { to: 19 } })) } });
}

test('each map goes to one daemon, and killing one during a suite changes no result', options, async (t) => {
  const daemons = await Promise.all([0, 1, 2].map(() => startDaemon()));
  const server = await startProxy(t, daemons[0], daemons);
  const work = workspace();
  await work.check(1, '');
  await work.run(0, 'approve suite.json');
  const alone = await work.check(0);
  const statuses = ({ results }) => results.map(({ name, status, summary }) => [name, status, summary]);
  assert.deepEqual(statuses(await work.check(0, `--server ${server}`)), statuses(alone));
  const loads = await Promise.all(daemons.map((daemon) => count(daemon, 'requests_total{method="PUT"')));
  assert.equal(loads[0] + loads[1] + loads[2], MAPS);
  assert.ok(loads.filter(Boolean).length > 1);

  const [victim, other] = loads[1] > loads[2] ? [daemons[1], daemons[2]] : [daemons[2], daemons[1]];
  const compared = () => count(victim, 'requests_total{method="POST"');
  const before = await compared();
  const checking = work.check(0, `--server ${server} --jobs 4`);
  await until(async () => (await compared()) > before);
  await victim.stop('SIGKILL');
  assert.deepEqual(statuses(await checking), statuses(alone));
  const resent = (await count(daemons[0], 'requests_total{method="PUT"')) + (await count(other, 'requests_total{method="PUT"'));
  assert.ok(resent > MAPS - Math.max(loads[1], loads[2]), 'its maps were sent to the others');
});

test('runs and named uploads go to the keeper, and are found there through the proxy', options, async (t) => {
  const [keeper, drawer] = await Promise.all([startDaemon(), startDaemon()]);
  const server = await startProxy(t, keeper, [drawer]);
  const work = workspace();
  await work.run(0, `check suite.json --store --update --filter m1.json --server ${server}`);
  await work.run(0, `put named m2.json --server ${server}`);
  await fetch(`${server}/v1/maps/red`, { method: 'PUT', body: JSON.stringify(drawMap([], { clear: RED })), headers: { Origin: server } });
  assert.equal((await keeper.get('/v1/references?project=team')).json().references.length, 20);
  assert.equal(await count(drawer, 'requests_total{method="P'), 0);
  assert.deepEqual([...new Uint8Array(await (await fetch(`${server}/v1/shot?map=red&format=raw`)).arrayBuffer()).subarray(0, 4)], RED);
  await work.run(0, `shot named -o named.png --server ${server}`);
  assert.equal((await fetch(`${server}/v1/shot?map=rooms`)).status, 200);
  assert.equal(await count(drawer, 'requests_total{method="GET",route="/v1/shot",status="200"'), 1);
});
