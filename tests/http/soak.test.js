// Mixed requests from 64 connections at once, with huge, slow and vanishing clients among them. REQUESTS= sets how many, and MEMORY= the budget.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import test from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';

import { randomSource, startDaemon, until } from './support/daemon.js';
import { Dump } from './support/gs.js';
import { BROWN_HAZE, RED, SHADES, cube, drawMap, grey, scene, wall } from './support/maps.js';

const [CONNECTIONS, MAPS, STEPS] = [64, 60, 30];
const REQUESTS = Number(process.env.REQUESTS ?? (process.env.SANITIZE ? 500 : 5000));
const MEMORY = Number(process.env.MEMORY ?? 256);
const SHOTS = Math.min(400, REQUESTS / 10);
const hashOf = (bytes) => createHash('sha1').update(bytes).digest('hex');

function mapFor(n) {
  if (n % 20 === 0) {
    const dump = new Dump().set({ ALPHA: { b: 2, c: 2, d: 1, fix: 128 } });
    for (let step = 0; step < STEPS; step++) dump.sprite([step, 0, 64, n / 4 + 9], { color: [3, 2, 1] }, { abe: 1 }).vsync();
    return dump.bytes;
  }
  const box = { name: 'box', mesh: cube(60, { color: RED }), shadow: true, rotation: [n, 3 * n, 0], position: { keys: [[0, [-99, 0, -700]], [STEPS - 1, [n, 50, -500]]] } };
  return scene([wall('wall', 2000, grey(4 * n)), box], { steps: STEPS, fog: BROWN_HAZE, ...[{}, { shades: SHADES }, { effects: { feedback: {} } }][n % 3] });
}

test('under load every byte is right, and memory levels off', async (t) => {
  const random = randomSource(6);
  const pick = (list) => list[random(list.length)];
  const [quiet, daemon] = await Promise.all([startDaemon(['--threads', '1']), startDaemon(['--threads', '3', '--map-cache', '24', '--checkpoints', '16', '--shot-cache', '2', '--memory', `${MEMORY}`])]);
  const maps = Array.from({ length: MAPS }, (_, n) => mapFor(n));
  for (const [n, map] of maps.entries()) await Promise.all([quiet, daemon].map((each) => each.put(`m${n}`, map)));
  const shots = [];
  for (let i = 0; i < SHOTS; i++) {
    const view = i % 25 ? `map=m${random(MAPS)}&step=${random(STEPS)}` : `map=rooms&room=${random(5)}`;
    const what = pick(['shot?format=png', 'shot?format=png', 'shot?format=raw', 'shot?format=npy&buffer=depth', 'shot?format=tar', 'pixel?x=5&y=5', 'draws?upto=9']);
    const route = `/v1/${what}&${view}&width=${16 + random(200)}&height=${16 + random(150)}`;
    shots.push({ route, hash: hashOf((await quiet.get(route)).bytes) });
  }

  const { id } = (await daemon.ok('POST', '/v1/runs', { project: 'soak' })).json();
  const others = [
    (n) => daemon.put(`m${1 + (n % 19)}`, maps[1 + (n % 19)]),
    async (n) => assert.deepEqual((await daemon.shot(drawMap([], { clear: grey(n % 256) }))).at(1, 1), grey(n % 256)),
    (n) => daemon.ok('POST', `/v1/runs/${id}/results`, { name: `s${n}`, shot: { map: `m${n % MAPS}`, width: 32, height: 32 } }),
    () => daemon.refuses(400, /width/, 'GET', '/v1/shot?map=m1&width=0'),
    () => daemon.get(pick(['/metrics', '/v1/maps', '/v1/runs', '/readyz'])),
  ];
  const side = Math.floor(Math.sqrt(MEMORY) * 110);
  const huge = (format) => `/v1/shot?map=m1&width=${side}&height=${side}&format=${format}`;
  const hugeHash = hashOf((await quiet.get(huge('tar'))).bytes);
  const lingering = (socket, ms) => sleep(ms).then(() => socket.destroy());
  async function askHuge() {
    const { status, bytes, json } = await daemon.request('GET', huge('tar'));
    if (status === 200) assert.equal(hashOf(bytes), hugeHash);
    else assert.equal(json().code, 'busy');
  }
  const careless = [
    askHuge,
    () => Promise.all([0, 1, 2].map(askHuge)),
    () => lingering(daemon.send('GET', huge('raw')).pause(), 3000),
    () => lingering(daemon.send('GET', '/v1/shot?map=m2&step=29&width=2000&height=2000'), random(300)),
    () => lingering(daemon.connect(`PUT /v1/maps/m HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99000000\r\n\r\n${' '.repeat(20 << 20)}`), 2000),
    () => lingering(daemon.send('POST', '/v1/shot', `{"kind":"draw","frames":[${'{},'.repeat(MEMORY * 2000)}{}]}`), 3000),
  ];
  const resident = [];
  let [sent, turn] = [0, 0];
  await Promise.all(Array.from({ length: CONNECTIONS }, async () => {
    for (let n; (n = sent++) < REQUESTS;) {
      if (n % (REQUESTS / 100) === 0) resident.push(daemon.mebibytes('VmRSS'));
      const { route, hash } = pick(shots);
      if (n % (REQUESTS > 50000 ? 1000 : 400) === 1) await careless[turn++ % careless.length]();
      else if (n % 5 === 0) await pick(others)(n);
      else assert.equal(hashOf((await daemon.get(route, n % 2 ? { 'Cache-Control': 'no-cache' } : {})).bytes), hash, route);
    }
  }));
  const fifths = [0, 1, 2, 3, 4].map((i) => Math.round(Math.min(...resident.slice(20 * i, 20 * i + 20))));
  const peak = Math.round(daemon.mebibytes('VmHWM'));
  await until(async () => await daemon.metric('workers_busy') + await daemon.metric('in_flight_bytes') === 0);
  const other = await daemon.metric('memory_bytes{kind="other"') / 2 ** 20;
  t.diagnostic(`${REQUESTS} requests; a peak of ${peak} MiB; the least resident in each fifth: ${fifths.join(', ')}; ${Math.round(other)} in no cache at the end; ` +
    `${await daemon.metric('waits_total{reason="memory"')} waits for memory`);
  if (!process.env.SANITIZE) assert.ok(peak < 1.25 * MEMORY && other < 48);
});
