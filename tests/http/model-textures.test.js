// A texture's format, and where its file is found.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { linkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import test from 'node:test';

import { assertSameBytes, folderWith, startDaemon } from './support/daemon.js';
import { encodePng, tarOf, zipOf } from './support/files.js';
import { WHITE, dataUri } from './support/maps.js';
import { encodeBlockDds, encodeBmp, encodeCmykJpeg, encodeDds, encodeTga, encodeWebp } from './support/pictures.js';
import { FRONT, OBJ, QUARTERS, at, objWith, quarters, quartersPng, textured } from './support/squares.js';

const daemon = await startDaemon();
const solid = QUARTERS.map((color) => [...color.slice(0, 3), 255]);
const otherPng = encodePng(1, [[9, 9, 9, 255]]);

async function drawn(content, warnings = []) {
  assert.deepEqual((await daemon.put('map', content)).warnings, warnings);
  return daemon.shot('map', FRONT);
}

const expected = await drawn(zipOf(objWith('map_Kd t.png', { 't.png': quartersPng })));

const WITH_ALPHA = {
  TGA: (pixels) => encodeTga(2, pixels),
  'TGA from the top, packed': (pixels) => encodeTga(2, pixels, { fromTop: true, packed: true }),
  DDS: (pixels) => encodeDds(2, pixels),
  BC1: (pixels) => encodeBlockDds(2, pixels, 'DXT1'),
  BC2: (pixels) => encodeBlockDds(2, pixels, 'DXT3'),
  BC3: (pixels) => encodeBlockDds(2, pixels, 'DXT5'),
  WebP: (pixels) => encodeWebp(2, pixels),
};
const FORMATS = {
  ...WITH_ALPHA,
  '24-bit TGA': (pixels) => encodeTga(2, pixels, { channels: 3 }),
  BMP: (pixels) => encodeBmp(2, pixels),
  'CMYK JPEG': (pixels) => encodeCmykJpeg(2, pixels),
};

test('each format gives its colours, the right way up', async () => {
  for (const [name, encode] of Object.entries(FORMATS))
    assert.deepEqual(quarters(await drawn(textured(dataUri(encode(solid))))), QUARTERS, name);
});

test('each format that has alpha cuts out by it', async () => {
  for (const [name, encode] of Object.entries(WITH_ALPHA)) {
    const image = dataUri(encode([[0, 0, 0, 0], ...solid.slice(1)]));
    const picture = await daemon.shot(textured(image, {}, {}, { alphaMode: 'MASK' }), { ...FRONT, buffer: 'id' });
    assert.deepEqual(quarters(picture), [0, 1, 1, 1], name);
  }
});

test('a picture that is cut short, or of another format, is a warning that names it', async () => {
  const warning = async (content) => (await daemon.put('map', zipOf({ 'a.gltf': textured('art.img'), 'art.img': content }))).warnings.join();
  for (const [name, encode] of Object.entries(FORMATS)) assert.match(await warning(encode(solid).subarray(0, -6)), /^texture art\.img: /, name);
  assert.match(await warning('GIF89a'), /art\.img: .*a GIF picture/);
  assert.match(await warning('version https://git-lfs.github.com/spec/v1\n'), /art\.img: it is a Git LFS pointer/);
});

test('a texture that only EXT_texture_webp gives is drawn', async () => {
  const map = { ...textured(dataUri(encodeWebp(2, solid))), extensionsUsed: ['EXT_texture_webp'], extensionsRequired: ['EXT_texture_webp'] };
  map.textures = [{ sampler: 0, extensions: { EXT_texture_webp: { source: 0 } } }];
  assert.deepEqual(quarters(await drawn(map)), QUARTERS);
});

const under = (folder, files) => Object.fromEntries(Object.entries(files).map(([name, content]) => [folder + name, content]));

test('a texture is found as rippers and Windows name it, in an archive and in a folder alike', async () => {
  const places = [
    ['C:\\Users\\me\\rips\\Stone Wall.PNG', 'stone wall.png'],
    ['/home/me/rips/art/t.png', 'art/t.png', 't.png'],
    ['t.png', 'Textures/t.png'],
    ['..\\..\\gone\\t.png', 'textures/t.png'],
    ['t.tga', 't.png'],
    ['tür.png'.normalize('NFC'), 'tür.png'.normalize('NFD')],
    [Buffer.from('tür.png', 'latin1'), 'TÜR.png'],
    [Buffer.from('955c2e706e67', 'hex'), '表.png'], // Shift JIS, whose second byte here is a backslash's
  ];
  const folders = places.map(([name, place, decoy]) => ({
    'a.obj': OBJ,
    'my walls.mtl': Buffer.concat([Buffer.from('newmtl m\nmap_Kd '), Buffer.from(name)]),
    [place]: quartersPng,
    ...(decoy && { [decoy]: otherPng }),
  }));
  const served = await startDaemon(['--maps', folderWith(Object.assign({}, ...folders.map((files, i) => under(`${i}/`, files))))]);
  for (const [i, files] of folders.entries()) {
    assertSameBytes(await drawn(zipOf(files)), expected, places[i][1]);
    assertSameBytes(await served.shot(`${i}/a.obj`, FRONT), expected, places[i][1]);
  }
});

test('a model and its textures are found in sibling folders, and in an archive within the archive', async () => {
  const model = objWith('map_Kd t.png');
  for (const files of [
    { ...under('level/models/', model), 'level/textures/t.png': quartersPng },
    { 'source/level.zip': zipOf(model), 'textures/t.png': quartersPng },
    { ...model, 'textures.zip': zipOf({ 't.png': quartersPng }) },
  ])
    assertSameBytes(await drawn(zipOf(files)), expected, Object.keys(files).join());
});

test('two candidates are a message that names both, unless they are copies', async () => {
  const withBoth = (second) => zipOf(objWith('map_Kd t.png', { 'day/t.png': quartersPng, 'night/t.png': second }));
  assert.match((await daemon.put('map', withBoth(otherPng))).warnings[0], /t\.png: it could be day\/t\.png or night\/t\.png/);
  assertSameBytes(await drawn(withBoth(quartersPng)), expected);
});

test('an archive\'s names may be in a legacy code page', async () => {
  for (const [name, bytes] of [['tür', '748172'], ['壁', '95c7']]) {
    const folder = folderWith(objWith(`map_Kd ${name}.png`));
    writeFileSync(Buffer.concat([Buffer.from(`${folder}/`), Buffer.from(bytes, 'hex'), Buffer.from('.png')]), quartersPng);
    assertSameBytes(await drawn(execFileSync('zip', ['-qr', '-', '.'], { cwd: folder, env: { LC_ALL: 'C' } })), expected, name);
  }
});

test('a tar\'s hard link is its file, and the later of two members of one name counts', async () => {
  const cwd = folderWith(objWith('map_Kd t.png', { 'first.png': quartersPng }));
  linkSync(path.join(cwd, 'first.png'), path.join(cwd, 't.png'));
  assertSameBytes(await drawn(execFileSync('tar', ['-c', '--sort=name', '.'], { cwd })), expected);

  const updated = folderWith({ 'old.tar': tarOf(objWith('map_Kd t.png', { 't.png': otherPng })), 't.png': quartersPng });
  execFileSync('tar', ['-r', '-f', 'old.tar', './t.png'], { cwd: updated });
  assertSameBytes(await drawn(execFileSync('cat', ['old.tar'], { cwd: updated })), expected);
});

test('a folder above the model\'s is read only under a wider root', async () => {
  const maps = folderWith({ 'level/models/a.gltf': textured('../art/t.png'), 'level/art/t.png': quartersPng });
  const narrow = await startDaemon(['--maps', maps]);
  assert.match((await narrow.get('/v1/maps/level/models/a.gltf')).json().warnings[0], /--root names a wider folder/);
  assert.deepEqual(at(await narrow.shot('level/models/a.gltf', FRONT), 0, 0), WHITE);
  const wide = await startDaemon(['--maps', maps, '--root', maps]);
  assert.deepEqual(quarters(await wide.shot('level/models/a.gltf', FRONT)), QUARTERS);
});
