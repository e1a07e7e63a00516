// The recorder's dumps, against the same commands in dumps that the tests write by themselves.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { test } from 'node:test';

import { startDaemon } from '../http/support/daemon.js';
import { gameFrame } from '../http/support/game.js';
import { Dump, MEMORY, PSM, SPRITE, USUAL, addressOf, bitsOf, longs, memoryOf, showing, tag, valueOf, word, words } from '../http/support/gs.js';
import { GREEN, RED } from '../http/support/maps.js';
import { seeded } from '../http/support/port.js';
import { range } from '../http/support/replay.js';
import { Workspace } from './support/client.js';

const STRICT = ['-pedantic', '-Wall', '-Wextra', '-Wconversion', '-Wshadow', '-Werror', '-I.', ...(process.env.SANITIZE ? [`-fsanitize=${process.env.SANITIZE}`] : [])];
const daemon = await startDaemon();
const space = new Workspace();
execFileSync('cc', ['-std=c99', ...STRICT, '-o', space.path('recording'), 'tests/client/support/recording.c']);

const call = (letter, numbers = [], data = Buffer.alloc(0)) => Buffer.concat([longs([letter.charCodeAt(0), data.length, ...numbers, ...Array(8 - numbers.length).fill(0)]), data]);
const writes = (registers) => Object.entries(registers).map(([name, fields]) => call('w', [addressOf(name), valueOf(name, fields)]));
const BEGIN = [call('o'), ...writes(USUAL), call('s', [0, 1, 0, 64, 32])];
const VSYNC = call('v');
const box = (color, x) => [...writes({ PRIM: { type: SPRITE }, RGBAQ: { rgba: word(color) }, XYZ2: { x: 16 * x } }), ...writes({ XYZ2: { x: 16 * x + 64, y: 64 } })];

/** Gives what closing returned. The shell's words come first. */
const record = (calls, { file = space.path('out.gs'), shell = '' } = {}) =>
  spawnSync('bash', ['-c', `${shell} exec "$@"`, '-', space.path('recording'), file], { input: Buffer.concat(calls), encoding: 'utf8' }).stdout.trim();

async function assertPlaysAs(dump, step = 0) {
  const [ours, theirs] = [await daemon.put('recorded', space.read('out.gs')), await daemon.put('expected', dump.bytes)];
  assert.deepEqual([ours.steps, ours.warnings], [theirs.steps, []]);
  assert.deepEqual(await daemon.hashes('recorded', { step }), await daemon.hashes('expected', { step }));
  assert.ok((await memoryOf(daemon, 'recorded', { step })).equals(await memoryOf(daemon, 'expected', { step })));
}

test('the example, as C and as C++, draws what its source says; and its slip is named', async () => {
  const tile = words(range(256, (i) => ((i ^ (i >> 4)) & 8 ? 0x80306090 : 0x80a0c0e0)));
  const dump = new Dump({ registers: { FRAME: { fbp: 50, fbw: 5 }, SCISSOR: { x1: 319, y1: 223 }, ALPHA: { b: 1, c: 2, d: 1, fix: 93 }, TEX0: { tbp: 9000, tbw: 1, tw: 4, th: 4 } } });
  for (const frame of range(4)) {
    dump.upload({ bp: 9000 }, [0, 0, 16, 16], tile).draw({ type: SPRITE, tme: 1, fst: 1 }, [{ x: 0, y: 0 }, { x: 320, y: 224, u: 160, v: 112 }]);
    dump.sprite([40 + 20 * frame, 60, 160 + 20 * frame, 160], { color: [0, 128, 255] }, { abe: 1 }).vsync(showing({ fbp: 50, fbw: 5, width: 320, height: 224 }));
  }
  space.write('console.gs', dump.bytes);
  for (const [compiler, flags, code, said] of [
    ['cc', ['-std=c99'], 0, /^steps 0 to 3 .* draw the same .*\n$/], ['c++', ['-std=c++11', '-xc++'], 0, /draw the same .*\n$/],
    ['cc', ['-DSLIP'], 1, /\n +12000 px {2}state +ALPHA.FIX is 0, was 93, in draw 1\n$/],
  ]) {
    execFileSync(compiler, [...flags, ...STRICT, '-o', space.path('example'), 'clients/recorder/example.c']);
    execFileSync(space.path('example'), [space.path('port.gs')]);
    assert.match((await space.run(code, 'drawdiff console.gs port.gs')).out, said);
  }
});

test('GIF data may be cut anywhere', async () => {
  const dump = gameFrame().send([tag(1, 1, [0, 5, 5]), longs([SPRITE, 0, 0x400040, 0])]).send([tag(0, 2), tag(0, 0)]);
  const stream = Buffer.concat(dump.parts.slice(3).filter((_, i) => i % 3 === 2));
  dump.vsync();
  for (const seed of range(4)) {
    const [random, calls] = [seeded(seed), [...BEGIN]];
    for (let at = 0, size; at < stream.length; at += size) calls.push(call('g', [1 + (seed % 3)], stream.subarray(at, at + (size = 16 * random(2 + 8 ** seed)))));
    assert.equal(record([...calls, VSYNC]), 'no error');
    await assertPlaysAs(dump);
  }
});

test("pixels may be interrupted by another path, and a tag's registers may not", async () => {
  const pixels = words(range(64, (i) => 0x80000000 + 4 * i));
  const transfer = writes({ BITBLTBUF: { dbw: 1 }, TRXPOS: { dy: 8 }, TRXREG: { w: 8, h: 8 }, TRXDIR: {} });
  const parts = [Buffer.concat([tag(16, 2), pixels.subarray(0, 96)]), pixels.subarray(96)].map((part) => call('g', [3], part));
  assert.equal(record([...BEGIN, ...transfer, parts[0], ...box(RED, 20), parts[1], VSYNC]), 'no error');
  await assertPlaysAs(new Dump().sprite([20, 0, 24, 4], { color: RED }).upload({ bp: 0 }, [0, 8, 8, 8], pixels).vsync());
  assert.match(record([...BEGIN, call('g', [1], tag(2, 0, [0xe])), parts[0]]), /interrupted/);
});

test('uploads of every format and of any size arrive', async () => {
  const random = seeded(1);
  const [dump, calls] = [new Dump(), [...BEGIN]];
  for (const [i, psm] of Object.values(PSM).entries()) {
    const rect = i ? [8, 2, 6, 3] : [0, 0, 512, 300];
    const pixels = Buffer.from(range((rect[2] * rect[3] * bitsOf(psm)) / 8, () => random(256)));
    dump.upload({ bp: 1024 * i, bw: 8, psm }, rect, Buffer.alloc(0));
    for (let at = 0; at < pixels.length; at += 65536) dump.image(pixels.subarray(at, at + 65536));
    calls.push(call('u', [1024 * i, 8, psm, ...rect], pixels));
  }
  assert.equal(record([...calls, VSYNC]), 'no error');
  await assertPlaysAs(dump.vsync());
});

test('it can start in the middle of a game', async () => {
  const memory = words(range(MEMORY / 4, (i) => i * 2654435761));
  const own = {
    PRMODECONT: {}, PRIM: { type: SPRITE }, PRMODE: { tme: 1, fst: 1, fge: 1, abe: 1, ctxt: 1 }, RGBAQ: { rgba: word([200, 90, 40, 70]) }, UV: { u: 48 }, FOG: { f: 99 }, FOGCOL: { rgb: 0x203040 }, TEXA: { ta0: 50 },
    COLCLAMP: { on: 1 }, FRAME_2: { fbw: 1 }, ZBUF_2: { zbp: 8, zmsk: 1 }, SCISSOR_2: { x0: 3, x1: 40, y1: 31 }, XYOFFSET_2: { x: 32 }, TEST_2: { zte: 1, ztst: 1 },
    ALPHA_2: { b: 1, d: 1 }, TEX0_2: { tbp: 900, tbw: 1, psm: 1, tw: 3, th: 3, tcc: 1 }, TEX1_2: { mmag: 1 }, CLAMP_2: { wms: 1 }, TRXREG: { w: 8, h: 8 },
  };
  const registers = range(0x63, (address) => Object.entries(own).reduce((value, [name, fields]) => (addressOf(name) === address ? valueOf(name, fields) : value), 0));
  const corners = [['XYZ2', { x: 64 }], ['UV', { u: 300, v: 200 }], ['XYZ2', { x: 900, y: 400 }]];
  const dump = new Dump({ memory }).set({ PRMODECONT: {}, ...own }).set(corners).vsync();
  const start = call('o', [], Buffer.concat([longs(registers), dump.parts.at(-2), memory]));
  assert.equal(record([start, ...corners.flatMap(([name, fields]) => writes({ [name]: fields })), VSYNC]), 'no error');
  await assertPlaysAs(dump);
});

test('a crash loses only the draw in hand', async () => {
  assert.equal(record([...BEGIN, VSYNC, ...box(RED, 0), ...box(GREEN, 8), call('!')]), '');
  const { steps, warnings } = await daemon.put('crashed', space.read('out.gs'));
  assert.deepEqual([steps, warnings.length], [2, 1]);
  assert.deepEqual((await daemon.shot('crashed', { step: 1 })).where(([r, g]) => r || g).length, 16);
});

test('a failure is an error value, and what came before it plays', async () => {
  const frames = range(99).flatMap(() => [...box(RED, 0), VSYNC]);
  assert.match(record([...BEGIN, ...frames], { file: '/dev/full' }), /could not be written/);
  assert.match(record([...BEGIN, ...frames], { file: space.path('no/such.gs') }), /could not be opened/);
  assert.match(record(frames), /not open/);
  assert.match(record([...BEGIN, ...frames], { shell: "trap '' XFSZ; ulimit -f 4200;" }), /could not be written/);
  assert.equal((await daemon.put('partial', space.read('out.gs'))).steps, 12);
  for (const mistake of [call('g', [1], Buffer.alloc(15)), call('g', [4], Buffer.alloc(16)), call('u', [0, 1, 5, 0, 0, 1, 1]), call('s', [0, 1, 0, 0, 32]), call('w', [256])]) {
    assert.match(record([...BEGIN, VSYNC, mistake, ...frames]), /out of range/);
    assert.equal((await daemon.put('partial', space.read('out.gs'))).steps, 1);
  }
});
