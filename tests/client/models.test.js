// The client sends a model with just the files that the daemon would find for it.
import assert from 'node:assert/strict';
import test from 'node:test';

import { startDaemon } from '../http/support/daemon.js';
import { encodePng, withComment } from '../http/support/files.js';
import { OBJ, collada, objWith, quartersPng, textured } from '../http/support/squares.js';
import { SMALL, Workspace } from './support/client.js';

const daemon = await startDaemon();
const SHOT = `--camera front --format raw --width 64 --height 64 -o - --server ${daemon.url}`;
const MTL = 'newmtl m\nmap_Kd t.png\n';

test('a model\'s files are found as the daemon finds them', async () => {
  const expected = await new Workspace(objWith('map_Kd t.png', { 't.png': quartersPng })).run(0, `shot a.obj ${SHOT}`);
  for (const files of [
    { 'a.obj': OBJ.replace('my walls.mtl', 'a.mtl b.mtl'), 'a.mtl': 'newmtl other\n', 'b.mtl': MTL, 't.png': quartersPng },
    { 'a.obj': OBJ.replace('my walls.mtl', 'looks/a.mtl'), 'looks/a.mtl': MTL, 't.png': quartersPng },
    objWith('map_Kd -s 1 1 D:\\rips\\T.PNG', { 'Textures/t.png': quartersPng }),
    { 'a.obj': collada('t.png'), 'textures/t.png': quartersPng },
  ]) {
    const { bytes, err } = await new Workspace(files).run(0, `shot a.obj ${SHOT}`);
    assert.equal(err, '');
    assert.ok(bytes.equals(expected.bytes), Object.keys(files).join());
  }
});

test('a file that the model does not name is not sent', async () => {
  const workspace = new Workspace(objWith('map_Kd t.png', { 't.png': quartersPng, 'diary.png': encodePng(1, [[0, 0, 0, 255]]) }));
  const hashOf = async () => (await workspace.run(0, `shot a.obj --format json -o - --server ${daemon.url}`)).json().map;
  const before = await hashOf();
  workspace.write('diary.png', 'changed');
  assert.equal(await hashOf(), before);
  workspace.write('t.png', encodePng(1, [[9, 9, 9, 255]]));
  assert.notEqual(await hashOf(), before);
});

test('a wider root is a flag, or a suite\'s key', async () => {
  const suite = { maps: { a: 'models/a.gltf' }, shots: [{ name: 'a', map: 'a', camera: 'front', ...SMALL }] };
  const workspace = new Workspace({ 'models/a.gltf': textured('../art/t.png'), 'art/t.png': quartersPng, 'suite.json': { ...suite, root: '.' } });
  assert.match((await workspace.run(0, `shot models/a.gltf ${SHOT}`)).err, /\.\.\/art\/t\.png: .*--root names a wider folder/);
  assert.equal((await workspace.run(0, `shot models/a.gltf --root . ${SHOT}`)).err, '');
  assert.doesNotMatch((await workspace.run(0, 'check suite.json --update')).err, /t\.png/);
  workspace.write('suite.json', suite);
  await workspace.check(1);
  await workspace.check(0, '--root .');
});

test('a reference keeps its importer, and a failed check names another', async () => {
  const suite = { maps: { a: 'a.dae' }, shots: [{ name: 'a', map: 'a', camera: 'front', ...SMALL }] };
  const workspace = new Workspace({ 'a.dae': collada('t.png'), 't.png': quartersPng, 'suite.json': suite });
  await workspace.run(0, 'check suite.json --update');
  const reference = workspace.read('refs/a.buffers');
  const [ours] = /Assimp \d+\.\d+\.\d+/.exec(reference.toString('latin1'));
  workspace.write('refs/a.buffers', withComment(reference, (text) => text.replace(ours, 'Assimp 4.1.0')));
  await workspace.check(0);
  workspace.write('t.png', encodePng(1, [[9, 9, 9, 255]]));
  assert.match((await workspace.run(1, 'check suite.json')).out, new RegExp(`Assimp 4\\.1\\.0.*${ours}|${ours}.*Assimp 4\\.1\\.0`));
});
