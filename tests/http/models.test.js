// Importing glTF and OBJ, with models made here.
import assert from 'node:assert/strict';
import { symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import test from 'node:test';

import { assertNear, assertSameBytes, folderWith, startDaemon } from './support/daemon.js';
import { Gltf, encodePng, tarOf, unlit, zipOf } from './support/files.js';
import { BLUE, GREEN, RED, WHITE, dataUri, scene } from './support/maps.js';
import { FRONT, OBJ, at, oneSquare, quarters, quartersPng, spanOn, textured } from './support/squares.js';

const daemon = await startDaemon();
const span = (map, fields) => spanOn(daemon, map, fields);

test('a texture\'s top left is at UV (0, 0)', async () => {
  assert.deepEqual(quarters(await daemon.shot(textured(dataUri(quartersPng)), FRONT)), [RED, GREEN, BLUE, WHITE]);
});

test('samplers and texture transforms are honoured', async () => {
  const shifted = async (transform, sampler) =>
    quarters(await daemon.shot(textured(dataUri(quartersPng), { extensions: { KHR_texture_transform: transform } }, sampler), FRONT));
  assert.deepEqual(await shifted({ offset: [0.5, 0] }), [GREEN, RED, WHITE, BLUE]);
  assert.deepEqual(await shifted({ offset: [0.5, 0] }, { wrapS: 33071 }), [GREEN, GREEN, WHITE, WHITE]);
  assert.deepEqual(await shifted({ offset: [0, 1] }, { wrapT: 33648 }), [BLUE, WHITE, RED, GREEN]);
  assert.deepEqual(await shifted({ rotation: Math.PI / 2 }), [BLUE, RED, WHITE, GREEN]);
});

test('colour factors and vertex colours are linear light', async () => {
  const gltf = new Gltf();
  const COLOR_0 = gltf.accessor(Array(4).fill([255, 255, 51, 255]), Uint8Array, { normalized: true });
  const map = gltf.finish([{ mesh: gltf.square({ material: 0 }, { COLOR_0 }) }], { materials: [unlit({ baseColorFactor: [0.5, 0.002, 1, 0.3] })] });
  assert.deepEqual(at(await daemon.shot(map, FRONT), 0, 0), [188, 7, 124, 128]);
});

test('the alpha modes', async () => {
  const image = dataUri(encodePng(2, [[255, 255, 255, 64], [255, 255, 255, 192]]));
  const row = async (material) => {
    const map = scene([{ model: dataUri(JSON.stringify(textured(image, {}, {}, material))) }]);
    return quarters(await daemon.shot(map, FRONT)).slice(0, 2).map(([red]) => red);
  };
  assert.deepEqual(await row({}), [255, 255]);
  assert.deepEqual(await row({ alphaMode: 'BLEND' }), [63, 191]);
  assert.deepEqual(await row({ alphaMode: 'MASK' }), [0, 255]);
  assert.deepEqual(await row({ alphaMode: 'MASK', alphaCutoff: 0.8 }), [0, 0]);
});

test('back faces are culled, also under a mirror, unless the material is two-sided', async () => {
  const seen = async (material, node) => at(await daemon.shot(oneSquare(material, node), { ...FRONT, buffer: 'id' }), 0, 0);
  const turned = { rotation: [0, 1, 0, 0] };
  assert.deepEqual([await seen({}), await seen({}, turned), await seen({}, { scale: [-1, 1, 1] }), await seen({}, { scale: [1, 1, -1] })], [1, 0, 1, 0]);
  const lit = async (node) => at(await daemon.shot(oneSquare({ doubleSided: true }, node), FRONT), 0, 0);
  assert.deepEqual(await lit(turned), await lit({}), 'a back face is lit as a front one');
});

test('nodes nest, by parts or by matrix, and each is an object', async () => {
  const gltf = new Gltf();
  const matrix = [2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 1, 0, 0, 1];
  const nodes = [{ matrix, children: [1] }, { name: 'tür', mesh: gltf.square(), translation: [-1, 0, 0], scale: [0.5, 1, 1] }];
  const info = await daemon.put('nested', gltf.finish(nodes));
  assert.deepEqual([info.kind, info.objects, info.cameras], ['scene', [{ id: 1, name: 'tür' }], ['iso', 'front', 'side', 'top']]);
  assert.deepEqual(await span('nested'), [-2, 0]);
});

test('a bare model is framed whatever its scale', async () => {
  const covered = async (size, camera) =>
    (await daemon.shot(oneSquare({}, { scale: [size, size, size], translation: [size, 0, 0] }), { camera, buffer: 'id' })).where((id) => id).length;
  for (const camera of ['iso', 'front']) {
    const usual = await covered(1, camera);
    assert.ok(usual > 30000 && usual < 448 * 448);
    for (const size of [1e-4, 1e6]) assertNear(await covered(size, camera), usual, 900);
  }
});

test('a model\'s own camera comes first', async () => {
  const gltf = new Gltf();
  const nodes = [{ mesh: gltf.square() }, { name: 'hero', camera: 0, translation: [0, 0, 10] }];
  await daemon.put('filmed', gltf.finish(nodes, { cameras: [{ type: 'perspective', perspective: { yfov: Math.PI / 4, znear: 1 } }] }));
  assert.equal((await daemon.get('/v1/maps/filmed')).json().cameras[0], 'hero');
  assert.deepEqual(await span('filmed', { camera: undefined }), [-1, 1]);
});

test('node animation is linear, stepped or cubic, and chosen by name', async () => {
  const gltf = new Gltf();
  const [zero, two] = [[0, 0, 0], [2, 0, 0]];
  const animations = [
    gltf.animation('slide', 0, 'translation', [0, 1], [zero, two]),
    gltf.animation('jump', 0, 'translation', [0, 0.5, 1], [zero, two, zero], 'STEP'),
    gltf.animation('swing', 0, 'translation', [0, 1], [zero, zero, [8, 0, 0], zero, zero, zero], 'CUBICSPLINE'),
    gltf.animation('turn', 0, 'rotation', [0, 1], [[0, 0, 0, 1], [0, 0, Math.sin(1.2), Math.cos(1.2)]]),
  ];
  const model = gltf.finish([{ mesh: gltf.square() }], { animations });
  const info = await daemon.put('animated', model);
  assert.deepEqual([info.steps, info.animations], [31, ['slide', 'jump', 'swing', 'turn']]);
  assert.deepEqual(await span('animated', { step: 15 }), [-1, 1]);
  assert.deepEqual(await span('animated', { step: 15, animation: 'slide' }), [0, 2]);
  assert.deepEqual([await span('animated', { step: 14, animation: 'jump' }), await span('animated', { step: 16, animation: 'jump' })], [[-1, 1], [1, 3]]);
  assert.deepEqual(await span('animated', { step: 15, animation: 'swing' }), [0, 2]);
  const [{ vertices: [a, b] }] = await daemon.draws('animated', { ...FRONT, step: 6, animation: 'turn' });
  assertNear(Math.atan2(a.y - b.y, b.x - a.x), 0.48, 0.002);

  const playing = (animation) => scene([{ model: dataUri(JSON.stringify(model)), animation }], { steps: 99 });
  assert.deepEqual(await span(playing('slide'), { step: 45 }), [0, 2]);
  assert.deepEqual(await span(playing({ name: 'slide', start: 5, speed: 2, loop: false }), { step: 45 }), [1, 3]);
  await daemon.refusesShot(/objects\[0\]\.animation: no animation is named "walk"; there are: slide, jump/, playing('walk'));
  await daemon.refusesShot(/animation: no animation is named "walk"; there are: slide, jump/, 'animated', { animation: 'walk' });
});

test('a skin follows its joints by weight', async () => {
  const gltf = new Gltf();
  const JOINTS_0 = gltf.accessor(Array(4).fill([0, 1, 0, 0]), Uint8Array);
  const WEIGHTS_0 = gltf.accessor([255, 51, 51, 255].map((w) => [w, 255 - w, 0, 0]), Uint8Array, { normalized: true });
  const bind = (x) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, 0, 0, 1];
  const skins = [{ joints: [1, 2], inverseBindMatrices: gltf.accessor([bind(0), bind(-1)]) }];
  const animations = [gltf.animation('pull', 2, 'translation', [0, 1], [[1, 0, 0], [3, 0, 0]])];
  const nodes = [{ mesh: gltf.square({}, { JOINTS_0, WEIGHTS_0 }), skin: 0, translation: [9, 9, 9] }, { children: [2] }, { translation: [1, 0, 0] }];
  const map = gltf.finish(nodes, { skins, animations });
  assert.deepEqual([await span(map), await span(map, { animation: 'pull', step: 30 })], [[-1, 1], [-1, 2.6]]);
});

test('morph targets follow their weights', async () => {
  const gltf = new Gltf();
  const mesh = gltf.square({ targets: [{ POSITION: gltf.accessor([0, 2, 2, 0].map((x) => [x, 0, 0])) }] });
  const map = gltf.finish([{ mesh, weights: [0.25] }], { animations: [gltf.animation('grow', 0, 'weights', [0, 1], [0, 1])] });
  assert.deepEqual([await span(map), await span(map, { animation: 'grow', step: 15 })], [[-1, 1.5], [-1, 2]]);
});

const MTL = 'newmtl m\nKd 0.8 0.8 0.8\nmap_Kd art/brick é.png\n';

test('an OBJ reads the same however it was saved or packed', async () => {
  const clean = { 'a.obj': OBJ, 'my walls.mtl': MTL, 'art/brick é.png': quartersPng };
  assert.deepEqual((await daemon.put('obj', zipOf(clean))).warnings, []);
  const expected = await daemon.shot('obj', FRONT);
  assert.deepEqual(quarters(expected).slice(0, 3).map((color) => color.indexOf(Math.max(...color))), [0, 1, 2]);
  const windows = (text) => `\ufeff${text.replaceAll('\n', '\r\n').replace('art/', 'ART\\')}`;
  const untidy = { 'Mein Level/A.OBJ': windows(OBJ), 'Mein Level/My Walls.MTL': windows(MTL), 'Mein Level/art/brick é.PNG': quartersPng, '__MACOSX/._A.OBJ': OBJ };
  for (const archive of [zipOf(untidy), tarOf(untidy), tarOf(clean, '-z')]) {
    await daemon.put('obj', archive);
    assertSameBytes(await daemon.shot('obj', FRONT), expected);
  }
  const served = await startDaemon(['--maps', folderWith(untidy)]);
  assertSameBytes(await served.shot('Mein Level/A.OBJ', FRONT), expected);
});

test('a glTF reads the same with a BOM, escaped names and 2.0 for 2', async () => {
  const text = JSON.stringify(textured('my%20art.png')).replace(/("\w+":\d+)/g, '$1.0');
  await daemon.put('untidy', zipOf({ 'level.GLTF': `\ufeff${text}`, 'my art.png': quartersPng }));
  assert.deepEqual(quarters(await daemon.shot('untidy', FRONT)), [RED, GREEN, BLUE, WHITE]);
});

test('a missing or damaged texture is a warning that names the file', async () => {
  assert.match((await daemon.put('bare', textured('art/lost.png'))).warnings[0], /art\/lost\.png: no such file/);
  assert.deepEqual(at(await daemon.shot('bare', FRONT), 0, 0), WHITE);
  const damaged = zipOf({ 'a.gltf': textured('cut.png'), 'cut.png': quartersPng.subarray(0, 50) });
  assert.match((await daemon.put('bare', damaged)).warnings[0], /cut\.png: damaged PNG/);
  assert.match((await daemon.put('bare', OBJ)).warnings[0], /my walls\.mtl/);
});

test('a model reads nothing outside its own folder', async () => {
  const root = folderWith({ 'secret.png': quartersPng, 'secret.mtl': 'newmtl m\nKd 1 0 0\n', 'level/up.gltf': textured('../secret.png'), 'level/link.gltf': textured('link.png'), 'level/up.obj': OBJ.replace('my walls', '../secret') });
  symlinkSync('../secret.png', path.join(root, 'level/link.png'));
  writeFileSync(path.join(root, 'level/absolute.gltf'), JSON.stringify(textured(path.join(root, 'secret.png'))));
  const served = await startDaemon(['--maps', root]);
  for (const name of ['up.gltf', 'link.gltf', 'absolute.gltf', 'up.obj']) {
    assert.match((await served.get(`/v1/maps/level/${name}`)).json().warnings[0], /outside the map's/);
    const [red, green] = quarters(await served.shot(`level/${name}`, FRONT))[0];
    assert.equal(red, green);
  }
});

test('a damaged model gets a reason', async () => {
  const refused = (detail, content, status = 400) => daemon.refuses(status, detail, 'PUT', '/v1/maps/bad', content);
  const good = oneSquare({});
  await refused(/scene\.bin: no such file; upload the map and its files together/, { ...good, buffers: [{ uri: 'scene.bin', byteLength: 9 }] });
  await refused(/cut short/, Buffer.from('glTF\x02\0\0\0\x50\0\0\0\x40\0\0\0JSON{}', 'latin1'));
  await refused(/asset\.version is 1\.0/, { asset: { version: '1.0' } });
  await refused(/requires the glTF extension ACME_voxels/, { ...good, extensionsRequired: ['ACME_voxels'] });
  await refused(/nodes\[0\] is in the scene twice/, { ...good, nodes: [{ mesh: 0, children: [0] }] });
  await refused(/nodes\[1\] is in the scene twice/, { ...good, nodes: [{ children: [1, 1] }, { mesh: 0 }] });
  assert.match((await daemon.put('far', oneSquare({}, { translation: [1e30, 0, 0] }))).warnings[0], /nodes\[0\]\.translation/);
  await refused(/20000 x 1; the limit is 16384/, textured(dataUri(encodePng(20000, [], 1))), 413);
  await refused(/PLY header has no end_header/, 'ply\nformat ascii 1.0\n');
  await refused(/more than one map, such as .\.gltf and .\.gltf/, zipOf({ 'a.gltf': good, 'b.gltf': good }));
  await refused(/not a readable zip/, zipOf({ 'a.gltf': good }).subarray(0, 150));
});

test('an archive\'s other files are not taken for its map', async () => {
  const model = oneSquare({}, { name: 'hut', extras: { kind: 'house' } });
  const others = { 'CHANGES.txt': 'v 1.2 fixes the roof\nv 1.1 - 2020\n', 'index.json': { items: [{ kind: 'house', asset: 'a.gltf' }] } };
  const names = async (files) => (await daemon.put('packed', zipOf({ 'a.gltf': model, ...others, ...files }))).objects.map(({ name }) => name);
  assert.deepEqual(await names(), ['hut']);
  assert.deepEqual(await names({ 'level.json': scene([{ name: 'asset', model: 'a.gltf' }]) }), ['asset']);
  await daemon.refuses(400, /level\.json: JSON error at line 1/, 'PUT', '/v1/maps/packed', zipOf({ 'a.gltf': model, 'level.json': '{"kind": "scene",}' }));
});

test('an OBJ finds its materials and textures as each exporter names them', async () => {
  const picture = async (files) => {
    assert.deepEqual((await daemon.put('obj', zipOf(files))).warnings, []);
    return daemon.shot('obj', FRONT);
  };
  const clean = { 'a.obj': OBJ, 'my walls.mtl': MTL, 'art/brick é.png': quartersPng };
  const naming = (libraries) => OBJ.replace('my walls.mtl', libraries);
  const expected = await picture(clean);
  for (const files of [
    { ...clean, 'a.obj': naming('first.mtl my walls.mtl'), 'first.mtl': 'newmtl other\n' },
    { ...clean, 'a.obj': naming('"my walls.mtl"') },
    { ...clean, 'a.obj': OBJ.replace(/^[vf].*/gm, '$& # a note') },
    { ...clean, 'a.obj': `${OBJ}vn 0 0 1\nf 1/1/1 1/1/1 1/1/1\n` },
    { ...clean, 'my walls.mtl': MTL.replaceAll('\n', ' \t\n') },
    { 'a.obj': naming('looks/a.mtl'), 'looks/a.mtl': MTL, 'looks/art/brick é.png': quartersPng },
    { 'a.obj': naming('looks/a.mtl'), 'looks/a.mtl': MTL, 'art/brick é.png': quartersPng },
  ])
    assertSameBytes(await picture(files), expected, files['a.obj']);
});

test('what glTF leaves out has its default: zeros, and identity bind matrices', async () => {
  const gltf = new Gltf();
  const zeros = gltf.json.accessors.push({ componentType: 5126, type: 'VEC3', count: 4 }) - 1;
  const JOINTS_0 = gltf.accessor(Array(4).fill([1, 0, 0, 0]), Uint8Array);
  const WEIGHTS_0 = gltf.accessor(Array(4).fill([1, 0, 0, 0]));
  const mesh = gltf.square({ targets: [{ POSITION: zeros }] }, { JOINTS_0, WEIGHTS_0 });
  const map = gltf.finish([{ mesh, skin: 0, weights: [1] }, {}, { translation: [1, 0, 0] }], { skins: [{ joints: [1, 2] }] });
  assert.deepEqual(await span(map), [0, 2]);
  map.accessors[zeros].count = 4e9;
  await daemon.refusesShot(/count of 4000000000 is over the limit/, map);
});
