// The explorer, judged by the pixels on its stage and by what the API says of the same view.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import test from 'node:test';
import { Workspace } from '../client/support/client.js';
import { assertNear, randomSource, startDaemon } from '../http/support/daemon.js';
import { BLUE, BROWN_HAZE, GREEN, RED, scene, wall } from '../http/support/maps.js';
import { Rom, furnish } from '../http/support/rom.js';
import { areaOf, colorsOf, drag, eventually, paramOf, press, readingOf, survey, textsOf, visit } from './support/browser.js';
import { makeRun, post } from './support/store.js';

const [SKY, DOOR, WALL] = ['0,0,255', '255,0,0', '0,255,0'];
const daemon = await startDaemon();
await daemon.put('yard', scene([
  wall('wall', 2000, GREEN, { fog: false, layer: 'floor' }),
  wall('door, red', 1000, RED, { fog: false, scale: 0.25, position: { keys: [[0, [0, 0, -1000]], [10, [100, 0, -1000]]] } }),
], { background: BLUE.slice(0, 3), steps: 11, cameras: { main: { eye: [0, 0, 0], target: [0, 0, -1000] } } }));
await daemon.put('haze', scene([wall('far', 4000, GREEN)], { fog: BROWN_HAZE }));

test('512 x 448 shows at 4:3, and magnified pixels stay crisp', async (t) => {
  const page = await visit(t, daemon, 'explore?map=yard');
  const [sky, door] = [await areaOf(page, SKY), await areaOf(page, DOOR)];
  assertNear((sky.right - sky.left) / (sky.bottom - sky.top), 4 / 3, 0.005);
  assertNear((door.right - door.left) / (door.bottom - door.top), 1, 0.03);
  await press(page, 'Inspect');
  await page.mouse.move(door.left, door.top);
  await page.mouse.wheel(0, -800);
  await eventually(async () => (await areaOf(page, DOOR)).count > 4 * door.count, true);
  assert.deepEqual(await colorsOf(page)(), [WALL, DOOR]);
  assertNear((await areaOf(page, DOOR)).left, door.left, 4);
  await page.keyboard.press('0');
  await eventually(() => areaOf(page, DOOR), door);
});

test('hovering reads every buffer, and a click shows the history', async (t) => {
  const page = await visit(t, daemon, 'explore?map=haze&buffer=fog');
  const { fog, color, depth } = (await daemon.get('/v1/pixel?map=haze&x=256&y=224')).json();
  const { x, y } = await areaOf(page, `${[fog, fog, fog]}`);
  await page.mouse.move(x, y);
  await eventually(readingOf(page, 'Object'), 'far');
  assert.deepEqual(await Promise.all(['Colour', 'Z', 'F'].map((label) => readingOf(page, label)())),
    [color.join(' '), depth.toLocaleString('en-US'), `${fog}`]);
  assertNear(Number((await readingOf(page, 'Distance')()).replace(',', '')), 4000, 1);
  await page.getByLabel('Fog', { exact: true }).uncheck();
  await page.keyboard.press('1');
  await areaOf(page, WALL);

  await page.goto(`${daemon.url}/#/explore?map=yard`);
  const door = await areaOf(page, DOOR);
  await page.mouse.click(door.x, door.y);
  await eventually(textsOf(page.locator('.fragment .name')), ['wall', 'door, red']);
  await page.locator('.fragment summary').first().click();
  await page.getByRole('link', { name: 'Go to this draw' }).first().click();
  await page.getByText('1 of 2 draws').waitFor();
  await eventually(async () => DOOR in await survey(page), false);
  await page.keyboard.press(']');
  await areaOf(page, DOOR);
  assert.match(await page.locator('.details').textContent(), /^door, redGeometry2 triangles.*gequal, writes Z/);
});

test('objects, layers, steps and back ends live in the address, and Back undoes each', async (t) => {
  const page = await visit(t, daemon, 'explore?map=yard');
  const start = await areaOf(page, DOOR);
  await page.getByLabel('door, red').uncheck();
  await eventually(colorsOf(page), [SKY, WALL]);
  await page.getByLabel('floor').uncheck();
  await page.reload();
  await eventually(colorsOf(page), [SKY]);
  assert.equal(await page.getByLabel('door, red').isChecked(), false);
  await page.goBack();
  await eventually(colorsOf(page), [SKY, WALL]);
  await page.goBack();
  await areaOf(page, DOOR);

  await Promise.all([page.waitForResponse(/v1\/shot.*backend=reference/), page.getByLabel('Back end').selectOption('reference')]);
  await page.getByLabel('Scrub the steps').fill('10');
  await eventually(async () => (await areaOf(page, DOOR)).left > start.x, true);
  await Promise.all([page.waitForResponse(/v1\/shot.*step=[1-4]$/), press(page, 'Play')]);
  await press(page, 'Pause');
  await page.getByRole('button', { name: 'Play' }).waitFor();
});

test('dragging orbits, and asks only for the newest view', async (t) => {
  const page = await visit(t, daemon, 'explore?map=yard');
  const door = await areaOf(page, DOOR);
  // With the clock stopped, a held request is never given up on, however slow this machine is.
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 3600e3);
  const asked = [];
  await page.route('**/v1/shot?*', (route) => (route.request().url().includes('format=') ? route.continue() : asked.push(route)));
  await drag(page, door, 100, 0, 20);
  await eventually(() => asked.length, 1);
  await asked[0].continue();
  await eventually(() => asked.length, 2);
  await asked[1].continue();
  await page.clock.resume();
  await eventually(() => page.locator('.stage').getAttribute('aria-busy'), 'false');
  assert.equal(asked.length, 2);
  const eye = new URL(asked[1].request().url()).searchParams.get('eye');
  eye.split(',').forEach((value, axis) => assertNear(value, [-1000 * Math.sin(0.5), 0, 1000 * Math.cos(0.5) - 1000][axis], 0.5));
  await eventually(paramOf(page, 'eye'), eye);
  await page.unrouteAll();

  await page.mouse.wheel(0, -400);
  await eventually(async () => (await areaOf(page, DOOR)).count > 3 * door.count, true);
  await page.goBack();
  await eventually(paramOf(page, 'eye'), eye);
  await page.goBack();
  await eventually(() => areaOf(page, DOOR), door);
});

test('the keyboard picks a pixel, and the camera turns to what is under the pointer', async (t) => {
  const page = await visit(t, daemon, 'explore?map=yard&step=10');
  const [sky, door] = [await areaOf(page, SKY), await areaOf(page, DOOR)];
  await page.mouse.move(door.x, door.y);
  await eventually(readingOf(page, 'Object'), 'door, red');
  await page.keyboard.press('f');
  await eventually(async () => Math.abs((await areaOf(page, DOOR)).x - sky.x) < 3, true);
  (await paramOf(page, 'target')()).split(',').forEach((value, axis) => assertNear(value, [100, 0, -1000][axis], 3));
  await eventually(readingOf(page, 'Object'), 'none');
  for (const key of ['p', 'ArrowRight', 'Shift+ArrowUp']) await page.keyboard.press(key);
  await page.getByRole('heading', { name: 'Pixel 257, 214' }).waitFor();
});

test("a room's own fields reach the explorer from a result, with that room's objects", async (t) => {
  await daemon.put('game', furnish(new Rom(), 10, randomSource(7)).bytes);
  const shot = { map: 'game', room: '0x012', open_doors: [0, 2], dark_world: true };
  const { id } = await makeRun(daemon, { project: 'rooms' }, { cell: shot });
  const page = await visit(t, daemon, `runs/${id}`);
  const [reply] = await Promise.all([page.waitForResponse(/v1\/shot/), page.getByRole('link', { name: 'Explore' }).click()]);
  assert.equal(reply.headers().etag, (await daemon.ok('POST', '/v1/shot', shot)).headers.get('etag'));
  assert.equal(await page.getByLabel('Dark world').isChecked(), true);
  const { objects } = await post(daemon, '/v1/draws', shot);
  await eventually(textsOf(page.locator('h2 .count')), [`${new Set(objects.map(({ name }) => name)).size}`]);
  assert.equal(await page.getByRole('button', { name: 'Orbit' }).count(), 0);
});

test("a room's saved flags take the place of its flags", async (t) => {
  const page = await visit(t, daemon, 'explore?map=rooms&flags=0x0100');
  await page.getByLabel('Saved flags').fill('0x8010');
  const [reply] = await Promise.all([page.waitForResponse(/v1\/shot.*save_flags/), page.keyboard.press('Enter')]);
  assert.equal(reply.headers().etag, (await daemon.get('/v1/shot?map=rooms&save_flags=0x8010')).headers.get('etag'));
  assert.equal(await page.getByLabel('Flags in play').inputValue(), '');
});

test('the copied curl line and suite entry draw the view', async (t) => {
  const fields = 'map=yard&step=4&eye=10,20,30&target=0,0,-1000&off=fog,shades&hide=wall&width=64&height=48';
  const page = await visit(t, daemon, `explore?${fields}&tab=draws`, { permissions: ['clipboard-read', 'clipboard-write'] });
  await press(page, 'Copy view');
  const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
  async function copy(what, start) {
    await press(page, `Copy ${what}`);
    await eventually(clipboard, start);
    return clipboard();
  }
  const [line, entry] = [await copy('the curl line', /^curl/), JSON.parse(await copy('the suite entry', /^{/))];
  const workspace = new Workspace({ 'suite.json': { shots: [entry] } });
  execFileSync('sh', ['-c', line], { cwd: workspace.folder, stdio: 'pipe' });
  assert.ok(workspace.read('yard-4.png').equals((await daemon.get(`/v1/shot?${fields}`)).bytes));
  await workspace.run(0, `check suite.json --update --server ${daemon.url}`);
  await workspace.run(0, `diff yard-4.png refs/${entry.name}.png`);
});

test('a field that the daemon refuses is shown with its reason, and can be put right', async (t) => {
  const page = await visit(t, daemon, 'explore?map=yard&zzz={"a":1}', { refusals: /status of 400/ });
  await page.getByRole('alert').getByText(/zzz: unknown field/).waitFor();
  await page.getByLabel('zzz').fill('');
  await page.keyboard.press('Enter');
  await areaOf(page, DOOR);
  assert.equal(await page.getByRole('alert').count(), 0);
});
