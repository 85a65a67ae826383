import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { button, field, openView, panel, retype, shows, temporaryFolder } from '../support.js';

const MANIFEST =
  'kortix_version: 2\ndefault_agent: scout\nagents:\n  scout:\n    kortix_permissions: [project.file.read]\n';

/** As the first release stored and shared a project. It must keep opening. */
export const FORMAT_1 = {
  format: 1,
  name: 'Scouting',
  base: { 'kortix.yaml': MANIFEST, 'agents/scout.md': 'Look.\n', 'old.md': 'Gone.\n', 'logo.png': null },
  edited: { 'kortix.yaml': MANIFEST.replace('file.read', 'file.write') },
  deleted: ['old.md'],
  choices: { view: 'edit', agent: 'scout', tool: 'bash', input: 'ls' },
};

export const fragmentOf = (draft) => `#project=${gzipSync(JSON.stringify(draft)).toString('base64url')}`;

const editor = (page) => page.locator('.cm-content');

async function openFolder(page, t, files) {
  const folder = join(await temporaryFolder(t), 'mine');
  for (const [path, content] of Object.entries(files)) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), content);
  }
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(page, 'Open a folder').click()]);
  await chooser.setFiles(folder);
}

export default {
  async 'neither a reload nor another project loses an edit, and Reset does'(page) {
    await retype(page, '# A support desk', '# Mine');
    await page.reload();
    await shows(editor(page), '# Mine');
    await field(page, 'Project').selectOption('v1');
    await shows(editor(page), 'kortix_version = 1');
    await page.reload();
    await shows(editor(page), 'kortix_version = 1');
    await field(page, 'Project').selectOption('v3');
    await shows(editor(page), '# Mine');

    const other = await page.context().newPage();
    await other.goto(page.url());
    await retype(other, '# Mine', '# From another tab');
    await shows(editor(page), '# From another tab');
    await other.close();

    page.once('dialog', (dialog) => dialog.accept());
    await button(page, 'Reset').click();
    await page.reload();
    await shows(editor(page), '# A support desk');
  },

  async 'a link carries the edits and the choices, and later edits outlast a reload'(page, { t, visit }) {
    await retype(page, 'project.file.read', '- project.file.write # naïve 🦊');
    await openView(page, 'Review');
    await button(page, 'Share').click();
    const guest = await visit(t, { address: await field(page, 'Link').inputValue() });
    await shows(panel(guest, 'What changes').getByRole('listitem'), /^Wider.*project\.file\.write/);
    await shows(editor(guest), 'naïve 🦊');

    await retype(guest, '# A support desk', '# Theirs');
    await guest.reload();
    await shows(editor(guest), '# Theirs');
  },

  async 'a damaged or oversized link gets a message, and costs no edit'(page) {
    await retype(page, '# A support desk', '# Mine');
    const refused = [
      [fragmentOf(FORMAT_1).slice(0, -9), 'damaged'],
      ['#project=%%%', 'damaged'],
      [fragmentOf(null), 'damaged'],
      [fragmentOf({ ...FORMAT_1, base: { 'kortix.yaml': 7 } }), 'damaged'],
      [fragmentOf({ ...FORMAT_1, format: 2 }), 'newer'],
      [`#project=${'A'.repeat(100_000)}`, 'too large'],
      [fragmentOf({ ...FORMAT_1, name: ' '.repeat(5_000_000) }), 'too large'],
    ];
    for (const [fragment, reason] of refused) {
      await page.goto(page.url() + fragment);
      await shows(panel(page, 'Notice'), reason);
      await button(page, 'Dismiss').click();
    }
    await shows(editor(page), '# Mine');
  },

  async 'what was stored in format 1 opens, and what is damaged is set aside'(page) {
    await page.evaluate((json) => {
      localStorage.setItem('remit.project.own-1', json);
      localStorage.setItem('remit.project.own-2', '{"format":');
    }, JSON.stringify(FORMAT_1));
    await page.reload();
    await shows(panel(page, 'Notice'), 'set aside');
    assert.equal(await page.evaluate(() => localStorage.getItem('remit.unreadable.own-2')), '{"format":');
    await field(page, 'Project').selectOption({ label: 'Scouting' });
    await shows(editor(page), 'project.file.write');
    const files = await page.getByRole('navigation', { name: 'Files' }).getByRole('listitem').allTextContents();
    assert.deepEqual(files, ['kortix.yaml edited', 'agents/scout.md']);
  },

  async 'a folder is read only as far as it is needed, and keeps its line ends'(page, { t }) {
    const manifest = `\uFEFF${MANIFEST.replaceAll('\n', '\r\n')}`;
    const files = {
      'kortix.yaml': manifest,
      'agents/scout.md': 'Look.',
      'agents/later.md': 'Wait.',
      '.env': 'PRIVATE',
    };
    await openFolder(page, t, files);
    const list = page.getByRole('navigation', { name: 'Files' });
    await shows(list, /agents\/scout\.md.*2 other files not read/);

    await retype(page, 'kortix_permissions', 'file: agents/later.md # moved');
    await shows(list, /agents\/later\.md.*1 other file not read/);
    const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Download').click()]);
    const expected = manifest.replace(/kortix_permissions.*\]/, 'file: agents/later.md # moved');
    assert.equal(await readFile(await download.path(), 'utf8'), expected);
    await page.reload();
    await shows(editor(page), '# moved');
    assert.doesNotMatch(await page.evaluate(() => JSON.stringify(localStorage)), /PRIVATE/);
  },

  async 'a folder that is no project, or is not in UTF-8, gets a message'(page, { t }) {
    await openFolder(page, t, { 'inner/kortix.yaml': MANIFEST });
    await shows(panel(page, 'Notice'), 'at its top');
    await openFolder(page, t, { 'kortix.yaml': Buffer.from(MANIFEST, 'utf16le') });
    await shows(panel(page, 'Notice'), 'not UTF-8');
  },

  async 'a project too large for a link or for the grid says so'(page, { t }) {
    const agents = Array.from({ length: 100 }, (_, index) => `  scout-${index}: {}\n`).join('');
    const noise = createHash('shake256', { outputLength: 100_000 }).digest('hex');
    await openFolder(page, t, { 'kortix.yaml': MANIFEST + agents, 'agents/scout.md': noise });
    await shows(editor(page), 'scout-0');
    await button(page, 'Share').click();
    await shows(panel(page, 'Notice'), 'cannot be shared, because it is too large');
    await openView(page, 'Access');
    await shows(page.getByRole('paragraph'), 'at most 100 agents');
  },
};
