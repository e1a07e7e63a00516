// Reviewing as a team does: two reviewers at once, builds, promotions, and a token that only reads.
import assert from 'node:assert/strict';
import test from 'node:test';
import { MOVED, Workspace, hall, hallSuite } from '../client/support/client.js';
import { startDaemon } from '../http/support/daemon.js';
import { encodePng } from '../http/support/files.js';
import { drawMap, grey } from '../http/support/maps.js';
import { drop, eventually, press, textsOf, visit } from './support/browser.js';
import { makeReferences, makeRun, post, reviewsOf } from './support/store.js';

const daemon = await startDaemon();
const flat = (level) => ({ map: drawMap([], { clear: grey(level) }) });
const titleOf = (page) => textsOf(page.locator('.subject h2'));
const verdictOf = (page) => textsOf(page.locator('.verdict'));
const confirm = (page, verb) => page.getByRole('dialog').getByRole('button', { name: verb }).click();
const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

test("a tab that has not seen another's rejection is told of it, and History keeps each decision", async (t) => {
  const run = await makeRun(daemon, { project: 'tabs', commit: 'c0ffee1' }, { a: flat(1), b: flat(1) });
  const [first, second, third] = await Promise.all([0, 1, 2].map(() => visit(t, daemon, `runs/${run.id}`, { refusals: /status of 409/ })));
  for (const page of [second, third]) await eventually(verdictOf(page), ['2 to review']);
  await first.getByLabel('Comment').fill('too dark');
  await press(first, 'Reject');
  await eventually(verdictOf(first), ['1 to review']);
  await press(second, 'Approve');
  await press(third, 'Approve all 2');
  await confirm(third, 'Approve');
  for (const page of [second, third]) await page.getByRole('alert').getByText('"a" was rejected since you looked: too dark').waitFor();
  assert.deepEqual(await reviewsOf(daemon, run)(), { a: 'rejected', b: null });

  const failure = await third.getByRole('alert').boundingBox();
  for (const button of await third.locator('main button:visible').all()) assert.ok(!overlap(failure, await button.boundingBox()));
  await third.getByRole('link', { name: 'Grid' }).click();
  await third.getByRole('alert').waitFor({ state: 'detached' });

  await eventually(textsOf(second.locator('.decision')), ['Rejected just now: too dark']);
  await press(second, 'Approve');
  await eventually(titleOf(second), ['b']);
  await second.goto(`${daemon.url}/#/reference?project=tabs&name=a&tab=decisions`);
  await eventually(textsOf(second.getByRole('list', { name: 'Decisions' }).locator('.text')), ['Approvedmain · c0ffee1 · just now', 'Rejected: too darkmain · c0ffee1 · just now']);
});

test('a double click is one decision, and a decision on its way shows as such', async (t) => {
  const run = await makeRun(daemon, { project: 'clicks' }, { a: flat(1), b: flat(1), c: flat(1) });
  const page = await visit(t, daemon, `runs/${run.id}`);
  await page.getByRole('button', { name: 'Approve', exact: true }).hover();
  for (const clickCount of [1, 2]) {
    await page.mouse.down({ clickCount });
    await page.mouse.up({ clickCount });
    await eventually(titleOf(page), ['b']);
  }
  let held;
  await page.route('**/reject', (route) => (held = route));
  await page.keyboard.press('r');
  await page.getByRole('status').getByText('Saving…').waitFor();
  await eventually(() => Boolean(held), true);
  await held.continue();
  await eventually(reviewsOf(daemon, run), { a: 'approved', b: 'rejected', c: null });
});

test('the shot on show stays when a more pressing result arrives', async (t) => {
  const { id } = await post(daemon, '/v1/runs', { project: 'arriving' });
  await post(daemon, `/v1/runs/${id}/results`, { name: 'second', shot: flat(1) });
  const page = await visit(t, daemon, `runs/${id}`);
  await eventually(titleOf(page), ['second']);
  await post(daemon, `/v1/runs/${id}/results`, { name: 'first', shot: flat(1) });
  await eventually(textsOf(page.locator('.entry strong')), ['first', 'second']);
  assert.deepEqual(await titleOf(page)(), ['second']);
});

test('a build is one row and one page, says which shard it lacks, and is approved by cause', async (t) => {
  const space = new Workspace({ 'hall.json': hall(), 'suite.json': hallSuite(['a', 'b', 'c'].map((name) => ({ name })), { name: 'shards' }) });
  const flags = `--store --server ${daemon.url}`;
  await space.check(0, `${flags} --update`);
  await space.check(0, `${flags} --build 7 --shard 1/3`);
  const page = await visit(t, daemon, 'runs?project=shards');
  await eventually(verdictOf(page), ['Lacks shards 2, 3', 'Approved']);
  await page.getByRole('link', { name: /Build 7/ }).click();
  space.write('hall.json', hall(MOVED));
  for (const shard of [2, 3]) await space.check(1, `${flags} --build 7 --shard ${shard}/3`);
  await eventually(verdictOf(page), ['2 to review']);
  await page.getByRole('button', { name: 'Crate moved 20 cm 2 shots' }).click();
  await eventually(textsOf(page.locator('.entry strong')), ['b', 'c']);
  await eventually(textsOf(page.locator('.edits')), ['Crate moved 20 cm']);
  await press(page, 'Approve 2');
  await confirm(page, 'Approve');
  await eventually(verdictOf(page), ['Approved']);
});

test('a missing image is an error on the page too', async (t) => {
  await new Workspace({ 'suite.json': { name: 'lost', shots: [{ name: 'title', image: 'none.png' }] } }).check(2, `--store --server ${daemon.url}`);
  await eventually(verdictOf(await visit(t, daemon, 'runs?project=lost')), ['Failed']);
});

test('a run that was reviewed with a rejection does not promise to pass', async (t) => {
  const { id } = await makeRun(daemon, { project: 'truth' }, { a: flat(1) });
  const page = await visit(t, daemon, `runs/${id}?show=pending`);
  await press(page, 'Reject');
  await page.getByText('It fails, with 1 shot rejected.').waitFor();
});

const changesOn = (page) => () => page.locator('.cell[aria-label*="changed here"]').evaluateAll((cells) => cells.map(({ ariaLabel }) => ariaLabel.split(':')[0]));

test('the grid marks only where a picture changed, at the edge of a page and after a prune', async (t) => {
  await makeReferences(daemon, { project: 'edge' }, { a: flat(1), b: flat(1), c: flat(1) });
  for (let commit = 1; commit <= 26; commit++) {
    for (const [index, name] of ['a', 'b', 'c'].entries()) {
      const { id } = await post(daemon, '/v1/runs', { project: 'edge', build: `${commit}`, shard: index + 1, shards: 3 });
      await post(daemon, `/v1/runs/${id}/results`, { name, shot: flat(name === 'b' && commit > 1 ? 2 : name === 'c' && commit > 24 ? 3 : 1) });
      await post(daemon, `/v1/runs/${id}/finish`);
    }
  }
  const page = await visit(t, daemon, 'grid?project=edge');
  await eventually(changesOn(page), ['Build 25']);
  await press(page, 'Older runs');
  await eventually(async () => (await changesOn(page)()).filter((label) => label.startsWith('Build')), ['Build 2']);
  await post(daemon, '/v1/prune', { project: 'edge', keep: 9 });
  await press(page, 'Newest runs');
  await eventually(() => page.locator('.grid-head .cell').count(), 3);
  assert.deepEqual(await changesOn(page)(), ['Build 25']);
});

test('the grid marks each change of an image that is held against a map', async (t) => {
  const ids = [];
  for (const level of [1, 2, 2, 3]) {
    ids.push((await post(daemon, '/v1/runs', { project: 'port' })).id);
    await post(daemon, `/v1/runs/${ids.at(-1)}/results`, { name: 'title', shot: flat(1), image: encodePng(8, Array(64).fill(grey(level, 255))).toString('base64') });
  }
  await eventually(changesOn(await visit(t, daemon, 'grid?project=port')), [`Run ${ids[1]}`, `Run ${ids[3]}`]);
});

test('removals and conflicts are promoted from a list, and the message counts what was done', async (t) => {
  const names = async () => (await daemon.get('/v1/references?project=promo')).json().references.map(({ name, source }) => `${name} ${source}`);
  await makeReferences(daemon, { project: 'promo' }, { a: flat(1), b: flat(1), gone: flat(1) });
  const tidy = await makeRun(daemon, { project: 'promo', branch: 'tidy' }, { a: flat(1), b: flat(1) });
  await post(daemon, `/v1/runs/${tidy.id}/approve`, { orphans: true });
  const page = await visit(t, daemon, '?project=promo&branch=tidy');
  await press(page, 'Promote to main');
  await eventually(textsOf(page.locator('.choices label')), ['goneremoved']);
  await confirm(page, 'Promote');
  await eventually(names, ['a null', 'b null']);

  const rival = await makeReferences(daemon, { project: 'promo', branch: 'rival' }, { a: flat(2), b: flat(2) });
  await makeReferences(daemon, { project: 'promo' }, { a: flat(1), b: flat(3) });
  await page.goto(`${daemon.url}/#/?project=promo&branch=rival`);
  await press(page, 'Promote to main');
  await eventually(textsOf(page.locator('.choices label')), ['bconflict', 'a']);
  await page.getByLabel('conflict').check();
  await post(daemon, `/v1/runs/${rival.id}/undo`, { names: ['a'] });
  await confirm(page, 'Promote');
  await page.getByText('Promoted 1 of 2: the rest were undone or promoted meanwhile').waitFor();
  assert.deepEqual(await names(), ['a null', 'b rival']);
});

test('a read token is offered nothing that writes, and two daemons keep their own sign-ins', async (t) => {
  const [read, write] = ['r', 'w'].map((letter) => letter.repeat(16));
  const [guarded, other] = await Promise.all([0, 1].map(() => startDaemon(['--read-token', read, '--write-token', write])));
  const writing = { ok: (method, route, body) => guarded.ok(method, route, body, { Authorization: `Bearer ${write}` }) };
  await writing.ok('PUT', '/v1/maps/mine', drawMap([]));
  await makeReferences(writing, { project: 'p', branch: 'topic' }, { a: flat(1) });
  const { id, results } = await makeRun(writing, { project: 'p', branch: 'topic' }, { a: flat(2) });
  assert.match((await writing.ok('GET', `/v1/images/${results[0].images.color}`)).headers.get('cache-control'), /^private/);

  const page = await visit(t, guarded, `runs/${id}`);
  const elsewhere = await page.context().newPage();
  await elsewhere.goto(other.url);
  for (const each of [page, elsewhere]) {
    await each.getByLabel('Token').fill(read);
    await each.keyboard.press('Enter');
    await each.getByRole('button', { name: /sign out/ }).waitFor();
  }
  await page.reload();
  await eventually(titleOf(page), ['a']);
  const offers = page.getByRole('button', { name: /^(Approve|Reject|Undo|Upload|Delete|Promote)/ }).or(page.getByRole('checkbox'));
  await page.keyboard.press('a');
  assert.equal(await offers.count(), 0);
  await page.goto(`${guarded.url}/#/?project=p&branch=topic`);
  await page.getByText('this branch').waitFor();
  await drop(page, { 'more.json': JSON.stringify(drawMap([])) });
  assert.deepEqual([await offers.count(), await page.locator('.toast').count()], [0, 0]);
});

test('the HTML report filters, slides, blinks and zooms, and links to the explorer', async (t) => {
  const space = new Workspace({ 'hall.json': hall(), 'suite.json': hallSuite([{ name: 'near' }, { name: 'far' }]) });
  await space.check(0, '--update');
  space.write('hall.json', hall(MOVED));
  await space.check(1, `--server ${daemon.url}`);
  const page = await (await visit(t, daemon, 'runs')).context().newPage();
  await page.goto(`file://${space.path('refshot-out/report.html')}`);
  await page.getByLabel('Filter').fill('far');
  assert.equal(await page.locator('section:visible').count(), 1);
  const boxes = () => Promise.all([0, 1].map((n) => page.locator('section:visible img').nth(n).boundingBox()));
  assert.ok(!overlap(...await boxes()));
  for (const view of ['Slider', 'Blink']) {
    await page.getByLabel(view).check();
    assert.deepEqual(...await boxes());
  }
  const [{ width }] = await boxes();
  await page.getByLabel('4×').check();
  assert.equal((await boxes())[0].width, 4 * width);
  await page.locator('section:visible').getByRole('link').click();
  await eventually(textsOf(page.locator('.object .check')), ['wall', 'crate']);
});
