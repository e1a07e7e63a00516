// The bucket's faults, from a stand-in for S3. With STORE=postgres the store's tests run against MinIO, which checks signatures.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import test from 'node:test';

import { folderWith, startDaemon } from './support/daemon.js';
import { drawMap, grey } from './support/maps.js';
import { level } from './support/uploads.js';

const PAGE = 3;

/** `faults` are statuses, or 'reset', for the next requests. */
async function startBucket(t) {
  const bucket = { objects: new Map(), faults: [], requests: [] };
  function list(query) {
    const keys = [...bucket.objects.keys()].sort().filter((key) => key.startsWith(query.get('prefix')) && key > (query.get('start-after') ?? ''));
    const items = keys.slice(0, PAGE).map((key) => `<Contents><Key>${key}</Key><LastModified>${bucket.objects.get(key).made.toISOString()}</LastModified></Contents>`);
    return `<ListBucketResult><IsTruncated>${keys.length > PAGE}</IsTruncated>${items.join('')}</ListBucketResult>`;
  }
  const server = http.createServer(async (request, reply) => {
    const [url, body, fault] = [new URL(request.url, 'http://bucket'), Buffer.concat(await request.toArray()), bucket.faults.shift()];
    const key = url.pathname.slice('/shots/'.length);
    bucket.requests.push(request.method);
    const isSigned = request.headers['x-amz-content-sha256'] === createHash('sha256').update(body).digest('hex') && request.headers['x-amz-security-token'] === 'session' &&
      /^AWS4-HMAC-SHA256 Credential=id\/\d{8}\/eu-west-3\/s3\/.*x-amz-content-sha256;x-amz-date;x-amz-security-token,/.test(request.headers.authorization);
    if (fault === 'reset') return request.socket.destroy();
    if (fault || !isSigned) return reply.writeHead(fault ?? 403).end(`<Error><Code>${fault === 503 ? 'SlowDown' : 'AccessDenied'}</Code><Token>session</Token></Error>`);
    if (request.method === 'PUT') bucket.objects.set(key, { body, made: new Date() });
    if (request.method === 'DELETE') bucket.objects.delete(key);
    if (request.method !== 'GET') return reply.end();
    return key && !bucket.objects.has(key) ? reply.writeHead(404).end('<Error><Code>NoSuchKey</Code></Error>') : reply.end(key ? bucket.objects.get(key).body : list(url.searchParams));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  t.after(() => server.close().closeAllConnections());
  const variables = {
    AWS_ENDPOINT_URL: `http://127.0.0.1:${server.address().port}/`, AWS_ENDPOINT_URL_S3: '', AWS_REGION: 'eu-west-3',
    AWS_ACCESS_KEY_ID: 'id', AWS_SECRET_ACCESS_KEY: 'key', AWS_SESSION_TOKEN: 'session', REFSHOT_DATA: folderWith(),
  };
  return Object.assign(bucket, { daemon: (more) => startDaemon(['--blobs', 's3://shots/team'], { ...variables, ...more }) });
}

async function addResult(daemon, n) {
  const { id } = await daemon.post('/v1/runs', { project: 'p' });
  return daemon.request('POST', `/v1/runs/${id}/results`, { name: 'a', shot: { map: drawMap([], { clear: grey(n) }) } });
}

test('passing faults are tried again, and a lasting one stores no row', async (t) => {
  const bucket = await startBucket(t);
  const daemon = await bucket.daemon();
  bucket.faults = [503, 500, 'reset'];
  assert.equal((await addResult(daemon, 1)).status, 201);
  for (const [faults, code, detail] of [[Array(5).fill(503), 'no_store', /503 SlowDown$/], [[403], 'unavailable', /403 AccessDenied$/]]) {
    bucket.faults = faults;
    const problem = (await addResult(daemon, 2)).json();
    assert.deepEqual([problem.code, faults], [code, []]);
    assert.match(problem.detail, detail);
  }
  assert.equal((await daemon.get('/v1/history?project=p&name=a')).json().results.length, 1);
});

test('content is checked by its hash when it is read, and then cached', async (t) => {
  const bucket = await startBucket(t);
  const daemon = await bucket.daemon();
  await daemon.put('m', level(1, 17));
  const route = `/v1/images/${(await addResult(daemon, 1)).json().images.color}`;
  bucket.requests = [];
  for (let again = 0; again < 3; again++) await daemon.get(route);
  assert.deepEqual([bucket.requests, bucket.objects.size], [['GET'], 4]);
  assert.deepEqual((await (await bucket.daemon()).shot('m')).at(0, 0), grey(1));
  for (const { body } of bucket.objects.values()) body[40] ^= 1;
  const other = await bucket.daemon();
  for (const damaged of [route, '/v1/maps/m']) await other.refuses(503, /damaged/, 'GET', damaged);
});

test("prune deletes what nothing names, and over several pages what was lost long ago; never another store's", async (t) => {
  const bucket = await startBucket(t);
  const [daemon, neighbour] = await Promise.all([bucket.daemon(), bucket.daemon({ REFSHOT_DATA: folderWith() })]);
  await daemon.put('m', level(1, 0));
  const folder = [...bucket.objects.keys()][0].replace(/[^/]*$/, '');
  await neighbour.put('m', level(1, 0));
  const kept = [...bucket.objects.keys(), `${folder}recent-1`];
  await addResult(daemon, 1);
  for (let n = 0; n < 3 * PAGE; n++) bucket.objects.set(`${folder}${n}lost-1`, {});
  for (const object of bucket.objects.values()) object.made = new Date(0);
  bucket.objects.set(kept[2], { made: new Date() });
  await daemon.post('/v1/prune', { keep: 0 });
  assert.deepEqual([...bucket.objects.keys()], kept);
});
