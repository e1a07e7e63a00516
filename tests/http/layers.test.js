// The order of drawing, depth shades, sprites, shadows and plates.
import assert from 'node:assert/strict';
import test from 'node:test';

import { assertNear, assertSameBytes, startDaemon } from './support/daemon.js';
import { zipOf } from './support/files.js';
import { BLUE, BROWN_HAZE, FOCAL, GREEN, RED, SHADES, WHITE, cube, grey, scene, square, texture, wall } from './support/maps.js';

const daemon = await startDaemon();
const order = async (map, fields) => (await daemon.draws(map, fields)).map(({ name }) => name).join(' ');
const centre = async (map, fields) => (await daemon.shot(map, fields)).rgb(256, 224);
const glow = (name, depth, more) => ({ name, position: [0, 0, -depth], sprite: { size: depth / 4, color: RED }, ...more });

test('layers rise by priority, and of equal ones the newer is first', async () => {
  const on = (layer) => wall(String(layer), 500, WHITE, { layer });
  const map = scene([7, 'system', 'old', -3, 'objects', 'new'].map(on), { layers: { old: 5, new: 5 } });
  assert.equal(await order(map), '-3 objects system new old 7');
});

test('packets prepend, tasks send by priority, and translucent things follow far to near', async () => {
  const glass = grey(255, 64);
  const objects = [
    wall('near', 100, glass), wall('a', 500), wall('late', 500, WHITE, { task: 80 }), wall('far', 900, glass),
    glow('glow', 400, { layer: 0 }), wall('b', 500), wall('twin', 100, glass), wall('faint', 600, WHITE, { opacity: 0.5 }),
    wall('gone', 50, WHITE, { opacity: 1 / 128 }),
  ];
  assert.equal(await order(scene(objects)), 'late b a far faint glow twin near');
});

test('the four blend types', async () => {
  const over = async (blend) => (await centre(scene([wall('w', 100, grey(100, 64), { blend })], { background: grey(80) })))[0];
  assert.deepEqual([await over('mix'), await over('add'), await over('subtract'), await over('cover')], [90, 130, 30, 140]);
  assert.equal((await daemon.shot(scene([wall('w', 100, WHITE, { blend: 'add' })]), { buffer: 'depth' })).at(256, 224), 0);
});

test('hide takes objects and layers, and upto stops early', async () => {
  const map = scene([wall('a, b', 100), wall('c', 200), wall('d', 300, WHITE, { layer: 'floor' }), { parent: 'c', mesh: square(1) }]);
  assert.equal(await order(map), 'd c c a, b');
  assert.equal(await order(map, { hide: ['a, b', 'floor'] }), 'c c');
  assert.equal(await order(map, { hide: 'c,d' }), 'a, b');
  assert.equal(await order(map, { upto: 1 }), 'd');
  assert.deepEqual(await centre(map, { upto: 0 }), [0, 0, 0]);
  await daemon.refusesShot(/hide: no object or layer is named "e".*floor.*a, b/, map, { hide: ['e'] });
});

test('the shades have the game\'s corners, UVs, Z and state', async () => {
  const draws = await daemon.draws(scene([], { shades: SHADES }));
  [[256, 128, 0x00ae43a3], [128, 64, 0x0056e1d9]].forEach(([width, height, z], i) => {
    const corners = [[-8, -8, 0, 0], [8184, -8, width, 0], [-8, 7160, 0, height], [8184, 7160, width, height]];
    const { vertices, texture: stage, alpha_test, depth, prim } = draws[i];
    assert.deepEqual(vertices.map((v) => [16 * v.x, 16 * v.y, v.u, v.v, v.z, v.color]), corners.map((c) => [...c, z, grey(128, 0x48)]));
    assert.deepEqual([prim, stage.source, stage.size, stage.filter, stage.wrap, stage.alpha], ['strip', '@scaled', [width, height], 'linear', 'clamp', false]);
    assert.deepEqual([alpha_test.test, alpha_test.fail, depth], ['never', 'fb_only', { test: 'gequal', write: false }]);
  });
});

test('a screen effect\'s Z follows the game\'s table', async () => {
  const table = {
    8: 0x7fffffff, 16: 0x7fffbf00, 100: 0x147a6b40, 500: 0x04181580, 1000: 0x020bcac8, 2999: 0x00ae528e,
    3001: 0x00ae34bb, 7500: 0x004567e4, 10000: 0x0033edef, 20000: 0x0019b6ff, 1048576: 0xf,
  };
  const draws = await daemon.draws(scene([], { shades: Object.keys(table).map((depth) => ({ depth: +depth })) }));
  assert.deepEqual(draws.map(({ vertices }) => vertices[0].z), Object.values(table));
});

test('the distance softens, while near things and characters stay sharp', async () => {
  const checks = texture(2, [grey(0), WHITE, WHITE, grey(0)]);
  const change = async (depth, layer) => {
    const mesh = square(depth, { uvs: [[0, 0], [150, 0], [150, 150], [0, 150]], texture: checks, filter: 'nearest' });
    const map = scene([{ mesh, position: [0, 0, -depth], layer }], { shades: SHADES });
    const [soft, sharp] = [await daemon.shot(map), await daemon.shot(map, { off: ['shades'] })];
    for (const buffer of ['depth', 'id'])
      assertSameBytes(await daemon.shot(map, { buffer }), await daemon.shot(map, { buffer, off: ['shades'] }));
    return soft.values.reduce((sum, value, i) => sum + (i % 4 ? 0 : Math.abs(value - sharp.values[i])), 0);
  };
  assert.equal(await change(2999), 0);
  assert.equal(await change(7000, 'characters'), 0);
  assert.ok((await change(3000)) > 0);
  assert.ok((await change(7000)) > (await change(5000)));
});

test('a glow behind a building is hidden by it', async () => {
  assert.deepEqual(await centre(scene([wall('building', 1000), glow('lamp', 1001)])), [255, 255, 255]);
  assert.deepEqual(await centre(scene([wall('building', 1000), glow('lamp', 999)])), [255, 0, 0]);
  const [{ vertices: [a, b] }] = await daemon.draws(scene([glow('lamp', 3000)]));
  assert.equal(b.z, 0x00ae43a3);
  assertNear(b.x - a.x, FOCAL / 4, 0.13);
});

const FROM_ABOVE = { camera: { eye: [0, 2000, 0], target: [0, 0, 0] }, width: 512, height: 512 };
const onGround = (picture, x) => picture.at(Math.round(256 + (FOCAL * x) / 2000), 256)[0];

function shadowed(casters, more) {
  const ground = { name: 'ground', mesh: square(900, { color: grey(200) }), rotation: [-90, 0, 0] };
  const objects = casters.map((caster) => ({ mesh: cube(50, { color: RED }), position: [-300, 300, 0], layer: 'characters', ...caster }));
  return scene([ground, ...objects], { shadows: { direction: [1, -1, 0] }, ...more });
}

test('a shadow falls along the light, 37.5% dark, and nowhere else', async () => {
  const map = shadowed([{ shadow: { length: 600 } }]);
  const picture = await daemon.shot(map, FROM_ABOVE);
  assert.deepEqual([-115, -85, 0, 85, 115].map((x) => onGround(picture, x)), [200, 125, 125, 125, 200]);
  const dark = picture.where(([red, green]) => red === green && red > 0 && red < 163);
  const extent = (axis) => Math.max(...dark.map((at) => at[axis])) - Math.min(...dark.map((at) => at[axis])) + 1;
  assertNear(extent(0), (200 * FOCAL) / 2000, 2); // one texel of the shadow buffer
  assertNear(extent(1), (100 * FOCAL) / 2000, 2);
  assert.equal(onGround(await daemon.shot(map, { ...FROM_ABOVE, hide: ['shadows'] }), 0), 200);
  assert.equal((await daemon.shot(map, { ...FROM_ABOVE, buffer: 'id' })).at(256, 256), 1);
  assert.equal(onGround(await daemon.shot(shadowed([{ shadow: { length: 200 } }]), FROM_ABOVE), 0), 200, 'too short to land');
});

test('where shadows overlap the strongest wins', async () => {
  const casters = [{ shadow: { length: 600 } }, { shadow: { length: 600 } }, { shadow: { length: 600, opacity: 0.5 }, position: [-200, 300, 0], scale: [-1, 1, 1] }];
  const map = shadowed(casters);
  const picture = await daemon.shot(map, FROM_ABOVE);
  assert.deepEqual([-50, 50, 150].map((x) => onGround(picture, x)), [125, 125, 162]);
  assert.deepEqual(await daemon.hashes(await daemon.drawlist(map, FROM_ABOVE)), await daemon.hashes(map, FROM_ABOVE));
});

test('a plate plus a character equals the full scene', async () => {
  const set = [wall('far', 5000, BLUE), { ...wall('pillar', 2000, GREEN), scale: [0.1, 1, 1] }, { ...wall('ramp', 3000), rotation: [0, 70, 0] }];
  const hero = { name: 'hero', mesh: cube(200, { color: RED }), position: [0, 0, -2900], rotation: [20, 30, 0], layer: 'characters' };
  const settings = { fog: BROWN_HAZE };
  const file = async (fields) => (await daemon.ok('POST', '/v1/shot', { map: scene(set, settings), ...fields })).bytes;
  await daemon.put('plate', zipOf({
    'scene.json': scene([{ plate: { color: 'color.png', depth: 'depth.npy' } }, hero], settings),
    'color.png': await file({}),
    'depth.npy': await file({ buffer: 'depth', format: 'npy' }),
  }));
  const full = scene([...set, hero], settings);
  const shown = (await daemon.shot(full, { buffer: 'id' })).where((id) => id === 4).length;
  const alone = (await daemon.shot(scene([hero]), { buffer: 'id' })).where((id) => id).length;
  assert.ok(shown > 1000 && shown < alone - 1000, 'the character is partly hidden');
  for (const buffer of ['color', 'depth']) assertSameBytes(await daemon.shot('plate', { buffer }), await daemon.shot(full, { buffer }));
  assert.deepEqual(await daemon.hashes(await daemon.drawlist('plate')), await daemon.hashes('plate'));
});

test('fog on a plate comes from its depth', async () => {
  const depth = { width: 1, height: 1, format: 'z32', data: Buffer.from(new Uint32Array([0x0056e1d9]).buffer).toString('base64') };
  const map = scene([{ plate: { color: texture(1, [WHITE]), depth }, fog: true }], { fog: BROWN_HAZE });
  assert.equal((await daemon.shot(map, { buffer: 'fog' })).at(9, 9), 88);
});

test('hide takes any listed name, and the shadow goes with it', async () => {
  const caster = { mesh: cube(20), position: [0, 0, -500], shadow: true };
  assert.equal(await order(scene([glow(undefined, 500), caster]), { hide: ['object 0', 'object 1'] }), '');
  const parted = scene([{ ...caster, name: 'box', parts: true }]);
  assert.match(await order(parted), /shadows/);
  assert.equal(await order(parted, { hide: ['box/'] }), '');
});

test('an object and a layer of one name can be hidden apart', async () => {
  const map = scene([wall('a, b', 1000, RED), wall('other', 2000, GREEN, { layer: 'a, b' })], { layers: { 'a, b': -90 } });
  const drawn = async (...hide) => (await daemon.draws(map, { hide })).map(({ name }) => name);
  assert.deepEqual([await drawn('object:a, b'), await drawn('layer:a, b'), await drawn('a, b'), await drawn('object:other,layer:objects')], [['other'], ['a, b'], [], []]);
  const requestFor = async (...hide) => (await daemon.ok('POST', '/v1/view', { map, hide })).json().request.hide;
  assert.deepEqual([await requestFor('layer:a, b'), await requestFor('layer:a, b', 'object:a, b')], [['layer:a, b'], ['a, b']]);
  await daemon.refusesShot(/hide: .*"none"/, map, { hide: ['layer:none'] });
});
