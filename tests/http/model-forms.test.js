// Two forms of one model give one picture. No expected picture here is refshot's own.
import assert from 'node:assert/strict';
import test from 'node:test';

import { assertNear, folderWith, startDaemon } from './support/daemon.js';
import { Gltf, tarOf, zipOf } from './support/files.js';
import { scene, dataUri } from './support/maps.js';
import { asGlb, asGltf, asObj, randomModel, withNoVertexShared, withScaleBaked, withVerticesShuffled } from './support/models.js';

const SEEDS = Array.from({ length: 10 }, (_, i) => Number(process.env.SEED ?? 1) + i);
const VIEW = { camera: { eye: [300, 200, 700], target: [0, 0, 0], fov: 60 }, width: 128, height: 128 };
const daemon = await startDaemon();

async function buffersOf(content) {
  assert.deepEqual((await daemon.put('form', content)).warnings, []);
  return daemon.hashes('form', VIEW);
}

function sameAsGltf(name, formOf) {
  test(name, async () => {
    for (const seed of SEEDS) {
      const model = randomModel(seed);
      assert.deepEqual(await buffersOf(formOf(model)), await buffersOf(asGltf(model)), `SEED=${seed}`);
    }
  });
}

test('the random models are in view, and differ', async () => {
  const colors = new Set();
  for (const seed of SEEDS) {
    colors.add((await buffersOf(asGltf(randomModel(seed)))).color);
    assert.ok((await daemon.shot('form', { ...VIEW, buffer: 'id' })).where((id) => id).length > 300, `SEED=${seed}`);
  }
  assert.equal(colors.size, SEEDS.length);
});

sameAsGltf('the order of vertices changes nothing', (model) => asGltf(withVerticesShuffled(model)));
sameAsGltf('indices change nothing', (model) => asGltf(withNoVertexShared(model), { indexed: false }));
sameAsGltf('a GLB is its glTF', (model) => asGlb(asGltf(withVerticesShuffled(model))));
sameAsGltf('an OBJ is its glTF', (model) => zipOf(asObj(withVerticesShuffled(model))));
sameAsGltf('a node\'s scale is the same baked', (model) => asGltf(withScaleBaked(model, [4, 4, 4]), { node: { scale: [0.25, 0.25, 0.25] } }));
sameAsGltf('a node\'s rotation is the same baked', (model) => asGltf(withScaleBaked(model, [-1, 1, -1]), { node: { rotation: [0, 1, 0, 0] } }));
sameAsGltf('a node\'s matrix is the same baked', (model) =>
  asGltf(withScaleBaked(model, [0.5, -0.5, -0.5]), { node: { matrix: [2, 0, 0, 0, 0, -2, 0, 0, 0, 0, -2, 0, 0, 0, 0, 1] } }));

test('an archive is its folder', async () => {
  const folders = SEEDS.map((seed) => asObj(randomModel(seed)));
  const all = folders.flatMap((files, i) => Object.entries(files).map(([name, content]) => [`${i}/${name}`, content]));
  const served = await startDaemon(['--maps', folderWith(Object.fromEntries(all))]);
  for (const [i, files] of folders.entries())
    assert.deepEqual(await buffersOf((i % 2 ? zipOf : tarOf)(files)), await served.hashes(`${i}/m.obj`, VIEW), `SEED=${SEEDS[i]}`);
});

test('each vertex is lit by its own normal, as Lambert\'s law says', async () => {
  const gltf = new Gltf();
  const normals = [[0, 0, 1], [0.6, 0, 0.8], [0, 0.96, 0.28]];
  const centres = [-3, 0, 3];
  const POSITION = gltf.accessor(centres.flatMap((x) => [[x - 1, -1, 0], [x + 1, -1, 0], [x, 1, 0]]));
  const NORMAL = gltf.accessor(normals.flatMap((normal) => [normal, normal, normal]));
  const indices = gltf.accessor([6, 7, 8, 0, 1, 2, 3, 4, 5], Uint16Array);
  gltf.json.meshes.push({ primitives: [{ attributes: { POSITION, NORMAL }, indices }] });
  const map = scene([{ model: dataUri(JSON.stringify(gltf.finish([{ mesh: 0 }]))) }], { ambient: [0, 0, 0], lights: [{ type: 'distant', direction: [0, 0, -1] }] });
  const picture = await daemon.shot(map, { camera: { eye: [0, 0, 600], target: [0, 0, 0], fov: 90 }, width: 120, height: 120 });
  centres.forEach((x, i) => assertNear(picture.at(60 + 10 * x, 60)[0], 255 * normals[i][2], 1));
});
