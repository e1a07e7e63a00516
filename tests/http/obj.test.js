// OBJ and MTL, as exporters and rippers write them.
import assert from 'node:assert/strict';
import test from 'node:test';

import { assertNear, assertSameBytes, startDaemon } from './support/daemon.js';
import { encodePng, zipOf } from './support/files.js';
import { FOCAL, scene } from './support/maps.js';
import { FRONT, OBJ, at, objWith, quarters, quartersPng } from './support/squares.js';

const daemon = await startDaemon();

/** Under white ambient light alone, so that each colour is the file's own. */
async function unshaded(files, fields) {
  const level = scene([{ model: 'a.obj' }], { ambient: [255, 255, 255], lights: [] });
  const { warnings } = await daemon.put('obj', zipOf({ ...files, 'level.json': level }));
  return Object.assign(await daemon.shot('obj', { ...FRONT, ...fields }), { warnings });
}

const colorsOf = (picture) => quarters(picture).map((color) => color.slice(0, 3));
const middleOf = (picture) => at(picture, 0, 0).slice(0, 3);

const OUTLINES = {
  stairs: [[0, 0], [3, 0], [3, 3], [2, 3], [2, 2], [1, 2], [1, 1], [0, 1]],
  T: [[1, 0], [2, 0], [2, 2], [3, 2], [3, 3], [0, 3], [0, 2], [1, 2]],
  comb: [[0, 0], [1, 0], [3, 0], [3, 3], [2, 3], [2, 1], [1, 1], [1, 3], [0, 3]],
  frame: [[0, 0], [3, 0], [3, 3], [0, 3], [0, 0], [1, 1], [1, 2], [2, 2], [2, 1], [1, 1]],
};

function encloses(outline, x, y) {
  return outline.filter(([x0, y0], i) => {
    const [x1, y1] = outline[(i + 1) % outline.length];
    return y0 > y !== y1 > y && x < x0 + ((y - y0) * (x1 - x0)) / (y1 - y0);
  }).length % 2;
}

test('a concave face keeps its outline, from any corner and either way round', async () => {
  const samples = Array.from({ length: 144 }, (_, i) => [((i % 12) + 0.5) / 4, (Math.floor(i / 12) + 0.5) / 4]);
  for (const [name, outline] of Object.entries(OUTLINES))
    for (const corners of [outline, [...outline].reverse()])
      for (const start of corners.keys()) {
        const face = corners.map((_, i) => 1 + ((start + i) % corners.length));
        await daemon.put('face', `${corners.map(([x, y]) => `v ${x} ${y} 0\n`).join('')}f ${face.join(' ')}\n`);
        const picture = await daemon.shot('face', { ...FRONT, buffer: 'id' });
        assert.deepEqual(samples.map(([x, y]) => at(picture, x, y)), samples.map(([x, y]) => encloses(outline, x, y)), `${name} from ${start}`);
        assert.ok((await daemon.draws('face', FRONT))[0].vertices.length <= 3 * (corners.length - 2));
      }
});

test('a convex face fans from its first corner', async () => {
  await daemon.put('face', 'v 0 0 0\nv 2 0 0\nv 3 1 0\nv 2 2 0\nv 0 2 0\nf 3 4 5 1 2\n');
  const [{ vertices }] = await daemon.draws('face', FRONT);
  const metres = vertices.map(({ x, y }) => [x - 256, 256 - y].map((pixels) => Math.round((10 * pixels) / FOCAL) + 0).join());
  assert.equal(metres.join(' '), '3,1 2,2 0,2 3,1 0,2 0,0 3,1 0,0 2,0');
});

const CORNERS = ['-1 -1 0', '1 -1 0', '1 1 0', '-1 1 0'];
const colored = (ending, more = '') => ({ 'a.obj': `${CORNERS.map((corner) => `v ${corner} ${ending}\n`).join('')}${more}f 1 2 3 4\n` });

test('vertex colours are read in each spelling', async () => {
  for (const files of [
    colored('1 0.4 0'), colored('1 0.4 0 1'), colored('255 102 0'), colored('255 102 0 255'), colored('1 0.4 0 0'),
    colored('', 'vc 1 0.4 0\n'.repeat(4)), colored('', '#vcolor 255 102 0\n'.repeat(4)), colored('', `#MRGB ${'ffff6600'.repeat(4)}\n`),
  ])
    assert.deepEqual(middleOf(await unshaded(files)), [255, 102, 0], files['a.obj']);
});

test('colours stay with their own vertices where others have none', async () => {
  const text = 'v -2 -1 0\nv 0 -1 0\nv -1 2 0\nv 0 -1 0 1 0.4 0\nv 2 -1 0 1 0.4 0\nv 1 2 0 1 0.4 0\nf 1 2 3\nf 4 5 6\n';
  const picture = await unshaded({ 'a.obj': text });
  assert.equal(new Set(at(picture, -1, 0).slice(0, 3)).size, 1);
  assert.deepEqual(at(picture, 1, 0).slice(0, 3), [255, 102, 0]);
});

test('-s and -o scale and shift a texture, with two numbers or three', async () => {
  const blocks = encodePng(8, Array.from({ length: 64 }, (_, i) => [i & 4 ? 255 : 0, i & 32 ? 255 : 0, 0, 255]));
  const withUvs = (uvs) => objWith('map_Kd t.png', { 't.png': blocks, 'a.obj': OBJ.replace(/(vt .*\n)+/, uvs.map((uv) => `vt ${uv}\n`).join('')) });
  for (const [options, uvs] of [
    ['-s 2 4 1', ['0 0', '2 0', '2 4', '0 4']],
    ['-o 0.5 0.25', ['0.5 0.25', '1.5 0.25', '1.5 1.25', '0.5 1.25']],
    ['-bm 1 -s 2 2 -o -0.5 0 0', ['-0.5 0', '1.5 0', '1.5 2', '-0.5 2']],
  ])
    assertSameBytes(await unshaded(objWith(`map_Kd ${options} t.png`, { 't.png': blocks })), await unshaded(withUvs(uvs)), options);
});

test('Kd with one number is a grey', async () => {
  assert.deepEqual(middleOf(await unshaded(objWith('Kd 0.4'))), [102, 102, 102]);
});

test('alpha comes from the colour texture, or from a map_d of its own', async () => {
  const halves = (left, right) => encodePng(8, Array.from({ length: 8 }, (_, i) => (i < 4 ? left : right)));
  const [clear, white, black] = [[255, 255, 255, 0], [255, 255, 255, 255], [0, 0, 0, 255]];
  for (const files of [
    objWith('map_Kd t.png', { 't.png': halves(clear, white) }),
    objWith('d 0\nmap_Kd t.png\nmap_d t.png', { 't.png': halves(clear, white) }),
    objWith('map_Kd t.png\nmap_d k.png', { 't.png': halves(white, white), 'k.png': halves(black, white) }),
    objWith('map_Kd t.png\nmap_d k.png', { 't.png': encodePng(1, [white]), 'k.png': halves(clear, white) }),
  ])
    assert.deepEqual(colorsOf(await unshaded(files)).map(([red]) => red), [0, 255, 0, 255], files['my walls.mtl']);
});

test('d and Tr, in agreement and at odds', async () => {
  for (const [lines, level, warning] of [
    ['d 0.25', 64], ['Tr 0.75', 64], ['d 0.25\nTr 0.75', 64], ['d 1\nTr 1', 255], ['Tr 1\nd 1', 255], ['d 0\nTr 0', 255],
    ['Tr 1', 255, /has Tr 1 and no d/], ['d 0', 0, /has d 0, so it cannot be seen/], ['d 0.5\nTr 0.25', 127, /d is used/],
  ]) {
    const picture = await unshaded(objWith(`Kd 1 1 1\n${lines}`));
    assertNear(middleOf(picture)[0], level, 1);
    assert.match(picture.warnings.join(), warning ?? /^$/, lines);
  }
});

test('what cannot be used is a warning with its file and line', async () => {
  const warningOf = async (files) => (await daemon.put('obj', zipOf(files))).warnings.join('\n');
  assert.match(await warningOf({ 'a.obj': OBJ, 'my walls.mtl': '' }), /my walls\.mtl holds no material/);
  assert.match(await warningOf({ 'a.obj': OBJ, 'my walls.mtl': 'newmtl other\n' }), /line 10: no material is named "m", so its faces are grey/);
  assert.match(await warningOf({ 'a.obj': OBJ, 'my walls.mtl': 'newmtl M\n' }), /so "M" is used/);
  assert.match(await warningOf(objWith('Kd red')), /my walls\.mtl, line 2: Kd is passed over/);
  assert.match(await warningOf(objWith('map_bump b.png', { 'a.obj': `${OBJ}l 1 2\n` })), /not drawn: lines, bump and normal maps/);
});

test('normals that Windows printed as not numbers are made again', async () => {
  const files = objWith('map_Kd t.png', { 't.png': quartersPng });
  const shot = async (text) => (await daemon.put('obj', zipOf({ ...files, 'a.obj': text }))) && daemon.shot('obj', FRONT);
  assertSameBytes(await shot(OBJ.replace('usemtl', 'vn -1.#IND00 -1.#IND00 1.#QNAN0\nusemtl').replace(/\d\/\d/g, '$&/1')), await shot(OBJ));
});

test('damage is an error with its line, and the earlier map of that name stays', async () => {
  const { hash } = await daemon.put('kept', OBJ);
  for (const [text, detail] of [
    [OBJ.replace('v 1 1 0', 'v 1 one 0'), /line 4: expected a number, not "one"/],
    [OBJ.replace('4/4', '9/4'), /line 11: a face names vertex 9, and there are only 4/],
    [OBJ.replace('4/4', '4|4'), /line 11: expected a face's corner/],
    [OBJ.replace('v 1 1 0', 'v 1 nan 0'), /line 4: the vertex has a number that is/],
  ]) {
    await daemon.refuses(400, detail, 'PUT', '/v1/maps/kept', text);
    await daemon.refuses(400, /^level\/a\.obj: line \d/, 'PUT', '/v1/maps/kept', zipOf({ 'level/a.obj': text }));
  }
  assert.equal((await daemon.get('/v1/maps/kept')).json().hash, hash);
});
