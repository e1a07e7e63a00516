// The formats that Assimp reads, and files that are no map.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { gzipSync } from 'node:zlib';

import { assertSameBytes, folderWith, startDaemon } from './support/daemon.js';
import { zipOf } from './support/files.js';
import { scene } from './support/maps.js';
import { FRONT, collada, objWith, quartersPng, spanOn } from './support/squares.js';

const daemon = await startDaemon();

async function drawn(files) {
  const { warnings, importer } = await daemon.put('map', zipOf(files));
  assert.deepEqual(warnings, []);
  return Object.assign(await daemon.shot('map', FRONT), { importer });
}

const art = { 'art/t.png': quartersPng };
const expected = await drawn(objWith('map_Kd art/t.png', art));

test('COLLADA draws as the same square in OBJ, and says what read it', async () => {
  for (const image of ['art/t.png', 'file:///C:/rips/art/T.PNG']) {
    const picture = await drawn({ 'a.DAE': collada(image), ...art });
    assertSameBytes(picture, expected, image);
    assert.match(picture.importer, /^Assimp \d+\.\d+\.\d+$/);
  }
  assert.equal(expected.importer, undefined);
});

test('COLLADA\'s unit counts', async () => {
  await drawn({ 'a.dae': collada('art/t.png').replace('meter="1"', 'meter="2"'), ...art });
  assert.deepEqual(await spanOn(daemon, 'map'), [-2, 2]);
});

test('FBX draws as the COLLADA that it was converted from', async () => {
  const cwd = folderWith({ 'a.dae': collada('art/t.png') });
  execFileSync('assimp', ['export', 'a.dae', 'a.fbx', '-ffbxa'], { cwd });
  // Its unit is the centimetre, so the square is a hundredth of the size.
  const framed = async (files) => (await drawn({ ...files, ...art })) && daemon.shot('map', { camera: 'front' });
  assertSameBytes(await framed({ 'a.fbx': readFileSync(path.join(cwd, 'a.fbx')) }), await framed(objWith('map_Kd art/t.png')));
});

test('PLY and STL have their shape', async () => {
  const ply = 'ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n-2 -1 0\n1 -1 0\n1 1 0\n-2 1 0\n4 0 1 2 3\n';
  const stl = 'solid s\nfacet normal 0 0 1\nouter loop\nvertex -4 -1 0\nvertex 2 -1 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid s\n';
  for (const content of [ply, stl]) {
    assert.match((await daemon.put('map', content)).importer, /^Assimp/);
    assert.deepEqual(await spanOn(daemon, 'map'), [-2, 1]);
  }
});

test('of one model in several formats, the one that refshot reads itself is the map', async () => {
  assert.equal((await drawn(objWith('map_Kd art/t.png', { 'a.dae': collada('art/t.png'), ...art }))).importer, undefined);
});

test('a file that is not a map says what it seems to be', async () => {
  const pointer = 'version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n';
  for (const [content, detail] of [
    [pointer, /a Git LFS pointer; `git lfs pull`/],
    [zipOf({ 'level.glb': pointer }), /level\.glb seems to be a Git LFS pointer/],
    [`// my level\n${JSON.stringify(scene([]))}`, /line 1.*comment/],
    ['BLENDER-v304', /a Blender file \(\.blend\); export it as glTF/],
    [gzipSync('BLENDER-v304'), /compressed, and holds a Blender file/],
    ['<!DOCTYPE html><html>', /a web page/],
    [Buffer.from(`\ufeff${JSON.stringify(scene([]))}`, 'utf16le'), /UTF-16 text; save it as UTF-8/],
    [quartersPng, /a PNG picture/],
    ['; FBX 6.1.0 project file\nFBXHeaderExtension: {\n', /FBX.*glTF/],
  ])
    await daemon.refuses(400, detail, 'PUT', '/v1/maps/bad', content);
});
