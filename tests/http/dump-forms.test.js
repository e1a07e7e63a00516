// The files that people have beside a whole dump: savestates, dumps with no state, screenshots and cuts.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { PNG } from 'pngjs';

import { assertSameBytes, randomSource, startDaemon } from './support/daemon.js';
import { encodePng, zipOf } from './support/files.js';
import { TEX0, gameFrame, sendPalette } from './support/game.js';
import { Dump, FAN, MEMORY, USUAL, memoryOf, savestateOf, showing, words } from './support/gs.js';
import { BLUE, RED } from './support/maps.js';
import { range } from './support/replay.js';

const daemon = await startDaemon();
const random = randomSource(5);
const memory = Buffer.concat([words(range(8192, () => random(1 << 30))), Buffer.alloc(MEMORY - 32768)]);
const pixelsOf = (reply) => [...PNG.sync.read(reply.bytes).data];
const warningsOf = async (map, step) => (await daemon.get(`/v1/view?map=${map}&step=${step}`)).json().warnings;

test('a savestate is a map of one step, with the picture and the memory of a dump of that state', async () => {
  const display = showing({ fbp: 1, fbw: 2, width: 100, height: 20 });
  await daemon.put('dump', new Dump({ memory }).vsync(display).bytes);
  const files = { ...savestateOf(memory, display), 'Screenshot.png': encodePng(2, [RED, BLUE].map((color) => [...color.slice(0, 3), 255])) };
  for (const name of ['Slot 1 é.P2S', 'no ending']) {
    const { kind, steps, width, warnings } = await daemon.put(name, zipOf(files));
    assert.deepEqual([kind, steps, width, warnings], ['dump', 1, 100, []]);
    assertSameBytes(await daemon.shot(name), await daemon.shot('dump'));
    assert.ok((await memoryOf(daemon, name)).equals(memory));
  }
  assert.deepEqual(pixelsOf(await daemon.get('/v1/screenshot?map=no+ending')), [255, 0, 0, 255, 0, 0, 255, 255]);
});

test('a damaged savestate names the member', async () => {
  const INSIDE = 'PCSX2 Internal Structures.dat';
  const whole = savestateOf(memory);
  const refused = (detail, files) => daemon.refuses(400, detail, 'PUT', '/v1/maps/bad.p2s', zipOf(files));
  await refused(/GS\.bin: .*bytes/, { ...whole, 'GS.bin': whole['GS.bin'].subarray(0, 5000) });
  await refused(/GS\.bin: .*version 77/, { ...whole, 'GS.bin': Buffer.concat([words([77]), whole['GS.bin'].subarray(4)]) });
  await refused(/Structures\.dat: .*lacks this member/, { 'GS.bin': whole['GS.bin'] });
  await refused(/Structures\.dat: .*vuMicroRegs/, { ...whole, [INSIDE]: whole[INSIDE].subarray(2000) });
  await refused(/GS\.bin/, { [INSIDE]: whole[INSIDE] });
  const garbled = zipOf({ 'GS.bin': whole['GS.bin'] });
  await daemon.refuses(400, /GS\.bin/, 'PUT', '/v1/maps/bad.p2s', garbled.fill(0x55, 2000, 2100));
});

test('a dump with a state of no bytes plays from power-on', async () => {
  await daemon.put('dump', gameFrame().vsync().bytes);
  for (const old of [false, true]) {
    await daemon.put('cold.gs', gameFrame(new Dump({ hasState: false, old }).set(USUAL)).vsync().bytes);
    assert.deepEqual(await daemon.hashes('cold.gs'), await daemon.hashes('dump'));
  }
});

test('the embedded screenshot can be taken out, marked as no reference', async () => {
  const { has_screenshot: has } = await daemon.put('dump', new Dump({ screenshot: [2, 1, Buffer.of(1, 2, 3, 0, 4, 5, 6, 9)] }).vsync().bytes);
  const reply = await daemon.get('/v1/screenshot?map=dump');
  assert.deepEqual([has, reply.headers.get('refshot-reference'), pixelsOf(reply)], [true, 'no', [1, 2, 3, 255, 4, 5, 6, 255]]);
  assert.match(reply.bytes.toString('latin1'), /"reference":false/);
  assert.equal((await daemon.put('dump', new Dump().vsync().bytes)).has_screenshot, false);
  await daemon.refuses(404, /no screenshot/, 'GET', '/v1/screenshot?map=dump');
});

test('a picture from saved memory is a warning that names the first step drawn whole', async () => {
  const dump = new Dump({ memory });
  for (const step of range(3)) dump.set({ FRAME: { fbp: 1 - (step % 2), fbw: 1 } }).sprite([0, 0, 64, 32]).vsync(showing({ fbp: step % 2 }));
  assert.equal((await daemon.put('flipped', dump.bytes)).first_whole_step, 1);
  assert.match((await warningsOf('flipped', 0))[0], /step 0 comes from saved memory .* step 1 is the first that is drawn whole/);
  assert.deepEqual(await warningsOf('flipped', 1), []);
  await daemon.put('whole', gameFrame(new Dump({ memory })).vsync().bytes);
  assert.deepEqual(await warningsOf('whole', 0), []);
});

test('a cut plays as those steps do, with the palette and the vertices that it inherits', async () => {
  const dump = gameFrame(new Dump({ memory })).set({ TEX0 }).draw({ type: FAN }, [{ x: 1, y: 1 }, { x: 60, y: 2 }]);
  sendPalette(dump, 200).vsync();
  dump.set({ XYZ2: { x: 16 * 30, y: 16 * 30 } }).blit(16, 8, 40, 20).vsync();
  gameFrame(dump, { shade: 7 }).vsync(showing({ width: 48 }));
  await daemon.put('dump', dump.sprite([0, 0, 9, 9]).vsync().bytes);
  for (const [from, to] of [[0, 3], [1, 2], [1, 1], [3, 3]]) {
    const { steps } = await daemon.put('cut', (await daemon.get(`/v1/cut?map=dump&from=${from}&to=${to}`)).bytes);
    assert.equal(steps, to - from + 1);
    for (const step of range(steps)) {
      assertSameBytes(await daemon.shot('cut', { step }), await daemon.shot('dump', { step: from + step }), `${from} + ${step}`);
      assert.ok((await memoryOf(daemon, 'cut', { step })).equals(await memoryOf(daemon, 'dump', { step: from + step })));
    }
  }
  await daemon.refuses(400, /to: .*2 to 3/, 'GET', '/v1/cut?map=dump&from=2&to=1');
  await daemon.refuses(400, /from: .*0 to 3/, 'GET', '/v1/cut?map=dump&from=4');
});
