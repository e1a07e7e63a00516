// Tokens, other sites' pages, logs and metrics.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { createInterface } from 'node:readline';
import test from 'node:test';

import { Workspace, hall, hallSuite } from '../client/support/client.js';
import { BUILD, assertSameBytes, folderWith, startDaemon } from './support/daemon.js';
import { GREEN, RED, drawMap } from './support/maps.js';

const [READ, WRITE, NEXT] = ['read-0123456789abcdef', 'write-0123456789abcdef', 'next-0123456789abcdef'];
const guarded = await startDaemon([], { REFSHOT_READ_TOKEN: READ, REFSHOT_WRITE_TOKEN: `${WRITE}, ${NEXT}\r\n` });
const open = await startDaemon();
const bearer = (token) => ({ Authorization: `Bearer ${token}` });
const plain = (clear) => drawMap([], { clear });

/** Unlike fetch, it sends the headers as they are given. */
async function statusOf(daemon, headers, method = 'GET', route = '/v1/maps') {
  const [reply] = await once(http.request(daemon.url + route, { method, headers }).end(), 'response');
  return reply.resume().statusCode;
}

test('every route but the probes and the page needs a token, and each that changes anything a write token', async () => {
  const routes = (await guarded.request('GET', '/nowhere')).json().detail.replace(/.*: /, '').split(', ').map((line) => line.split(' '));
  const needing = { none: [], read: [], write: [] };
  for (const [method, route] of routes) {
    const [without, reading, writing] = await Promise.all([{}, bearer(READ), bearer(NEXT)].map((headers) => statusOf(guarded, headers, method, route.replace(/{.*}/, '1'))));
    assert.ok(![401, 403].includes(writing), route);
    needing[without !== 401 ? 'none' : reading === 403 ? 'write' : 'read'].push(`${method} ${route}`);
  }
  assert.deepEqual(needing.none, ['GET /healthz', 'GET /readyz', 'GET /v1/session', 'DELETE /v1/session', 'GET /openapi.json', 'GET /', 'GET /web/{file}']);
  assert.deepEqual(needing.read.filter((line) => !line.startsWith('GET')).map((line) => line.slice(9)), ['shot', 'drawlist', 'pixel', 'clip', 'view', 'draws', 'drawdiff', 'compare', 'session']);
  assert.ok(needing.write.length >= 11 && needing.write.every((line) => !line.startsWith('GET')));
});

test('a wrong token is refused with the reason, and changes nothing', async () => {
  for (const token of [WRITE.slice(0, -1), `${WRITE}0`, `${WRITE}, ${NEXT}`, WRITE.toUpperCase()]) {
    const reply = await guarded.request('PUT', '/v1/maps/m', plain(RED), bearer(token));
    assert.deepEqual([reply.status, reply.headers.get('www-authenticate'), reply.json().detail], [401, 'Bearer realm="refshot"', "the token is not one of this daemon's"]);
  }
  assert.equal((await guarded.request('GET', '/v1/maps/m', undefined, { Authorization: `bearer  ${READ}` })).status, 404);
  const { status, stderr } = spawnSync(path.join(BUILD, 'refshotd'), ['--write-token', 'secret'], { encoding: 'utf8' });
  assert.deepEqual([status, /16 to 256/.test(stderr), stderr.includes('secret')], [2, true, false]);
});

test('the client sends REFSHOT_TOKEN, and says when it is missing or only reads', async () => {
  const work = new Workspace({ 'hall.json': hall(), 'suite.json': hallSuite() });
  const check = (code, token) => work.run(code, `check suite.json --update --server ${guarded.url}`, token ? { REFSHOT_TOKEN: token } : {});
  assert.match((await check(2)).err, /set REFSHOT_TOKEN/);
  assert.match((await check(2, READ)).err, /needs a write token/);
  await check(0, `${WRITE}\n`);
  await check(0, READ);
  await work.run(0, 'check suite.json', { REFSHOT_WRITE_TOKEN: WRITE });
});

test('a local daemon answers only to its own names, and not to the pages of other sites', async () => {
  const { host } = new URL(open.url);
  for (const Host of [host, 'localhost', 'LOCALHOST:80', 'app.localhost:1', '[::1]:8152']) assert.equal(await statusOf(open, { Host }), 200, Host);
  for (const Host of ['site.example', '127.0.0.1.site.example:8152', 'localhost.site.example', 'notlocalhost']) assert.equal(await statusOf(open, { Host }), 403, Host);
  for (const Origin of ['http://site.example', 'null', 'http://127.0.0.1:1', `${open.url}.site.example`]) assert.equal(await statusOf(open, { Origin }, 'POST', '/v1/prune'), 403, Origin);
  assert.equal(await statusOf(open, { Origin: open.url }), 200);
  const fetched = (site, dest, method) => statusOf(open, { 'Sec-Fetch-Site': site, 'Sec-Fetch-Dest': dest }, method);
  assert.deepEqual(await Promise.all([fetched('cross-site', 'image'), fetched('same-site', 'script'), fetched('cross-site', 'document', 'POST'), fetched('cross-site', 'document')]), [403, 403, 403, 200]);
  const named = await startDaemon(['--allow-hosts', 'one.example, shots.example']);
  assert.deepEqual([await statusOf(named, { Host: 'Shots.example:443' }), await statusOf(named, { Host: 'site.example' })], [200, 403]);
  assert.equal(await statusOf(guarded, { Host: 'shots.example', ...bearer(READ) }), 200);
});

test('each request is a line of JSON, in which names stay text and no token shows', async () => {
  const logged = await startDaemon(['--log', 'all', '--write-token', WRITE], {}, 'pipe');
  const lines = createInterface(logged.child.stderr)[Symbol.asyncIterator]();
  const next = async () => JSON.parse((await lines.next()).value);
  await logged.ok('PUT', '/v1/maps/m', plain(RED), bearer(WRITE));
  const { time, ms, sent, ...rest } = await next();
  assert.deepEqual(rest, { client: '127.0.0.1', method: 'PUT', target: '/v1/maps/m', status: 201, received: JSON.stringify(plain(RED)).length });
  assert.ok(Math.abs(Date.parse(time) - Date.now()) < 600000 && ms > 0 && sent > 0);
  await logged.request('POST', '/v1/shot?step=1', { map: 'a"\n\u001b[0m é' }, bearer(WRITE));
  const { target, status, error } = await next();
  assert.deepEqual([target, status, error.includes('a"\n\u001b[0m é')], ['/v1/shot?step=1', 404, true]);
});

test('a log that nobody reads loses lines, and holds nothing up', async () => {
  const logged = await startDaemon(['--log', 'errors'], {}, 'pipe');
  const dropped = async () => /^refshot_log_lines_dropped_total [1-9]/m.test((await logged.get('/metrics')).bytes);
  let rounds = 0;
  while (!(await dropped()) && rounds++ < 100) await Promise.all(Array.from({ length: 50 }, () => logged.request('GET', `/${'x'.repeat(200)}`)));
  assert.ok(await dropped());
  logged.child.stderr.destroy();
});

test('a shot that is asked for often has the same headers, and still follows its map, a file and the tokens', async () => {
  const folder = folderWith({ 'file.json': plain(RED) });
  const [daemon, serving] = await Promise.all([startDaemon(['--write-token', WRITE]), startDaemon(['--maps', folder])]);
  const token = { Authorization: `Bearer ${WRITE}` };
  const often = async (at, map) => {
    const replies = [];
    while (replies.length < 4) replies.push(await at.get(`/v1/shot?map=${map}&format=raw`, token));
    const headersOf = ({ headers }) => [...headers].map(([name, value]) => (/date|timing/.test(name) ? name : [name, value]));
    assert.deepEqual(headersOf(replies[3]), headersOf(replies[1]));
    assertSameBytes(replies[3], replies[0]);
    return [...replies[3].bytes.subarray(0, 4)];
  };
  for (const color of [RED, GREEN]) {
    await daemon.ok('PUT', '/v1/maps/m', plain(color), token);
    writeFileSync(`${folder}/file.json`, JSON.stringify(plain(color)) + ' '.repeat(color[1]));
    assert.deepEqual([await often(daemon, 'm'), await often(serving, 'file.json')], [color, color]);
  }
  await daemon.refuses(401, /token/, 'GET', '/v1/shot?map=m&format=raw');
  await daemon.ok('DELETE', '/v1/maps/m', undefined, token);
  assert.equal((await daemon.request('GET', '/v1/shot?map=m&format=raw', undefined, token)).status, 404);
});

test('a repeated shot comes from the cache, until its map changes or the request forbids it', async () => {
  const daemon = await startDaemon();
  const shot = (query = '', headers = {}) => daemon.get(`/v1/shot?map=m${query}`, headers);
  const drawn = async (...words) => Number((await shot(...words)).headers.get('refshot-frames-drawn'));
  await daemon.put('m', plain(RED));
  const [first, again] = [await shot('&buffer=depth'), await shot('&buffer=depth')];
  assertSameBytes(again, first);
  for (const name of ['etag', 'content-type', 'refshot-range', 'refshot-size']) assert.equal(again.headers.get(name), first.headers.get(name));
  assert.deepEqual([await drawn(), await drawn(), await drawn('&backend=reference'), await drawn('', { 'Cache-Control': 'no-cache' })], [1, 0, 1, 1]);
  const red = await shot();
  await daemon.put('m', plain(GREEN));
  assert.ok(!(await shot()).bytes.equals(red.bytes));

  const metrics = Object.fromEntries(`${(await daemon.get('/metrics')).bytes}`.split('\n').filter((line) => /^\w/.test(line)).map((line) => line.split(' ')));
  assert.deepEqual(
    ['requests_total{method="GET",route="/v1/shot",status="200"}', 'shot_cache_hits_total', 'shot_cache_misses_total', 'stage_seconds_count{stage="draw"}',
      'request_seconds_bucket{le="+Inf"}', 'map_loads_total', 'queue_length'].map((name) => Number(metrics[`refshot_${name}`])),
    [8, 3, 4, 5, 10, 2, 0]);
});

test("other programs' cookies, however they are spelt, do not hide ours", async () => {
  const guarded = await startDaemon([], { REFSHOT_READ_TOKEN: 'a-token-for-reading' });
  const reply = await guarded.ok('POST', '/v1/session', undefined, { Authorization: 'Bearer a-token-for-reading' });
  const ours = reply.headers.get('set-cookie').split(';')[0];
  for (const other of ['g_state={"i_l":0}', 'a="b c"', 'bare', `x${ours}0`])
    assert.equal((await guarded.request('GET', '/v1/maps', undefined, { Cookie: `${other}; ${ours}` })).status, 200, other);
});
