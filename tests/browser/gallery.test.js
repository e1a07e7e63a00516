// The gallery, and what holds in every view: themes, phone width, and names that stay text.
import assert from 'node:assert/strict';
import test from 'node:test';
import { MOVED, hall } from '../client/support/client.js';
import { startDaemon } from '../http/support/daemon.js';
import { PHONE, areaOf, eventually, paramOf, press, textsOf, visit } from './support/browser.js';
import { makeReferences, makeRun } from './support/store.js';

const daemon = await startDaemon();
const namesIn = (page, list) => textsOf(page.getByRole('list', { name: list }).locator('strong'));

test('a fresh install shows the bundled maps, and how to make a first run', async (t) => {
  const page = await visit(t, daemon, '');
  const bundled = (await daemon.get('/v1/maps')).json().maps.map(({ name }) => name);
  await eventually(namesIn(page, 'Maps'), bundled);
  await eventually(() => page.locator('.card canvas').count(), bundled.length);
  await page.getByText(`refshot check suite.json --store --server ${daemon.url}`).waitFor();
  assert.match(await page.getByRole('link', { name: /^cutscene/ }).getAttribute('href'), /step=[1-9]/, 'its first step is black');

  await page.keyboard.press('/');
  await page.keyboard.type('TOW');
  await eventually(namesIn(page, 'Maps'), ['town']);
  await eventually(paramOf(page, 'q'), 'TOW');
  await page.goBack();
  await eventually(namesIn(page, 'Maps'), bundled);
  assert.equal(await page.getByRole('searchbox').inputValue(), '');
});

test('a dropped file is uploaded, opened, replaced and deleted, and a bad one is explained', async (t) => {
  const page = await visit(t, daemon, '?q=json', { refusals: /status of 400/ });
  await page.getByText('No maps match').waitFor();
  const carrying = (map) => page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], 'hall #1.json'));
    return transfer;
  }, JSON.stringify(map));
  const dataTransfer = await carrying(hall());
  await page.dispatchEvent('main', 'dragenter', { dataTransfer });
  await page.getByText('Drop to upload').waitFor();
  const held = new Promise((resolve) => page.route('**/v1/maps/hall*', resolve, { times: 1 }));
  await page.dispatchEvent('main', 'drop', { dataTransfer });
  await page.getByRole('progressbar', { name: 'Uploading hall #1.json' }).waitFor();
  await (await held).continue();
  await eventually(namesIn(page, 'Maps'), ['hall #1.json']);

  await page.getByRole('link', { name: /^hall #1/ }).click();
  await areaOf(page, '255,0,0');
  await page.dispatchEvent('main', 'drop', { dataTransfer: await carrying(hall({}, { background: [1, 2, 3] })) });
  await areaOf(page, '1,2,3');

  await page.goBack();
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), press(page, 'Upload')]);
  await chooser.setFiles({ name: 'bad.json', mimeType: 'application/json', buffer: Buffer.from('{"kind": "scene", "objcts": []}') });
  await page.getByRole('alert').getByText(/objcts: unknown field/).waitFor();

  await press(page, 'Delete hall #1.json');
  await press(page, 'Delete');
  await page.getByText('No maps match').waitFor();
  assert.equal((await daemon.request('GET', '/v1/maps/hall%20%231.json')).status, 404);
});

test('references are shown by project and branch, and a branch can be promoted', async (t) => {
  await makeReferences(daemon, { project: 'alpha' }, { 'step-10': { map: hall() }, 'step-9': { map: hall() } });
  await makeReferences(daemon, { project: 'alpha', branch: 'side' }, { extra: { map: hall(MOVED) } });
  await makeReferences(daemon, { project: 'beta' }, { other: { map: hall() } });
  const page = await visit(t, daemon, '?q=e');
  await eventually(namesIn(page, 'References'), ['step-9', 'step-10']);
  await page.getByLabel('Branch').selectOption('side');
  await eventually(namesIn(page, 'References'), ['extra', 'step-9', 'step-10']);
  await press(page, 'Promote to main');
  await press(page, 'Promote');
  await page.getByRole('button', { name: 'Promote to main' }).waitFor({ state: 'detached' });
  await eventually(async () => (await daemon.get('/v1/references?project=alpha')).json().references.length, 3);
  await page.getByLabel('Project').selectOption('beta');
  await eventually(namesIn(page, 'References'), ['other']);
});

test('markup in any name stays text, in every view, and nothing overflows a phone', async (t) => {
  const name = '<img src=x onerror=alert(1)><b>&amp;"\'#?%, and-a-very-long-tail-that-has-nowhere-to-break-0123456789';
  const map = (more) => hall({ name, ...more }, { cameras: { [name]: { eye: [0, 0, 0], target: [0, 0, -1] } } });
  const head = { project: name, branch: name, commit: name };
  await daemon.put(name, map());
  await makeReferences(daemon, head, { [name]: { map: name } });
  const { id } = await makeRun(daemon, head, { [name]: { map: map(MOVED) }, broken: { map: `${name}!` } });
  const n = encodeURIComponent(name);
  const page = await visit(t, daemon, '', PHONE);
  for (const [address, where] of [
    [`?project=${n}&q=img`, '[aria-label=References] strong'],
    [`explore?map=${n}`, 'h1'],
    [`explore?map=${n}&tab=draws`, '.draw .name'],
    [`explore?map=${n}&tab=pixel&pixel=64,56`, '.fragment .name'],
    ['runs', '.run strong'],
    [`runs/${id}`, '.entry strong'],
    [`runs/${id}?shot=broken`, '.notice p'],
    [`runs/${id}?shot=${n}`, '.causes strong'],
    [`reference?project=${n}&branch=${n}&name=${n}`, 'h1'],
    [`grid?project=${n}`, 'a.name'],
  ]) {
    await page.goto(`${daemon.url}/#/${address}`);
    await page.locator(where, { hasText: name }).first().waitFor();
    assert.equal(await page.locator('main img, main b').count(), 0, address);
    assert.deepEqual(await page.evaluate(() => [document.body, document.querySelector('main')].map((each) => each.scrollWidth)), [360, 360], address);
  }
});

test('the policy refuses markup and inline scripts', async (t) => {
  const page = await visit(t, daemon, 'nowhere', { refusals: /Trusted/ });
  await page.getByText('There is no such page').waitFor();
  await assert.rejects(page.evaluate(() => (document.body.innerHTML = '<b>')), /TrustedHTML/);
  await assert.rejects(page.evaluate(() => (document.createElement('script').text = '1')), /TrustedScript/);
});

test('the theme follows the system until it is switched, and failures say what to do', async (t) => {
  const page = await visit(t, daemon, 'runs/999', { colorScheme: 'dark', refusals: /status of 404|ERR_FAILED/ });
  const scheme = () => page.evaluate(() => getComputedStyle(document.body).colorScheme);
  await page.getByRole('alert').getByText(/there is no run 999/i).waitFor();
  assert.equal(await scheme(), 'dark');
  await press(page, 'Switch theme');
  await page.reload();
  assert.equal(await scheme(), 'light');

  await page.route('**/v1/projects', (route) => route.abort(), { times: 1 });
  await page.getByRole('link', { name: 'Runs' }).click();
  await page.getByText('Check that refshotd is still running').waitFor();
  await press(page, 'Try again');
  await page.getByRole('heading', { name: 'Runs' }).waitFor();
});
