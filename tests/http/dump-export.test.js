// Saving a step as a GS dump.
import assert from 'node:assert/strict';
import test from 'node:test';

import { assertSameBytes, randomSource, startDaemon } from './support/daemon.js';
import { BLUE, GREEN, RED, drawMap, sprite, texture } from './support/maps.js';

const daemon = await startDaemon();

async function assertReplays(map, fields = {}) {
  const { bytes } = await daemon.ok('POST', '/v1/shot', { map, format: 'gs', ...fields });
  assert.deepEqual([0, 8, 12, 44].map((at) => bytes.readUInt32LE(at)), [0xffffffff, 8, 4194752, 8]);
  const { kind, steps, warnings } = await daemon.put('saved', bytes);
  assert.deepEqual([kind, steps, warnings], ['dump', 2, []]);
  assertSameBytes(await daemon.shot('saved'), await daemon.shot(map, fields));
}

test('every bundled map replays as the same picture, with its shadows, shades and feedback', async () => {
  for (const map of ['field', 'town', 'dungeon', 'rooms']) await assertReplays(map);
  await assertReplays('field', { camera: 'portrait', width: 300, height: 200 });
  await assertReplays('cutscene', { step: 20 });
});

test('random draws that fit the GS replay as the same picture, in each frame format', async () => {
  const random = randomSource(4);
  const pick = (list) => list[random(list.length)];
  const color = () => Array.from({ length: 4 }, () => random(256));
  const texels = (count) => Array.from({ length: count }, color);
  const textures = { even: texture(16, texels(128), { mipmaps: true }), odd: texture(5, texels(15)) };
  const sampler = () => ({
    ...pick([{ source: 'even', wrap: pick(['repeat', 'clamp', { mode: 'region_repeat', min: 3, max: 4 }]), mip: pick(['none', 'nearest', 'linear']), lod_k: random(40) - 20 },
      { source: 'odd', wrap: 'clamp' }, { source: '@frame', wrap: 'clamp' }]),
    filter: pick(['nearest', 'linear']), min_filter: pick(['nearest', 'linear']), function: pick(['modulate', 'decal', 'highlight', 'highlight2']), alpha: !random(2),
  });
  const input = () => pick(['src', 'dst', 'zero']);
  function draw() {
    const [prim, place] = [pick(['points', 'lines', 'line_strip', 'triangles', 'strip', 'fan', 'sprite']), random(3)];
    const where = () => (place ? { s: random(300) / 100 - 1, t: random(300) / 100, q: place === 1 ? 0.3 : 0.1 + random(100) / 70 } : { u: random(999) / 16 - 9, v: random(999) / 16 });
    const stages = Object.entries({
      texture: sampler(), fog: color().slice(1), depth: { test: pick(['gequal', 'greater', 'always']), write: !random(2) }, gouraud: false, scissor: [3, -2, 30, 90],
      blend: { a: input(), b: input(), c: pick(['src_alpha', 'dst_alpha', 'fix']), d: input(), fix: random(256), per_pixel: !random(3) },
      alpha_test: { test: pick(['less', 'gequal', 'never']), ref: random(256), fail: pick(['keep', 'fb_only', 'zb_only', 'rgb_only']) },
      dither: Array.from({ length: 16 }, () => random(8) - 4), wrap_color: true, set_alpha_bit: true, keep_bits: 0x0f00ff00, skip_rows: 'odd', dest_alpha: 'set',
    }).filter((_, i) => random(i < 3 ? 2 : 5) === 0);
    const vertices = Array.from({ length: 6 }, () => ({ x: random(900) / 16 - 8, y: random(700) / 16 - 8, z: random(1 << 25), color: color(), fog: random(256), ...where() }));
    return { prim, vertices, ...Object.fromEntries(stages), antialias: /line|tri/.test(prim) ? pick(['off', 'all', 'opaque']) : 'off' };
  }
  for (const [color_format, depth_format] of [['rgba32', 'z32'], ['rgb24', 'z24'], ['rgba16', 'z16']])
    for (let n = 0; n < 4; n++) await assertReplays(drawMap(Array.from({ length: 25 }, draw), { width: 40, height: 30, textures, color_format, depth_format, clear: color() }));
});

test('textures that do not fit memory together are sent again as they are needed', async () => {
  const textures = Object.fromEntries([RED, GREEN, BLUE].map((color, i) => [i, { width: 1024, height: 400, data: Buffer.alloc(1638400, Buffer.from(color)).toString('base64') }]));
  await assertReplays(drawMap([0, 1, 2, 0, 2, 1].map((i, x) => sprite([x, 0, x + 1, 8], {}, { texture: { source: `${i}` } })), { textures }));
});

test('what the GS cannot draw is refused with the reason, unless it does not show', async () => {
  const textures = { three: texture(3, [RED, GREEN, BLUE]), two: texture(2, [RED, GREEN]), long: texture(1025, Array(1025).fill(RED)), z: { ...texture(1, [[7]]), format: 'z8' } };
  const one = (stages, uv = [0, 0, 8, 1], more = {}) => drawMap([sprite([0, 0, 8, 8], {}, { name: 'odd one', ...stages }, uv)], { textures, ...more });
  for (const [reason, map] of [
    [/^draw 0 \(odd one\) does not fit the GS: .*powers of two, and 32 pixels would change/, one({ texture: { source: 'three' } })],
    [/cannot mirror/, one({ texture: { source: 'two', wrap: 'mirror' } })],
    [/over 1024 texels/, one({ texture: { source: 'long' } })],
    [/past the GS's 2048 texels/, one({ texture: { source: 'two' } }, [3000, 0, 3008, 1])],
    [/depth tests are/, one({ depth: { test: 'less' } })],
    [/fog only from vertices/, one({ fog: { color: [0, 0, 0], mode: 'z' } })],
    [/no Z textures/, one({ z_texture: { source: 'z' }, depth: {} })],
    [/gx16/, one({}, [], { depth_format: 'gx16_mid' })],
    [/4 MiB/, one({}, [], { width: 1024, height: 1024 })],
    [/4096 x 4096/, drawMap([sprite([-3000, 0, 3000, 8])])],
  ]) await daemon.refusesShot(reason, map, { format: 'gs' });
  await assertReplays(one({ texture: { source: 'three' } }, [0, 0, 3, 1]));
  await daemon.refusesShot(/has local memory/, 'saved', { format: 'gs' });
});

test('the video mode is the first of NTSC, PAL and 1080i that shows the whole picture', async () => {
  const [NTSC, PAL, HD] = [[32, 2], [32, 3], [22, 0]];
  for (const [width, height, mode] of [[640, 448, NTSC], [512, 449, PAL], [640, 512, PAL], [641, 100, HD], [100, 513, HD]]) {
    const map = drawMap([sprite([1, 1, 9, 9], { color: RED })], { width, height });
    const { bytes } = await daemon.ok('POST', '/v1/shot', { map, format: 'gs' });
    const smode1 = bytes.readUInt32LE(bytes.length - 2 - 8192 + 0x10);
    assert.deepEqual([(smode1 >> 3) & 127, (smode1 >> 13) & 3], mode, `${width} x ${height}`);
    await assertReplays(map);
  }
});
