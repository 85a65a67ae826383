import assert from 'node:assert/strict';
import { button, field, openView, panel, shows } from '../support.js';
import { FORMAT_1, fragmentOf } from './projects.js';

const MARKUP = '<img src=x onerror=alert(1)>';
/** How every carried module begins: Zstandard's magic number, in base64. */
const WASM = /["'`]KLUv\//g;

export default {
  async 'each example is free of problems, and its change widens access'(page) {
    for (const format of ['current', 'v3', 'v2', 'v1']) {
      await field(page, 'Project').selectOption(format);
      await openView(page, 'Edit');
      await shows(panel(page, 'Problems').getByRole('status'), /^Valid\s*$/);
      await openView(page, 'Messages');
      await button(page, 'Ask').click();
      await shows(panel(page, 'Asked you'), 'Waits for you');
      await openView(page, 'Review');
      await button(page, /looks harmless/).click();
      await shows(panel(page, 'What changes'), 'Access widens');
    }
  },

  async 'the other modules load only when their view opens'(page) {
    async function modulesLoaded() {
      const urls = await page.evaluate(() => performance.getEntriesByType('resource').map(({ name }) => name));
      const texts = await Promise.all([...new Set(urls)].map(async (url) => (await fetch(url)).text()));
      return texts.join().match(WASM).length;
    }
    for (const [view, shown, count] of [
      ['Access', 'Grants', 1],
      ['Review', 'No edits yet', 1],
      ['Actions', 'Modes', 2],
      ['Messages', 'Asked you', 4],
    ]) {
      await openView(page, view);
      await panel(page, shown).waitFor();
      assert.equal(await modulesLoaded(), count, view);
    }
  },

  async 'markup in a file, a name or a message shows as text'(page) {
    const manifest = `kortix_version: 3
default_agent: scout
agents:
  scout:
    kortix_permissions: [project.session.start]
    permission: { bash: { "${MARKUP}": deny } }
`;
    const edited = {
      'kortix.yaml': `${manifest.replace('deny', 'ask')}    secrets: ["${MARKUP}"]\n`,
      [MARKUP]: MARKUP,
    };
    const draft = { ...FORMAT_1, name: MARKUP, base: { 'kortix.yaml': manifest }, edited, choices: { input: MARKUP } };
    await page.goto(page.url() + fragmentOf(draft));
    async function showsAsText(...places) {
      for (const place of places) await shows(place, MARKUP);
      assert.equal(await page.locator('img[src=x]').count(), 0);
    }

    await showsAsText(field(page, 'Project'), page.getByRole('navigation', { name: 'Files' }), panel(page, 'Problems'));
    await openView(page, 'Access');
    await showsAsText(panel(page, 'What this agent can do'));
    await openView(page, 'Review');
    await showsAsText(panel(page, 'What changes'));
    await openView(page, 'Messages');
    await field(page, 'Question').fill(MARKUP);
    await button(page, 'Ask').click();
    await showsAsText(page.getByRole('article'));
    await openView(page, 'Actions');
    await field(page, 'Arguments').fill(JSON.stringify({ subject: MARKUP, description: MARKUP }));
    await button(page, 'Propose').click();
    await showsAsText(panel(page, 'Waiting for you'), panel(page, 'Records'));
  },
};
