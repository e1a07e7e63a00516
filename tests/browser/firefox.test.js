// The dashboard's main paths in Firefox. BROWSER=firefox runs the other files there too, though its driver
// cannot do all that some of them ask.
import assert from 'node:assert/strict';
import test from 'node:test';
import { MOVED, hall } from '../client/support/client.js';
import { startDaemon } from '../http/support/daemon.js';
import { gameFrame } from '../http/support/game.js';
import { Dump } from '../http/support/gs.js';
import { areaOf, drag, drop, eventually, paramOf, press, readingOf, signIn, textsOf, visit } from './support/browser.js';
import { makeReferences, makeRun, reviewsOf } from './support/store.js';

const [IN_FIREFOX, CRATE, TOKEN] = [{ name: 'firefox' }, '255,0,0', 'write-0123456789abcdef'];
const daemon = await startDaemon();

test('sign in, drop a map, open it, read a pixel and orbit', async (t) => {
  const page = await visit(t, await startDaemon(['--write-token', TOKEN]), '?q=hall', IN_FIREFOX);
  await signIn(page, TOKEN);
  await page.getByText('No maps match').waitFor();
  await drop(page, { 'hall.json': JSON.stringify(hall()) });
  await page.getByRole('link', { name: /hall\.json/ }).first().click();
  const crate = await areaOf(page, CRATE);
  await page.mouse.move(crate.x, crate.y);
  await eventually(readingOf(page, 'Object'), 'crate');
  assert.equal(await readingOf(page, 'Colour')(), '255 0 0 128');
  await drag(page, crate, 60, 0);
  await eventually(async () => Boolean(await paramOf(page, 'eye')()), true);
});

test('a change is seen, named and approved', async (t) => {
  await makeReferences(daemon, { project: 'demo' }, { hall: { map: hall() } });
  const run = await makeRun(daemon, { project: 'demo' }, { hall: { map: hall(MOVED) } });
  const page = await visit(t, daemon, 'runs?project=demo', IN_FIREFOX);
  await page.getByRole('link', { name: /1 changed/ }).click();
  await page.getByRole('button', { name: /^crate moved/ }).waitFor();
  const offsetIn = async (side) => (await areaOf(page, CRATE, side)).left - (await areaOf(page, '0,0,0', side)).left;
  assert.ok(await offsetIn(1) > await offsetIn(0) + 5);
  await page.keyboard.press('a');
  await eventually(reviewsOf(daemon, run), { hall: 'approved' });
});

test('two dumps are compared, and a difference leads to its draw and its texture', async (t) => {
  await daemon.put('console', gameFrame().vsync().bytes);
  await daemon.put('port', gameFrame(new Dump().vsync(), { shade: 41 }).vsync().bytes);
  const page = await visit(t, daemon, 'drawdiff?a=console&b=port', IN_FIREFOX);
  await eventually(textsOf(page.getByRole('list', { name: 'Differences' }).locator('.tag')), ['texture']);
  const link = (name) => page.getByRole('complementary').getByRole('link', { name, exact: true }).locator('visible=true').last();
  await link('draw 1').click();
  await page.getByRole('heading', { name: 'draw 1', exact: true }).waitFor();
  await link('Texture').click();
  await page.getByRole('heading', { name: 'The texture of draw 1' }).waitFor();
  await press(page, 'Indices');
  await eventually(textsOf(page.getByRole('list', { name: 'Textures' }).locator('.name')), ['PSMT4 16×8', 'PSMCT32 64×32']);
});
