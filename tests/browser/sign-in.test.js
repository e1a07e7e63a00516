// Signing in, and what a page on another site can do.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import http from 'node:http';
import test from 'node:test';
import { MOVED, Workspace, hall, hallSuite } from '../client/support/client.js';
import { startDaemon } from '../http/support/daemon.js';
import { areaOf, drop, eventually, paramOf, signIn, textsOf, visit } from './support/browser.js';

const TOKEN = 'read-0123456789abcdef';

test('a link leads through signing in to its view, which lasts until signing out', async (t) => {
  const daemon = await startDaemon(['--read-token', TOKEN]);
  const page = await visit(t, daemon, '', { refusals: /401/ });
  await signIn(page, 'a wrong one');
  await page.getByText("the token is not one of this daemon's").waitFor();
  await signIn(page, ` ${TOKEN} `);
  await page.getByRole('link', { name: /rooms/ }).first().waitFor();
  await page.goto(`${daemon.url}/#/explore?map=rooms`);
  await Promise.all([page.waitForResponse((reply) => /v1\/shot/.test(reply.url()) && reply.status() < 400), page.reload()]);
  assert.equal(await page.evaluate(() => document.cookie), '');
  await page.getByRole('button', { name: 'Read only: sign out' }).click();
  await page.getByRole('heading', { name: 'Sign in' }).waitFor();
  assert.deepEqual(await page.context().cookies(), []);
});

test('a cookie that expires under an open page leads to signing in, and back to the same view', async (t) => {
  const daemon = await startDaemon(['--write-token', TOKEN]);
  const space = new Workspace({ 'suite.json': hallSuite(), 'hall.json': hall() });
  const flags = `--store --server ${daemon.url} --token ${TOKEN}`;
  await space.check(0, `${flags} --update`);
  space.write('hall.json', hall(MOVED));
  const { run } = await space.check(1, flags);
  const page = await visit(t, daemon, `runs/${run}`, { refusals: /401/ });
  const verdict = textsOf(page.locator('.verdict'));
  await signIn(page, TOKEN);

  async function expireBefore(act) {
    const context = page.context();
    await context.addCookies((await context.cookies()).map((cookie) => ({ ...cookie, expires: Date.now() / 1000 + 0.3 })));
    await eventually(() => context.cookies(), []);
    await act();
    await signIn(page, TOKEN);
  }

  await areaOf(page, '255,0,0', 1);
  await expireBefore(() => page.keyboard.press('a'));
  await eventually(verdict, ['1 to review']);
  await areaOf(page, '255,0,0', 1);
  await page.keyboard.press('a');
  await eventually(verdict, ['Approved']);

  await expireBefore(() => drop(page, { 'yard.json': JSON.stringify(hall({}, { steps: 5 })) }));
  await eventually(verdict, ['Approved']);
  await drop(page, { 'yard.json': JSON.stringify(hall({}, { steps: 5 })) });
  await eventually(async () => (await daemon.request('GET', '/v1/maps/yard.json', undefined, { Authorization: `Bearer ${TOKEN}` })).status, 200);

  await page.goto(`${daemon.url}/#/explore?map=yard.json&step=2`);
  await areaOf(page, '255,0,0');
  await expireBefore(() => page.keyboard.press('.'));
  await areaOf(page, '255,0,0');
  assert.equal(await paramOf(page, 'step')(), '3');
});

test("another site's page can neither start a run nor load a shot", async (t) => {
  const daemon = await startDaemon();
  const site = http.createServer((_, reply) => reply.end('<title>elsewhere</title>')).listen(0, '127.0.0.1');
  await once(site, 'listening');
  const page = await (await visit(t, daemon, 'runs')).context().newPage();
  await page.goto(`http://localhost:${site.address().port}`);
  site.close().closeAllConnections();
  const isShown = await page.evaluate(async (url) => {
    await fetch(`${url}/v1/runs`, { method: 'POST', mode: 'no-cors', body: '{"project": "p"}' }).catch(() => {});
    return Object.assign(new Image(), { src: `${url}/v1/shot?map=rooms` }).decode().then(() => true, () => false);
  }, daemon.url);
  assert.deepEqual([isShown, (await daemon.get('/v1/runs')).json().runs], [false, []]);
  await eventually(async () => `${(await daemon.get('/metrics')).bytes}`.match(/status="403"/g)?.length, 2);
});
