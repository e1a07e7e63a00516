// Two maps compared in the dashboard.
import assert from 'node:assert/strict';
import test from 'node:test';
import { startDaemon } from '../http/support/daemon.js';
import { gameFrame } from '../http/support/game.js';
import { Dump } from '../http/support/gs.js';
import { GREEN, RED, drawMap, sprite, texture } from '../http/support/maps.js';
import { PHONE, areaOf, drop, eventually, paramOf, press, textsOf, type, visit } from './support/browser.js';

const daemon = await startDaemon();
await daemon.put('console', gameFrame().vsync().bytes);
await daemon.put('port', gameFrame(new Dump().vsync(), { shade: 41, color: [202, 100, 50] }).vsync().bytes);
const kindsOf = (page) => textsOf(page.getByRole('list', { name: 'Differences' }).locator('.tag'));
const firstColorOf = (canvas) => canvas.evaluate((each) => `${each.getContext('2d').getImageData(0, 0, 1, 1).data.subarray(0, 3)}`);

test('two maps are chosen, and a difference leads to its outline, its textures and its draw', async (t) => {
  const page = await visit(t, daemon, 'drawdiff');
  await page.getByRole('heading', { name: 'Choose two maps' }).waitFor();
  await page.getByLabel('Map A').selectOption('console');
  await page.getByLabel('Map B').selectOption('port');
  await eventually(kindsOf(page), ['vertices', 'texture']);
  assert.deepEqual(await page.locator('.legend').allTextContents(), ['A: console, step 0', 'B: port, step 1']);
  assert.deepEqual(await page.locator('.draw.aligned').allTextContents(), ['001', '111texture', '221vertices', '331']);
  const triangle = await areaOf(page, '77,243,255', 1);
  await page.keyboard.press('j');
  await eventually(textsOf(page.locator('.aligned[aria-current]')), ['111texture']);
  await eventually(async () => (await areaOf(page, '77,243,255', 1)).right < triangle.left, true);
  await eventually(() => page.locator('.sidebar canvas').count(), 2);
  await press(page, 'Different');
  await eventually(() => page.locator('.draw.aligned').count(), 2);
  await type(page, 'Colour', '2');
  await eventually(kindsOf(page), ['texture']);
  await page.getByRole('complementary').getByRole('link', { name: 'draw 1' }).last().click();
  await page.getByRole('heading', { name: 'draw 1', exact: true }).waitFor();
  assert.deepEqual([await paramOf(page, 'map')(), await paramOf(page, 'step')()], ['port', '1']);
});

test("any maps' registers and textures are shown, and a new version is compared again", async (t) => {
  const mapWith = (fix, color) => drawMap([sprite([0, 0, 8, 8], {}, { blend: { c: 'fix', fix }, texture: { source: 't' } }, [0, 0, 1, 1])], { textures: { t: texture(1, [color]) } });
  await daemon.put('a.json', mapWith(93, RED));
  await daemon.put('b.json', mapWith(0, GREEN));
  const page = await visit(t, daemon, 'drawdiff?a=a.json&b=b.json', PHONE);
  await eventually(textsOf(page.locator('.sides .differs > *')), ['ALPHA.FIX', '93', '0']);
  assert.deepEqual([await firstColorOf(page.locator('.sidebar canvas').nth(0)), await firstColorOf(page.locator('.sidebar canvas').nth(1))], ['255,0,0', '0,255,0']);
  assert.equal(await page.evaluate(() => document.querySelector('main').scrollWidth), PHONE.viewport.width);
  await drop(page, { 'b.json': JSON.stringify(mapWith(93, RED)) });
  await page.getByRole('heading', { name: 'They draw the same' }).waitFor();
});

test('a mistake is told, and can be put right', async (t) => {
  const page = await visit(t, daemon, 'drawdiff?a=console&b=port&offset=9', { refusals: /400/ });
  await eventually(() => page.getByRole('alert').textContent(), /offset.*0 to 1/);
  await type(page, 'Offset', '');
  await eventually(kindsOf(page), ['vertices', 'texture']);
});
