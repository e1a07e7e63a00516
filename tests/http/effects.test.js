// Cues, screen effects, and steps that depend on earlier ones.
import assert from 'node:assert/strict';
import test from 'node:test';

import { BACKENDS, assertSameBytes, randomSource, startDaemon } from './support/daemon.js';
import { decodePng, withoutAlpha } from './support/files.js';
import { BROWN_HAZE, RED, WHITE, drawMap, grey, scene, sprite, square, wall } from './support/maps.js';

const daemon = await startDaemon();
const SMALL = { width: 64, height: 56 };
const named = async (name, map, fields) => (await daemon.draws(map, fields)).filter((draw) => draw.name === name);
const framesDrawn = (picture) => Number(picture.headers.get('refshot-frames-drawn'));

/** A square that crosses the frame and leaves a trail. */
const trails = (more) => scene([{ mesh: square(20, { color: WHITE }), position: { keys: [[0, [-150, 0, -500]], [199, [150, 50, -500]]] } }],
  { effects: { feedback: { alpha: 120 } }, ...SMALL, ...more });

test('feedback has the game\'s corners, Z and colour', async () => {
  const [{ vertices, texture }] = await named('feedback', scene([], { effects: { feedback: {} } }));
  const corners = [[-70, -62, 0, 0], [8245, -62, 512, 0], [-70, 7213, 0, 448], [8245, 7213, 512, 448]];
  assert.deepEqual(vertices.map((v) => [16 * v.x, 16 * v.y, v.u, v.v, v.z, v.color]), corners.map((c) => [...c, 0x7fffffff, grey(128, 0x58)]));
  assert.equal(texture.source, '@previous');
});

test('feedback mixes in the last picture, which starts black', async () => {
  const map = scene([], { background: grey(200), steps: 9, effects: { feedback: { alpha: 64 } }, ...SMALL });
  for (const backend of BACKENDS)
    for (const [step, level] of [[3, 187], [0, 100], [1, 150], [2, 175]])
      assert.equal((await daemon.shot(map, { step, backend })).at(30, 30)[0], level);
  assert.equal((await daemon.shot(map, { step: 3, off: ['feedback'] })).at(30, 30)[0], 200);
});

test('@previous chains a draw map\'s frames', async () => {
  const add = sprite([0, 0, 8, 8], {}, { texture: { source: '@previous' }, blend: { b: 'zero', c: 'fix' } }, [0, 0, 8, 8]);
  const frames = Array.from({ length: 40 }, (_, i) => ({ clear: grey(3), draws: i === 30 ? [] : [add] }));
  for (const backend of BACKENDS)
    for (const [step, level] of [[29, 90], [0, 3], [33, 12], [13, 42]])
      assert.equal((await daemon.shot({ ...drawMap([]), frames }, { step, backend })).at(1, 1)[0], level);
});

test('a fade steps towards its colour and then stays', async () => {
  const map = scene([], { background: WHITE, steps: 40, effects: { fade: { steps: 30, from: grey(0), to: grey(0, 0) } } });
  const expected = '128 124 120 116 111 107 103 99 94 90 86 82 77 73 69 64 60 56 52 47 43 39 35 30 26 22 18 13 9 5 0 0';
  const alphas = [];
  for (let step = 0; step < 32; step++) alphas.push((await named('fade', map, { step }))[0].vertices[0].color[3]);
  assert.equal(alphas.join(' '), expected);
  const [{ vertices, layer }] = await named('fade', map);
  assert.deepEqual([layer, ...vertices.map((v) => [16 * v.x, 16 * v.y])], [240, [0, 0], [0, 7167], [8192, 0], [8192, 7167]]);
  assert.deepEqual((await daemon.shot(map, { step: 15, width: 99, height: 33 })).where(([red]) => red !== 127), []);
  assert.equal((await daemon.shot(map, { off: ['fade'] })).at(0, 0)[0], 255);
});

test('inversion gives 255 less each channel', async () => {
  const map = scene([wall('w', 20, [1, 100, 255])], { effects: { inversion: {} } });
  assert.deepEqual((await daemon.shot(map)).rgb(256, 224), [254, 155, 0]);
});

test('noise shows each row shifted, from the copy\'s row (y + r) mod 32', async () => {
  const rows = { positions: [[-900, -900, 0], [900, -900, 0], [900, 900, 0], [-900, 900, 0]], colors: [RED, [0, 255, 0], WHITE, [0, 0, 255]] };
  const map = scene([{ mesh: square(1, rows), position: [0, 0, -2200] }], { effects: { noise: {} } });
  const [noisy, plain] = [await daemon.shot(map), await daemon.shot(map, { off: ['noise'] })];
  const [{ vertices, texture }] = (await named('noise', map)).slice(-1);
  assert.deepEqual(texture.rect, [0, 51, 512, 32]);
  for (let r = 0; r < 6; r++)
    assert.deepEqual(noisy.at(200, 51 + r), plain.at(Math.floor(200 - vertices[2 * r].x), 51 + ((51 + r) % 32)));
  const [doubled] = (await named('noise', map, { width: 1024, height: 896 })).slice(-1);
  assert.deepEqual(doubled.texture.rect, [0, 102, 1024, 64]);
  assert.deepEqual(doubled.vertices.map((v) => [v.x, v.y, v.v]), vertices.map((v) => [2 * v.x, 2 * v.y, 2 * v.v]));
});

test('a step\'s cues act in file order, and the queue holds eight', async () => {
  const cues = Object.fromEntries([...Array(9).keys()].map((n) => [n, n ? { action: 'feedback', alpha: n } : { action: 'inversion' }]));
  const withNotes = (numbers) => scene([], { cues, notes: numbers.map((cue) => ({ step: 1, cue })), ...SMALL });
  const effects = async (numbers) => (await daemon.draws(withNotes(numbers), { step: 1 })).map((d) => `${d.name} ${d.vertices[0].color[3]}`);
  assert.deepEqual(await effects([0, 5, 3]), ['inversion 128', 'feedback 3']);
  assert.deepEqual(await effects([0, 1, 2, 3, 4, 5, 6, 7, 8]), ['feedback 8']);
  assert.match((await daemon.put('crowded', withNotes([0, 1, 2, 3, 4, 5, 6, 7, 8]))).warnings[0], /notes\[0\] is dropped/);
});

test('a switch reaches an object in the same step only if its task runs later', async () => {
  const off = ['z_write', 'fog_switch'].map((action) => ({ action, object: 'w', on: false }));
  const state = async (step, task) => {
    const map = scene([wall('w', 6000, WHITE, { task })], { fog: BROWN_HAZE, steps: 9, cues: { off }, notes: [{ step: 2, cue: 'off' }] });
    return Promise.all(['depth', 'fog'].map(async (buffer) => (await daemon.shot(map, { step, buffer })).at(256, 224)));
  };
  assert.deepEqual([await state(2), await state(3), await state(2, 98)], [[0x0056e1d9, 88], [0, 255], [0, 255]]);
});

test('cues hide objects and change the fog', async () => {
  const cues = { 1: { action: 'fog', ...BROWN_HAZE }, 2: { action: 'visible', object: 'w', on: false } };
  const map = scene([wall('w', 3000), wall('back', 6000)], { steps: 5, cues, notes: [{ step: 0, cue: 1 }, { step: 1, cue: 2 }] });
  const fogs = await Promise.all([0, 1, 2].map(async (step) => (await daemon.shot(map, { step, buffer: 'fog' })).at(256, 224)));
  assert.deepEqual(fogs, [255, 188, 88]);
});

test('unknown actions, cues and steps get a list of what exists', async () => {
  await daemon.refusesShot(/cues\.1\.action: expected one of feedback, fade, noise, inversion, z_write/, scene([], { cues: { 1: { action: 'blur' } } }));
  await daemon.refusesShot(/notes\[0\]\.cue: no cue is named "2"; there are: 1/, scene([], { cues: { 1: [] }, notes: [{ step: 0, cue: 2 }] }));
  await daemon.refusesShot(/step: 200 is past the end.*0 to 199/, trails(), { step: 200 });
});

test('the bytes do not depend on the order of requests, or on what is cached', async () => {
  const [forgetful, cramped] = [await startDaemon(['--checkpoints', '0']), await startDaemon(['--checkpoints', '1'])];
  const random = randomSource(3);
  const map = trails({ width: 256, height: 224 });
  for (let n = 0; n < 12; n++) {
    const fields = { step: random(90), ...[{}, { upto: 1 }, { fov: 60 }, {}][n % 4] };
    const expected = await forgetful.shot(map, fields);
    assert.equal(framesDrawn(expected), fields.step + 1);
    assertSameBytes(await daemon.shot(map, fields), expected);
    assertSameBytes(await cramped.shot(map, fields), expected);
  }
  assert.ok((await cramped.get('/v1/info')).json().in_use.checkpoint_bytes <= 2 ** 20);
});

test('a warm seek draws a few frames, and the next step one', async () => {
  const map = trails({ background: grey(1) });
  assert.equal(framesDrawn(await daemon.shot(map, { step: 199 })), 200);
  for (const step of [7, 150, 35, 96, 97]) assert.ok(framesDrawn(await daemon.shot(map, { step })) <= 12);
  for (let step = 98; step < 130; step++) assert.equal(framesDrawn(await daemon.shot(map, { step })), 1);
  assert.equal(framesDrawn(await daemon.shot(map, { step: 129, buffer: 'depth' })), 1);
});

test('concurrent requests share the work', async () => {
  const map = trails({ background: grey(2), width: 512, height: 448 });
  const shots = await Promise.all(Array.from({ length: 6 }, () => daemon.shot(map, { step: 199 })));
  shots.forEach((shot) => assertSameBytes(shot, shots[0]));
  assert.equal(shots.reduce((sum, shot) => sum + framesDrawn(shot), 0), 199 + 6);
});

test('a clip is an animated PNG of those steps', async () => {
  const { chunks, frames } = decodePng((await daemon.ok('POST', '/v1/clip', { map: trails(), from: 20, to: 23 })).bytes);
  const body = (name) => chunks.find((chunk) => chunk.name === name).body;
  assert.equal(body('acTL').readUInt32BE(0), 4);
  assert.deepEqual([body('fcTL').readUInt16BE(20), body('fcTL').readUInt16BE(22)], [1, 30]);
  assert.deepEqual(chunks.filter(({ name }) => name[0] === 'f').map((chunk) => chunk.body.readUInt32BE(0)), [0, 1, 2, 3, 4, 5, 6]);
  for (const [i, frame] of frames.entries()) assert.ok(frame.equals(withoutAlpha((await daemon.shot(trails(), { step: 20 + i })).bytes)));
  await daemon.refuses(400, /to: .*20 to 199/, 'POST', '/v1/clip', { map: trails(), from: 20, to: 19 });
  await daemon.refuses(413, /at most 32 steps/, 'POST', '/v1/clip', { map: trails(), width: 4096, height: 4096 });
});

test('an exported feedback step brings its previous frame', async () => {
  assert.deepEqual(await daemon.hashes(await daemon.drawlist(trails(), { step: 77 })), await daemon.hashes(trails(), { step: 77 }));
});

test('a switch sets every object of its name, however many there are', async () => {
  const crowd = [wall('w', 500), ...Array(50000).fill({ name: 'w' }), wall('w', 500, WHITE, { task: 98 }), wall('other', 500)];
  const set = (on) => Array(256).fill({ action: 'visible', object: 'w', on });
  const notes = Array.from({ length: 2000 }, (_, step) => ({ step, cue: step % 2 ? 'show' : 'hide' }));
  await daemon.put('crowd', scene(crowd, { cues: { show: set(true), hide: set(false) }, notes }));
  const seen = async (step) => (await daemon.draws('crowd', { step })).map(({ id }) => id);
  assert.deepEqual([await seen(1998), await seen(1999)], [[50003, 1], [50002, 50003]]);
});
