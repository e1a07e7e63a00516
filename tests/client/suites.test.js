// refshot check, with references in files.
import assert from 'node:assert/strict';
import { existsSync, rmSync, statSync } from 'node:fs';
import { test } from 'node:test';

import { PNG } from 'pngjs';

import { startDaemon } from '../http/support/daemon.js';
import { encodePng } from '../http/support/files.js';
import { BLUE, FOCAL, drawMap, grey, wall } from '../http/support/maps.js';
import { MOVED, Workspace, hall, hallSuite } from './support/client.js';

async function approved(map = hall(), suite = hallSuite()) {
  const space = new Workspace({ 'hall.json': map, 'suite.json': suite });
  await space.check(0, '--update');
  return space;
}

async function verdictAfter(before, after, suite) {
  const space = await approved(before, suite);
  space.write('hall.json', after);
  return (await space.check(1)).shots.hall;
}

const causesOf = ({ causes }) => causes.map(({ object, change }) => `${object} ${change}`);

test('a failed check leaves candidates and differences, and approving draws nothing', async () => {
  const space = new Workspace({ 'hall.json': hall(), 'suite.json': hallSuite() });
  assert.equal((await space.check(1)).shots.hall.status, 'new');
  assert.ok(!existsSync(space.path('refs')));
  await space.run(0, 'approve suite.json');
  await space.check(0);
  space.write('hall.json', hall(MOVED));
  assert.match((await space.run(1, 'check suite.json')).out, /^changed +hall: \d+ pixels; crate moved 20 cm; crate moved \(\d+\), wall uncovered; the map differs$/m);
  assert.deepEqual(space.list('refshot-out/differences'), ['hall.png']);
  const candidate = space.read('refshot-out/candidates/hall.png');
  rmSync(space.path('hall.json'));
  await space.run(0, 'approve suite.json');
  assert.deepEqual(space.read('refs/hall.png'), candidate);
  space.write('hall.json', hall(MOVED));
  await space.check(0);
});

test('a candidate that a later check has outdated cannot be approved', async () => {
  const space = await approved();
  space.write('hall.json', hall(MOVED));
  await space.check(1);
  space.write('hall.json', hall());
  await space.check(0);
  assert.deepEqual((await space.run(0, 'approve suite.json --json')).json().names, []);
});

test('--update rewrites only the references whose pixels changed', async () => {
  const space = await approved(hall(), hallSuite([{ name: 'hall' }, { name: 'bare', hide: ['crate'] }]));
  const inodes = () => space.list('refs').map((name) => statSync(space.path(`refs/${name}`)).ino);
  const before = inodes();
  space.write('hall.json', hall(MOVED));
  assert.deepEqual((await space.check(0, '--update')).counts, { passed: 1, changed: 0, new: 0, error: 0, updated: 1 });
  assert.deepEqual(inodes().map((inode, i) => inode === before[i]), [true, true, false, false]);
});

test('a move is measured and placed', async () => {
  const verdict = await verdictAfter(hall(), hall(MOVED));
  const edge = (centimetres) => Math.ceil(64 + (centimetres * FOCAL) / 4 / 1000);
  const [x, , width, height] = verdict.box;
  assert.deepEqual([x, x + width], [edge(-50), edge(70)]);
  assert.equal(verdict.different, (edge(-30) - edge(-50) + edge(70) - edge(50)) * height);
  assert.deepEqual(verdict.causes[0], { object: 'crate', change: 'moved', pixels: verdict.different, box: verdict.box });
  assert.deepEqual(verdict.differs, ['map']);
});

test('appearing, vanishing and shading are told apart, though ids shift', async () => {
  assert.deepEqual(causesOf(await verdictAfter(hall(null), hall())), ['crate appeared', 'wall covered']);
  assert.deepEqual(causesOf(await verdictAfter(hall(), hall(null))), ['crate vanished', 'wall uncovered']);
  const repainted = hall({ mesh: wall('', 1000, BLUE).mesh });
  repainted.objects.unshift(wall('unseen', 3000, grey(9), { scale: 0.1 }));
  assert.deepEqual(causesOf(await verdictAfter(hall(), repainted)), ['crate shading']);
});

test('a fog colour off by 8 fails by default and blames fog; a perceptual threshold misses it', async () => {
  const foggy = (red) => hall({}, { fog: { near: 100, far: 2500, near_rate: 0, far_rate: 90, color: [red, 100, 100] } });
  const space = await approved(foggy(100));
  space.write('hall.json', foggy(108));
  const verdict = (await space.check(1)).shots.hall;
  assert.deepEqual(causesOf(verdict), ['null fog', 'wall fog', 'crate fog']);
  assert.match(verdict.summary, /fog changed on background, wall and 1 more/);
  space.write('suite.json', hallSuite([{ name: 'hall', compare: { threshold: 0.2 } }]));
  await space.check(0);
});

test('a changed request is named, as are both sizes', async () => {
  const space = await approved(hall(), hallSuite([{ name: 'hall', width: 640, height: 448 }]));
  space.write('suite.json', hallSuite([{ name: 'hall', width: 640, height: 447 }]));
  assert.match((await space.check(1)).shots.hall.summary, /^640 x 447, but the reference is 640 x 448; .*the request differs$/);
  assert.equal(PNG.sync.read(space.read('refshot-out/differences/hall.png')).height, 448);
});

test('masks by object and by rectangle, and allowances', async () => {
  const space = await approved();
  space.write('hall.json', hall(MOVED));
  const { box, different } = (await space.check(1)).shots.hall;
  const rules = [[0, { masks: ['crate'] }], [0, { masks: [box] }], [1, { masks: [[0, 0, 64, 112]] }], [0, { tolerance: 200 }],
    [1, { tolerance: 199 }], [0, { max_pixels: different }], [1, { max_pixels: different - 1 }], [2, { masks: ['crat'] }]];
  for (const [code, compare] of rules) {
    space.write('suite.json', hallSuite([{ name: 'hall', compare }]));
    await space.check(code);
  }
});

test('a renamed shot is one new and one orphan, which prunes after a dry run', async () => {
  const shots = Array.from({ length: 10 }, (_, i) => ({ name: `views/é ${i}`, fov: 30 + i }));
  const space = await approved(hall(), hallSuite(shots));
  shots[3].name = 'renamed';
  space.write('suite.json', hallSuite(shots));
  const { counts, orphans } = await space.check(1);
  assert.deepEqual([counts.passed, counts.new, orphans], [9, 1, ['views/é 3']]);
  assert.match((await space.run(0, 'prune suite.json --dry-run')).out, /would be removed views\/é 3/);
  assert.equal(space.list('refs/views').length, 20);
  await space.run(0, 'prune suite.json');
  assert.equal(space.list('refs/views').length, 18);
});

test('matrices, filters and shards', async () => {
  const cameras = { near: { eye: [0, 0, -500], target: [0, 0, -1000] }, far: { eye: [0, 0, 0], target: [0, 0, -1] } };
  const shot = { name: 'm', steps: { to: 4, every: 4 }, cameras: ['near', 'far'], backends: ['soft', 'reference'] };
  const space = await approved(hall({}, { cameras, steps: 5 }), hallSuite([shot]));
  const names = async (flags) => Object.keys((await space.check(0, flags)).shots);
  const all = await names();
  assert.deepEqual([all.length, all[0], all.at(-1)], [8, 'm-0-near-soft', 'm-4-far-reference']);
  assert.deepEqual(await names('--filter m-4*soft'), ['m-4-near-soft', 'm-4-far-soft']);
  const shards = await Promise.all([1, 2, 3].map((i) => names(`--shard ${i}/3`)));
  assert.deepEqual(shards.flat().sort(), all.sort());
  assert.deepEqual((await space.check(0, '--filter near')).orphans, []);
  await space.refuses('check suite.json --filter nothing', /--filter: .*nothing/);
  await space.refuses('check suite.json --shard 0/3', /--shard/);
});

test("a user's own picture is held against a reference, or against the shot", async () => {
  const picture = (red, alpha = 255) => encodePng(8, Array(64).fill([red, 2, 3, alpha]));
  const shots = [{ name: 'kept', image: 'refs/own.PNG' }, { name: 'drawn', image: 'gs.png', map: drawMap([], { clear: [1, 2, 3, 128] }) }];
  const space = new Workspace({ 'refs/own.PNG': picture(1), 'gs.png': picture(1, 128), 'suite.json': { shots } });
  await space.check(0, '--update');
  assert.deepEqual(space.list('refs'), ['kept.png', 'own.PNG']);
  space.write('refs/own.PNG', picture(2));
  space.write('gs.png', picture(2));
  assert.deepEqual((await space.check(1)).results.map(({ different }) => different), [64, 64]);
  assert.equal((await space.check(1, '--update')).shots.drawn.status, 'changed');
});

test("colour under an alpha of 0 is a warning in a user's pictures, and a change in refshot's", async () => {
  const clear = (red) => encodePng(8, Array(64).fill([red, 2, 3, 0]));
  const suite = (red) => {
    const map = drawMap([], { clear: [red, 2, 3, 0] });
    return { shots: [{ name: 'own', image: 'own.png' }, { name: 'shot', map }, { name: 'held', image: 'first.png', map }] };
  };
  const space = new Workspace({ 'own.png': clear(1), 'first.png': clear(1), 'suite.json': suite(1) });
  assert.deepEqual((await space.check(0, '--update')).warnings, []);
  space.write('own.png', clear(99));
  space.write('suite.json', suite(99));
  const { results, warnings } = await space.check(1);
  assert.deepEqual(results.map(({ different, hidden }) => [different, hidden]), [[0, 64], [64, undefined], [64, undefined]]);
  assert.match(`${warnings}`, /^own: colours differ where both pictures have an alpha of 0/);
});

test('diff sees a change in a buffer file, whose alpha is the top byte of a number', async () => {
  const space = await approved();
  space.write('hall.json', hall(MOVED));
  await space.check(1);
  const files = ['refs/hall.buffers', 'refshot-out/candidates/hall.buffers'];
  const [before, after] = files.map((file) => new Uint32Array(Uint8Array.from(PNG.sync.read(space.read(file)).data).buffer));
  assert.ok(before.some((word, i) => word !== after[i] && (word | after[i]) >>> 24 === 0));
  assert.equal((await space.run(1, ['diff', '--json', ...files])).json().different, before.filter((word, i) => word !== after[i]).length);
});

test('a reference that was recompressed still passes; one that was replaced or damaged does not', async () => {
  const space = await approved();
  const png = PNG.sync.read(space.read('refs/hall.png'));
  space.write('refs/hall.png', PNG.sync.write(png));
  await space.check(0);
  png.data[0] ^= 1;
  space.write('refs/hall.png', PNG.sync.write(png));
  assert.equal((await space.check(1)).shots.hall.different, 1);
  space.write('refs/hall.png', 'version https://git-lfs.example/spec/v1\n');
  assert.match((await space.check(2)).shots.hall.summary, /Git LFS pointer/);
  await space.check(0, '--update');
  rmSync(space.path('refs/hall.buffers'));
  await space.check(0);
});

test('each file that is a Git LFS pointer is named as one', async () => {
  const pointer = `version https://git-lfs.example/spec/v1\noid sha256:${'5'.repeat(64)}\nsize 4021\n`;
  const space = await approved();
  space.write('refs/hall.buffers', pointer);
  assert.match((await space.check(2)).shots.hall.summary, /^the reference's buffer file is a Git LFS pointer; run `git lfs pull`/);
  await space.check(0, '--update');
  await space.check(0);
  space.write('own.png', pointer);
  await space.refuses('diff refs/hall.png own.png', /own\.png: it is a Git LFS pointer/);
  space.write('suite.json', { shots: [{ name: 'own', image: 'own.png' }] });
  assert.match((await space.check(2, '--update')).shots.own.summary, /own\.png: it is a Git LFS pointer/);
  space.write('suite.json', pointer);
  for (const command of ['check', 'approve', 'prune']) await space.refuses(`${command} suite.json`, /suite\.json: it is a Git LFS pointer/);
});

test('one bad shot does not stop the others, and the reports keep names as text', async () => {
  const name = '<b>&"x" | *y*';
  const space = new Workspace({ 'hall.json': hall(), 'suite.json': hallSuite([{ name }, { name: 'late', step: 7 }, { name: 'good' }]) });
  await space.check(2, '--update');
  space.write('hall.json', hall(MOVED));
  await space.check(0, '--update --filter good');
  await space.check(2, '--junit out/r.xml --markdown r.md --html r.html');
  const [xml, markdown, html] = ['out/r.xml', 'r.md', 'r.html'].map((file) => `${space.read(file)}`);
  assert.match(xml, /tests="3" failures="1" errors="1"/);
  assert.match(xml, /name="&#60;b&#62;&#38;&#34;x&#34; \| \*y\*"><failure type="changed" message="\d+ pixels; crate moved/);
  assert.match(markdown, /^\| &#60;b&#62;&#38;"x" &#124; &#42;y&#42; \| changed \| /m);
  assert.match(markdown, /^\| late \| error \| step: 7/m);
  assert.doesNotMatch(html, /<b>|src="(?!data:)|<link/);
  const pictures = [...html.matchAll(/base64,([^"]+)/g)].map(([, text]) => Buffer.from(text, 'base64'));
  assert.deepEqual(pictures, ['refs', 'refshot-out/candidates', 'refshot-out/differences'].map((folder) => space.read(`${folder}/${name}.png`)));
});

const picturesNamed = (names) =>
  new Workspace({ 'a.png': encodePng(1, [[1, 2, 3, 255]]), 'suite.json': { shots: names.map((name) => ({ name, image: 'a.png' })) } });

test('names that collide on macOS or Windows are a warning, and keep their files', async () => {
  const twins = [['Title', 'title'], ['caf\u00e9', 'cafe\u0301'], ['\u0416', '\u0436'], ['\u30ac', '\u30ab\u3099'], ['\ud55c', '\u1112\u1161\u11ab']];
  const space = picturesNamed([...twins.flat(), 'Boss/a', 'boss/b', 'boss/c', 'x', 'X.buffers/y', 'cafe', 'x\u00b2', 'x2']);
  const { warnings } = await space.check(0, '--update');
  const pairs = [...twins.map((pair) => pair.map((name) => `${name}.png`)), ['Boss/', 'boss/'], ['x.buffers', 'X.buffers/']];
  assert.deepEqual(warnings.map((text) => /^"(.*)" and "(.*)" collide/.exec(text).slice(1)), pairs);
  for (const name of twins.flat()) assert.ok(space.list('refs').includes(`${name}.png`), name);
});

test('names that Windows cannot hold are a warning, in every report', async () => {
  const bad = [...[...'<>:"|?*'].map((c) => `a${c}`), 'AUX', 'nul .old', 'maps/Com1', 'lpt\u00b2', 'con/a', 'end./a', 'end /a'];
  const space = picturesNamed([...bad, 'console', 'com10', 'a.aux', 'prn aux', 'the end.', 'space ', '.hidden', 'end./b']);
  const { warnings } = await space.check(0, '--update');
  const paths = bad.map((name) => (name.endsWith('/a') ? name.slice(0, -1) : `${name}.png`));
  assert.deepEqual(warnings.map((text) => /^"(.*)" cannot exist on Windows/.exec(text)[1]), paths);
  const { err } = await space.run(0, 'check suite.json --junit r.xml --markdown r.md --html r.html');
  for (const text of [err, ...['r.xml', 'r.md', 'r.html'].map((file) => `${space.read(file)}`)])
    assert.equal(text.match(/warning: .* cannot exist on Windows/gi).length, bad.length);
  const many = await picturesNamed(Array.from({ length: 60 }, (_, i) => `a:${i}`)).check(1, '--filter a:59');
  assert.deepEqual([many.warnings.length, many.warnings.at(-1)], [51, "and 10 more faults in the references' names"]);
});

test('a suite saved on Windows gives the same results', async () => {
  const space = await approved();
  const text = JSON.stringify(hallSuite([{ name: 'hall', step: 0 }], { maps: { hall: '.\\hall.json' } }), null, 2);
  space.write('suite.json', `\ufeff${text.replace('"step": 0', '"step": 0.0').replaceAll('\n', '\r\n')}`);
  assert.equal((await space.check(0)).counts.passed, 1);
});

test('a suite that cannot run says why, and writes nothing', async () => {
  const faults = [
    [hallSuite([{ name: '../escape' }]), /shots\[0\]\.name: .*beneath/],
    [hallSuite([{ name: 'a' }, { name: 'a' }]), /shots\[1\]\.name: another shot/],
    [hallSuite([{ name: 'a', stpe: 1 }]), /stpe/],
    [hallSuite([{ name: 'a', steps: { to: 1e9 } }]), /at most 200000 shots/],
    [hallSuite([]), /shots/],
    [hallSuite(undefined, { version: 2 }), /newer refshot/],
    [hallSuite(undefined, { maps: { hall: 'gone.glb' } }), /gone\.glb/],
    ['{"shots": [', /line 1/],
  ];
  for (const [suite, message] of faults) {
    const space = new Workspace({ 'hall.json': hall(), 'suite.json': suite });
    await space.refuses('check suite.json --update', message);
    assert.deepEqual(space.list('.'), ['hall.json', 'suite.json']);
  }
});

test('a daemon that has gone is a failure to run', async () => {
  const daemon = await startDaemon();
  const space = await approved();
  await space.check(0, `--server ${daemon.url}/`);
  await daemon.stop();
  await space.refuses(`check suite.json --server ${daemon.url}`, /127\.0\.0\.1.*connect/);
});

test("a shot's room wins over default rooms, as its step does over steps", async () => {
  const defaults = { map: 'rooms', rooms: [0, 1], steps: [0, 1], flags: 256, width: 8, height: 8 };
  const space = new Workspace({ 'suite.json': { defaults, shots: [{ name: 'one', room: 2, step: 0, save_flags: 16 }, { name: 'all', step: 0 }] } });
  assert.deepEqual(Object.keys((await space.check(0, '--update')).shots).sort(), ['all-0x000', 'all-0x001', 'one']);
});
