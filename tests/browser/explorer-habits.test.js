// The explorer as people use it: going back, typing what it suggests, dropping what they have, losing the daemon.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import test from 'node:test';
import { Workspace, hall } from '../client/support/client.js';
import { folderWith, startDaemon } from '../http/support/daemon.js';
import { encodePng } from '../http/support/files.js';
import { BLUE, GREEN, RED, scene, wall } from '../http/support/maps.js';
import { areaOf, colorsOf, drag, drop, dropPaths, eventually, paramOf, press, readingOf, type, visit } from './support/browser.js';

const [SKY, DOOR, WALL] = ['0,0,255', '255,0,0', '0,255,0'];
const daemon = await startDaemon();
const yard = scene([wall('wall', 2000, GREEN, { fog: false, layer: 'moon' }), wall('moon', 1000, RED, { fog: false, scale: 0.25 })],
  { layers: { moon: -90 }, background: BLUE.slice(0, 3), steps: 2000, cameras: { main: { eye: [0, 0, 0], target: [0, 0, -1000] } } });
await daemon.put('yard', yard);

test('Back takes back one room, or one drag, at a time', async (t) => {
  const page = await visit(t, daemon, 'explore?map=rooms');
  for (const index of [1, 2]) await page.getByLabel('Room', { exact: true }).selectOption({ index });
  const { rooms } = (await daemon.get('/v1/maps/rooms')).json();
  await page.goBack();
  await eventually(paramOf(page, 'room'), rooms[1].room);

  await page.goto(`${daemon.url}/#/explore?map=yard`);
  const door = await areaOf(page, DOOR);
  await drag(page, door, 40, 0);
  await drag(page, door, 0, 40);
  await page.goBack();
  await eventually(paramOf(page, 'eye'), /^-198\.\d*,0,/);
  await page.goBack();
  await eventually(paramOf(page, 'eye'), null);
});

test('on a daemon with tokens the copied line has the header, and fails aloud without one', async (t) => {
  const token = 'a-token-that-is-long-enough';
  const guarded = await startDaemon(['--read-token', token]);
  const page = await visit(t, guarded, 'explore?map=rooms');
  await type(page, 'Token', token);
  await press(page, 'Copy view');
  const line = await page.locator('dialog .code pre').first().textContent();
  const space = new Workspace();
  const run = (value) => spawnSync('sh', ['-c', line], { cwd: space.folder, env: { ...process.env, REFSHOT_TOKEN: value } });
  assert.deepEqual([run('wrong').status, space.list('.')], [22, []]);
  assert.deepEqual([run(token).status, space.read('rooms.png').toString('latin1', 1, 4)], [0, 'PNG']);
});

test('an object and a layer of one name are hidden apart', async (t) => {
  const page = await visit(t, daemon, 'explore?map=yard');
  const [object, layer] = [page.getByRole('list', { name: 'Objects' }).getByLabel('moon'), page.locator('.chips').getByLabel('moon')];
  await object.uncheck();
  await eventually(colorsOf(page), [SKY, WALL]);
  await page.goto(`${daemon.url}/#/explore?map=yard&hide=moon`);
  await eventually(colorsOf(page), [SKY]);
  await object.check();
  await eventually(colorsOf(page), [SKY, DOOR]);
  assert.equal(await layer.isChecked(), false);
});

test('a frame that is stopped at a draw says so, with a way back', async (t) => {
  const page = await visit(t, daemon, 'explore?map=yard&upto=1&tab=draws');
  const { x, y } = await areaOf(page, WALL);
  await page.mouse.click(x, y);
  await page.getByRole('complementary').getByText('Not the final frame: stopped after 1 draw').waitFor();
  await page.locator('.stage').getByRole('link', { name: 'Show the whole frame' }).click();
  await areaOf(page, DOOR);
  await eventually(() => page.getByText('Not the final frame').count(), 0);
  assert.notEqual(await paramOf(page, 'pixel')(), null);
});

const MTL = 'newmtl paint\nKd 0 0 0\nKe 1 0 0\nnewmtl more\nKd 0 0 0\nKe 1 1 1\nmap_Ke my art.png\n';
const tent = (height) => `mtllib tent.mtl\nv -1 0 0\nv 1 0 0\nv 0 1 0\nv 3 0 0\nv 3 ${height} 0\nvt 0 0\nusemtl paint\nf 1 2 3\nusemtl more\nf 2/1 4/1 5/1\n`;
const tentFiles = (height) => ({ 'tent.mtl': MTL, 'tent.obj': tent(height), 'my art.png': encodePng(1, [[0, 255, 0, 255]]) });

test('a model dropped with its files is one map, and a taller version keeps the view and the zoom', async (t) => {
  const page = await visit(t, daemon, '');
  await page.getByRole('heading', { name: 'Gallery' }).waitFor();
  await drop(page, tentFiles(1));
  await page.getByRole('link', { name: 'Open' }).click();
  assert.deepEqual((await daemon.get('/v1/maps/tent.obj')).json().warnings, []);
  assert.equal(await page.getByRole('alert').count(), 0);
  const fitted = await areaOf(page, DOOR);
  await press(page, 'Zoom in');
  await eventually(async () => (await areaOf(page, DOOR)).count > fitted.count, true);
  const [red, green] = [await areaOf(page, DOOR), await areaOf(page, WALL)];
  await drop(page, tentFiles(6));
  await eventually(async () => (await areaOf(page, WALL)).count > 1.5 * green.count, true);
  assert.deepEqual(await areaOf(page, DOOR), red);
});

test('a dropped folder is one map, and a folder of maps is each of them', async (t) => {
  const deep = `é${'x'.repeat(120)}`;
  const { 'my art.png': art, ...rest } = tentFiles(1);
  const inside = { ...rest, 'tent.mtl': MTL.replace('my art', `${deep}/my art`), [`${deep}/my art.png`]: art, '.DS_Store': 'junk' };
  const folder = folderWith({ ...Object.fromEntries(Object.entries(inside).map(([name, content]) => [`camp/${name}`, content])), 'halls/a.json': hall(), 'halls/b.json': hall() });
  const page = await visit(t, daemon, '');
  await page.getByRole('heading', { name: 'Gallery' }).waitFor();
  for (const name of ['camp', 'halls']) await dropPaths(page, [`${folder}/${name}`]);
  for (const name of ['camp', 'halls/a.json', 'halls/b.json']) await page.getByRole('list', { name: 'Maps' }).getByText(name, { exact: true }).waitFor();
  assert.deepEqual((await daemon.get('/v1/maps/camp')).json().warnings, []);
});

test('a thirteenth map has its card', async (t) => {
  const full = await startDaemon();
  for (let i = 0; i < 12; i++) await full.put(`map ${i}`, hall());
  const page = await visit(t, full, '');
  await page.getByRole('button', { name: /Show all/ }).waitFor();
  await drop(page, { 'zebra.json': JSON.stringify(hall()) });
  await page.getByRole('link', { name: /^zebra/ }).waitFor();
});

test('a hidden layer stays hidden in the next room, and an object does not', async (t) => {
  const page = await visit(t, daemon, 'explore?map=rooms');
  await page.locator('.chips').getByLabel('upper').uncheck();
  await page.getByRole('list', { name: 'Objects' }).getByRole('checkbox').first().uncheck();
  await Promise.all([page.waitForResponse((reply) => reply.ok() && /v1\/shot\?map=rooms&hide=upper&room=/.test(reply.url())), press(page, 'Next room')]);
  assert.equal(await page.locator('.chips').getByLabel('upper').isChecked(), false);
});

test('the read-out and Play recover once the daemon is back', async (t) => {
  const flags = ['--maps', folderWith({ 'yard.json': yard })];
  const first = await startDaemon(flags);
  const page = await visit(t, first, 'explore?map=yard.json', { refusals: /ERR_CONNECTION/ });
  const door = await areaOf(page, DOOR);
  const restart = () => startDaemon(flags, { REFSHOT_PORT: new URL(first.url).port });
  await first.stop();
  await page.mouse.move(door.x, door.y);
  await page.locator('.readout').getByText('The daemon did not answer').waitFor();
  const second = await restart();
  await eventually(readingOf(page, 'Object'), 'moon');

  await second.stop();
  await press(page, 'Play');
  await page.getByRole('alert').waitFor();
  await restart();
  await press(page, 'Play');
  await eventually(async () => Number(await paramOf(page, 'step')()) > 20, true);
});

test('what the page suggests can be typed', async (t) => {
  const page = await visit(t, daemon, 'explore?map=yard&aspect=2');
  await type(page, 'Step', '1,000');
  await eventually(paramOf(page, 'step'), '1000');
  await type(page, 'Step', 'soon');
  assert.equal(await page.getByLabel('Step', { exact: true }).inputValue(), '1000');
  await type(page, 'Aspect', 'Auto');
  await type(page, 'Width', '1,024');
  await eventually(readingOf(page, 'Size'), '1024 × 448');
  assert.equal(await paramOf(page, 'aspect')(), null);
  await page.goto(`${daemon.url}/#/explore?map=rooms&open_doors=0`);
  await type(page, 'Open doors', 'none');
  await eventually(paramOf(page, 'open_doors'), null);
});

test('a long seek is plainly pending', async (t) => {
  const page = await visit(t, daemon, 'explore?map=yard');
  await areaOf(page, DOOR);
  const held = new Promise((resolve) => page.route('**/v1/shot?*step=1500', resolve));
  await type(page, 'Step', '1500');
  await page.getByText('Drawing step 1,500… This is still step 0.').waitFor();
  await (await held).continue();
  await page.getByText('Drawing step').waitFor({ state: 'detached' });
});

test('a dump downloads while Depth is shown, and the read-out fits 850 pixels', async (t) => {
  for (const map of ['rooms', 'lighthouse']) {
    const page = await visit(t, daemon, `explore?map=${map}&buffer=depth&tab=pixel&pixel=200,210`, { viewport: { width: 850, height: 700 } });
    await eventually(readingOf(page, 'Object'), /./);
    const overflow = (bar) => [bar.scrollWidth - bar.clientWidth, bar.scrollHeight - bar.clientHeight];
    assert.deepEqual(await page.locator('.readout').evaluate(overflow), [0, 0], map);
    await press(page, 'Copy view');
    const [download] = await Promise.all([page.waitForEvent('download'), press(page, 'GS dump')]);
    await daemon.put('saved', readFileSync(await download.path()));
    assert.ok((await daemon.shot('saved')).bytes.equals((await daemon.shot(map)).bytes), map);
  }
});
