// A dump in the explorer: its events, textures and memory, and the links between them.
import assert from 'node:assert/strict';
import test from 'node:test';
import { startDaemon } from '../http/support/daemon.js';
import { PALETTE, TEXTURE, gameFrame } from '../http/support/game.js';
import { Dump, showing } from '../http/support/gs.js';
import { PHONE, areaOf, eventually, paramOf, press, readingOf, textsOf, visit } from './support/browser.js';

const WIDE = { viewport: { width: 1400, height: 900 } };
const daemon = await startDaemon();
await daemon.put('game', gameFrame().vsync().bytes);
const rowsOf = (page) => textsOf(page.getByRole('list', { name: 'Events' }).locator('.what'));
const follow = (page, name) => page.getByRole('complementary').getByRole('link', { name, exact: true }).locator('visible=true').first().click();
const heading = (page, name) => page.getByRole('heading', { name, exact: true }).waitFor();

/** The colours of a small picture, as "R,G,B". */
const colorsIn = (locator) => locator.locator('canvas').evaluate((canvas) => {
  const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
  return [...new Set(Array.from({ length: data.length / 4 }, (_, i) => `${data.subarray(4 * i, 4 * i + 3)}`))];
});

test('a pixel leads to its draw, that to its texture, and that to its upload; and each has an address', async (t) => {
  const page = await visit(t, daemon, 'explore?map=game&tab=pixel&pixel=4,2', WIDE);
  await eventually(textsOf(page.locator('.fragment > summary')), ['draw 0Written', 'draw 1Written', 'draw 3copyWritten']);
  await follow(page, 'Open its event');
  await heading(page, 'draw 1');
  assert.deepEqual(await page.locator('.events [aria-current] .what').allTextContents(), ['draw 1']);
  await follow(page, 'Texture');
  await heading(page, 'The texture of draw 1');
  await press(page, 'Indices');
  await page.reload();
  await heading(page, 'The texture of draw 1');
  assert.deepEqual((await colorsIn(page.locator('.textures .part .shown'))).sort(), Array.from({ length: 16 }, (_, i) => `${Array(3).fill(17 * i)}`).sort());
  await eventually(textsOf(page.getByRole('list', { name: 'Textures' }).locator('.name')), ['PSMT4 16×8', 'PSMCT32 64×32']);
  await follow(page, 'event 0 (upload)');
  await heading(page, 'upload');
  await follow(page, `PSMT4@${TEXTURE}`);
  await heading(page, `Page ${TEXTURE >> 5}`);
  await page.goBack();
  await heading(page, 'upload');
});

test('an event shows the registers that changed, its target before and after, and its outline', async (t) => {
  const page = await visit(t, daemon, 'explore?map=game&at=5&tab=event', WIDE);
  await page.getByText('(Cs - Cd) * 93/128 + Cd').waitFor();
  assert.deepEqual(await page.locator('.register.differs dt').allTextContents(), ['PRIM', 'ALPHA']);
  assert.deepEqual(await page.locator('[data-register="ALPHA"] mark').allTextContents(), ['B=10', 'C=20', 'D=10', 'FIX=930']);
  const blended = `${(await daemon.shot('game')).rgb(32, 12)}`;
  const has = async (name) => (await colorsIn(page.getByRole('link', { name, exact: true }))).includes(blended);
  assert.deepEqual([await has('Before'), await has('After')], [false, true]);
  const [triangle, outline] = [await areaOf(page, blended), await areaOf(page, '77,243,255')];
  for (const edge of ['left', 'top', 'right', 'bottom']) assert.ok(Math.abs(triangle[edge] - outline[edge]) < 12, edge);
  await follow(page, 'Before');
  await page.getByText('A buffer of memory, after 5 events').waitFor();
  await page.getByRole('link', { name: 'Show the whole frame' }).click();
  await Promise.all([page.waitForResponse((reply) => reply.ok() && reply.url().includes('highlight=2')), follow(page, 'Highlight')]);
  await Promise.all([page.waitForResponse((reply) => reply.ok() && reply.url().includes('buffer=depth')), press(page, 'Depth')]);
  await Promise.all([page.waitForResponse((reply) => reply.ok() && reply.url().includes('show=wireframe')), page.keyboard.press('7')]);
});

test('the list is searched by words and by registers, and walked by keys', async (t) => {
  const page = await visit(t, daemon, 'explore?map=game', { ...WIDE, refusals: /status of 400/ });
  await eventually(rowsOf(page), ['upload', 'upload', 'draw 0', 'palette', 'draw 1', 'draw 2', 'copy', 'draw 3']);
  for (const [key, at] of [['j', '0'], ['Shift+J', '2'], ['Shift+J', '4'], ['k', '3']]) {
    await page.keyboard.press(key);
    await eventually(paramOf(page, 'at'), at);
  }
  for (const [text, rows] of [['psmt4', ['upload', 'draw 1']], ['ALPHA.FIX=93 PRIM.ABE=1', ['draw 2']], [`address=${PALETTE} upload`, ['upload']], ['draw 3', ['draw 3']]]) {
    await page.getByLabel('Search the events').fill(text);
    await eventually(rowsOf(page), rows);
  }
  await page.keyboard.press('ArrowDown');
  await heading(page, 'draw 3');
  await page.getByLabel('Search the events').fill('TEX0.NONE=1');
  await page.getByText(/the fields are: .*TBP0/).waitFor();
});

test('the memory map says what a page is and who wrote it, after the step or an event', async (t) => {
  const page = await visit(t, daemon, 'explore?map=game&tab=memory', WIDE);
  await press(page, 'Page 19');
  await page.keyboard.press('ArrowRight');
  await page.getByText('frame, texture, source', { exact: true }).waitFor();
  await page.getByRole('link', { name: 'event 5 (draw)' }).waitFor();
  await page.getByRole('button', { name: /draw 0/ }).click();
  await page.getByRole('link', { name: 'event 2 (draw)' }).waitFor();
});

test('each draw has one name, one of an earlier step says so, and a merge shows both circuits', async (t) => {
  const dump = new Dump().set({ FRAME: { fbp: 1, fbw: 1 } }).sprite([0, 0, 64, 32], { color: [200, 0, 0] }).vsync();
  dump.set({ FRAME: { fbp: 2, fbw: 1 } }).sprite([0, 0, 64, 32], { color: [0, 0, 200] });
  await daemon.put('merged', dump.vsync({ ...showing({ fbp: 1 }), ...showing({ fbp: 2 }, 2), PMODE: { en1: 1, en2: 1, mmod: 1, alp: 200 } }).bytes);
  const page = await visit(t, daemon, 'explore?map=merged&step=1&tab=pixel&pixel=3,3', WIDE);
  await eventually(textsOf(page.locator('.fragment > summary')), ['draw 0 of step 0Written', 'mergeWritten', 'draw 0Written']);
  await eventually(readingOf(page, 'Object'), 'draw 0 of step 0');
  await page.getByText('0 0 200 128, weighing 55 of 255').waitFor();
  await press(page, 'Draws');
  await eventually(textsOf(page.getByRole('list', { name: 'Draws' }).getByRole('button')), ['draw 0 of step 01 sprite', 'draw 01 sprite']);
});

test('a picture from saved memory says so', async (t) => {
  await daemon.put('stale', new Dump().sprite([0, 0, 9, 9]).vsync(showing({ fbp: 5 })).vsync().bytes);
  const page = await visit(t, daemon, 'explore?map=stale', PHONE);
  await page.locator('.stage').getByText(/saved memory.*step 1 is the first/).waitFor();
  assert.equal(await page.evaluate(() => document.querySelector('main').scrollWidth), PHONE.viewport.width);
});

test('10,000 events make only the rows that are seen', async (t) => {
  const dump = new Dump();
  for (let i = 0; i < 10000; i++) dump.set({ SCISSOR: { x1: 62 + (i % 2), y1: 31 } }).sprite([i % 60, 0, (i % 60) + 2, 2]);
  await daemon.put('many', dump.vsync().bytes);
  const page = await visit(t, daemon, 'explore?map=many', WIDE);
  await page.getByRole('button', { name: /draw 0/ }).click();
  await page.keyboard.press('End');
  await heading(page, 'draw 9999');
  assert.ok((await rowsOf(page)()).length < 40);
  const times = await page.locator('.events .scroller').evaluate(async (scroller) => {
    const stamps = [];
    for (let frame = 0; frame < 120; frame++, scroller.scrollTop -= 480) stamps.push(await new Promise(requestAnimationFrame));
    return stamps.slice(1).map((stamp, i) => stamp - stamps[i]).sort((a, b) => a - b);
  });
  t.diagnostic(`scrolling 480 pixels a frame: a median of ${times[60].toFixed(1)} ms, and at worst ${times.at(-1).toFixed(1)}`);
});
