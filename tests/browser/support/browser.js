// Drives a browser against a real daemon: Chromium, unless a test or BROWSER says `firefox`. CHROMIUM and
// FIREFOX name the programs, if they are not on the PATH.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { after } from 'node:test';
import playwright from 'playwright-core';

/** How long anything may take to come true. It is only ever used up by a failure. */
const PATIENCE_MS = 60000;

export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

const programOf = (names) => execFileSync('sh', ['-c', names.map((name) => `command -v ${name}`).join(' || ')], { encoding: 'utf8' }).trim();

const LAUNCHERS = {
  chromium: () => playwright.chromium.launch({ executablePath: process.env.CHROMIUM || programOf(['chromium']), args: ['--disable-gpu', '--disable-quic'] }),
  // Playwright's `firefox` needs a build of its own. This drives any, by WebDriver BiDi.
  firefox: () => playwright._bidiFirefox.launch({ executablePath: process.env.FIREFOX || programOf(['firefox', 'firefox-esr']) }),
};

const browsers = {};
after(() => Promise.all(Object.values(browsers).map(async (browser) => (await browser).close())));

/**
 * Opens the dashboard in a fresh profile. The test fails if the page logs or throws anything, or asks
 * for anything from elsewhere. `refusals` are the failed requests that the test means to cause.
 */
export async function visit(t, daemon, address, { refusals = /^$/, name = process.env.BROWSER === 'firefox' ? 'firefox' : 'chromium', ...options } = {}) {
  const browser = await (browsers[name] ??= LAUNCHERS[name]());
  const context = await browser.newContext({ viewport: { width: 1200, height: 760 }, ...options });
  context.setDefaultTimeout(PATIENCE_MS);
  const page = await context.newPage();
  const complaints = [];
  page.on('console', (message) => refusals.test(message.text()) || complaints.push(message.text()));
  page.on('pageerror', (error) => complaints.push(error.stack));
  page.on('request', (request) => request.url().startsWith(daemon.url) || complaints.push(request.url()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(complaints, []);
  });
  await page.goto(`${daemon.url}/#/${address}`);
  return page;
}

/** Tries until `read` gives what is expected: an equal value, or text that a pattern matches. */
export async function eventually(read, expected) {
  for (const end = Date.now() + PATIENCE_MS; ; await new Promise((resolve) => setTimeout(resolve, 20))) {
    const actual = await read();
    try {
      return expected instanceof RegExp ? assert.match(actual, expected) : assert.deepEqual(actual, expected);
    } catch (error) {
      if (Date.now() > end) throw error;
    }
  }
}

export const textsOf = (locator) => () => locator.allTextContents();

/** A key of the page's address. */
export const paramOf = (page, key) => () => page.evaluate((name) => new URLSearchParams(location.hash.split('?')[1]).get(name), key);

export const press = (page, name) => page.getByRole('button', { name, exact: true }).click();

/** The value with that label in the bar under the picture. */
export const readingOf = (page, label) => async () => (await page.locator(`[data-reading="${label}"] .value`).allTextContents()).join();

/** What a stage shows: how many pixels have each colour, by "R,G,B", and the box in the window that each fills. */
export function survey(page, index = 0) {
  return page.locator('.stage canvas').nth(index).evaluate((canvas) => {
    const copy = new OffscreenCanvas(canvas.width || 1, canvas.height || 1).getContext('2d');
    if (canvas.width && canvas.height) copy.drawImage(canvas, 0, 0);
    const words = new Uint32Array(copy.getImageData(0, 0, copy.canvas.width, copy.canvas.height).data.buffer);
    const { left, top } = canvas.getBoundingClientRect();
    const found = new Map();
    for (let i = 0; i < words.length; i++) {
      if (words[i] >>> 24 !== 255) continue;
      const [x, y] = [left + (i % canvas.width), top + Math.floor(i / canvas.width)];
      const area = found.get(words[i]) ?? found.set(words[i], { count: 0, left: x, right: x, top: y }).get(words[i]);
      area.count++;
      area.left = Math.min(area.left, x);
      area.right = Math.max(area.right, x + 1);
      area.bottom = y + 1;
    }
    return Object.fromEntries([...found].map(([word, area]) => [[word & 255, (word >> 8) & 255, (word >> 16) & 255], area]));
  });
}

export const colorsOf = (page, index) => async () => Object.keys(await survey(page, index)).sort();

/** Waits for a stage to show a colour, and gives its area with the middle as `x` and `y`. */
export async function areaOf(page, color, index) {
  let area;
  await eventually(async () => Boolean((area = (await survey(page, index))[color])), true);
  return { ...area, x: (area.left + area.right) / 2, y: (area.top + area.bottom) / 2 };
}

export async function drag(page, { x, y }, dx, dy, steps = 4) {
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + dx, y + dy, { steps });
  await page.mouse.up();
}

/** Drops files, given by their names. */
export async function drop(page, files) {
  const dataTransfer = await page.evaluateHandle((all) => {
    const transfer = new DataTransfer();
    for (const [name, bytes] of all) transfer.items.add(new File([Uint8Array.from(bytes)], name));
    return transfer;
  }, Object.entries(files).map(([name, content]) => [name, [...Buffer.from(content)]]));
  await page.dispatchEvent('main', 'drop', { dataTransfer });
}

/** Drops paths of the disk as the system does, which is the only way to drop a folder. */
export async function dropPaths(page, files) {
  const session = await page.context().newCDPSession(page);
  for (const type of ['dragEnter', 'dragOver', 'drop']) await session.send('Input.dispatchDragEvent', { type, x: 300, y: 300, data: { items: [], files, dragOperationsMask: 1 } });
}

export async function signIn(page, token) {
  await page.getByLabel('Token').fill(token);
  await page.keyboard.press('Enter');
}

export async function type(page, label, text) {
  await page.getByLabel(label, { exact: true }).fill(text);
  await page.keyboard.press('Enter');
}
