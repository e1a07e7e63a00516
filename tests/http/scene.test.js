// Projection, fog, light and clipping. Hexadecimal figures are the game's own.
import assert from 'node:assert/strict';
import test from 'node:test';

import { assertNear, assertSameBytes, startDaemon } from './support/daemon.js';
import { BLUE, BLUE_HAZE, BROWN_HAZE, FOCAL, GREEN, RED, WHITE, cube, grey, scene, square, texture, wall } from './support/maps.js';

const daemon = await startDaemon();
const centre = async (map, fields) => (await daemon.shot(map, fields)).at(256, 224);
const floatOf = (bits) => new Float32Array(new Uint32Array([bits]).buffer)[0];

const floor = (y, more = {}) => ({
  name: 'floor',
  mesh: { positions: [[-9000, y, 500], [9000, y, 500], [0, y, -9000]], triangles: [[0, 1, 2]], color: WHITE, ...more },
});

test('a model\'s Z is 16 z/w', async () => {
  assert.equal(await centre(scene([wall('w', 3000)]), { buffer: 'depth' }), 0x00ae43a3);
  assert.equal(await centre(scene([wall('w', 6000)]), { buffer: 'depth' }), 0x0056e1d9);
  assert.equal(await centre(scene([wall('w', 12)]), { buffer: 'depth' }), 0x7fffffff);
  assert.deepEqual((await daemon.drawlist(scene([]))).projection, { az: floatOf(0x4f00003f), cz: floatOf(0xc4ffe07f) });
});

test('distance is the view depth, and infinite where nothing is', async () => {
  const distance = await daemon.shot(scene([wall('w', 1234)]), { buffer: 'distance' });
  assertNear(distance.at(256, 224), 1234, 0.01);
  assert.equal(distance.at(0, 0), Infinity);
});

test('points land where the game puts them', async () => {
  const mesh = { positions: [[0, 0, 0], [100, 0, 0], [0, 100, 0]], triangles: [[0, 1, 2]] };
  const camera = { eye: [0, 0, 292609.3125], target: [0, 0, 0], fov: floatOf(0x411fffff) };
  const [{ vertices }] = await daemon.draws(scene([{ mesh }]), { camera });
  [[256, 224], [257, 224], [256, 222.833]].forEach(([x, y], i) => {
    assertNear(vertices[i].x, x, 1 / 16);
    assertNear(vertices[i].y, y, 1 / 16);
  });
});

test('512 x 448 and its multiples show at 4:3; other sizes have square pixels', async () => {
  const tallness = async (fields) => {
    const [{ vertices: [a, , c] }] = await daemon.draws(scene([wall('w', 500)]), fields);
    return (a.y - c.y) / (c.x - a.x);
  };
  assertNear(await tallness({}), 7 / 6, 0.002);
  assertNear(await tallness({ width: 4096, height: 3584 }), 7 / 6, 0.002);
  assertNear(await tallness({ width: 333, height: 777 }), 1, 0.002);
  assertNear(await tallness({ width: 640, height: 480, aspect: '16:9' }), 4 / 3, 0.002);
});

test('the largest frame is covered to its last pixel', async () => {
  const picture = await daemon.shot(scene([{ position: [0, 0, -10000], mesh: square(1e6) }]), { width: 4096, height: 8, buffer: 'id' });
  assert.deepEqual(picture.where((id) => id !== 1), []);
});

test('looking straight up or down needs no up', async () => {
  for (const y of [-100, 100]) {
    const map = scene([{ ...floor(y), position: [0, 0, 200] }]);
    assertNear(await centre(map, { camera: { eye: [0, 0, 0], target: [0, y, 0] }, buffer: 'distance' }), 100, 0.01);
  }
});

test('fog follows depth, and rate 0 gives F = 254', async () => {
  const cases = [
    [BROWN_HAZE, { 500: 254, 3000: 188, 4250: 146, 6000: 88, 7500: 38, 9000: 38 }],
    [BLUE_HAZE, { 1500: 254, 3000: 221, 6000: 153, 10000: 63 }],
    [{ near: 7500, far: 20000 }, { 7000: 255, 13750: 127, 15000: 102, 20000: 0 }],
  ];
  for (const [fog, factors] of cases)
    for (const [depth, f] of Object.entries(factors))
      assert.equal(await centre(scene([wall('w', +depth)], { fog }), { buffer: 'fog' }), f, `at ${depth}`);
  assert.deepEqual(await centre(scene([wall('w', 4250, [200, 100, 50])], { fog: BROWN_HAZE })), [162, 87, 37, 128]);
});

test('a constant fog wins, an object can be exempt, and off=fog removes both', async () => {
  const f = (fog, fields) => centre(scene([wall('w', 6000, WHITE, { fog })], { fog: BROWN_HAZE }), { buffer: 'fog', ...fields });
  assert.equal(await f({ rate: 90, color: RED }), 25);
  assert.equal(await f({ rate: 0, color: RED }), 88);
  assert.equal(await f(false), 255);
  assert.equal(await f({ rate: 90 }, { off: ['fog'] }), 255);
  assert.deepEqual(await centre(scene([wall('w', 6000, grey(0), { fog: { rate: 90, color: RED } })], { fog: BROWN_HAZE })), [230, 0, 0, 128]);
});

test('a vertex made by the near plane takes F from its own depth', async () => {
  const mesh = { positions: [[-2, -1, 900], [2, -1, 900], [0, -1, -900]], triangles: [[0, 1, 2]] };
  const [{ vertices }] = await daemon.draws(scene([{ mesh }], { fog: { near: 0, far: 510 } }));
  const nearest = vertices.filter(({ y }) => Math.abs(y - (224 + (FOCAL * 7) / 6 / 8)) < 0.2);
  assert.ok(nearest.length >= 2);
  assert.deepEqual([...new Set(nearest.map(({ fog }) => fog))], [251]); // a mix of its edge's would be 126
});

test('per-pixel fog is true across one large triangle', async () => {
  const map = scene([{ ...floor(-200), fog: { per_pixel: true } }], { fog: BROWN_HAZE });
  const [fog, distance] = [await daemon.shot(map, { buffer: 'fog' }), await daemon.shot(map, { buffer: 'distance' })];
  for (let y = 250; y < 340; y += 9) assertNear(fog.at(256, y), 255 - (216.75 * (distance.at(256, y) - 1000)) / 6500, 1.01);
});

test('a floor that passes behind the camera keeps its true depth', async () => {
  for (const height of [170, 8]) {
    const distance = await daemon.shot(scene([floor(-height)]), { buffer: 'distance' });
    for (const y of [300, 380, 447]) assertNear((distance.at(256, y) * (y - 224)) / ((FOCAL * 7) / 6), height, height / 200);
  }
});

test('cut triangles leave no cracks', async () => {
  const room = scene([{ mesh: cube(300, { color: grey(10) }), blend: 'add', rotation: [17, 31, 5], position: [270, 120, 10] }]);
  for (const target of [[1, 0, 0], [1, 1, 1], [0, -1, 0.2], [-0.2, 0, -1]])
    assert.deepEqual((await daemon.shot(room, { camera: { eye: [140, 100, 0], target: target.map((t, i) => t + [140, 100, 0][i]) }, width: 200, height: 150 })).where(([red]) => red !== 10), []);
});

test('console clipping drops what the game drops', async () => {
  const drawn = async (object) => (await daemon.draws(scene([object], { clipping: 'console' }))).length;
  assert.equal(await drawn(floor(-170)), 0, 'its last vertex is beyond 1000');
  assert.equal(await drawn(floor(-170, { triangles: [[2, 0, 1]] })), 1);
  assert.equal(await drawn(floor(-170, { triangles: [[2, 0, 1]], normals: Array(3).fill([0, 1, 0]) })), 0, 'lit');
});

test('degenerate geometry gives a defined picture', async () => {
  const light = { ambient: grey(51), lights: [{ type: 'distant', direction: [0, 0, -1] }] };
  const unlit = { position: [0, 0, -500], mesh: square(50, { normals: Array(4).fill([0, 0, 0]) }) };
  assert.deepEqual(await centre(scene([unlit], light)), grey(25), 'no normal: ambient alone');
  const flat = { mesh: { positions: [[0, 0, -90], [9, 9, -90], [18, 18, -90]], triangles: [[0, 1, 2], [0, 0, 0]] } };
  const throughEye = { mesh: { positions: [[0, 0, 0], [-50, 0, -90], [50, 0, -90]], triangles: [[0, 1, 2]] } };
  for (const object of [flat, throughEye, wall('none', 100, WHITE, { scale: 0 })])
    assert.deepEqual((await daemon.shot(scene([object]), { buffer: 'id' })).where((id) => id), []);
});

const lit = (lights, more = {}) =>
  centre(scene([{ position: [0, 0, -500], mesh: square(50, { normals: Array(4).fill([0, 0, 1]) }), ...more }], { ambient: grey(0), lights }));
const point = (color, more) => ({ type: 'point', position: [0, 0, -400], color, ...more });

test('light is ambient plus the cosine of each lamp, up to 128', async () => {
  assertNear((await lit([{ type: 'distant', direction: [0, -Math.sqrt(3), -1] }]))[0], 64, 1);
  assertNear((await lit([{ type: 'distant', direction: [0, 0, -1] }], { rotation: [0, 60, 0] }))[0], 64, 1);
  assert.equal((await lit([{ type: 'distant', direction: [0, 0, 1] }]))[0], 0);
  assert.equal((await lit([point(WHITE, { intensity: 3 })]))[0], 128);
  assertNear((await lit([point(WHITE, { start: 50, end: 250 })]))[0], 96, 1);
});

test('three point lights in range displace a distant one declared first', async () => {
  const sun = { type: 'distant', direction: [0, 0, -1], color: BLUE };
  assert.deepEqual(await lit([sun, point(RED), point(RED), point(GREEN)]), [128, 128, 0, 128]);
  assert.deepEqual(await lit([sun, point(RED), point(RED), point(GREEN, { end: 90 })]), [128, 0, 128, 128]);
});

test('rotation is about X, then Y, then Z, and a child follows its parent', async () => {
  const dot = { parent: 'arm', position: [0, 100, 0], mesh: cube(4) };
  const map = scene([{ name: 'arm', position: [0, 0, -1000], rotation: [90, 90, 0], scale: 2 }, dot]);
  assert.equal((await daemon.shot(map, { buffer: 'id' })).at(Math.round(256 + FOCAL * 0.2), 224), 1);
});

test('keys move objects and cameras', async () => {
  const depthAt = async (track, step) =>
    Math.round(await centre(scene([{ mesh: square(50), position: track }], { steps: 99 }), { step, buffer: 'distance' }));
  const keys = [[10, [0, 0, -100]], [20, [0, 0, -500]]];
  assert.deepEqual([await depthAt({ keys }, 0), await depthAt({ keys }, 12), await depthAt({ keys }, 50)], [100, 180, 500]);
  assert.equal(await depthAt({ keys, loop: true }, 42), 180);
  assert.equal(await depthAt({ keys, ease: 'step' }, 19), 100);
  assert.equal(await depthAt({ keys, ease: 'smooth' }, 12), 142);
  assert.equal(await depthAt({ keys: [...keys, [30, [0, 0, -900]]], ease: 'spline' }, 12), 180);
  const cameras = { dolly: { eye: { keys: [[0, [0, 0, 0]], [4, [0, 0, 400]]] }, target: [0, 0, -1] } };
  const map = await daemon.put('dolly', scene([wall('w', 100)], { cameras }));
  assert.equal(map.steps, 5);
  assertNear(await centre('dolly', { step: 3, buffer: 'distance' }), 400, 0.01);
});

test('textures scroll', async () => {
  const mesh = square(50, { uvs: Array(4).fill([0.1, 0]), texture: texture(4, [RED, GREEN, BLUE, WHITE]), filter: 'nearest' });
  const map = scene([{ mesh, position: [0, 0, -500], scroll: [0.25, 0] }], { steps: 9999 });
  assert.deepEqual([await centre(map), await centre(map, { step: 1 }), await centre(map, { step: 9998 })], [RED, GREEN, BLUE]);
});

test('a billboard faces the camera from any side', async () => {
  const ids = (billboard, eye) =>
    daemon.shot(scene([{ mesh: square(50), billboard }]), { camera: { eye, target: [0, 0, 0] }, buffer: 'id' });
  const front = await ids('off', [0, 0, 500]);
  assertSameBytes(await ids('full', [0, 500, 0]), front);
  assertSameBytes(await ids('upright', [-500, 0, 0]), front);
  assertSameBytes(await ids('upright', [0, 300, -400]), await ids('off', [0, 300, 400]));
});

test('a zone\'s fog and background follow the camera', async () => {
  const zones = [{ min: [-100, -100, 2000], max: [100, 100, 4000], fog: BLUE_HAZE }];
  const map = scene([wall('w', 3000)], { fog: BROWN_HAZE, zones });
  const inside = { camera: { eye: [0, 0, 3000], target: [0, 0, 0] } };
  assert.deepEqual([await centre(map, { buffer: 'fog' }), await centre(map, { buffer: 'fog', ...inside })], [188, 153]);
  assert.deepEqual((await daemon.shot(map, inside)).rgb(0, 0), BLUE_HAZE.color);
});

test('a mistake in a scene is named, with what would be accepted', async () => {
  await daemon.refusesShot(/objects\[0\]\.positon: unknown field.* position /, scene([{ positon: [0, 0, 0] }]));
  await daemon.refusesShot(/objects\[0\]\.mesh\.triangles\[0\]\[2\]: .*0 to 3, not 4/, scene([{ mesh: square(1, { triangles: [[0, 1, 4]] }) }]));
  await daemon.refusesShot(/mesh\.positions: there are none/, scene([{ mesh: square(1, { positions: [] }) }]));
  await daemon.refusesShot(/mesh\.colors: expected an array of 4/, scene([{ mesh: square(1, { colors: [RED] }) }]));
  await daemon.refusesShot(/layer: no layer is named "sky".*characters/, scene([{ layer: 'sky' }]));
  await daemon.refusesShot(/fog\.far: .*beyond near/, scene([], { fog: { near: 5, far: 5 } }));
  await daemon.refusesShot(/position\[1\]: .*1e300/, scene([{ position: [0, 1e300, 0] }]));
  await daemon.refusesShot(/keys\[1\]\[0\]: .*later/, scene([{ opacity: { keys: [[3, 1], [3, 0]] } }]));
  await daemon.refusesShot(/version: .*newer/, scene([], { version: 2 }));
  await daemon.refusesShot(/kind: expected one of scene, draw/, { kind: 'level' });
});

test('nested scales that overflow give a defined picture', async () => {
  const chain = [0, 1, 2, 3].map((i) => ({ name: `n${i}`, parent: i ? `n${i - 1}` : null, scale: 1e9 }));
  const map = scene([...chain, { parent: 'n3', mesh: cube(1000) }], { cameras: null, background: BLUE });
  assert.deepEqual(await daemon.draws(map), [], 'all of it is beyond the far plane');
  assert.deepEqual(await centre(map), BLUE);
});

test('a texture that is written out in many meshes is loaded once', async () => {
  const mesh = square(9, { uvs: Array(4).fill([0, 0]), texture: texture(1, [RED]) });
  const { textures, frames } = await daemon.drawlist(scene(Array(3).fill({ mesh, position: [0, 0, -500] })));
  assert.deepEqual([frames[0].draws.length, Object.keys(textures).length], [3, 1]);
});

test('the usual slips in JSON are named', async () => {
  for (const [text, cause] of [
    ['{"kind": "scene",\r\n}', /line 2, column 1: a comma after the last item/], ['{"kind": "scene", "objects": [{}, ]}', /a comma after the last item/],
    ['{"kind": "scene", "objects": [{"name": "\\u0000"}]}', /text may not hold \\u0000/],
  ]) await daemon.refuses(400, cause, 'PUT', '/v1/maps/slip', text);
});
