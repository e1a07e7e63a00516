// Signing in, and what a page on another site can do.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import http from 'node:http';
import test from 'node:test';
import { startDaemon } from '../http/support/daemon.js';
import { eventually, visit } from './support/browser.js';

const TOKEN = 'read-0123456789abcdef';

test('a link leads through signing in to its view, which lasts until signing out', async (t) => {
  const daemon = await startDaemon(['--read-token', TOKEN]);
  const page = await visit(t, daemon, '', { refusals: /401/ });
  const enter = async (token) => (await page.getByLabel('Token').fill(token), page.keyboard.press('Enter'));
  await enter('a wrong one');
  await page.getByText("the token is not one of this daemon's").waitFor();
  await enter(` ${TOKEN} `);
  await page.getByRole('link', { name: /rooms/ }).first().waitFor();
  await page.goto(`${daemon.url}/#/explore?map=rooms`);
  await Promise.all([page.waitForResponse((reply) => /v1\/shot/.test(reply.url()) && reply.status() < 400), page.reload()]);
  assert.equal(await page.evaluate(() => document.cookie), '');
  await page.getByRole('button', { name: 'Read only: sign out' }).click();
  await page.getByRole('heading', { name: 'Sign in' }).waitFor();
  assert.deepEqual(await page.context().cookies(), []);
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
