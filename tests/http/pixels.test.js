// The pixel pipeline's rules, with values worked out by hand, on every back end.
import assert from 'node:assert/strict';
import test from 'node:test';

import { BACKENDS, assertNear, randomSource, startDaemon } from './support/daemon.js';
import { BLACK, RED, WHITE, drawMap, grey, sprite, texture } from './support/maps.js';

const daemon = await startDaemon();

/** `check` gets a function that draws a list on one back end. */
function rule(name, check) {
  test(name, async () => {
    for (const backend of BACKENDS)
      await check((draws, map, buffer) => daemon.shot(drawMap(draws, map), { backend, buffer }));
  });
}

const shape = (prim, ...points) => ({ prim, vertices: points.map(([x, y]) => ({ x, y, color: WHITE })) });
const covered = async (draw, ...draws) => (await draw(draws)).where(([red]) => red).map(String).join(' ');
const dot = (vertex, stages) => sprite([0, 0, 1, 1], vertex, stages);
const first = async (picture) => (await picture).at(0, 0);

/** The colour read at one place of a texture, given in 1/16 texel. */
function read(draw, image, [u, v], stage, color) {
  const stages = { texture: { source: 't', ...stage } };
  return first(draw([dot({ u: u / 16, v: v / 16, color }, stages)], { textures: { t: image } }));
}

rule('triangles follow the top-left rule, in either winding', async (draw) => {
  const upper = '0,0 1,0 2,0 3,0 0,1 1,1 2,1 0,2 1,2 0,3';
  assert.equal(await covered(draw, shape('triangles', [0, 0], [4, 0], [0, 4])), upper);
  assert.equal(await covered(draw, shape('triangles', [0, 4], [4, 0], [0, 0])), upper);
  assert.equal(await covered(draw, shape('triangles', [4, 0], [4, 4], [0, 4])), '3,1 2,2 3,2 1,3 2,3 3,3');
  assert.equal(await covered(draw, shape('triangles', [0.5, 0.5], [3.5, 0.5], [0.5, 3.5])), '1,1 2,1 1,2');
  assert.equal(await covered(draw, shape('triangles', [0, 0], [2, 2], [5, 5])), '');
});

rule('strips and fans cover each pixel once', async (draw) => {
  const add = { blend: { a: 'src', b: 'zero', c: 'fix', d: 'dst', fix: 16 } };
  for (const square of [
    shape('strip', [0, 0], [0, 8], [3.3, 0], [5.1, 8], [8, 0], [8, 8]),
    shape('fan', [3, 4], [0, 0], [8, 0], [8, 8], [0, 8], [0, 0]),
  ])
    assert.deepEqual((await draw([{ ...square, ...add }])).where(([red]) => red !== 31), []);
});

rule('sprites, points and lines round as the GS does', async (draw) => {
  assert.equal(await covered(draw, shape('sprite', [1.0625, 0], [4, 1])), '2,0 3,0');
  assert.equal(await covered(draw, shape('sprite', [2.0625, 1], [1, 0])), '1,0 2,0');
  assert.equal(await covered(draw, shape('points', [1.5, 0], [1.4375, 1])), '2,0 1,1');
  assert.equal(await covered(draw, shape('lines', [0, 0], [4, 2])), '0,0 1,1 2,1 3,2');
  assert.equal(await covered(draw, shape('lines', [4, 2], [0, 0])), '1,1 2,1 3,2 4,2');
  assert.equal(await covered(draw, shape('lines', [4, 0], [0, 0])), '1,0 2,0 3,0 4,0');
  assert.equal(await covered(draw, shape('line_strip', [0, 0], [2, 0], [2, 2])), '0,0 1,0 2,0 2,1');
});

rule('the scissor is inclusive, and rows can be skipped', async (draw) => {
  const all = shape('sprite', [0, 0], [8, 8]);
  assert.equal(await covered(draw, { ...all, scissor: [1, 2, 2, 3] }), '1,2 2,2 1,3 2,3');
  assert.equal(await covered(draw, { ...all, scissor: [0, 0, 0, 3], skip_rows: 'even' }), '0,1 0,3');
});

rule('colour is linear across a triangle, or the last vertex\'s', async (draw) => {
  const vertices = [{ x: 0, y: 0, color: BLACK }, { x: 4, y: 0, color: RED }, { x: 0, y: 4, color: [0, 9, 0, 1] }];
  const smooth = await draw([{ prim: 'triangles', vertices }]);
  assert.deepEqual([0, 1, 2, 3].map((x) => smooth.at(x, 0)[0]), [0, 63, 127, 191]);
  assert.deepEqual(await first(draw([{ prim: 'triangles', vertices, gouraud: false }])), [0, 9, 0, 1]);
});

rule('colour and F are within 1 of the exact plane, and Z within 4', async (draw) => {
  const random = randomSource(7);
  for (let n = 0; n < 12; n++) {
    const reach = n % 2 ? 400 : 60000;
    const v = [0, 1, 2].map((i) => ({
      x: 8 + [-1, 1, 0][i] * (16 + random(reach) / 16), y: 8 + [-1, -1, 1][i] * (30 + random(reach) / 16),
      z: random(65536) * 65536 + random(65536), color: grey(random(256)), fog: random(256),
    }));
    const list = [{ prim: 'triangles', vertices: v, depth: {} }];
    const map = { width: 16, height: 16 };
    const fog = await draw([{ ...list[0], fog: [0, 0, 0] }], map, 'fog');
    const [color, depth] = [await draw(list, map), await draw(list, map, 'depth')];
    const edge = (a, b, x, y) => BigInt(256 * ((b.x - a.x) * (y - a.y) - (b.y - a.y) * (x - a.x)));
    const pixels = depth.where((z) => z > 0);
    assert.ok(pixels.length > 0);
    for (const [x, y] of pixels) {
      const weights = v.map((_, i) => edge(v[(i + 1) % 3], v[(i + 2) % 3], x, y));
      const exact = (of) => Number(weights.reduce((sum, w, i) => sum + w * BigInt(of(v[i])), 0n) / weights.reduce((a, b) => a + b));
      assertNear(color.at(x, y)[0], exact((at) => at.color[0]), 1);
      assertNear(fog.at(x, y), exact((at) => at.fog), 1);
      assertNear(depth.at(x, y), exact((at) => at.z), 4);
    }
  }
});

const ramp = texture(64, Array.from({ length: 64 }, (_, i) => grey(i)));

rule('bilinear filtering goes across and then down, flooring', async (draw) => {
  const image = texture(2, [10, 200, 255, 3].map((level) => grey(level)));
  const at = async (uv, wrap) => (await read(draw, image, uv, { filter: 'linear', wrap }))[0];
  assert.deepEqual([await at([8, 8]), await at([16, 16]), await at([13, 19])], [10, 117, 142]);
  assert.deepEqual([await at([0, 8], 'repeat'), await at([0, 8], 'clamp')], [105, 10]);
});

rule('each wrap mode picks its texel', async (draw) => {
  const at = async (i, wrap, image = ramp) => (await read(draw, image, [16 * i, 0], { wrap: [wrap, 'clamp'] }))[0];
  assert.equal(await at(-3, 'repeat'), 61);
  assert.equal(await at(-3, 'clamp'), 0);
  assert.equal(await at(-3, 'mirror'), 2);
  assert.equal(await at(70, 'mirror'), 57);
  assert.equal(await at(70, { mode: 'region_clamp', min: 8, max: 40 }), 40);
  assert.equal(await at(70, { mode: 'region_repeat', min: 15, max: 32 }), 38);
  assert.equal(await at(-7, 'repeat', texture(3, [0, 1, 2].map((level) => grey(level)))), 2);
});

rule('S is divided by Q', async (draw) => {
  const textures = { t: texture(256, Array.from({ length: 256 }, (_, i) => grey(i))) };
  assert.equal((await first(draw([dot({ s: 0.375, q: 0.5 }, { texture: { source: 't' } })], { textures })))[0], 192);
  // Half way across, S/Q is (1/8) / (5/8).
  const vertices = [{ x: 0, y: 0, s: 0, q: 1 }, { x: 8, y: 0, s: 0.25, q: 0.25 }, { x: 0, y: 8, s: 0, q: 1 }];
  assert.equal((await draw([{ prim: 'triangles', vertices, texture: { source: 't' } }], { textures })).at(4, 0)[0], 51);
});

rule('Q and K choose the mip level', async (draw) => {
  const levels = [...Array(64).fill(grey(200)), ...Array(16).fill(grey(100)), ...Array(4).fill(grey(20)), grey(180)];
  const textures = { t: { ...texture(8, levels), height: 8, levels: 4 } };
  const at = async (q, stage) => (await first(draw([dot({ q }, { texture: { source: 't', ...stage } })], { textures })))[0];
  assert.equal(await at(0.25, { lod_k: -8, mip: 'nearest' }), 20); // LOD 24
  assert.equal(await at(0.25, { lod_k: -8, mip: 'linear' }), 60);
  assert.equal(await at(0.375, { lod_l: 1, mip: 'linear' }), 20 + ((160 * 13) >> 4)); // LOD 45
  assert.equal(await at(0.25, { lod_k: 16, lod_fixed: true, mip: 'linear' }), 100);
  assert.equal(await at(0.001, { mip: 'linear', max_level: 2 }), 20);
  assert.equal(await at(2, { mip: 'linear' }), 200);
});

rule('16-bit, 24-bit and paletted texels are expanded', async (draw) => {
  const row = async (bytes, more) => {
    const textures = { t: { width: 3, height: 1, data: Buffer.from(bytes).toString('base64'), ...more } };
    const picture = await draw([sprite([0, 0, 3, 1], {}, { texture: { source: 't' } }, [0, 0, 3, 1])], { textures });
    return [0, 1, 2].map((x) => picture.at(x, 0));
  };
  const alpha = { black_is_clear: true, ta0: 64, ta1: 192 };
  assert.deepEqual(await row([0, 0, 0, 0x80, 0xff, 0x7f], { format: 'rgba16', ...alpha }), [grey(0, 0), grey(0, 192), grey(248, 64)]);
  assert.deepEqual(await row([0, 0, 0, 1, 2, 3, 9, 9, 9], { format: 'rgb24', ...alpha }), [grey(0, 0), [1, 2, 3, 64], grey(9, 64)]);
  const palette = [RED, WHITE, grey(7, 9)];
  assert.deepEqual(await row([2, 0, 1], { format: 'index8', palette }), [grey(7, 9), RED, WHITE]);
  assert.deepEqual(await row([0x02, 0x01], { format: 'index4', palette }), [grey(7, 9), RED, WHITE]);
});

rule('the four texture functions', async (draw) => {
  const apply = (stage) => read(draw, texture(1, [[200, 100, 50, 64]]), [0, 0], stage, [255, 128, 64, 100]);
  assert.deepEqual(await apply({ function: 'modulate' }), [255, 100, 25, 50]);
  assert.deepEqual(await apply({ function: 'decal' }), [200, 100, 50, 64]);
  assert.deepEqual(await apply({ function: 'highlight' }), [255, 200, 125, 164]);
  assert.deepEqual(await apply({ function: 'highlight2' }), [255, 200, 125, 64]);
  assert.deepEqual(await apply({ alpha: false }), [255, 100, 25, 100]);
});

rule('a 1:1 sprite shows every texel once, in both directions', async (draw) => {
  const map = { width: 37, height: 1, textures: { t: texture(37, Array.from({ length: 37 }, (_, i) => grey(i))) } };
  for (const ends of [[0, 0, 37, 1], [37, 1, 0, 0]]) {
    const picture = await draw([sprite(ends, {}, { texture: { source: 't' } }, ends)], map);
    assert.deepEqual(picture.where(([red], x) => red !== x), []);
  }
});

rule('fog weighs by F and 256 - F', async (draw) => {
  const fogged = async (color, fogColor, fog) =>
    (await first(draw([dot({ color: grey(color), fog }, { fog: grey(fogColor) })])))[0];
  assert.deepEqual([await fogged(128, 128, 255), await fogged(255, 0, 255), await fogged(10, 201, 77)], [128, 254, 143]);
  for (const f of [0, 1, 128, 255]) assert.equal(await fogged(10, 201, f), (f * 10 + (256 - f) * 201) >> 8);
});

rule('blending floors, and clamps or wraps', async (draw) => {
  const blended = async (source, dest, blend, more) =>
    (await first(draw([dot({ color: source }, { blend, ...more })], { clear: dest })))[0];
  assert.equal(await blended(grey(10, 64), grey(201), {}), 105);
  assert.equal(await blended(grey(200, 127), grey(100), {}), 199);
  assert.equal(await blended(grey(200, 127), grey(100), { per_pixel: true }), 200);
  assert.equal(await blended(grey(200), grey(100, 32), { c: 'dst_alpha' }), 125);
  const [sum, difference] = [{ b: 'zero', c: 'fix' }, { a: 'zero', c: 'fix', d: 'src' }];
  assert.equal(await blended(grey(200), grey(100), sum), 255);
  assert.equal(await blended(grey(200), grey(100), sum, { wrap_color: true }), 44);
  assert.equal(await blended(grey(30), grey(100), difference), 0);
  assert.equal(await blended(grey(30), grey(100), difference, { wrap_color: true }), 186);
});

rule('dither, the alpha bit and the write mask', async (draw) => {
  const dithered = (wrap_color) =>
    first(draw([dot({ color: [130, 3, 255, 128] }, { dither: Array(16).fill(-4), wrap_color })], { color_format: 'rgba16' }));
  assert.deepEqual(await dithered(false), [120, 0, 248, 128]); // 0xFC0F
  assert.deepEqual(await dithered(true), [120, 248, 248, 128]); // 0xFFEF
  const masked = dot({ color: [0x44, 0x33, 0x22, 0x11] }, { set_alpha_bit: true, keep_bits: 0x00ff00f0 });
  assert.deepEqual(await first(draw([masked], { clear: [0xdd, 0xcc, 0xbb, 0xaa] })), [0xd4, 0x33, 0xbb, 0x91]);
});

const OUTCOMES = { never: '000', always: '111', less: '100', lequal: '110', equal: '010', gequal: '011', greater: '001', notequal: '101' };

rule('every comparison, of alpha and of 32-bit Z', async (draw) => {
  const three = async (vertexOf, stages) => {
    const picture = await draw([0, 1, 2].map((x) => sprite([x, 0, x + 1, 1], vertexOf(x), stages)), { clear_depth: 2 ** 31 });
    return [0, 1, 2].map((x) => +(picture.at(x, 0)[0] > 0)).join('');
  };
  for (const [name, outcome] of Object.entries(OUTCOMES)) {
    assert.equal(await three((x) => ({ color: grey(9, 63 + x) }), { alpha_test: { test: name, fail: 'keep' } }), outcome);
    assert.equal(await three((x) => ({ z: 2 ** 31 - 1 + x }), { depth: { test: name } }), outcome);
  }
});

rule('what each alpha failure still writes', async (draw) => {
  const expected = { keep: [BLACK, 0], fb_only: [grey(9, 1), 0], zb_only: [BLACK, 5], rgb_only: [grey(9), 0] };
  for (const [fail, result] of Object.entries(expected)) {
    const list = [dot({ color: grey(9, 1), z: 5 }, { alpha_test: { fail }, depth: {} })];
    assert.deepEqual([await first(draw(list)), await first(draw(list, {}, 'depth'))], result);
  }
});

rule('a constant alpha on the threshold writes Z at every pixel', async (draw) => {
  const vertices = [[-3.3, -1], [300.7, -2], [-1, 417.1]].map(([x, y], i) => ({ x, y, z: 77, color: grey(90 * i, 2) }));
  const list = [{ prim: 'triangles', vertices, alpha_test: { ref: 2 }, depth: {} }];
  assert.deepEqual((await draw(list, { width: 120, height: 120 }, 'depth')).where((z) => z !== 77), []);
});

rule('Z is written in order within one draw', async (draw) => {
  const vertices = [9, 3].flatMap((z) => [[0, 0], [8, 0], [0, 8]].map(([x, y]) => ({ x, y, z, color: grey(255, 0x60) })));
  assert.equal((await first(draw([{ prim: 'triangles', vertices, depth: {}, blend: {} }])))[0], 191);
});

rule('Z saturates to its format before the test', async (draw) => {
  const passes = async (test) =>
    (await first(draw([dot({ z: 0x12345 }, { depth: { test } })], { depth_format: 'z16', clear_depth: 0xffff })))[0] > 0;
  assert.deepEqual([await passes('gequal'), await passes('greater')], [true, false]);
});

rule('the GameCube\'s 16-bit depth codes', async (draw) => {
  const codes = {
    gx16_linear: [0x1234, 0xc123, 0xfff1], gx16_near: [0x091a, 0x8246, 0xffe2],
    gx16_mid: [0x048d, 0x4123, 0xff12], gx16_far: [0x0246, 0x2091, 0xc123],
  };
  const list = [0x123456, 0xc12345, 0xfff123].map((z, x) => sprite([x, 0, x + 1, 1], { z }, { depth: {} }));
  for (const [depth_format, expected] of Object.entries(codes))
    assert.deepEqual([...(await draw(list, { depth_format }, 'depth')).values.subarray(0, 3)], expected);
  const farther = [0x123456, 0x123400].map((z, i) => dot({ z, color: grey(i + 1) }, { depth: {} }));
  assert.equal((await first(draw(farther, { depth_format: 'gx16_linear' })))[0], 2, 'equal as codes');
});

const zTexture = (format, ...bytes) => ({ z: { width: 1, height: 1, format, data: Buffer.from(bytes).toString('base64') } });

rule('Z textures add or replace, zero-extended, and wrap', async (draw) => {
  const depth = (z, textures, stage) =>
    first(draw([dot({ z }, { z_texture: { source: 'z', ...stage }, depth: {} })], { textures }, 'depth'));
  assert.equal(await depth(0xfffff0, zTexture('z8', 0x20), { op: 'add', bias: 1 }), 0x000011);
  assert.equal(await depth(99, zTexture('z16', 0x34, 0x12), { op: 'replace', bias: 0x100000 }), 0x101234);
  assert.equal(await depth(99, zTexture('z24x8', 1, 2, 3, 0xff), { op: 'replace' }), 0x030201);
  assert.equal(await depth(0x80000002, zTexture('z32', 1, 0, 0, 0x90), { op: 'add' }), 0x10000003);
  assert.equal(await depth(99, zTexture('z8', 5), { op: 'disable' }), 99);
});

rule('per-pixel fog and the depth test see the Z texture', async (draw) => {
  const z_texture = { source: 'z', op: 'replace' };
  const map = { textures: zTexture('z8', 154), clear_depth: 100 };
  const fog = { color: grey(201), mode: 'z', scale: 0.5 };
  assert.equal((await first(draw([dot({ z: 0, color: grey(10) }, { z_texture, fog, depth: {} })], map)))[0], 143); // F 77
  const byDistance = { color: BLACK, mode: 'distance', scale: 25600, z_offset: 102, offset: 3 };
  assert.equal(await first(draw([dot({}, { z_texture, fog: byDistance })], map, 'fog')), 103);
});

rule('fog and id skip overlays and invisible blends', async (draw) => {
  const list = [
    sprite([0, 0, 3, 1], { fog: 9 }, { id: 4, fog: BLACK }),
    sprite([0, 0, 1, 1], {}, { id: 5, overlay: true }),
    sprite([1, 0, 2, 1], { color: grey(9, 0) }, { id: 6, blend: {} }),
    sprite([2, 0, 3, 1], { color: grey(9, 1), fog: 3 }, { id: 7, blend: {} }),
  ];
  assert.deepEqual([...(await draw(list, {}, 'id')).values.subarray(0, 4)], [4, 4, 7, 0]);
  assert.deepEqual([...(await draw(list, {}, 'fog')).values.subarray(0, 4)], [9, 9, 255, 255]);
});

rule('@frame holds earlier draws only, and 0 off the frame', async (draw) => {
  const shifted = sprite([1, 0, 5, 1], {}, { texture: { source: '@frame', rect: [-1, 0, 4, 1] } }, [0, 0, 4, 1]);
  const picture = await draw([sprite([0, 0, 2, 1], { color: RED }), shifted], { clear: grey(7) });
  assert.deepEqual([0, 1, 2, 3, 4].map((x) => picture.at(x, 0)), [RED, grey(0, 0), RED, RED, grey(7)]);
});

rule('@scaled reads the frame at each texel\'s centre', async (draw) => {
  const back = sprite([0, 0, 8, 8], {}, { texture: { source: '@scaled', size: [4, 8], filter: 'linear', wrap: 'clamp' } }, [0, 0, 4, 8]);
  const picture = await draw([sprite([4, 0, 8, 8], { color: RED }), back]);
  assert.deepEqual([2, 3, 4, 5, 6].map((x) => picture.at(x, 3)[0]), [0, 0, 127, 255, 255]);
});
