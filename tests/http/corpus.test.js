// Other people's models, from the folder that CORPUS names.
import assert from 'node:assert/strict';
import path from 'node:path';
import test from 'node:test';

import { randomSource, startDaemon } from './support/daemon.js';

const corpus = process.env.CORPUS;
const options = { skip: !corpus && 'CORPUS is not set' };
const daemon = corpus && (await startDaemon(['--maps', path.join(corpus, 'models')]));
const khronos = (name) => `khronos/${name}/${name}.glb`;

test('every model loads whole but for its surface detail, and is the same on each back end', options, async () => {
  const { maps } = (await daemon.get('/v1/maps')).json();
  const models = maps.filter(({ source }) => source === 'folder').map(({ name }) => name);
  assert.ok(models.length >= 20);
  const small = { width: 256, height: 224 };
  for (const name of models) {
    for (const warning of (await daemon.get(`/v1/maps/${name}`)).json().warnings) assert.match(warning, /^not drawn: /, name);
    assert.ok((await daemon.shot(name, { ...small, buffer: 'id' })).where((id) => id).length > 1500, name);
    const soft = await daemon.hashes(name, small);
    for (const backend of ['reference', 'gl']) assert.deepEqual(await daemon.hashes(name, { ...small, backend }), soft, name);
  }
});

test('the texture coordinate test has each colour in its corner', options, async () => {
  const picture = await daemon.shot(khronos('TextureCoordinateTest'), { camera: 'front', width: 400, height: 400 });
  const lit = (x, y) => picture.rgb(x, y).map((level) => +(level > 130)).join('');
  assert.deepEqual([lit(130, 140), lit(270, 140), lit(130, 260), lit(270, 260)], ['110', '100', '001', '010']);
});

test('the sampler and mirroring tests show no red cross', options, async () => {
  for (const name of ['TextureSettingsTest', 'NegativeScaleTest']) {
    const picture = await daemon.shot(khronos(name), { camera: 'front' });
    assert.deepEqual(picture.where(([r, g]) => r > g + 80), [], name);
    assert.ok(picture.where(([r, g, b]) => g > r + 80 && g > b + 80).length > 500, name);
  }
});

test('a pixel\'s history ends in the picture, and says why the rest failed', options, async () => {
  const request = { map: khronos('AlphaBlendModeTest'), eye: [450, 300, 300], target: [0, 100, 0], fov: 80 };
  const picture = await daemon.shot(request.map, request);
  const random = randomSource(5);
  const results = new Set();
  for (let n = 0; n < 100; n++) {
    const [x, y] = [random(512), 130 + random(190)];
    const { fragments, color, clear } = (await daemon.ok('POST', '/v1/pixel', { ...request, x, y })).json();
    assert.deepEqual(color, picture.at(x, y));
    assert.deepEqual(fragments.findLast(({ result }) => result === 'written')?.color ?? clear, color);
    for (const fragment of fragments) {
      results.add(fragment.result);
      if (fragment.result === 'depth_test') assert.ok(fragment.z < fragment.before.z);
      if (fragment.result === 'alpha_test') assert.equal(fragment.passed_alpha, false);
    }
  }
  assert.ok(results.has('written') && results.has('alpha_test'));
});

test('skinned models move, and export without loss', options, async () => {
  for (const [name, animation] of [[khronos('Fox'), 'Run'], ['kaykit-adventurers/Knight.glb', 'Walking_A']]) {
    const posed = await daemon.hashes(name, { animation, step: 9 });
    assert.notEqual(posed.depth, (await daemon.hashes(name, { animation, step: 3 })).depth);
    assert.deepEqual(await daemon.hashes(await daemon.drawlist(name, { animation, step: 9 })), posed);
  }
});
