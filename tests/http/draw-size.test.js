// Draw maps at a game's size: indexed, compressed, and read a frame at a time.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';

import { Workspace } from '../client/support/client.js';
import { BACKENDS, folderWith, randomSource, startDaemon } from './support/daemon.js';
import { encodePng } from './support/files.js';
import { RED, drawMap, sprite, texture } from './support/maps.js';
import { range } from './support/replay.js';

const daemon = await startDaemon();
const zstd = (text) => execFileSync('zstd', ['-c'], { input: text, maxBuffer: 1 << 28 });
const IN_MEMORY = { frame: { fbp: 0, fbw: 1 } };

test('indexed vertices draw as the same vertices written out, with local memory and without', async () => {
  const random = randomSource(5);
  const vertices = range(9, () => ({ x: random(64), y: random(32), z: random(99), color: [random(256), random(256), random(256), 64] }));
  for (const more of [{}, IN_MEMORY]) {
    const draws = ['triangles', 'strip', 'fan', 'sprite', 'lines', 'line_strip', 'points'].map((prim) => ({ prim, vertices, indices: range(12, () => random(9)), blend: {}, ...more }));
    const mapOf = (list) => ({ kind: 'draw', width: 64, height: 32, memory: more.frame && {}, frames: [{ draws: list, display: more.frame && { front: more.frame } }] });
    const written = mapOf(draws.map(({ indices, ...draw }) => ({ ...draw, vertices: indices.map((i) => vertices[i]) })));
    for (const backend of BACKENDS) assert.deepEqual(await daemon.hashes(mapOf(draws), { backend }), await daemon.hashes(written, { backend }));
    assert.ok((await daemon.shot(written)).where(([r]) => r > 0).length > 200);
  }
});

test('a wrong index is named', async () => {
  const refuses = (indices, detail) => daemon.refusesShot(detail, drawMap([{ ...sprite([0, 0, 4, 4]), indices }]));
  await refuses([0, 2], /draws\[0\]\.indices\[1\]: .*0 to 1/);
  await refuses([0, null], /indices\[1\]: .*not null/);
  await refuses([0, 1, 0], /indices: 3 indices do not make whole primitives/);
});

/** Its textures come after its frames, its names hold brackets, and its last frame states an id. */
const film = {
  frames: range(3, (n) => ({ draws: [sprite([n, 0, 4 + n, 4], {}, { name: 'é "]}, \\', texture: { source: 'red' } }), ...(n === 2 ? [sprite([0, 6, 2, 8], {}, { id: 40 })] : [])] })),
  kind: 'draw', width: 8, height: 8, textures: { red: texture(1, [RED]) },
};
const padded = (text) => text.replace('"draws"', `${' '.repeat(5 << 20)}"draws"`);

test('a map is the same compressed or long, from a request, a folder, an archive or the client', async () => {
  const text = JSON.stringify(film, null, 1);
  const forms = { 'a.json.gz': gzipSync(`\ufeff${text.replaceAll('\n', '\r\n')}`), 'b.json.zst': zstd(text), 'c.json': padded(text), 'd.json': text.replace('"prim"', `${' '.repeat(5 << 20)}"prim"`) };
  const folder = folderWith(forms);
  const served = await startDaemon(['--maps', folder]);
  forms['e.tar'] = execFileSync('tar', ['-c', 'b.json.zst'], { cwd: folder });
  for (const [name, content] of Object.entries(forms)) {
    assert.deepEqual((await daemon.put('m', content)).objects.map(({ id }) => id), [41, 40], name);
    for (const step of [0, 2]) {
      assert.deepEqual(await daemon.hashes('m', { step }), await daemon.hashes(film, { step }), name);
      if (name !== 'e.tar') assert.deepEqual(await served.hashes(name, { step }), await daemon.hashes(film, { step }), name);
    }
  }
  assert.deepEqual((await served.get('/v1/maps')).json().maps.filter(({ name }) => name.includes('.json')).map(({ name }) => name).slice(0, 2), ['a.json.gz', 'b.json.zst']);

  const space = new Workspace({ 'red.png': encodePng(1, [[255, 0, 0, 255]]), 'own.json.gz': forms['a.json.gz'], 'named.json.gz': gzipSync(JSON.stringify({ ...film, textures: { red: 'red.png' } })) });
  for (const name of ['own.json.gz', 'named.json.gz'])
    assert.deepEqual((await space.run(0, `shot ${name} --step 2 --format raw -o -`)).bytes, (await daemon.shot(film, { step: 2 })).bytes);
});

test('damage is told at the same line and column as in a map that is parsed whole', async () => {
  const random = randomSource(3);
  const detailOf = async (body) => (await daemon.request('PUT', '/v1/maps/m', body)).json().detail;
  for (const text of [JSON.stringify(film, null, 1), JSON.stringify(film)]) {
    for (let n = 0; n < 150; n++) {
      const at = 1 + random(text.length - 1);
      const damaged = text.slice(0, at) + ['', '?', '"', ']', '{', ','][random(6)] + text.slice(at + 1);
      const [whole, streamed] = [await detailOf(damaged), await detailOf(gzipSync(damaged))];
      assert.equal(streamed === undefined, whole === undefined, `${damaged}: ${whole}`);
      if (damaged[at] === '?') assert.equal(streamed?.replace(/(column \d+).*/, '$1'), whole?.replace(/(column \d+).*/, '$1'));
    }
  }
  await daemon.refuses(400, /cut short/, 'PUT', '/v1/maps/m', gzipSync(padded(JSON.stringify({ kind: 'draw', ...film }))).subarray(0, -12));
  await daemon.refuses(400, /frames: expected/, 'PUT', '/v1/maps/m', gzipSync('{"kind": "draw", "frames": [ ]}'));
});
