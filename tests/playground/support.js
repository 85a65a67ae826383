import assert from 'node:assert/strict';
import { mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import axe from 'axe-core';
import { build, preview } from 'vite';
import { launchChromium } from '../support/chromium.js';

const PATIENCE_MS = 60_000;
export const PHONE = { width: 375, height: 740 };
export const LAPTOP = { width: 1280, height: 680 };
export const DESKTOP = { width: 1360, height: 1500 };

export const fromRoot = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

export async function temporaryFolder(t) {
  const folder = await mkdtemp(join(tmpdir(), 'remit-playground-'));
  t.after(() => rm(folder, { recursive: true, force: true }));
  return folder;
}

/** Builds a Vite site, serves it below a sub-path on a free port, and starts a browser. All ends with the test. */
export async function openSite(t, config) {
  const outDir = await temporaryFolder(t);
  const shared = { ...config, logLevel: 'error', build: { ...config.build, outDir, emptyOutDir: true } };
  await build(shared);
  const server = await preview({ ...shared, base: '/some/path/', preview: { host: '127.0.0.1', port: 0 } });
  t.after(() => server.close());
  const browser = await launchChromium();
  t.after(() => browser.close());
  const url = `http://127.0.0.1:${server.httpServer.address().port}/some/path/`;

  /** A page with storage of its own. A console error, or a request to another origin, fails the test. */
  async function visit(t, { address = url, ...options } = {}) {
    const context = await browser.newContext({ viewport: DESKTOP, ...options });
    context.setDefaultTimeout(PATIENCE_MS);
    const faults = [];
    context.on('weberror', (thrown) => faults.push(thrown.error().stack));
    context.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
    context.on('request', (request) => {
      if (new URL(request.url()).origin !== new URL(url).origin) faults.push(`requested ${request.url()}`);
    });
    t.after(async () => {
      await context.close();
      assert.deepEqual(faults, []);
    });
    const page = await context.newPage();
    await page.goto(address);
    return page;
  }
  return { url, visit };
}

export const button = (scope, name) => scope.getByRole('button', { name, exact: typeof name === 'string' });
export const field = (scope, name) => scope.getByLabel(name, { exact: true }).filter({ visible: true });
export const panel = (page, name) => page.getByRole('region', { name, exact: true });

/** Waits until an element is shown with this text in it. */
export const shows = (locator, hasText) => locator.filter({ hasText, visible: true }).first().waitFor();

export function openView(page, name) {
  return button(page.getByRole('navigation', { name: 'Views' }), new RegExp(`^${name}`)).click();
}

export function openFile(page, path) {
  return page.getByRole('navigation', { name: 'Files' }).getByRole('button', { name: path }).first().click();
}

/** The text of the file on screen, as Download saves it. */
export async function downloaded(page) {
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Download').click()]);
  return readFile(await download.path(), 'utf8');
}

/** Writes files to a new folder called `mine`, and gives its path. */
export async function writeFolder(t, files) {
  const folder = join(await temporaryFolder(t), 'mine');
  for (const [path, content] of Object.entries(files)) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), content);
  }
  return folder;
}

/** Presses a button that opens the browser's dialog, and picks a file or folder there. */
export async function pick(page, name, path) {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(page, name).click()]);
  await chooser.setFiles(path);
}

export async function openFolder(page, t, files) {
  const folder = await writeFolder(t, files);
  await pick(page, 'Open a folder', folder);
  return folder;
}

/** Waits until an element can be seen whole, with no scrolling of the page or of what holds it. */
export function inSight(locator) {
  return locator.evaluate(
    (element, patience) =>
      new Promise((resolve, reject) => {
        const onChange = (entries) => entries.some(({ intersectionRatio }) => intersectionRatio > 0.95) && resolve();
        new IntersectionObserver(onChange, { threshold: [0.96] }).observe(element);
        setTimeout(() => reject(new Error(`Out of sight: ${element.textContent}`)), patience);
      }),
    PATIENCE_MS,
  );
}

/** Types over the first line of the editor that holds `text`, from its first word on. */
export async function retype(page, text, line) {
  await page.locator('.cm-line', { hasText: text }).first().click();
  await page.keyboard.press('End');
  await page.keyboard.press('Shift+Home');
  await page.keyboard.type(line);
}

/** In both themes and at both widths: axe finds nothing serious, and the page does not scroll sideways. */
export async function assertUsable(page) {
  await page.evaluate(axe.source);
  for (const [colorScheme, viewport] of [
    ['dark', PHONE],
    ['light', DESKTOP],
  ]) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize(viewport);
    const { violations } = await page.evaluate(() => window.axe.run({ preload: false, resultTypes: ['violations'] }));
    const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
    assert.deepEqual(
      serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${colorScheme}: ${id}: ${html}`)),
      [],
    );
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), viewport.width);
  }
}
