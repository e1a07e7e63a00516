// The dashboard and the client behind deploy/nginx-tls.conf, which adds TLS and a prefix.
import assert from 'node:assert/strict';
import test from 'node:test';
import { MOVED, Workspace, hall, hallSuite } from '../client/support/client.js';
import { assertSameBytes, startDaemon } from '../http/support/daemon.js';
import { lacks, makeCertificate, startNginx } from '../http/support/servers.js';
import { areaOf, drop, eventually, signIn, textsOf, visit } from './support/browser.js';

const [TOKEN, CRATE, NAME] = ['write-0123456789abcdef', '255,0,0', 'hall/é #1?%'];

test('a run fails, is followed to its page and approved, and passes; and maps go both ways', { skip: lacks.nginx }, async (t) => {
  const daemon = await startDaemon(['--write-token', TOKEN]);
  const space = new Workspace({ 'suite.json': hallSuite([{ name: NAME }]), 'hall.json': hall() });
  makeCertificate(space.folder);
  const url = `${await startNginx('deploy/nginx-tls.conf', { daemon: [daemon.url] }, space.folder)}/refshot`;
  const variables = { REFSHOT_SERVER: `${url}/`, REFSHOT_TOKEN: TOKEN, CURL_CA_BUNDLE: space.path('certificate') };
  await space.check(0, '--store --update', variables);
  space.write('hall.json', hall(MOVED));
  const { out } = await space.run(1, 'check suite.json --store', variables);
  const [link] = out.match(/https:\S+/);
  assert.ok(link.startsWith(`${url}/#/`), link);

  const page = await visit(t, { url }, link.split('#/')[1], { refusals: /401/, ignoreHTTPSErrors: true });
  await signIn(page, TOKEN);
  await page.getByRole('button', { name: /^crate moved/ }).waitFor();
  await areaOf(page, CRATE, 1);
  await page.keyboard.press('a');
  await eventually(textsOf(page.locator('.verdict')), ['Approved']);
  await space.check(0, '--store', variables);
  assert.deepEqual((await page.context().cookies()).map(({ path, secure }) => [path, secure]), [['/refshot/', true]]);

  await page.goto(`${url}#/`);
  await page.getByRole('link', { name: /rooms/ }).first().waitFor();
  await drop(page, { 'é #1%.json': JSON.stringify(hall()) });
  await page.getByRole('link', { name: /é #1%/ }).first().click();
  await areaOf(page, CRATE);
  const shot = (map, more) => space.run(0, ['shot', map, '-o', '-'], more);
  assertSameBytes(await shot('é #1%.json', variables), await shot('é #1%.json', { ...variables, REFSHOT_SERVER: daemon.url }));
  assertSameBytes(await shot('hall.json', variables), await shot('hall.json'));
});
