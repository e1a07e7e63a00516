// A file's long tables are read apart from the rest of its JSON, and a posted scene's are not. So each judges the other.
import assert from 'node:assert/strict';
import test from 'node:test';
import { Workspace, hallSuite } from '../client/support/client.js';
import { randomSource, startDaemon } from './support/daemon.js';
import { scene, square, texture } from './support/maps.js';

const daemon = await startDaemon();
const SPELLINGS = [(n) => `${n}`, (n) => n.toFixed(3), (n) => n.toExponential(), (n) => n.toFixed(20), (n) => ` ${n}\r\n\t`];

function sceneOf(random, change = {}) {
  const rows = (count, width, next) => Array.from({ length: count }, () => Array.from({ length: width }, next));
  const decimal = (most) => () => (random(2000 * most) - 1000 * most) / 1000;
  const mesh = {
    positions: rows(40, 3, decimal(300)), normals: rows(40, 3, decimal(1)), uvs: rows(40, 2, decimal(2)),
    colors: rows(40, 4, () => random(256)), triangles: rows(50, 3, () => random(40)),
    texture: texture(2, [[255, 0, 0, 128], [0, 255, 0, 128]]), ...change,
  };
  return scene([{ name: 'shards', mesh, position: [0, 0, -1000] }]);
}

const respelt = (map, spell) => JSON.stringify(map).replace(/(?<=[[,])-?[\d.]+(?=[,\]])/g, (text) => spell(Number(text)));

test('however its numbers are spelt, a table gives the vertices that Jansson gives', async () => {
  const random = randomSource(1);
  for (const spell of [...SPELLINGS, (n) => SPELLINGS[random(SPELLINGS.length)](n)]) {
    const map = sceneOf(random);
    await daemon.put('shards', respelt(map, spell));
    assert.deepEqual(await daemon.drawlist('shards'), await daemon.drawlist(map));
  }
});

test('a mistake in a table, or after one, is told where it is', async () => {
  const text = JSON.stringify(sceneOf(randomSource(2)), null, 1);
  for (const number of ['01', '1.', '.5', '-', '- 1', '1e', '+1', '1.2.3', '1e999', '1 2']) {
    const damaged = text.replace(/("uvs": \[\s*\[\s*)[-\d.]+/, `$1${number}`);
    const line = text.slice(0, text.indexOf('"uvs"')).split('\n').length + 2;
    await daemon.refuses(400, new RegExp(`JSON error at line ${line},`), 'PUT', '/v1/maps/bad', damaged);
  }
  await daemon.refuses(400, new RegExp(`line ${text.split('\n').length},`), 'PUT', '/v1/maps/bad', `${text},`);
  const rows = (count, row) => Array(count).fill(row);
  for (const [change, message] of [
    [{ uvs: rows(41, [0, 0]) }, /uvs: expected an array of 40/], [{ uvs: rows(40, [0, 0, 0]) }, /uvs\[0\]: expected an array of 2/],
    [{ triangles: [...rows(39, [0, 1, 2]), [0, 1, 40]] }, /triangles\[39\]\[2\]: .* 39, not 40/], [{ colors: rows(40, [0, 0.5, 0]) }, /colors\[0\]\[1\]: .*not 0.5/],
    [{ uvs: '\u00010' }, /uvs: expected an array/],
  ]) await daemon.refuses(400, message, 'PUT', '/v1/maps/bad', sceneOf(randomSource(2), change));
});

test('a mesh counts as changed only if its numbers are', async () => {
  const map = sceneOf(randomSource(3));
  const space = new Workspace({ 'suite.json': hallSuite(), 'hall.json': map });
  const edits = async () => (await space.check(1)).shots.hall.edits;
  await space.check(0, '--update');
  map.objects[0].position[0] = 20;
  // With that letter anywhere in it, a file is all Jansson's.
  space.write('hall.json', respelt({ ...map, meshes: { '\u0001': square(1) } }, SPELLINGS[2]));
  assert.deepEqual(await edits(), ['shards moved 20 cm']);
  map.objects[0].mesh.positions[39][2] += 0.001;
  space.write('hall.json', map);
  assert.match((await edits()).join(), /mesh|positions/);
});
