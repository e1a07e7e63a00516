// The commands that look into a dump, on a file and with no daemon; and suites of many dumps.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';

import { zipOf } from '../http/support/files.js';
import { gameFrame } from '../http/support/game.js';
import { Dump, MEMORY, savestateOf, showing } from '../http/support/gs.js';
import { Workspace } from './support/client.js';

const game = (look) => gameFrame(gameFrame(new Dump({ screenshot: [1, 1, Buffer.alloc(4)] }), look).vsync(), { shade: 9 }).vsync().bytes;
const NAME = 'my game é.GS';
const space = new Workspace({ [NAME]: game() });
const run = (command, flags = '', code = 0) => space.run(code, [command, NAME, ...flags.split(' ').filter(Boolean)]);
const linesOf = ({ out }) => out.trimEnd().split('\n');

test('each table fits a terminal', async () => {
  for (const [command, flags] of [['info'], ['draws'], ['textures'], ['pixel', '5 3']])
    for (const line of linesOf(await run(command, flags))) assert.ok(line.length <= 100, line);
});

test('info has the steps, the census and the screenshot', async () => {
  const { out } = await run('info');
  assert.match(out, /a dump map, 64 x 32, steps 0 to 1/);
  assert.match(out, /textures +PSMCT32: 2, PSMT4: 2/);
  assert.match(out, /^ +1 +4 +9 +2 +128 +1 +1 +0$/m);
  assert.equal((await run('info', '--json')).json().totals[1].draws, 4);
  assert.match((await run('info', '--screenshot seen.png')).err, /no reference/);
  assert.equal(space.read('seen.png').toString('latin1', 1, 4), 'PNG');
  assert.match((await run('info', '--step 2', 2)).err, /0 to 1/);
});

test('draws has a line for each, which grep finds by its format', async () => {
  const lines = linesOf(await run('draws', '--step 1'));
  assert.equal(lines.length, 1 + 4);
  assert.deepEqual(lines.filter((line) => line.includes('PSMT4')).map((line) => line.trim().split(/ +/)), [['1', 'sprite', '1', '128', 'PSMCT32@640', 'PSMT4', '16x8@14000', '-']]);
  assert.equal(linesOf(await run('draws', '--all')).length, 1 + 8);
  assert.match((await run('draws', '--draw 2')).out, /ALPHA +A=0 B=1 C=2 D=1 FIX=93/);
  assert.deepEqual((await run('draws', '--register PRIM.TME=1 --register TEX0.PSM=PSMT4 --json')).json().events.map(({ draw }) => draw), [1]);
  assert.match((await run('draws', '--draw 4', 2)).err, /0 to 3/);
});

test('draws goes through every page', async () => {
  const dump = new Dump();
  for (let i = 0; i < 2100; i++) dump.set({ SCISSOR: { x1: 10 + (i % 2), y1: 9 } }).sprite([0, 0, 2, 2]);
  space.write('many.gs', dump.vsync().bytes);
  const { count, events } = (await space.run(0, 'draws many.gs --json')).json();
  assert.deepEqual([count, events.length, events[2099].draw, events[2099].pixels], [2100, 2100, 2099, 4]);
});

test('textures lists them, and saves them as a folder or an archive', async () => {
  const { textures } = (await run('textures', '--json -o art')).json();
  assert.deepEqual(textures.map(({ psm, draws }) => [psm, draws]), [['PSMT4', [1]], ['PSMCT32', [3]]]);
  assert.deepEqual(space.list('art'), [...textures.map(({ name }) => name), 'textures.json'].sort());
  await run('textures', '-o art.tar');
  assert.ok(execFileSync('tar', ['-xOf', space.path('art.tar'), textures[0].name]).equals(space.read(`art/${textures[0].name}`)));
  assert.match((await run('textures')).out, new RegExp(`${textures[0].name} +PSMT4 16x8@14000 +1`));
});

test('pixel goes from the draws through the copy to the colour', async () => {
  const lines = linesOf(await run('pixel', '4 2 --step 1'));
  assert.deepEqual(lines.slice(1, -1).map((line) => line.split(/ +/).slice(0, 3).join(' ')), ['draw 0 written', 'draw 1 written', 'draw 3 copy']);
  assert.match(lines.at(-1), /pixel 4,2: colour 0,9,255,\d+, depth 9, fog 255, id 2/);
  assert.equal((await run('pixel', '4 2 --follow false --json')).json().fragments.length, 1);
  assert.match((await run('pixel', '64 2', 2)).err, /0 to 63/);
  assert.match((await run('pixel', '4', 2)).err, /usage/);
});

test('cut writes a dump, packed as its name says', async () => {
  const { bytes } = await run('shot', '--step 1 --format raw -o -');
  for (const [name, unpack] of [['part.gs', 'cat'], ['part.gs.xz', 'xzcat'], ['part.GS.ZST', 'zstdcat']]) {
    await run('cut', `--from 1 --to 1 -o ${name}`);
    assert.ok(execFileSync(unpack, { input: space.read(name), maxBuffer: 2 * MEMORY }).equals(space.read('part.gs')), name);
    assert.ok((await space.run(0, `shot ${name} --format raw -o -`)).bytes.equals(bytes), name);
  }
  assert.match((await run('cut', '--from 1', 2)).err, /-o part.gs/);
});

test('a shot of saved memory warns', async () => {
  space.write('stale.gs', new Dump().sprite([0, 0, 9, 9]).vsync(showing({ fbp: 5 })).vsync().bytes);
  assert.match((await space.run(0, 'shot stale.gs -o stale.png')).err, /saved memory.*step 1 is the first/);
  assert.equal((await space.run(0, 'shot stale.gs --step 1 -o stale.png')).err, '');
});

test('a suite names a folder or a glob of dumps, and a failure names the draw and not its copy', async () => {
  const files = { 'dumps/a.gs': game(), 'dumps/jeux é/B.GS.ZST': execFileSync('zstd', { input: game() }), 'dumps/slot.p2s': zipOf(savestateOf(Buffer.alloc(MEMORY))), 'dumps/notes.txt': 'no dump' };
  const suite = new Workspace({ ...files, 'suite.json': { name: 'emulator', shots: [{ map: 'dumps' }, { name: 'late', map: 'dumps/*.gs', step: 1 }] } });
  assert.deepEqual(Object.keys((await suite.check(0, '--update')).shots), ['a.gs', 'jeux é/B.GS.ZST', 'slot.p2s', 'late/a.gs']);
  suite.write('dumps/a.gs', game({ color: [0, 250, 0] }));
  const { shots } = await suite.check(1);
  assert.deepEqual(Object.values(shots).map(({ status }) => status), ['changed', 'passed', 'passed', 'passed']);
  assert.deepEqual(shots['a.gs'].causes.map(({ object }) => object), ['draw 2']);
  suite.write('suite.json', { shots: [{ map: 'dumps/*.xz' }] });
  await suite.refuses('check suite.json', /no dump is found at "dumps\/\*\.xz"/);
});
