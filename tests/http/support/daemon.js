// Starts the real daemon on loopback and talks to it as a client does.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import net from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { after, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';

import { replyChecker } from './openapi.js';
import { Postgres, lacks, startS3 } from './servers.js';

export const BUILD = path.resolve(process.env.BUILD || 'build');
/** The sanitizers cannot see into shaders, and gl_test covers the rest of that back end. */
export const BACKENDS = ['soft', 'reference', ...(process.env.SANITIZE ? [] : ['gl'])];

/** With STORE=postgres, each --data folder stands for a database of its own, and for a prefix in S3. */
export const ON_POSTGRES = process.env.STORE === 'postgres' && !lacks.postgres;
if (process.env.STORE && !ON_POSTGRES) {
  test('on PostgreSQL', { skip: lacks.postgres }, () => {});
  await new Promise(() => setImmediate(process.exit));
}
const [postgres, s3] = ON_POSTGRES ? await Promise.all([Postgres.start(), !lacks.s3 && startS3()]) : [];
const databases = new Map();

function storeFor(folder) {
  if (!databases.has(folder)) databases.set(folder, { REFSHOT_DATABASE: postgres.newDatabase(), ...s3 && { ...s3, REFSHOT_BLOBS: 's3://shots/all of it/é' } });
  return databases.get(folder);
}

const scratch = mkdtempSync(path.join(tmpdir(), 'refshot-'));
const running = new Set();
/** From the first daemon's openapi.json. */
let checkReply;

after(async () => {
  const codes = await Promise.all([...running].map((daemon) => daemon.stop()));
  rmSync(scratch, { recursive: true });
  assert.deepEqual(codes.filter((code) => code !== 0), [], 'every daemon exits cleanly');
});

/** A new folder that holds `files`, an object of paths and contents. */
export function folderWith(files = {}) {
  const folder = mkdtempSync(path.join(scratch, 'f'));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), asBody(content));
  }
  return folder;
}

export function asBody(content) {
  return typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content);
}

const ARRAYS = { color: Uint8Array, depth: Uint32Array, distance: Float32Array, fog: Uint8Array, id: Uint32Array };

/** One raw buffer of a shot. */
class Picture {
  constructor(reply, buffer) {
    [this.width, this.height] = reply.headers.get('refshot-size').split('x').map(Number);
    this.bytes = reply.bytes;
    this.headers = reply.headers;
    this.values = new ARRAYS[buffer](new Uint8Array(reply.bytes).buffer);
    this.isColor = buffer === 'color';
  }

  at(x, y) {
    const i = y * this.width + x;
    return this.isColor ? [...this.values.subarray(4 * i, 4 * i + 4)] : this.values[i];
  }

  rgb(x, y) {
    return this.at(x, y).slice(0, 3);
  }

  /** The [x, y] of each pixel whose value passes, row by row. */
  where(passes) {
    const found = [];
    for (let y = 0; y < this.height; y++)
      for (let x = 0; x < this.width; x++) if (passes(this.at(x, y), x, y)) found.push([x, y]);
    return found;
  }
}

class Daemon {
  constructor(child, url) {
    this.child = child;
    this.url = url;
  }

  async request(method, route, body, headers) {
    const reply = await fetch(this.url + route, { method, headers, body: body === undefined ? body : asBody(body) });
    const bytes = Buffer.from(await reply.arrayBuffer());
    const whole = { status: reply.status, headers: reply.headers, bytes, json: () => JSON.parse(bytes.toString()) };
    checkReply(method, route, whole);
    return whole;
  }

  async ok(method, route, body, headers) {
    const reply = await this.request(method, route, body, headers);
    if (reply.status >= 300) assert.fail(`${method} ${route}: ${reply.bytes}`);
    return reply;
  }

  get(route, headers) {
    return this.ok('GET', route, undefined, headers);
  }

  async put(name, content) {
    return (await this.ok('PUT', `/v1/maps/${encodeURIComponent(name)}`, content)).json();
  }

  async shot(map, fields = {}) {
    const reply = await this.ok('POST', '/v1/shot', { map, format: 'raw', ...fields });
    return new Picture(reply, fields.buffer ?? 'color');
  }

  /** The hashes of all five buffers. */
  async hashes(map, fields = {}) {
    const { buffers } = (await this.ok('POST', '/v1/shot', { map, format: 'json', ...fields })).json();
    return Object.fromEntries(Object.entries(buffers).map(([name, { hash }]) => [name, hash]));
  }

  async drawlist(map, fields = {}) {
    return (await this.ok('POST', '/v1/drawlist', { map, ...fields })).json();
  }

  async draws(map, fields) {
    return (await this.drawlist(map, fields)).frames[0].draws;
  }

  /** Asserts that the request gets problem JSON with that status and detail. */
  async refuses(status, detail, method, route, body) {
    const reply = await this.request(method, route, body);
    assert.equal(reply.status, status, `${route}: ${reply.bytes.subarray(0, 300)}`);
    assert.equal(reply.headers.get('content-type'), 'application/problem+json');
    assert.equal(reply.json().status, status);
    assert.match(reply.json().detail, detail);
    return reply.json().code;
  }

  refusesShot(detail, map, fields = {}) {
    return this.refuses(400, detail, 'POST', '/v1/shot', { map, ...fields });
  }

  async post(route, body = {}, headers = {}) {
    return (await this.ok('POST', route, body, headers)).json();
  }

  /** The sum of the metrics whose lines start with that, after `refshot_`. */
  async metric(start, headers) {
    const lines = `${(await this.get('/metrics', headers)).bytes}`.split('\n').filter((line) => line.startsWith(`refshot_${start}`));
    return lines.reduce((sum, line) => sum + Number(line.split(' ').at(-1)), 0);
  }

  /** A field of /proc/PID/status, such as VmHWM. */
  mebibytes(field) {
    return new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${this.child.pid}/status`, 'utf8'))[1] / 1024;
  }

  /** Writes the text on a connection of its own, and leaves the reply unread. */
  connect(text) {
    const socket = net.connect(new URL(this.url).port, '127.0.0.1').on('error', () => {});
    socket.write(text);
    return socket;
  }

  /** Likewise, a whole request. */
  send(method, route, body = '', headers = '') {
    return this.connect(`${method} ${route} HTTP/1.1\r\nHost: localhost\r\n${headers}Content-Length: ${Buffer.byteLength(asBody(body))}\r\n\r\n${asBody(body)}`);
  }

  /** Resolves to the exit code. */
  async stop(signal = 'SIGTERM') {
    running.delete(this);
    this.child.ref();
    if (this.child.exitCode === null && this.child.kill(signal)) await once(this.child, 'exit');
    return this.child.exitCode;
  }
}

export async function startDaemon(flags = [], variables = {}, stderr = 'inherit', folder = BUILD) {
  const env = { ...process.env, REFSHOT_PORT: '0', REFSHOT_LOG: 'off', REFSHOT_DATA: folderWith(), ...variables };
  if (ON_POSTGRES) Object.assign(env, storeFor(flags.includes('--data') ? flags[flags.indexOf('--data') + 1] : env.REFSHOT_DATA));
  const child = spawn(path.join(folder, 'refshotd'), flags, { env, stdio: ['ignore', 'pipe', stderr] });
  const [output] = await Promise.race([once(child.stdout, 'data'), once(child, 'exit')]);
  const daemon = new Daemon(child, /^listening on (http:\S+)\n/.exec(output)[1]);
  daemon.greeting = output.toString();
  child.stdout.destroy();
  child.stderr?.unref();
  child.unref();
  running.add(daemon);
  checkReply ??= replyChecker(await (await fetch(`${daemon.url}/openapi.json`)).json());
  return daemon;
}

export async function until(holds) {
  while (!(await holds())) await sleep(10);
}

export function assertNear(actual, expected, tolerance) {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not within ${tolerance} of ${expected}`);
}

export function assertSameBytes(actual, expected, message = 'the bytes differ') {
  assert.ok(actual.bytes.equals(expected.bytes), message);
}

/** Seeded; each call gives a whole number below `limit`. */
export function randomSource(seed) {
  return (limit) => (seed = (seed * 48271) % 2147483647) % limit;
}
