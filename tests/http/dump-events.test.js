// What a dump says of its events, its textures and its memory. The tests wrote each value that they look for.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { PNG } from 'pngjs';

import { BACKENDS, startDaemon } from './support/daemon.js';
import { untar } from './support/files.js';
import { INDICES, PALETTE, SPARE, TEX0, TEXTURE, WORK, gameFrame, paletteOf, sendPalette, sendTexture } from './support/game.js';
import { Dump, PSM, SPRITE, STRIP, TRIANGLE, valueOf, word, words } from './support/gs.js';
import { range } from './support/replay.js';

const daemon = await startDaemon();
const get = (route, fields = {}) => daemon.get(`/v1/${route}?${new URLSearchParams({ map: 'game', ...fields })}`);
const eventsOf = async (fields) => (await get('events', fields)).json().events;
const numbersOf = async (fields) => (await eventsOf(fields)).map(({ event }) => event);
const refuses = (detail, route, fields) => daemon.refuses(400, detail, 'GET', `/v1/${route}?${new URLSearchParams({ map: 'game', ...fields })}`);
const link = (step, event, kind) => ({ step, event, kind });

// The second step sends another palette only, and reads some pixels back.
const game = sendPalette(gameFrame().vsync(), 90).set({ TEX0 }).blit(16, 8);
game.set({ BITBLTBUF: { sbp: WORK, sbw: 1 }, TRXPOS: { sx: 2, sy: 3 }, TRXREG: { w: 4, h: 5 }, TRXDIR: { dir: 1 } });
const described = await daemon.put('game', game.vsync().bytes);
const events = await eventsOf();

test('events come in the order of the stream, and draws are numbered among themselves', async () => {
  assert.deepEqual(events.map(({ kind, draw }) => draw ?? kind), ['upload', 'upload', 0, 'palette', 1, 2, 'copy', 3]);
  assert.deepEqual(events.map(({ event }) => event), range(8));
  const [upload, palette, draw, readback] = await eventsOf({ step: 1 });
  assert.deepEqual([upload.kind, palette.kind, draw.draw, readback.kind, readback.from.rect], ['upload', 'palette', 0, 'readback', [2, 3, 4, 5]]);
});

test("a draw has its registers by the GS's names, its blend, its counts and its bounds", () => {
  const [textured, blended] = [events[4], events[5]];
  assert.equal(BigInt(textured.registers.TEX0.raw), valueOf('TEX0', TEX0));
  assert.deepEqual({ ...textured.registers.TEX0, raw: 0 }, { raw: 0, TBP0: 14000, TBW: 2, PSM: 'PSMT4', TW: 4, TH: 3, TCC: 1, TFX: 1, CBP: 14100, CPSM: 'PSMCT32', CSM: 0, CSA: 0, CLD: 1 });
  assert.deepEqual([textured.prim, textured.primitives, textured.vertex_count, textured.bounds, textured.pixels, textured.blend], ['sprite', 1, 2, [4, 2, 16, 8], 128, null]);
  assert.deepEqual([blended.registers.ALPHA.FIX, blended.blend, blended.texture], [93, '(Cs - Cd) * 93/128 + Cd', null]);
  assert.deepEqual([blended.frame.bp, blended.z_buffer.psm, blended.role, events[7].role], [WORK, 'PSMZ32', 'draw', 'copy']);
});

test("the second context's registers have the same names", async () => {
  const dump = new Dump().set({ FRAME_2: { fbp: 3, fbw: 1 }, SCISSOR_2: { x1: 9, y1: 9 }, TEST_2: { zte: 1, ztst: 1 }, ZBUF_2: { zmsk: 1 } }).sprite([0, 0, 64, 32], {}, { ctxt: 1 });
  await daemon.put('second', dump.vsync().bytes);
  const [{ registers, pixels }] = await eventsOf({ map: 'second' });
  assert.deepEqual([registers.FRAME.FBP, registers.SCISSOR.SCAX1, registers.PRIM.CTXT, pixels], [3, 9, 1, 100]);
});

test('pixels written are those that pass every test', async () => {
  const dump = new Dump().set({ ZBUF: { zbp: 8 } }).sprite([0, 0, 20, 32], { z: 9 });
  dump.set({ TEST: { zte: 1, ztst: 2 } }).sprite([10, 0, 40, 10], { z: 5 }).sprite([30, 0, 50, 10], { z: 5 });
  dump.set({ TEST: { zte: 1, ztst: 1, ate: 1, atst: 0 } }).sprite([0, 0, 64, 32]);
  await daemon.put('tested', dump.vsync().bytes);
  assert.deepEqual((await eventsOf({ map: 'tested' })).map(({ pixels }) => pixels), [640, 200 + 200, 0]);
  const ids = await daemon.shot('game', { buffer: 'id' });
  assert.equal(events[5].pixels, ids.where((id) => id === 3).length);
});

test('vertices are given on request', async () => {
  assert.equal(events[5].vertices, undefined);
  const [{ vertices }] = await eventsOf({ draw: 2, vertices: true });
  assert.deepEqual(vertices.map(({ x, y, z, color }) => [x, y, z, color]), [[30, 10], [50.5, 10], [30, 30]].map((place) => [...place, 5, [200, 100, 50, 128]]));
  assert.deepEqual((await eventsOf({ draw: 1, vertices: true }))[0].vertices.map(({ u, v }) => [u, v]), [[0, 0], [16, 8]]);
});

test('an upload has its destination and a hash of its content, however it was sent', async () => {
  assert.deepEqual([events[0].to, events[0].bytes], [{ bp: TEXTURE, fbw: 2, psm: 'PSMT4', rect: [0, 0, 16, 8] }, 64]);
  const data = words(range(256));
  const dump = new Dump().upload({ bp: 100 }, [0, 0, 16, 16], data).upload({ bp: 900, bw: 2 }, [8, 8, 16, 16], data.subarray(0, 80)).image(data.subarray(80));
  await daemon.put('sent', dump.upload({ bp: 100 }, [0, 0, 16, 16], words(range(256, (i) => i || 1))).vsync().bytes);
  const hashes = (await eventsOf({ map: 'sent' })).map(({ hash }) => hash);
  assert.deepEqual([hashes.length, hashes[0] === hashes[1], hashes[0] === hashes[2]], [3, true, false]);
});

test('a draw links to what last wrote its texture and its palette, in earlier steps too', async () => {
  const linksOf = ({ texture, palette }) => [texture.written_by, palette.loaded_by, palette.written_by];
  assert.deepEqual(linksOf(events[4]), [[link(0, 0, 'upload')], link(0, 3, 'palette'), [link(0, 1, 'upload')]]);
  assert.deepEqual(linksOf((await eventsOf({ step: 1, draw: 0 }))[0]), [[link(0, 0, 'upload')], link(1, 1, 'palette'), [link(1, 0, 'upload')]]);
  assert.deepEqual(events[7].texture.written_by[0], link(0, 5, 'draw'));
  assert.deepEqual([events[6].from.rect, events[6].to.bp, events[6].from.written_by[0].kind], [[8, 0, 16, 8], SPARE, 'draw']);
});

test('events are paged, and filtered by kind, address, format, register and rectangle', async () => {
  const page = (await get('events', { offset: 2, limit: 3 })).json();
  assert.deepEqual([page.count, page.events], [8, events.slice(2, 5)]);
  for (const [filter, expected] of [
    [{ kind: 'upload,copy' }, [0, 1, 6]], [{ address: TEXTURE }, [0, 4]], [{ address: `0x${PALETTE.toString(16)}` }, [1, 3, 4]], [{ format: 'psmt4' }, [0, 4]],
    [{ register: 'ALPHA.FIX=93,PRIM.ABE=1' }, [5]], [{ register: 'tex0.psm=PSMT4', kind: 'draw' }, [4, 5]], [{ register: `BITBLTBUF.DBP=${SPARE}` }, [6]],
    [{ rect: '40,12,2,2', kind: 'draw' }, [2, 5, 7]], [{ kind: 'draw', offset: 1, limit: 1 }, [4]], [{ offset: 8 }, []],
  ])
    assert.deepEqual(await numbersOf(filter), expected, JSON.stringify(filter));
  const brief = await eventsOf({ brief: true });
  assert.deepEqual(brief.map(({ kind, registers }) => [kind, registers]), events.map(({ kind }) => [kind, undefined]));
});

test('what is out of range is refused with the range', async () => {
  await refuses(/step: .*0 to 1/, 'events', { step: 2 });
  for (const route of ['events', 'texture', 'geometry']) await refuses(/draw: .*0 to 3/, route, { draw: 4 });
  await refuses(/address: .*(16383|0x3FFF)/i, 'events', { address: 16384 });
  await refuses(/event: .*0 to 8/, 'memory', { event: 9 });
  await refuses(/level: .*0/, 'texture', { draw: 1, level: 1 });
  await refuses(/no texture/, 'texture', { draw: 0 });
  await refuses(/PSMCT32, which has no indices/, 'texture', { draw: 3, as: 'indices' });
  await refuses(/fields are: .*TBP0/, 'events', { register: 'TEX0.TBP=1' });
  await refuses(/kind: .*readback/, 'events', { kind: 'clear' });
  await refuses(/for a GS dump/, 'events', { map: 'field' });
});

test('a description has totals for each step, and a census', () => {
  assert.deepEqual(described.totals, [
    { draws: 4, vertices: 9, uploads: 2, upload_bytes: 128, copies: 1, palettes: 1, readbacks: 0 },
    { draws: 1, vertices: 2, uploads: 1, upload_bytes: 64, copies: 0, palettes: 1, readbacks: 1 },
  ]);
  const { primitives, textures, uploads, blends, features } = described.census;
  assert.deepEqual([primitives, textures, uploads], [{ triangles: 1, sprite: 4 }, { PSMCT32: 1, PSMT4: 2 }, { PSMCT32: 2, PSMT4: 1 }]);
  assert.deepEqual([blends, features.blend, features.depth_test, features.fog], [{ '(Cs - Cd) * FIX + Cd': 1 }, 1, 2, undefined]);
});

test('a texture is as its draw met it: through its palette, or as indices', async () => {
  const raw = async (fields) => [...(await get('texture', { draw: 1, format: 'raw', ...fields })).bytes];
  assert.deepEqual(await raw(), INDICES.flatMap((i) => paletteOf(40)[i]));
  assert.deepEqual(await raw({ step: 1, draw: 0 }), INDICES.flatMap((i) => paletteOf(90)[i]));
  assert.deepEqual(await raw({ as: 'indices' }), INDICES);
  assert.deepEqual(await raw({ as: 'palette' }), paletteOf(40).flat());
  const npy = (await get('texture', { draw: 1, format: 'npy' })).bytes;
  assert.match(npy.toString('latin1', 0, 128), /'shape': \(8, 16, 4\)/);
  assert.deepEqual([...npy.subarray(-512)], await raw());
  const png = PNG.sync.read((await get('texture', { draw: 1 })).bytes);
  assert.deepEqual([...png.data], (await raw()).map((value, i) => (i % 4 === 3 ? Math.min(255, 2 * value) : value)));
});

test('a texture that is overwritten later, and each mip level, are their own', async () => {
  const flat = (value, count) => words(range(count, () => word([value, 0, 0])));
  const dump = new Dump().upload({ bp: 800 }, [0, 0, 8, 8], flat(10, 64)).upload({ bp: 900 }, [0, 0, 4, 4], flat(20, 16));
  dump.set({ TEX0: { tbp: 800, tbw: 1, tw: 3, th: 3 }, TEX1: { lcm: 1, mxl: 1, mmin: 2 }, MIPTBP1: { tbp1: 900, tbw1: 1 } }).blit(8, 8);
  await daemon.put('mips', dump.upload({ bp: 800 }, [0, 0, 8, 8], flat(30, 64)).blit(8, 8).vsync().bytes);
  for (const [draw, level, value, count] of [[0, 0, 10, 64], [0, 1, 20, 16], [1, 0, 30, 64]])
    assert.ok((await get('texture', { map: 'mips', draw, level, format: 'raw' })).bytes.equals(flat(value, count)), `${draw} ${level}`);
});

test("a step's textures are named by content, wherever they lie", async () => {
  const dump = sendPalette(sendTexture(new Dump()), 40).set({ TEX0 }).blit(16, 8);
  dump.copy({ bp: TEXTURE, bw: 2, psm: PSM.T4 }, [0, 0, 16, 8], { bp: 9000, bw: 2, psm: PSM.T4 }, [0, 0]).set({ TEX0: { ...TEX0, tbp: 9000 } }).blit(16, 8);
  await daemon.put('twice', sendPalette(dump, 41).set({ TEX0 }).blit(16, 8).vsync().bytes);
  const files = untar((await get('textures', { map: 'twice' })).bytes);
  const { textures } = JSON.parse(files['textures.json']);
  assert.deepEqual(textures.map(({ draws, psm }) => [draws, psm]), [[[0, 1], 'PSMT4'], [[2], 'PSMT4']]);
  assert.deepEqual(Object.keys(files), [...textures.map(({ name }) => name), 'textures.json']);
  assert.ok(files[textures[0].name].equals((await get('texture', { draw: 1 })).bytes));
  assert.equal((await get('textures', { format: 'json' })).json().textures[0].name, textures[0].name);
});

test('any buffer can be seen at any event, on every back end', async () => {
  for (const backend of BACKENDS) {
    const at = async (event, x, y, bp = WORK) => (await daemon.shot('game', { backend, event, memory: { bp, fbw: 1, psm: 'PSMCT32' } })).rgb(x, y);
    assert.deepEqual([await at(2, 4, 2), await at(3, 4, 2), await at(5, 4, 2)], [[0, 0, 0], [1, 2, 3], paletteOf(40)[0].slice(0, 3)], backend);
    assert.deepEqual([await at(6, 0, 0, SPARE), await at(7, 0, 0, SPARE)], [[0, 0, 0], [1, 2, 3]], backend);
  }
});

test('the memory map says what each page is for, and who wrote it last', async () => {
  const { pages } = (await get('memory')).json();
  const used = Object.fromEntries(pages.flatMap((page, i) => (page.uses.length ? [[i, [page.uses.join(), page.written_by?.event]]] : [])));
  assert.deepEqual(used, {
    0: ['frame,display', 7], 8: ['z', 5], 20: ['frame,texture,source', 5],
    [TEXTURE >> 5]: ['texture,destination', 0], [PALETTE >> 5]: ['palette,destination', 1], [SPARE >> 5]: ['destination', 6],
  });
  assert.deepEqual((await get('memory', { step: 1 })).json().pages[TEXTURE >> 5].written_by, link(0, 0, 'upload'));
  assert.equal((await get('memory', { event: 2 })).json().pages[20].written_by, null);
});

test('alpha alone, overdraw, a wireframe and one draw highlighted', async () => {
  const dump = new Dump().sprite([0, 0, 40, 20], { color: [90, 90, 90, 33] }).set({ FOGCOL: { rgb: 1 } });
  await daemon.put('views', dump.draw({ type: TRIANGLE, fge: 1 }, [[20, 4], [60, 4], [20, 30]].map(([x, y]) => ({ x, y, f: 255, color: [0, 90, 0, 128] }))).vsync().bytes);
  for (const backend of BACKENDS) {
    const show = (fields) => daemon.shot('views', { backend, ...fields });
    const [plain, alpha, overdraw, wires, marked] = await Promise.all([{}, { show: 'alpha' }, { show: 'overdraw' }, { show: 'wireframe' }, { highlight: 1 }].map(show));
    assert.deepEqual([alpha.rgb(5, 5), alpha.rgb(25, 8), alpha.rgb(62, 30)], [[66, 66, 66], [255, 255, 255], [0, 0, 0]], backend);
    assert.deepEqual([[62, 30], [5, 5], [50, 6], [25, 8]].map(([x, y]) => overdraw.at(x, y)[3]), [0, 1, 1, 2], backend);
    assert.ok(wires.rgb(45, 4)[1] > 200 && wires.rgb(20, 25)[1] > 200 && wires.rgb(26, 10)[1] < 100, backend);
    const isMarked = (x, y) => marked.rgb(x, y)[0] > plain.rgb(x, y)[0];
    assert.deepEqual([isMarked(25, 8), isMarked(50, 6), isMarked(5, 5), isMarked(62, 30)], [true, true, false, false], backend);
  }
  await daemon.refusesShot(/highlight: .*0 to 1/, 'views', { highlight: 2 });
});

test("a draw's geometry is a model that loads", async () => {
  const corners = [[8, 4], [40, 4], [8, 28], [40.5, 28]];
  await daemon.put('shape', new Dump().draw({ type: STRIP }, corners.map(([x, y]) => ({ x, y }))).set({ FOGCOL: { rgb: 1 } }).draw({ type: SPRITE, fge: 1 }, [{ x: 1, y: 1 }, { x: 3, y: 3 }]).vsync().bytes);
  const obj = (await get('geometry', { map: 'shape', draw: 0 })).bytes.toString();
  const places = [...obj.matchAll(/^v (\S+) (\S+)/gm)].map(([, x, y]) => `${+x},${-y}`);
  assert.deepEqual([new Set(places), obj.match(/^f /gm).length], [new Set(corners.map(String)), 2]);
  for (const [format, draw] of [['obj', 0], ['gltf', 0], ['gltf', 1]]) {
    assert.deepEqual((await daemon.put(`shape.${format}`, (await get('geometry', { map: 'shape', draw, format })).bytes)).warnings, []);
    assert.equal((await daemon.ok('POST', '/v1/draws', { map: `shape.${format}` })).json().draws.reduce((sum, { primitives }) => sum + primitives, 0), 2);
  }
});
