// Reviewing runs: the whole round with the real client, each way of comparing, and a very large run.
import assert from 'node:assert/strict';
import test from 'node:test';
import { MOVED, Workspace, hall, hallSuite } from '../client/support/client.js';
import { assertNear, startDaemon } from '../http/support/daemon.js';
import { BROWN_HAZE, drawMap, grey } from '../http/support/maps.js';
import { areaOf, colorsOf, drag, eventually, paramOf, press, readingOf, survey, textsOf, visit } from './support/browser.js';
import { makeReferences, makeRun, post, reviewsOf } from './support/store.js';

const [CRATE, OLDER_OUTLINE, NEWER_OUTLINE] = ['255,0,0', '255,122,184', '77,243,255'];
const daemon = await startDaemon();
const flat = (level) => ({ map: drawMap([], { clear: grey(level) }) });
const titleOf = (page) => textsOf(page.locator('.subject h2'));
const verdictOf = (page) => textsOf(page.locator('.verdict'));

test('a run fails, is approved in the browser, and then passes', async (t) => {
  const workspace = new Workspace({ 'suite.json': hallSuite(), 'hall.json': hall() });
  const flags = `--store --server ${daemon.url}`;
  await workspace.check(0, `${flags} --update`);
  workspace.write('hall.json', hall(MOVED));
  const { run } = await workspace.check(1, flags);

  const page = await visit(t, daemon, 'runs?project=demo');
  await eventually(verdictOf(page), ['1 to review', 'Approved']);
  await page.getByRole('link', { name: /1 changed/ }).click();
  await page.getByRole('button', { name: /^crate moved/ }).waitFor();
  await page.keyboard.press('a');
  await eventually(verdictOf(page), ['Approved']);
  await workspace.check(0, flags);
  await page.goBack();
  await eventually(verdictOf(page), ['Passed', 'Approved', 'Approved']);

  await page.getByRole('link', { name: 'Grid' }).click();
  await page.getByRole('link', { name: `Run ${run}: changed, and its picture changed here; approved` }).click();
  await page.getByRole('link', { name: 'History' }).click();
  await eventually(textsOf(page.getByRole('list', { name: 'Revisions' }).locator('strong')), [`Approved in run ${run}`, `Approved in run ${run - 1}`]);
  const [before, after] = [await areaOf(page, CRATE, 0), await areaOf(page, CRATE, 1)];
  assert.ok(after.left - (await areaOf(page, '0,0,0', 1)).left > before.left - (await areaOf(page, '0,0,0', 0)).left + 5);
  await page.getByRole('link', { name: 'Explore' }).click();
  await eventually(textsOf(page.locator('.object .check')), ['wall', 'crate']);
  await areaOf(page, CRATE);
});

test('causes outline their objects, and the two sides zoom and pan in step', async (t) => {
  await makeReferences(daemon, { project: 'causes' }, { hall: { map: hall() } });
  const { id } = await makeRun(daemon, { project: 'causes' }, { hall: { map: hall(MOVED) } });
  const page = await visit(t, daemon, `runs/${id}`);
  for (const [side, color] of [OLDER_OUTLINE, NEWER_OUTLINE].entries()) {
    const [outline, crate] = [await areaOf(page, color, side), await areaOf(page, CRATE, side)];
    for (const edge of ['left', 'right', 'top', 'bottom']) assertNear(outline[edge], crate[edge], 3);
  }
  await page.getByRole('button', { name: /^wall uncovered/ }).click();
  await eventually(async () => (await areaOf(page, NEWER_OUTLINE, 1)).left < (await areaOf(page, CRATE, 1)).left - 20, true);
  await page.mouse.move(0, 0);
  await page.keyboard.press('o');
  await eventually(colorsOf(page, 1), ['0,0,0', '200,200,200', CRATE]);

  const small = await areaOf(page, CRATE, 1);
  await page.keyboard.press('+');
  await eventually(async () => (await areaOf(page, CRATE, 1)).count > small.count, true);
  const [left, right] = [await areaOf(page, CRATE, 0), await areaOf(page, CRATE, 1)];
  await drag(page, left, 30, 20);
  await eventually(async () => (await areaOf(page, CRATE, 1)).left, right.left + 30);
  assert.equal((await areaOf(page, CRATE, 0)).top, left.top + 20);
});

test('swipe, blink and difference show a change of one level', async (t) => {
  await makeReferences(daemon, { project: 'modes' }, { flat: flat(100) });
  const { id } = await makeRun(daemon, { project: 'modes' }, { flat: flat(101) });
  const [was, is] = ['100,100,100', '101,101,101'];
  const page = await visit(t, daemon, `runs/${id}?mode=swipe&cause=none`);
  const older = await areaOf(page, was);
  await drag(page, { x: older.right, y: older.y }, 50, 0);
  await eventually(async () => Math.abs((await areaOf(page, is)).left - older.right - 50) <= 1, true);
  await page.mouse.move(older.x, older.y);
  await eventually(readingOf(page, 'Colour'), '100 100 100101 101 101');

  await press(page, 'Blink');
  for (const color of [was, is]) await eventually(async () => Object.keys(await survey(page)).filter((each) => each === was || each === is), [color]);
  await page.keyboard.press('4');
  await eventually(readingOf(page, 'Unequal'), '64 pixels');
  await eventually(async () => Object.keys(await survey(page)).some((color) => /^255,24\d,/.test(color)), true);
  await page.getByLabel('Gain').selectOption('1');
  await eventually(readingOf(page, 'By'), '1255 or more');
});

test('depth and fog are compared by their own values', async (t) => {
  const [thin, thick] = [40, 85].map((rate) => hall({}, { fog: { ...BROWN_HAZE, far_rate: rate } }));
  await makeReferences(daemon, { project: 'fog' }, { hall: { map: thin } });
  const { id } = await makeRun(daemon, { project: 'fog' }, { hall: { map: thick } });
  const [a, b] = await Promise.all([thin, thick].map((map) => daemon.shot(map, { buffer: 'fog' })));
  const page = await visit(t, daemon, `runs/${id}?buffer=fog`);
  for (const [side, fog] of [a, b].entries()) await areaOf(page, `${Array(3).fill(fog.at(40, 56))}`, side);
  await page.keyboard.press('4');
  await eventually(readingOf(page, 'Unequal'), `${a.where((f, x, y) => f !== b.at(x, y)).length.toLocaleString('en-US')} pixels`);
  await page.keyboard.press('d');
  await eventually(readingOf(page, 'Unequal'), '0 pixels');
});

test('the keyboard approves, rejects and undoes, singly and together', async (t) => {
  await makeReferences(daemon, { project: 'keys' }, { a: flat(1), b: flat(1), c: flat(1), gone: flat(1), same: flat(1) });
  const run = await makeRun(daemon, { project: 'keys' }, { a: flat(2), b: flat(2), c: flat(2), fresh: flat(2), same: flat(1) });
  const none = { a: null, b: null, c: null, fresh: null, gone: null, same: null };
  const page = await visit(t, daemon, `runs/${run.id}`);
  await eventually(textsOf(page.locator('.chip')), ['All6', 'To review5', 'Changed3', 'New1', 'Orphaned1', 'Passed1']);
  for (const [keys, reviews, title, verdict] of [
    [['a'], { a: 'approved' }, 'b', '4 to review'],
    [['r'], { a: 'approved', b: 'rejected' }, 'c', '3 to review'],
    [['u'], { a: 'approved' }, 'b', '4 to review'],
    [['k', 'u'], {}, 'a', '5 to review'],
    [['x', 'j', 'j', 'Shift+X', 'r'], { a: 'rejected', b: 'rejected', c: 'rejected' }, 'c', '2 to review'],
    [['Shift+A', 'Enter'], { a: 'rejected', b: 'rejected', c: 'rejected', fresh: 'approved', gone: 'approved' }, 'c', 'Rejected'],
  ]) {
    for (const key of keys) await page.keyboard.press(key);
    await eventually(verdictOf(page), [verdict]);
    assert.deepEqual([await reviewsOf(daemon, run)(), await titleOf(page)()], [{ ...none, ...reviews }, [title]], `${keys}`);
  }
  await page.getByLabel('Select all').check();
  await page.locator('.bulk').getByRole('button', { name: 'Undo' }).click();
  await eventually(reviewsOf(daemon, run), none);
  await page.keyboard.press('?');
  await page.getByRole('dialog').getByText('Approve all').waitFor();
});

test('a run that is still going fills in, and a stale approval is refused with the reason', async (t) => {
  const { id } = await post(daemon, '/v1/runs', { project: 'live' });
  const page = await visit(t, daemon, `runs/${id}`, { refusals: /status of 409/ });
  await page.getByText('No shots yet').waitFor();
  await post(daemon, `/v1/runs/${id}/results`, { name: 'late', shot: flat(1) });
  await post(daemon, `/v1/runs/${id}/finish`);
  await makeReferences(daemon, { project: 'live' }, { late: flat(2) });
  await press(page, 'Approve');
  await page.getByRole('alert').getByText(/has changed since this run; check again/).waitFor();
  assert.deepEqual(await verdictOf(page)(), ['1 to review']);
});

test('a run of 2,000 shots loads only what is in view', async (t) => {
  const shots = Array.from({ length: 2000 }, (_, n) => [`shot-${n}`, { map: drawMap([], { clear: [n & 255, n >> 8, 0, 128] }) }]);
  const run = await makeRun(daemon, { project: 'large' }, Object.fromEntries(shots));
  const page = await visit(t, daemon, 'nowhere');
  const fetched = new Set();
  page.on('request', (request) => request.url().includes('/v1/images/') && fetched.add(request.url()));
  await page.goto(`${daemon.url}/#/runs/${run.id}`);
  const rows = page.locator('.entry');
  await rows.first().locator('canvas').waitFor();
  await page.locator('.sidebar .scroller').evaluate((scroller) => (scroller.scrollTop = scroller.scrollHeight));
  await rows.filter({ hasText: 'shot-1999' }).locator('canvas').waitFor();
  assert.ok(await rows.count() < 20 && fetched.size < 40, `${await rows.count()} rows, ${fetched.size} pictures`);

  const gaps = await page.locator('.sidebar .scroller').evaluate(async (scroller) => {
    const times = [];
    for (; times.length < 61; scroller.scrollTop -= 120) times.push(await new Promise(requestAnimationFrame));
    return times.slice(1).map((time, n) => time - times[n]).sort((a, b) => a - b);
  });
  t.diagnostic(`scrolling two rows a frame: median ${gaps[30].toFixed(1)} ms a frame, worst ${gaps[59].toFixed(1)} ms`);

  await page.getByRole('searchbox').fill('shot-1234');
  await rows.getByRole('link').click();
  await eventually(paramOf(page, 'shot'), 'shot-1234');
  await press(page, 'Approve all 2,000');
  await page.getByRole('dialog').getByRole('button', { name: 'Approve' }).click();
  await eventually(verdictOf(page), ['Approved']);
  for (const [address, cells] of [['?project=large&q=shot', '.card'], ['grid?project=large', '.grid-row']]) {
    await page.goto(`${daemon.url}/#/${address}`);
    await page.locator(cells, { hasText: 'shot-0' }).waitFor();
    assert.ok(await page.locator(cells).count() < 40, address);
  }
});
