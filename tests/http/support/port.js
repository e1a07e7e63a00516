// A seeded game, as what it means; ways of writing that as a dump that mean the same; and faults that a port might have.
import { Dump, FAN, PSM, SPRITE, STRIP, TRIANGLE, showing, word, words } from './gs.js';

const [WIDTH, HEIGHT] = [256, 192];
const each = (count, valueAt) => Array.from({ length: count }, (_, i) => valueAt(i));
const MIX = { b: 1, d: 1 };
const ADD = { b: 2, d: 1 };

/** Each call gives a whole number below `limit`. */
export function seeded(seed) {
  let state = (seed * 2654435761 + 1) % 2147483647;
  return (limit) => Math.floor(((state = (state * 48271) % 2147483647) / 2147483647) * limit);
}

function textureOf(random) {
  const [colors, a, b] = [random(2) ? 16 : 256, 1 + random(7), 1 + random(7)];
  // Its nominal size is 32, of which only 24 rows are sent.
  return { colors, indices: each(32 * 24, (i) => (a * (i & 31) + b * (i >> 5)) % colors), palette: each(colors, () => [40 + random(200), 40 + random(200), 40 + random(200), 64 + random(65)]) };
}

/** Strips of a sheet in perspective. Its numbers are exact in each form. */
function sheet(random, [x0, y0], [across, down], cell, z) {
  const shades = each((across + 1) * (down + 1), () => [90 + random(60), 90 + random(60), 90 + random(60), 64]);
  const at = (i, j) => {
    const q = 0.5 + j / 16 + i / 128;
    return { x: x0 + cell * i + ((i * 7 + j * 3) % 16) / 16, y: y0 + cell * j + ((i * 5 + j) % 16) / 16, z: z + 16 * j + i, q, s: ((2 + (26 * i) / across) / 32) * q, t: ((2 + (18 * j) / down) / 32) * q, f: 120 + 8 * j, color: shades[j * (across + 1) + i] };
  };
  return each(down, (j) => each(2 * (across + 1), (n) => at(n >> 1, j + (n & 1))));
}

/** A list of draws, each with its `strips`, `fans` or `sprites`. */
export function frameOf(seed, step) {
  const random = seeded(seed);
  const textures = each(12, () => textureOf(random));
  const draws = [{ what: 'clear', sprites: [[{ x: 0, y: 0 }, { x: WIDTH, y: HEIGHT, color: [20, 30, 60] }]], ztst: 1 }];
  for (let chunk = 0; chunk < 4; chunk++) {
    const strips = sheet(random, [-20 + 72 * chunk + step, 110], [6, 7], 12, 1000);
    for (let pass = 0; pass < 5; pass++) draws.push({ what: pass ? 'layer' : 'ground', strips, texture: textures[pass], fog: 0x806040, alpha: pass ? { ...MIX, c: 2, fix: 20 + pass } : undefined, zmsk: pass > 0 });
  }
  for (let i = 0; i < 24; i++) {
    const place = [8 + 40 * (i % 6) + random(4) + ((step * (i + 1)) % 5), 6 + 25 * Math.floor(i / 6)];
    draws.push({ what: 'prop', strips: sheet(random, place, [4, 3], 6, 2000 + 100 * i), texture: textures[5 + (i % 6)], fog: i % 2 ? 0x806040 : undefined, aref: i % 3 ? undefined : 8, alpha: i % 4 === 1 ? { ...MIX, c: 2, fix: 93 } : i % 4 === 3 ? MIX : undefined });
  }
  const rim = each(97, (i) => ({ x: Math.round(16 * (120 + step + 60 * Math.cos((i * Math.PI) / 48))) / 16, y: Math.round(16 * (100 + 60 * Math.sin((i * Math.PI) / 48))) / 16, z: 9000, color: [120, 100, 20] }));
  draws.push({ what: 'glow', fans: [[{ x: 120 + step, y: 100, z: 9000, color: [250, 240, 200] }, ...rim]], alpha: ADD, zmsk: true });
  draws.push({ what: 'panel', sprites: [[{ x: 10, y: 160 }, { x: 110, y: 185, color: [10, 10, 10] }]], ztst: 1, zmsk: true });
  draws.push({ what: 'text', sprites: each(8, (i) => [{ x: 14 + 11 * i, y: 165, u: 3 * i, v: 4 }, { x: 22 + 11 * i, y: 177, u: 3 * i + 8, v: 16 }]), texture: textures[11], ztst: 1, zmsk: true, isFlat: true });
  return draws;
}

const trianglesOf = ({ strips = [], fans = [], triangles = [] }) => [
  ...strips.flatMap((strip) => strip.slice(2).map((_, i) => strip.slice(i, i + 3))),
  ...fans.flatMap((fan) => fan.slice(2).map((corner, i) => [fan[0], fan[i + 1], corner])), ...triangles,
];
const asTriangles = (draw, change = (all) => all) => ({ ...draw, strips: undefined, fans: undefined, triangles: change(trianglesOf(draw)) });

/** What lies at x = 0 or beyond, as a fan. */
function clipped(triangle, alpha) {
  const kept = triangle.flatMap((a, i) => {
    const b = triangle[(i + 1) % 3];
    const mix = (from, to) => from + ((to - from) * a.x) / (a.x - b.x);
    const made = Object.fromEntries(['y', 'z', 's', 't', 'q', 'f'].map((key) => [key, 'zf'.includes(key) ? Math.round(mix(a[key], b[key])) : mix(a[key], b[key])]));
    const color = a.color.map((value, c) => (c === 3 && alpha ? alpha : Math.round(mix(value, b.color[c]))));
    return [...(a.x >= 0 ? [a] : []), ...(a.x * b.x < 0 ? [{ ...made, x: 0, color }] : [])];
  });
  return kept.slice(2).map((corner, i) => [kept[0], kept[i + 1], corner]);
}

const PLAIN = { frame: 40, z: 80, shown: 0, slots: [12000], offset: [0, 0], context: '' };

function sendTexture(dump, { colors, indices, palette }, bp, junk) {
  const bytes = (list) => Buffer.from(colors === 16 ? each(list.length / 2, (i) => list[2 * i] | (list[2 * i + 1] << 4)) : list);
  const psm = colors === 16 ? PSM.T4 : PSM.T8;
  dump.upload({ bp, bw: 2, psm }, [0, 0, 32, junk ? 32 : 24], bytes([...indices, ...(junk ? each(256, () => junk(colors)) : [])]));
  const laidOut = palette.map((_, i) => palette[colors === 16 ? i : (i & ~24) | ((i & 8) << 1) | ((i & 16) >> 1)]);
  dump.upload({ bp: bp + 40 }, colors === 16 ? [0, 0, 8, 2] : [0, 0, 16, 16], words(laidOut.map(word)));
  return { tbp: bp, tbw: 2, psm, tw: 5, th: 5, tcc: 1, cbp: bp + 40, cld: 1 };
}

/** With `junk`, what the draw does not use is random. */
function stateOf(draw, style, junk = () => 0) {
  const { alpha, aref, fog, texture } = draw;
  const own = {
    FRAME: { fbp: style.frame, fbw: 4 }, ZBUF: { zbp: style.z, psm: 1, zmsk: draw.zmsk ?? 0 }, XYOFFSET: { x: 16 * style.offset[0], y: 16 * style.offset[1] }, SCISSOR: { x1: WIDTH - 1, y1: HEIGHT - 1 },
    TEST: { ate: aref !== undefined, atst: aref ? 5 : junk(8), aref: aref ?? junk(256), afail: aref ? 0 : junk(4), datm: junk(2), zte: 1, ztst: draw.ztst ?? 2 },
    ALPHA: alpha ? { fix: junk(256), ...alpha } : { a: junk(3), b: junk(3), c: junk(3), d: junk(3), fix: junk(256) },
    TEX1: { mmag: texture ? !draw.isFlat : junk(2), l: junk(4), k: junk(4096) }, CLAMP: { minu: junk(32), maxv: junk(32) }, MIPTBP1: { tbp1: junk(16384) },
  };
  return {
    ...Object.fromEntries(Object.entries(own).map(([name, fields]) => [name + style.context, fields])),
    FOGCOL: { rgb: fog ?? junk(1 << 24) }, COLCLAMP: { on: alpha ? !draw.wraps : !junk(2) }, TEXA: { ta0: junk(256) }, DIMX: { row0: junk(8) },
  };
}

function writeDraw(dump, draw, style, random) {
  const prim = { iip: !draw.sprites, tme: Boolean(draw.texture), fge: draw.fog !== undefined, abe: Boolean(draw.alpha), fst: Boolean(draw.isFlat), ctxt: style.context !== '' };
  const place = (vertices) => vertices.map((v) => ({ ...v, x: v.x + style.offset[0], y: v.y + style.offset[1], ...(random && !prim.fge && { f: random(256) }) }));
  const begin = () => {
    const TEX0 = draw.texture ? sendTexture(dump, draw.texture, style.slots[random?.(style.slots.length) ?? 0], random) : { tbp: random?.(16384) ?? 0 };
    dump.set({ ...stateOf(draw, style, random), [`TEX0${style.context}`]: TEX0 });
  };
  if (draw.sprites || !random) {
    begin();
    for (const [type, lists] of [[SPRITE, draw.sprites], [STRIP, draw.strips], [FAN, draw.fans], [TRIANGLE, draw.triangles && [draw.triangles.flat()]]])
      for (const list of lists ?? []) dump.draw({ ...prim, type }, place(list));
    return;
  }
  const all = trianglesOf(draw).flatMap((triangle) => (triangle.some(({ x }) => x < 0) ? clipped(triangle, draw.clippedAlpha) : [triangle]));
  while (all.length) {
    begin();
    dump.draw({ ...prim, type: TRIANGLE }, place(all.splice(0, 5 + random(60)).flatMap((triangle) => (random(2) ? [triangle[1], triangle[2], triangle[0]] : triangle))));
  }
}

/** Each frame is drawn off screen and copied. With `random`, it is disguised in every harmless way at once. */
export function dumpOf(frames, random) {
  const style = random
    ? { frame: 100 + random(50), z: 200 + random(50), shown: 300 + random(20), slots: each(3, (i) => 13000 + 96 * i + random(8)), offset: [1000 + random(500), 1000 + random(500)], context: '_2' }
    : { ...PLAIN, offset: [1920, 1952] };
  const dump = new Dump({ hasState: false }).set({ PRMODECONT: { ac: 1 } });
  for (const draws of frames) {
    for (const draw of draws) writeDraw(dump, draw, style, random);
    dump.set({ ...stateOf({ ztst: 1, zmsk: true }, { ...PLAIN, frame: style.shown }), TEX0: { tbp: 32 * style.frame, tbw: 4, tw: 8, th: 8, tfx: 1 } }).blit(WIDTH, HEIGHT);
    dump.vsync(showing({ fbp: style.shown, fbw: 4, width: WIDTH, height: HEIGHT }));
  }
  return dump.bytes;
}

const changing = (isIt, change) => (draws) => draws.flatMap((draw, i) => (isIt(draw, i) ? change(draw) : draw));
const isA = (what) => (draw) => draw.what === what;
const withTexture = (texture, change) => changing((draw) => draw.texture?.palette[0].join() === texture.palette[0].join(), (draw) => ({ ...draw, texture: change(draw.texture) }));

/** Each gives a change to every frame, and what must be said of it. Prop n is draw 21 + n. */
export const FAULTS = {
  'most geometry missing': (random, _, kept = 3 + random(10)) => [changing((draw, i) => i > kept && i < 45, () => []), { kind: 'missing' }],
  'a draw missing': (random, _, n = 21 + random(24)) => [changing((draw, i) => i === n, () => []), { kind: 'missing', text: `draw ${n} is missing, with 24 triangles` }],
  'a fan cut short': (random, _, kept = 50 + random(40)) => [changing(isA('glow'), (draw) => asTriangles(draw, (all) => all.slice(0, kept))), { kind: 'missing', text: `draw 45 lacks ${96 - kept} of its 96 triangles` }],
  "four of terrain's five passes missing": () => [changing(isA('layer'), () => []), { kind: 'missing' }],
  'a draw too many': (random, _, n = 21 + random(24)) => [changing((draw, i) => i === n, (draw) => [draw, asTriangles(draw, (all) => all.map((triangle) => triangle.map((v) => ({ ...v, y: v.y + 9, z: 50000 }))))]), { kind: 'extra' }],
  'two draws swapped': () => [(draws) => [...draws.slice(0, -2), draws.at(-1), draws.at(-2)], { kind: 'order' }],
  'FIX ignored': () => [changing((draw) => draw.alpha?.fix === 93, (draw) => ({ ...draw, alpha: { ...draw.alpha, fix: 0 } })), { kind: 'state', field: 'ALPHA.FIX', text: 'ALPHA.FIX is 0, was 93, in 6 draws from draw 22' }],
  'COLCLAMP ignored': () => [changing(() => true, (draw) => ({ ...draw, wraps: true })), { kind: 'state', field: 'COLCLAMP.CLAMP' }],
  'fog left off': () => [changing(isA('prop'), (draw) => ({ ...draw, fog: undefined })), { kind: 'state', field: 'PRIM.FGE' }],
  'alpha at clipped vertices': () => [changing(() => true, (draw) => ({ ...draw, clippedAlpha: 128 })), { kind: 'vertices', attributes: ['alpha'], was: 64, is: 128 }],
  'vertices off by 1/16 pixel': (random, _, n = 21 + random(25)) => [
    changing((draw, i) => i === n, (draw) => asTriangles(draw, (all) => all.map((triangle) => triangle.map((v) => ({ ...v, x: v.x + 1 / 16 }))))), { kind: 'vertices', attributes: ['position'], most: 0.0625 }],
  'a wrong palette entry': (random, [first], { texture } = first[21 + random(24)]) => [
    withTexture(texture, (old) => ({ ...old, palette: old.palette.map((color, i) => (i === old.indices[330] ? [255, 0, 255, 128] : color)) })), { kind: 'texture' }],
  'a texture sent upside down': (random, [first], { texture } = first[21 + random(24)]) => [withTexture(texture, (old) => ({ ...old, indices: [...old.indices].reverse() })), { kind: 'texture' }],
};
