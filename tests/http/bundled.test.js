// The maps built into the daemon.
import assert from 'node:assert/strict';
import test from 'node:test';

import { startDaemon } from './support/daemon.js';
import { decodePng } from './support/files.js';
import { BLUE_HAZE, BROWN_HAZE, grey } from './support/maps.js';

const daemon = await startDaemon();
const SMALL = { width: 128, height: 112 };
const describe = async (name) => (await daemon.get(`/v1/maps/${name}`)).json();
const mean = (values) => values.reduce((a, b) => a + b) / values.length;

test('the line that the daemon prints fetches a fogged landscape', async () => {
  const [, route] = /curl .*'http:\/\/[^/]+(\S+)'/.exec(daemon.greeting);
  const { width, height } = decodePng((await daemon.get(route)).bytes);
  assert.deepEqual([width, height], [512, 448]);
  assert.ok(new Set((await daemon.shot('field', { buffer: 'fog' })).values).size > 50);
  await daemon.refuses(409, /read-only/, 'PUT', '/v1/maps/field', { kind: 'scene' });
});

for (const name of ['field', 'town', 'dungeon', 'cutscene'])
  test(`${name} is the same on every back end, and as an exported draw list`, async () => {
    const { cameras, steps, warnings } = await describe(name);
    assert.deepEqual(warnings, []);
    for (const camera of cameras.slice(0, 3)) {
      const fields = { ...SMALL, camera, step: Math.min(steps - 1, 14) };
      const soft = await daemon.hashes(name, fields);
      for (const backend of ['reference', 'gl']) assert.deepEqual(await daemon.hashes(name, { ...fields, backend }), soft);
      if (camera === cameras[0]) assert.deepEqual(await daemon.hashes(await daemon.drawlist(name, fields)), soft);
    }
  });

test('lighthouse works as a game does, and is the same on every back end and as a draw list', async () => {
  const { events } = (await daemon.get('/v1/events?map=lighthouse&step=5&kind=draw')).json();
  assert.deepEqual([...new Set(events.map(({ role }) => role))].sort(), ['copy', 'draw', 'effect']);
  assert.ok(events.some(({ texture }) => texture?.psm === 'PSMT4' && texture.written_by[0].step === 5));
  const soft = await daemon.hashes('lighthouse', { step: 5 });
  for (const backend of ['reference', 'gl']) assert.deepEqual(await daemon.hashes('lighthouse', { step: 5, backend }), soft);
  assert.deepEqual(await daemon.hashes(await daemon.drawlist('lighthouse', { step: 5 })), soft);
  const owners = async (follow) => new Set((await daemon.shot('lighthouse', { buffer: 'id', follow })).values).size;
  assert.deepEqual([await owners(true) > 5, await owners(false)], [true, 1]);
});

test('field has both shades, and then a shadow', async () => {
  const draws = await daemon.draws('field');
  const shades = draws.filter(({ name }) => name === 'shade');
  assert.deepEqual(shades.map(({ vertices }) => vertices[0].z), [0x00ae43a3, 0x0056e1d9]);
  assert.ok(draws.findIndex(({ name }) => name === 'shadows') > draws.indexOf(shades[1]));
});

test('town has both hazes, and leaves its sky and water clear', async () => {
  const hazes = new Set();
  for (const camera of (await describe('town')).cameras.slice(0, 2))
    for (const { name, fog } of await daemon.draws('town', { camera })) {
      if (/^(sky|water)$/.test(name)) assert.equal(fog, undefined);
      if (fog) hazes.add(String(fog));
    }
  assert.deepEqual([...hazes], [BROWN_HAZE, BLUE_HAZE].map(({ color }) => String(color)));
});

test('the dungeon\'s rooms have their own fogs, and a corridor hazes with distance', async () => {
  const fogs = new Set();
  for (const camera of (await describe('dungeon')).cameras)
    fogs.add(String((await daemon.draws('dungeon', { camera })).find(({ fog }) => fog).fog));
  assert.ok(fogs.size >= 3);
  const [fog, distance] = await Promise.all(['fog', 'distance'].map((buffer) => daemon.shot('dungeon', { ...SMALL, camera: 'corridor', buffer })));
  const outward = distance.where((w, x, y) => w < Infinity && fog.at(x, y) < 255).sort((a, b) => distance.at(...a) - distance.at(...b));
  const factors = outward.map((at) => fog.at(...at));
  assert.ok(mean(factors.slice(-200)) + 50 < mean(factors.slice(0, 200)));
});

/** What the cutscene's effect task sends, with the scene itself left out. */
const { steps, objects } = await describe('cutscene');
const effectsAt = (step, size) => daemon.draws('cutscene', { step, hide: objects.map(({ name }) => name), ...size });

test('the cutscene\'s effect task sends 4,164 primitives, as its cues say', async () => {
  assert.equal(steps, 2043);
  const sent = [];
  for (let step = 0; step < steps; step++) sent.push(await effectsAt(step, { width: 8, height: 7 }));
  assert.equal(sent.flat().length, 4164);
  assert.deepEqual(sent[2042], []);
  const color = (name, step) => sent[step].find((draw) => draw.name === name).vertices[0].color;
  assert.deepEqual([0, 399, 400, 1979, 1980].map((step) => color('feedback', step)[3]), [0x58, 0x58, 0x50, 0x50, 0x60]);
  assert.deepEqual([0, 15, 2019].map((step) => color('fade', step)), [grey(0), grey(0, 64), grey(0, 0)]);
  const closing = [0, 6, 13, 20, 26, 33, 40, 47, 53, 60, 67, 74, 80, 87, 94, 101, 107, 114, 121, 128, 128];
  closing.forEach((alpha, i) => assert.deepEqual(color('fade', 2020 + i), grey(255, alpha)));
  assert.deepEqual([1959, 1960, 1969, 1970].map((step) => sent[step].length), [2, 10, 10, 2]);
  await daemon.refusesShot(/0 to 2042/, 'cutscene', { step: 2043 });
});

test('the cutscene\'s noise bands are the game\'s', async () => {
  const bandsAt = async (step) => (await effectsAt(step, { off: ['feedback'] })).filter(({ name }) => name === 'noise').reverse();
  const shifts = ({ vertices }) => vertices.filter((_, i) => i % 2 === 0).map(({ x }) => 16 * x);
  const bands = await bandsAt(1960);
  assert.deepEqual(bands.map(({ vertices }) => [vertices[0].y, vertices.length / 2]),
    [[51, 6], [89, 12], [122, 5], [209, 11], [237, 8], [283, 11], [355, 10], [449, 9]]);
  assert.deepEqual(shifts(bands[0]), [241, -145, -250, -4, -306, -139]);
  assert.deepEqual(shifts((await bandsAt(1969))[0]), [146, 233, -108, 291, 219, -210]);
});

test('the cutscene shows its scene from step 1 to step 2040', async () => {
  const shown = async (step) => (await daemon.shot('cutscene', { ...SMALL, step, buffer: 'id', off: ['feedback'] })).where((id) => id).length > 0;
  assert.deepEqual([await shown(0), await shown(1), await shown(2040), await shown(2041)], [false, true, true, false]);
});

test('rooms has no warnings, and is the same on every back end and as exported draw lists', async () => {
  const { rooms } = await describe('rooms');
  assert.equal(rooms.length, 5);
  for (const { room } of rooms) {
    const fields = { room, width: 128, height: 128 };
    assert.deepEqual((await daemon.ok('POST', '/v1/shot', { map: 'rooms', format: 'json', ...fields })).json().warnings, []);
    const soft = await daemon.hashes('rooms', fields);
    for (const backend of ['reference', 'gl']) assert.deepEqual(await daemon.hashes('rooms', { ...fields, backend }), soft);
    assert.deepEqual(await daemon.hashes(await daemon.drawlist('rooms', fields)), soft);
  }
});
