// What exporters and optimisers add to a glTF. The packed files are made by their formats' own tools.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import test from 'node:test';

import { assertSameBytes, folderWith, startDaemon } from './support/daemon.js';
import { Gltf, encodePng, unlit } from './support/files.js';
import { RED, dataUri, scene } from './support/maps.js';
import { asGltf, asObj, randomModel } from './support/models.js';
import { FRONT, QUARTERS, at, oneSquare, quarters, quartersPng, spanOn } from './support/squares.js';

const daemon = await startDaemon();
const span = (map, fields) => spanOn(daemon, map, fields);
const warningsOf = async (map) => (await daemon.put('map', map)).warnings.join('\n');

function made(program, files, ...words) {
  const cwd = folderWith(files);
  execFileSync(program, words, { cwd });
  return readFileSync(path.join(cwd, words[words.indexOf('-o') + 1]));
}

async function shotOf(content, fields) {
  assert.equal(await warningsOf(content), '');
  return daemon.shot('map', { camera: { eye: [300, 200, 700], target: [0, 0, 0] }, width: 128, height: 128, ...fields });
}

/** Quantising moves edges a little. */
function assertAlike(actual, expected) {
  const far = actual.where((color, x, y) => color.some((level, c) => Math.abs(level - expected.at(x, y)[c]) > 12));
  assert.ok(expected.where((color) => `${color}` !== `${expected.at(0, 0)}`).length > 500);
  assert.ok(far.length < 60, `${far.length} pixels differ`);
}

/** A random model of one part with normals and a gentle texture, in which every vertex is used. */
function onePart(seed) {
  const model = randomModel(seed);
  const [{ vertices, triangles: all }] = model.parts;
  // Two that coincide would show whichever is sent last, and packing changes the order.
  const triangles = Object.values(Object.fromEntries(all.map((corners) => [[...corners].sort(), corners])));
  const unit = (normal = [0, 0.6, 0.8]) => normal.map((x) => x / Math.hypot(...normal));
  const corners = triangles.flat().map((i) => ({ ...vertices[i], normal: unit(vertices[i].normal), uv: vertices[i].uv.map((x) => x / 4 + 0.5) }));
  const texture = encodePng(2, [[200, 0, 0, 255], [200, 120, 0, 255], [90, 0, 120, 255], [90, 120, 120, 255]]);
  return { ...model, texture, parts: [{ name: 'part', vertices: corners, triangles: triangles.map((_, t) => [3 * t, 3 * t + 1, 3 * t + 2]) }] };
}

test('meshopt loses nothing of what gltfpack quantised, and its filters little', async () => {
  for (const seed of [1, 2, 3]) {
    const source = asGltf(onePart(seed));
    const packed = (...flags) => shotOf(made('gltfpack', { 'a.gltf': source }, '-i', 'a.gltf', '-o', 'b.glb', '-vt', '16', ...flags));
    assertSameBytes(await packed('-c'), await packed());
    assertAlike(await packed('-cc'), await shotOf(source));
  }
});

test('meshopt\'s filters for keys give the same motion', async () => {
  const gltf = new Gltf();
  const turn = gltf.animation('all of it', 0, 'rotation', [0, 1], [[0, 0, 0, 1], [0, 0, Math.sin(0.5), Math.cos(0.5)]]);
  const source = gltf.finish([{ mesh: gltf.square() }], { animations: [turn, gltf.animation('slide', 0, 'translation', [0, 1], [[0, 0, 0], [1.5, 0, 0]])] });
  const fields = { step: 20, animation: 'all' };
  assertAlike(await shotOf(made('gltfpack', { 'a.gltf': source }, '-i', 'a.gltf', '-o', 'b.glb', '-cc'), fields), await shotOf(source, fields));
});

/** `ids` are the attributes' numbers in the Draco file. No accessor has data of its own. */
function withDraco(bytes, ids, more) {
  const names = Object.keys(ids);
  const accessors = [...names.map((name) => ({ componentType: 5126, type: name === 'TEXCOORD_0' ? 'VEC2' : 'VEC3', count: 3 })), { componentType: 5125, type: 'SCALAR', count: 3 }];
  const extensions = { KHR_draco_mesh_compression: { bufferView: 0, attributes: ids } };
  const primitive = { attributes: Object.fromEntries(names.map((name, i) => [name, i])), indices: names.length, material: 0, extensions };
  return { materials: [{}], ...more, asset: { version: '2.0' }, accessors, meshes: [{ primitives: [primitive] }], nodes: [{ mesh: 0 }], scenes: [{ nodes: [0] }],
    buffers: [{ uri: dataUri(bytes), byteLength: bytes.length }], bufferViews: [{ buffer: 0, byteLength: bytes.length }], extensionsRequired: Object.keys(extensions) };
}

test('Draco gives positions, UVs and normals, quantised or not', async () => {
  for (const seed of [1, 2, 3]) {
    const model = onePart(seed);
    const text = asObj(model)['m.obj'].replace(/^(mtllib|usemtl|o) .*\n/gm, '').replace(/^vt (\S+) (\S+)/gm, (_, u, v) => `vt ${u} ${1 - v}`);
    for (const flags of [['-qp', '0', '-qt', '0', '-qn', '0', '-cl', '0'], ['-qp', '14', '-qt', '14', '-qn', '10', '-cl', '10']]) {
      const bytes = made('draco_encoder', { 'a.obj': text }, '-i', 'a.obj', '-o', 'a.drc', ...flags);
      assertAlike(await shotOf(withDraco(bytes, { POSITION: 0, TEXCOORD_0: 1, NORMAL: 2 }, asGltf(model))), await shotOf(asGltf(model)));
    }
  }
});

test('Draco with more vertices than 16 bits can number', async () => {
  const side = 260;
  const cells = Array.from({ length: side * side }, (_, i) => [i % side, Math.floor(i / side)]);
  const faces = cells.flatMap(([x, y], i) => (x && y ? [`f ${i - side} ${i - side + 1} ${i + 1} ${i}`] : []));
  const text = [...cells.map((cell) => `v ${cell.map((n) => (2 * n) / (side - 1) - 1).join(' ')} 0`), ...faces, ''].join('\n');
  const bytes = made('draco_encoder', { 'a.obj': text }, '-i', 'a.obj', '-o', 'a.drc');
  const covered = async (map) => (await shotOf(map, { ...FRONT, buffer: 'id' })).where((id) => id);
  assert.deepEqual(await covered(withDraco(bytes, { POSITION: 0 })), await covered(oneSquare({})));
  await daemon.refuses(400, /KHR_draco_mesh_compression/, 'PUT', '/v1/maps/map', withDraco(bytes.subarray(0, 99), { POSITION: 0 }));
});

test('instances are the same as nodes', async () => {
  const places = { translation: [[-2, 0, 0], [0, 1, -1], [2, 0, 0]], rotation: [[0, 0, 0, 1], [0, 0, 0.6, 0.8], [0, 0, 1, 0]], scale: [[1, 1, 1], [0.5, 0.5, 0.5], [0.25, 1, 1]] };
  const gltf = new Gltf();
  const mesh = gltf.square();
  const attributes = Object.fromEntries(Object.entries(places).map(([key, rows]) => [key.toUpperCase(), gltf.accessor(rows)]));
  const copies = [0, 1, 2].map((i) => ({ mesh, translation: places.translation[i], rotation: places.rotation[i], scale: places.scale[i] }));
  const instanced = gltf.finish([{ mesh, translation: [0, -1, 0], extensions: { EXT_mesh_gpu_instancing: { attributes } } }]);
  assertSameBytes(await shotOf(instanced), await shotOf(gltf.finish([{ translation: [0, -1, 0], children: [1, 2, 3] }, ...copies])));
  assert.equal((await daemon.put('map', instanced)).objects.length, 1);
});

test('emission is added to what the light shows', async () => {
  const black = { pbrMetallicRoughness: { baseColorFactor: [0, 0, 0, 1] } };
  const picture = (material, more) => daemon.shot(oneSquare(material, {}, more), FRONT);
  assert.deepEqual(at(await picture({ ...black, emissiveFactor: [1, 0, 0] }), 0, 0), RED);
  assert.deepEqual(at(await picture({ ...black, emissiveFactor: [0.25, 0, 0], extensions: { KHR_materials_emissive_strength: { emissiveStrength: 2 } } }), 0, 0), [188, 0, 0, 128]);
  const art = { images: [{ uri: dataUri(quartersPng) }], textures: [{ source: 0, sampler: 0 }], samplers: [{ magFilter: 9728 }] };
  assert.deepEqual(quarters(await picture({ ...black, emissiveFactor: [1, 1, 1], emissiveTexture: { index: 0 } }, art)), QUARTERS);
  const green = { pbrMetallicRoughness: { baseColorFactor: [0, 1, 0, 1] } };
  assert.deepEqual(at(await picture({ ...green, emissiveFactor: [1, 0, 0] }), 0, 0).slice(0, 2), [255, at(await picture(green), 0, 0)[1]]);
});

test('one mesh is drawn under each of two skins', async () => {
  const gltf = new Gltf();
  const mesh = gltf.square({}, { JOINTS_0: gltf.accessor(Array(4).fill([0, 0, 0, 0]), Uint8Array), WEIGHTS_0: gltf.accessor(Array(4).fill([1, 0, 0, 0])) });
  const map = gltf.finish([{ mesh, skin: 0 }, { mesh, skin: 1 }, { translation: [-2, 0, 0] }, { translation: [2, 0, 0] }], { skins: [{ joints: [2] }, { joints: [3] }] });
  const picture = await daemon.shot(map, { ...FRONT, buffer: 'id' });
  assert.deepEqual([-2, 0, 2].map((x) => at(picture, x, 0)), [1, 0, 2]);
});

test('animations play together, and with none chosen a later step says so', async () => {
  const gltf = new Gltf();
  const mesh = gltf.square();
  const animations = [-2, 2].map((x, node) => gltf.animation(['Door', 'Lift'][node], node, 'translation', [0, 1], [[0, 0, 0], [x, 0, 0]]));
  const model = gltf.finish([{ mesh }, { mesh }], { animations });
  await daemon.put('both', model);
  for (const [animation, edges] of [[undefined, [-1, 1]], ['Door', [-3, 1]], ['Door,Lift', [-3, 3]], [['Lift', 'Door'], [-3, 3]], ['all', [-3, 3]]])
    assert.deepEqual(await span('both', { step: 30, animation }), edges, `${animation}`);
  for (const animation of ['all', ['Door', 'Lift']])
    assert.deepEqual(await span(scene([{ model: dataUri(JSON.stringify(model)), animation }], { steps: 20 }), { step: 15 }), [-2, 2]);
  const warnings = async (fields) => (await daemon.ok('POST', '/v1/shot', { map: 'both', format: 'json', width: 8, height: 8, ...fields })).json().warnings;
  assert.match((await warnings({ step: 1 })).join(), /nothing moves.*Door, Lift/);
  assert.deepEqual([await warnings({}), await warnings({ step: 1, animation: 'Lift' })], [[], []]);
});

test('whatever is not drawn is named', async () => {
  const gltf = new Gltf();
  const nodes = [{ mesh: gltf.square() }, { mesh: gltf.square({ mode: 1 }) }, { mesh: gltf.square({ mode: 0 }) }];
  assert.equal(await warningsOf(gltf.finish(nodes)), 'not drawn: lines, points');
  const using = (name, body = {}) => oneSquare({ extensions: { [name]: body } }, {}, { extensionsUsed: [name] });
  assert.match(await warningsOf(using('KHR_materials_transmission', { transmissionFactor: 1 })), /^not drawn: .*transmission/);
  assert.match(await warningsOf(using('ACME_fur')), /^not drawn: .*ACME_fur/);
  assert.equal(await warningsOf(oneSquare(unlit({}), {}, { extensionsUsed: ['KHR_materials_unlit'] })), '');
});

test('extras may hold any JSON', async () => {
  const plain = JSON.stringify(oneSquare({}, { extras: 'HERE' }));
  for (const extras of ['{"id": 18446744073709551615}', '"a\\u0000b"', '{"a": 1, "a": 2}', '1e999'])
    assertSameBytes(await shotOf(plain.replace('"HERE"', extras)), await shotOf(plain), extras);
});

test('text or null in a matrix is named', async () => {
  for (const odd of ['one', null])
    assert.match(await warningsOf(oneSquare({}, { matrix: [odd, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1] })), /nodes\[0\]\.matrix/);
});
