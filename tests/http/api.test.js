// The shot routes' fields, formats, headers and errors.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import test from 'node:test';

import { assertNear, assertSameBytes, startDaemon } from './support/daemon.js';
import { decodePng, withoutAlpha } from './support/files.js';
import { BLACK, BROWN_HAZE, RED, WHITE, drawMap, grey, scene, sprite, texture, wall } from './support/maps.js';

const daemon = await startDaemon();
const walls = scene([wall('near', 2000, RED, { scale: 0.5 }), wall('far', 4000)], { fog: BROWN_HAZE, width: 67, height: 45 });
const { hash } = await daemon.put('walls', walls);
const shot = (query = '', headers) => daemon.get(`/v1/shot?map=walls${query}`, headers);
const refused = (detail, query, status = 400) => daemon.refuses(status, detail, 'GET', `/v1/shot?${query}`);

test('the query and the body take the same fields', async () => {
  const byQuery = await shot('&eye=0,%2010,1e2&target=0,0,-1&fov=60.0&step=0.0&off=fog%2Cshades&hide=near&width=50&');
  const fields = { map: 'walls', off: ['shades', 'fog'], hide: ['near'], width: 50 };
  const camera = { eye: [0, 10, 100], target: [0, 0, -1], fov: 60 };
  for (const body of [{ ...fields, camera }, { ...fields, ...camera }, `\ufeff${JSON.stringify({ ...fields, camera, step: null })}\r\n`])
    assertSameBytes(await daemon.ok('POST', '/v1/shot', body), byQuery);
  assertSameBytes(await daemon.ok('POST', '/v1/shot?format=raw', walls), await shot('&format=raw'));
});

test('a colour PNG is the frame as RGB, with its request, map and revision', async () => {
  const png = decodePng((await shot('&backend=reference')).bytes);
  assert.deepEqual([png.width, png.height, png.depth, png.colorType], [67, 45, 8, 2]);
  assert.ok(png.frames[0].equals(withoutAlpha((await shot('&format=raw')).bytes)));
  const [key, text] = png.chunks.find(({ name }) => name === 'tEXt').body.toString().split('\0');
  const { request, map, revision } = JSON.parse(text);
  assert.deepEqual([key, map, revision], ['refshot', hash, (await daemon.get('/v1/info')).json().revision]);
  assertSameBytes(await daemon.ok('POST', '/v1/shot', request), await shot('&backend=gl'));
});

test('depth and distance PNGs are stretched over the range that the reply states', async () => {
  for (const buffer of ['depth', 'distance']) {
    const [reply, raw] = [await shot(`&buffer=${buffer}`), await daemon.shot('walls', { buffer })];
    const [black, white] = reply.headers.get('refshot-range').match(/[\d.]+/g).map(Number);
    const png = decodePng(reply.bytes);
    assert.deepEqual([png.depth, png.colorType], [16, 0]);
    assert.deepEqual([0, 20, 33].map((x) => png.frames[0].readUInt16BE(2 * (22 * 67 + x))), [0, 1, 65535]);
    assertNear(black, raw.at(20, 22), 0.001);
    assertNear(white, raw.at(33, 22), 0.001);
  }
});

test('fog is 8-bit grey, and ids are told apart by colour', async () => {
  assert.ok(decodePng((await shot('&buffer=fog')).bytes).frames[0].equals((await shot('&buffer=fog&format=raw')).bytes));
  const [ids] = decodePng((await shot('&buffer=id')).bytes).frames;
  const colors = [0, 20, 33].map((x) => ids.readUIntBE(3 * (22 * 67 + x), 3));
  assert.deepEqual([colors[0], new Set(colors).size], [0, 3]);
});

test('npy, tar and json hold the same buffers', async () => {
  const tar = (await shot('&format=tar')).bytes;
  const member = (name) => execFileSync('tar', ['-xO', name], { input: tar });
  const json = (await shot('&format=json')).json();
  const types = { color: "'\\|u1'.*\\(45, 67, 4\\)", depth: "'<u4'.*\\(45, 67\\)", distance: "'<f4'", fog: "'\\|u1'", id: "'<u4'" };
  for (const [buffer, type] of Object.entries(types)) {
    const [png, npy, raw] = await Promise.all(['png', 'npy', 'raw'].map(async (format) => (await shot(`&buffer=${buffer}&format=${format}`)).bytes));
    const start = 10 + npy.readUInt16LE(8);
    assert.match(npy.toString('latin1', 0, start), new RegExp(`^\x93NUMPY.*${type}.*\n$`, 's'));
    assert.ok(start % 64 === 0 && npy.subarray(start).equals(raw));
    assert.ok(member(`${buffer}.npy`).equals(npy) && member(`${buffer}.png`).equals(png));
    assert.equal(json.buffers[buffer].png, png.toString('base64'));
    assert.equal(JSON.parse(member('shot.json')).buffers[buffer].hash, json.buffers[buffer].hash);
  }
  assert.deepEqual(json.objects, [{ id: 1, name: 'near' }, { id: 2, name: 'far' }]);
  assert.ok(json.timings.total > 0);
});

test('an ETag saves the drawing, unless the client asks for no cache', async () => {
  const reply = await shot();
  const known = { 'If-None-Match': reply.headers.get('etag'), 'Cache-Control': 'max-age=0' };
  const status = async (query, headers) => (await daemon.request('GET', `/v1/shot?map=walls${query}`, undefined, headers)).status;
  assert.match(reply.headers.get('server-timing'), /build;dur=[\d.]+, draw;dur=[\d.]+, encode;dur=/);
  assert.equal(await status('', known), 304);
  assert.equal(await status('', { ...known, 'Cache-Control': 'no-cache' }), 200);
  for (const other of ['&buffer=fog', '&format=raw', '&fov=46', '&upto=1', '&off=fog']) assert.equal(await status(other, known), 200);
  const head = await daemon.ok('HEAD', '/v1/shot?map=walls');
  assert.deepEqual([head.bytes.length, +head.headers.get('content-length')], [0, reply.bytes.length]);
});

test('a bad field is named, with what would be accepted', async () => {
  await refused(/"map" is missing/, 'step=0');
  await refused(/^stpe: unknown field.* step /, 'map=walls&stpe=1');
  await refused(/^width: .*1 to 4096, not 4097/, 'map=walls&width=4097');
  await refused(/^step: .*whole.*not 1\.5/, 'map=walls&step=1.5');
  await refused(/^step: .*not "nan"/, 'map=walls&step=nan');
  await refused(/^step: given more than once/, 'map=walls&step=0&step=0');
  await refused(/^backend: .*soft, gl, reference/, 'map=walls&backend=vulkan');
  await refused(/^off: .*fog, shades, feedback, noise, fade, not "rain"/, 'map=walls&off=fog,rain');
  await refused(/^camera: no camera is named "top"; there are: main/, 'map=walls&camera=top');
  await refused(/^eye: expected an array of 3/, 'map=walls&eye=1,2&target=0,0,0');
  await refused(/"target" is missing/, 'map=walls&eye=1,2,3');
  await refused(/^target: .*where the eye is/, 'map=walls&eye=1,2,3&target=1,2,3');
  await refused(/^map: expected UTF-8/, 'map=walls%00');
  await refused(/^map: expected UTF-8/, 'map=%ff');
  await refused(/no map is named "<b>é"/, 'map=%3Cb%3E%C3%A9', 404);
  await daemon.refuses(400, /line 2, column 9/, 'POST', '/v1/shot', '{"map": "walls",\n "step" 1}');
  await daemon.refuses(400, /duplicate/, 'POST', '/v1/shot', '{"map": "walls", "map": "walls"}');
  await daemon.refuses(413, /nested past the limit/, 'POST', '/v1/shot', '['.repeat(5000));
});

test('a draw map refuses what it cannot honour, and names its own mistakes', async () => {
  await daemon.refusesShot(/camera: a draw map has no camera/, drawMap([]), { camera: 'iso' });
  await daemon.refusesShot(/off: a draw map has no noise/, drawMap([]), { off: ['noise'] });
  await daemon.refusesShot(/draws\[0\]\.vertices: .*a multiple of 3/, drawMap([{ ...sprite([0, 0, 1, 1]), prim: 'triangles' }]));
  await daemon.refusesShot(/texture\.source: no texture is named "t"/, drawMap([sprite([0, 0, 1, 1], {}, { texture: { source: 't' } })]));
  await daemon.refusesShot(/z_texture\.source: no texture is named "t"/, drawMap([sprite([0, 0, 1, 1], {}, { z_texture: { source: 't' } })]));
  await daemon.refusesShot(/textures\.t: 2 x 1 texels of rgba32 take 8 bytes, not 4/, drawMap([], { textures: { t: { ...texture(1, [RED]), width: 2 } } }));
  await daemon.refusesShot(/textures\.t\.data: this is not base64/, drawMap([], { textures: { t: { data: '!' } } }));
  await daemon.refusesShot(/vertices\[0\]\.z: .*4294967295/, drawMap([sprite([0, 0, 1, 1], { z: 2 ** 32 })]));
});

test('a pixel\'s history gives each stage', async () => {
  const map = drawMap([
    sprite([0, 0, 8, 8], { z: 9, fog: 128 }, { name: 'wall', texture: { source: 't' }, fog: BLACK, depth: {} }, [0, 0, 1, 1]),
    sprite([0, 0, 8, 8], { z: 8 }, { name: 'behind', depth: {} }),
    sprite([5, 5, 8, 8]),
    sprite([0, 0, 8, 8], { color: grey(9, 0) }, { name: 'hole', alpha_test: { fail: 'keep' } }),
    sprite([0, 0, 8, 8], { color: grey(200, 64) }, { name: 'glass', blend: {} }),
  ], { textures: { t: texture(1, [grey(200)]) } });
  const { fragments, color, depth } = (await daemon.ok('POST', '/v1/pixel', { map, x: 4, y: 2 })).json();
  assert.deepEqual(fragments.map((f) => `${f.draw} ${f.name} ${f.result}`), ['0 wall written', '1 behind depth_test', '3 hole alpha_test', '4 glass written']);
  const [{ texture: read, shaded, fog, fogged, wrote_z }] = fragments;
  assert.deepEqual([read, shaded, fog, fogged, wrote_z], [{ u: 0.5, v: 0.25, q: 1, texel: grey(200) }, grey(200), 128, grey(100), true]);
  assert.deepEqual([fragments[3].before.color, color, depth], [grey(100), grey(150, 64), 9]);
  await daemon.refuses(400, /x: .*0 to 7/, 'POST', '/v1/pixel', { map, x: 8, y: 0 });
});

test('16 mixed requests at once give the bytes that they give singly', async () => {
  await daemon.put('glass', scene([wall('w', 900, grey(255, 50)), wall('x', 4000, WHITE)], { steps: 40, shades: [{ depth: 3000 }], effects: { feedback: {}, noise: {} } }));
  for (const backend of ['soft', 'gl', 'reference']) {
    const routes = Array.from({ length: 16 }, (_, i) =>
      `/v1/shot?map=${i % 2 ? `glass&step=${i}` : 'walls'}&width=${40 + 7 * i}&height=60&buffer=${['color', 'color', 'depth', 'fog', 'id'][i % 5]}`);
    const together = await Promise.all(routes.map((route) => daemon.get(`${route}&backend=${backend}`)));
    for (const [i, route] of routes.entries()) assertSameBytes(together[i], await daemon.get(route), `${backend} ${route}`);
  }
});

test('openapi.json lists exactly the routes and their fields', async () => {
  const { paths, components } = (await daemon.get('/openapi.json')).json();
  const documented = Object.entries(paths).flatMap(([route, item]) =>
    Object.keys(item).filter((key) => key !== 'parameters').map((method) => `${method.toUpperCase()} ${route}`));
  const served = (await daemon.request('GET', '/nowhere')).json().detail.replace(/.*: /, '').split(', ');
  assert.deepEqual(served.sort(), documented.sort());
  const resolved = (part) => part?.$ref?.split('/').slice(2).reduce((within, key) => within[key], components) ?? part;
  for (const [method, route] of documented.map((line) => line.split(' '))) {
    const { parameters, requestBody } = paths[route][method.toLowerCase()];
    const body = resolved(resolved(requestBody)?.content['application/json']?.schema);
    const fields = parameters?.map((parameter) => resolved(parameter).name) ?? Object.keys(body?.properties ?? {});
    const reply = await daemon.request(method, `${route.replace(/{.*}/, '1')}?zzz=1`);
    const detail = reply.status >= 400 && reply.json().detail;
    const accepted = !detail || detail.endsWith('takes none') ? [] : detail.replace(/.*: /, '').split(' ');
    assert.deepEqual(fields.sort(), accepted.sort(), `${method} ${route}`);
  }
  const wrong = await daemon.request('DELETE', '/v1/shot');
  assert.deepEqual([wrong.status, wrong.headers.get('allow')], [405, 'GET, POST']);
});

test('names to hide are one request in any order', async () => {
  const [a, b] = [await shot('&hide=near,far'), await shot('&hide=far&hide=near')];
  assertSameBytes(a, b);
  assert.equal(a.headers.get('etag'), b.headers.get('etag'));
});

test('causes that share a status have their own codes', async () => {
  const codeOf = async (...request) => (await daemon.request(...request)).json().code;
  assert.deepEqual([
    await codeOf('GET', '/v1/shot?map=walls&width=0'), await codeOf('PUT', '/v1/maps/bad', '{"kind": "scene", "objects": 1}'),
    await codeOf('GET', '/v1/shot?map=none'), await codeOf('GET', '/v1/runs/99'), await codeOf('GET', '/nowhere'),
    await codeOf('DELETE', '/v1/maps/field'), await codeOf('PUT', `/v1/maps/sha256:${'0'.repeat(64)}`, walls), await codeOf('DELETE', '/v1/shot'),
  ], ['invalid', 'bad_map', 'no_map', 'no_run', 'no_route', 'read_only_map', 'wrong_hash', 'wrong_method']);
});

test('conditional requests follow RFC 9110', async () => {
  const statusOf = async (...request) => (await daemon.request(...request)).status;
  const put = (headers, map = walls) => statusOf('PUT', '/v1/maps/guarded', map, headers);
  assert.deepEqual([await put({ 'If-Match': '*' }), await put({ 'If-None-Match': '*' }), await put({ 'If-None-Match': '*' })], [412, 201, 412]);
  const etag = (await daemon.get('/v1/maps/guarded')).headers.get('etag');
  const other = scene([wall('other', 100)]);
  assert.deepEqual([await put({ 'If-Match': '"old"' }, other), await put({ 'If-Match': `W/${etag}` }, other)], [412, 412]);
  assert.equal((await daemon.get('/v1/maps/guarded')).json().hash, hash);
  assert.equal(await put({ 'If-Match': `"old", ${etag}` }, other), 200);
  assert.equal(await statusOf('DELETE', '/v1/maps/guarded', undefined, { 'If-Match': etag }), 412);

  const tag = (await shot()).headers.get('etag');
  const again = (headers) => daemon.request('GET', '/v1/shot?map=walls', undefined, { 'Cache-Control': 'max-age=0', ...headers });
  for (const value of [tag, `"a", W/${tag}`, '*']) {
    const reply = await again({ 'If-None-Match': value });
    assert.deepEqual([reply.status, reply.headers.get('etag'), reply.headers.get('content-length') ?? reply.headers.get('transfer-encoding')], [304, tag, null]);
  }
  assert.deepEqual([(await again({ 'If-Match': tag })).status, (await again({ 'If-Match': '"old"' })).status], [200, 412]);
});

test('the manual names every shot field and every code', async () => {
  const { parameters, schemas } = (await daemon.get('/openapi.json')).json().components;
  const manual = ['api', 'dumps', 'rooms'].map((page) => readFileSync(`docs/${page}.md`, 'utf8')).join();
  const names = [...Object.values(parameters).filter((each) => each.in === 'query').map(({ name }) => name), ...schemas.ErrorCode.enum];
  assert.deepEqual(names.filter((name) => !manual.includes(`\`${name}\``)), []);
});
