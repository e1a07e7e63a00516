// Causes that name the edit, and what the reports make of them.
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { test } from 'node:test';

import { encodePng } from '../http/support/files.js';
import { BLUE, BROWN_HAZE, RED, SHADES, drawMap, grey, scene, square, wall } from '../http/support/maps.js';
import { MOVED, SMALL, Workspace, hall, hallSuite } from './support/client.js';

const paint = (level) => encodePng(1, [[level, 100, 100, 255]]);
const lit = (x) => [{ type: 'distant', direction: [x, -1, -1] }];
const camera = (eye, target) => ({ cameras: { main: { eye, target } } });

function room({ gate = 'gate', color = RED, ...more } = {}) {
  return scene([
    { name: 'wall', position: [0, 0, -3000], mesh: square(900, { uvs: Array(4).fill([0, 0]), texture: 'wall.png' }) },
    { name: gate, position: [0, 0, -1000], mesh: square(100, { color, normals: Array(4).fill([0, 0, 1]) }) },
  ], { ...SMALL, fog: BROWN_HAZE, lights: lit(1), ...more });
}

async function recorded(map = room(), shots = undefined) {
  const space = new Workspace({ 'hall.json': map, 'wall.png': paint(10), 'suite.json': hallSuite(shots) });
  await space.check(0, '--update');
  return space;
}

test('each kind of edit is named first, and alone', async () => {
  const space = await recorded();
  for (const [more, level, edit] of [
    [camera([30, 0, 0], [30, 0, -1]), 10, 'the camera moved 30 cm'],
    [camera([0, 0, 0], [1, 0, -Math.sqrt(3)]), 10, 'the camera turned 30 degrees'],
    [{ fog: { ...BROWN_HAZE, far: 6000 } }, 10, "fog's far went from 7500 to 6000"],
    [{}, 200, 'texture wall.png changed'],
    [{ lights: lit(3) }, 10, 'the light changed'],
  ]) {
    space.write('hall.json', room(more));
    space.write('wall.png', paint(level));
    const { edits, summary } = (await space.check(1)).shots.hall;
    assert.deepEqual([edits, summary.split('; ')[1]], [[edit], edit]);
  }
});

test('a renamed object is still itself', async () => {
  const space = await recorded();
  space.write('hall.json', room({ gate: 'door' }));
  await space.check(0, '--update');
  space.write('hall.json', room({ gate: 'door', color: BLUE }));
  const { edits, causes } = (await space.check(1)).shots.hall;
  assert.deepEqual([edits[0], causes.map(({ object, change }) => `${object} ${change}`)], ['gate was renamed to door', ['door shading']]);
});

test('a prop that moves under a depth shade is the only cause', async () => {
  const yard = (x) => scene([wall('ground', 7000, grey(200)), wall('prop', 4000, RED, { scale: 0.2, position: [x, 0, -4000] })], { fog: BROWN_HAZE, shades: SHADES });
  const space = await recorded(yard(0));
  space.write('hall.json', yard(90));
  const { causes } = (await space.check(1)).shots.hall;
  assert.deepEqual(causes.filter(({ change }) => !change.endsWith('covered')).map(({ object, change }) => `${object} ${change}`), ['prop moved']);
});

test('one edit behind many shots is one line in every report, and one approval', async () => {
  const space = await recorded(hall(), ['a', 'b', 'c', 'd', 'e'].map((name) => ({ name })).concat({ name: 'other', map: drawMap([]) }));
  space.write('hall.json', hall(MOVED));
  space.write('suite.json', `${space.read('suite.json')}`.replace('"draws"', '"clear":[9,9,9,128],"draws"'));
  const { out } = await space.run(1, 'check suite.json --junit r.xml --markdown r.md');
  const line = 'crate moved 20 cm (a, b, c and 2 more)';
  assert.deepEqual([out, `${space.read('r.md')}`].map((text) => text.split('\n').filter((each) => each.includes('crate'))),
    [[`changed  5 shots: ${line}`], [`| 5 shots | changed | ${line} |`]]);
  const xml = `${space.read('r.xml')}`;
  assert.equal(xml.split(`message="5 shots: ${line}">`).length, 6);
  assert.match(xml, />\d+ pixels; crate moved[^<]*<\/failure><system-out>\[\[ATTACHMENT\|refshot-out\/differences\/a.png]]/);
  assert.deepEqual((await space.run(0, ['approve', 'suite.json', '--cause', 'crate moved', '--json'])).json().names, ['a', 'b', 'c', 'd', 'e']);
});

test('a missing texture is in every report, and --update asks for a flag', async () => {
  const space = new Workspace({
    'm.obj': 'mtllib m.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n', 'm.mtl': 'newmtl m\nmap_Kd wall.png\n',
    'wall.png': paint(10), 'suite.json': { shots: [{ name: 'm', map: 'm.obj' }] },
  });
  await space.check(0, '--update');
  rmSync(space.path('wall.png'));
  const { shots } = await space.check(1, '--update --junit r.xml --markdown r.md --html r.html');
  assert.match(shots.m.summary, /texture wall.png is missing.*--allow-missing/);
  for (const name of ['r.xml', 'r.md', 'r.html']) assert.match(`${space.read(name)}`, /wall\.png/);
  await space.check(0, '--update --allow-missing');
});

test('the same bytes in another shape are another picture', async () => {
  for (const flags of ['', '--store --data store']) {
    const space = new Workspace({ 'hall.json': drawMap([], { width: 8, height: 4 }), 'suite.json': hallSuite() });
    await space.check(0, `--update ${flags}`);
    space.write('hall.json', drawMap([], { width: 4, height: 8 }));
    assert.equal((await space.check(1, flags)).shots.hall.different, 32, 'the 16 pixels that only one has, twice; none that neither has');
  }
});
