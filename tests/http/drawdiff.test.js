// /v1/drawdiff on small maps, whose pixels can be counted by arithmetic.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { startDaemon } from './support/daemon.js';
import { gameFrame } from './support/game.js';
import { Dump, showing } from './support/gs.js';
import { BLUE, GREEN, RED, WHITE, drawMap, scene, sprite, texture, wall } from './support/maps.js';
import { dumpOf, frameOf, seeded } from './support/port.js';
import { range } from './support/replay.js';

const daemon = await startDaemon();

async function compare(a, b, fields = {}) {
  await daemon.put('a', a);
  await daemon.put('b', b);
  return (await daemon.ok('POST', '/v1/drawdiff', { a: 'a', b: 'b', ...fields })).json();
}

const brief = ({ differences }) => differences.map(({ kind, pixels, text }) => [kind, pixels, text]);
const sized = (draws, more) => drawMap(draws, { width: 32, height: 32, ...more });
const box = (rect, color, stages) => sprite(rect, { color }, stages);

test('differences come in the order of their pixels, and those that change none are last', async () => {
  const blended = (fix) => box([0, 0, 4, 4], RED, { blend: { c: 'fix', fix } });
  const hidden = box([20, 20, 24, 24], BLUE);
  const cover = box([16, 16, 32, 32], WHITE);
  const found = await compare(sized([blended(93), box([8, 0, 18, 10], GREEN), hidden, cover]), sized([blended(0), cover]), { details: true });
  assert.deepEqual(brief(found), [['missing', 100, '2 draws from draw 1 are missing, with 2 sprites'], ['state', 16, 'ALPHA.FIX is 0, was 93, in draw 0']]);
  assert.deepEqual(found.differences.map(({ a }) => a.box), [[8, 0, 16, 24], [0, 0, 4, 4]]);
  assert.deepEqual([found.differences[1].a.state['ALPHA.FIX'], found.differences[1].b.state['ALPHA.FIX'], found.differences[0].b], [93, 0, null]);
  assert.deepEqual(found.rows.map(({ a, b, differences }) => [a, b, differences]), [[0, 0, [1]], [1, null, [0]], [2, null, [0]], [3, 1, []]]);
  assert.deepEqual(found.differences[1].b.outline, [[0, 0, 4, 0, 4, 4, 0, 4]]);
  const unseen = await compare(sized([hidden, cover, blended(93)]), sized([cover, blended(90)]));
  assert.deepEqual(brief(unseen).map((row) => row.slice(0, 2)), [['state', 16], ['missing', 0]]);
});

test('what is extra or out of order is named as such', async () => {
  const [left, right, far] = [box([0, 0, 8, 8], RED), box([4, 0, 12, 8], GREEN), box([20, 20, 24, 24], BLUE)];
  assert.deepEqual(brief(await compare(sized([left, right]), sized([left, far, right]))), [['extra', 16, 'in B, draw 1 is extra, with 1 sprite']]);
  assert.deepEqual(brief(await compare(sized([far, left, right]), sized([far, right, left]))).map((row) => row.slice(0, 2)), [['order', 32]]);
});

test('vertices are exact unless a tolerance allows for them', async () => {
  const textures = { t: texture(2, [RED, GREEN, BLUE, WHITE]) };
  const mapWith = (change) => sized([{
    prim: 'triangles', texture: { source: 't' }, depth: {},
    vertices: [{ x: 1, y: 1, z: 50, u: 0, v: 0, color: [99, 99, 99, 128], ...change }, { x: 30, y: 2, z: 50, u: 2, v: 0 }, { x: 3, y: 30, z: 50, u: 0, v: 2 }],
  }], { textures });
  for (const [change, attribute, tolerance, by] of [
    [{ x: 1.0625 }, 'position', 'position_tolerance', 0.0625], [{ color: [101, 99, 99, 128] }, 'color', 'color_tolerance', 2],
    [{ u: 0.5 }, 'texels', 'texel_tolerance', 0.5], [{ z: 53 }, 'z', 'z_tolerance', 3],
  ]) {
    const { differences } = await compare(mapWith({}), mapWith(change), { [tolerance]: by / 2 });
    assert.deepEqual(differences.map(({ kind, attributes, most }) => [kind, attributes, most]), [['vertices', [attribute], by]]);
    assert.deepEqual(brief(await compare(mapWith({}), mapWith(change), { [tolerance]: by })), [], tolerance);
  }
});

test('a texture differs only where it is sampled', async () => {
  const mapWith = (texels) => sized([sprite([0, 0, 8, 8], {}, { texture: { source: 't' } }, [0, 0, 2, 2])], { textures: { t: texture(2, texels) } });
  assert.deepEqual(brief(await compare(mapWith([RED, GREEN, BLUE, WHITE]), mapWith([RED, GREEN, BLUE, RED]))),
    [['texture', 16, 'the texture differs in 1 texel: 1,1 is 255,0,0,128, was 255,255,255,128, in draw 0']]);
  const found = await compare(gameFrame().vsync().bytes, gameFrame(new Dump(), { shade: 41 }).vsync().bytes);
  assert.deepEqual(found.differences.map(({ kind, pixels, a }) => [kind, pixels, a.draw]), [['texture', 128, 1]]);
  assert.match(found.differences[0].text, /palette entry 0 is 0,41,255,8, was 0,40,255,8/);
});

test('a map means the same as each of its other forms', async () => {
  await daemon.put('port', dumpOf([frameOf(7, 0)], seeded(7)));
  for (const [map, fields] of [['port', {}], ['lighthouse', { step: 0 }], ['rooms', {}], ['dungeon', { step: 0 }]]) {
    await daemon.put('listed', await daemon.drawlist(map, fields));
    const found = (await daemon.ok('POST', '/v1/drawdiff', { a: map, b: 'listed', step: 0, offset: 0 })).json();
    assert.deepEqual([brief(found), found.unexplained_pixels], [[], 0], map);
  }
});

test("a scene's draws go by their objects' names", async () => {
  const hall = (color) => scene([wall('wall', 2000), wall('crate', 1000, color, { scale: 0.25 })], { width: 64, height: 64 });
  const [first, ...rest] = (await compare(hall(RED), hall(GREEN))).differences;
  assert.deepEqual([first.kind, first.attributes, rest], ['vertices', ['color'], []]);
  assert.match(first.text, /in draw \d \(crate\)$/);
  assert.equal(first.pixels, (await daemon.shot('b')).where(([r, g]) => g > r).length);
});

function walking(first, count, faulty = -1) {
  const dump = new Dump();
  for (const step of range(count, (i) => first + i))
    dump.sprite([0, 0, 64, 32], { color: BLUE }).sprite([step % 50, step / 50, (step % 50) + 4, step / 50 + 4], { color: step === faulty ? GREEN : RED }).vsync();
  return dump.bytes;
}

test('the offset is found among a thousand steps, either way', async () => {
  const [long, short] = [walking(0, 1000), walking(147, 4)];
  assert.deepEqual(await compare(short, long), { offset: 147, step: 3, differences: [], unexplained_pixels: 0, steps: [0, 3], compared: [0, 3], next: null });
  assert.equal((await compare(long, short)).offset, -147);
  assert.equal((await compare(short, long, { offset: 35 })).differences[0].kind, 'vertices');
});

test('steps are compared some at a time, up to the first in which a difference shows', async () => {
  const first = await compare(walking(0, 60), walking(0, 60, 40));
  assert.deepEqual([first.differences, first.compared, first.next], [[], [0, 31], 32]);
  const second = await compare(walking(0, 60), walking(0, 60, 40), { offset: 0, from: 32 });
  assert.deepEqual([second.step, second.differences[0].pixels, second.next], [40, 16, null]);
});

test('pictures that differ for a reason outside the draws are owned up to', async () => {
  const shown = (x) => new Dump().sprite([0, 0, 8, 8], { color: RED }).vsync(showing({ x, width: 32 })).bytes;
  const found = await compare(shown(0), shown(2));
  assert.deepEqual([found.differences, found.unexplained_pixels], [[], 16]);
});

test('a mistake names its field and its side', async () => {
  await compare(walking(0, 2), walking(0, 3));
  await daemon.refuses(404, /^b: .*nowhere/, 'GET', '/v1/drawdiff?a=a&b=nowhere');
  for (const [query, detail] of [['a=a', /\bb\b/], ['a=a&b=b&step=2', /step.*0 to 1/], ['a=a&b=b&offset=3', /offset.*-1 to 2/], ['a=a&b=b&z_tolerance=-1', /z_tolerance/], ['a=a&b=b&ofset=1', /offset/]])
    await daemon.refuses(400, detail, 'GET', `/v1/drawdiff?${query}`);
});
