import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import {
  button,
  downloaded,
  field,
  openFile,
  openFolder,
  openView,
  panel,
  pick,
  retype,
  shows,
  writeFolder,
} from '../support.js';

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

const projectNames = (page) => field(page, 'Project').locator('optgroup').last().getByRole('option').allTextContents();

/** Presses a button, says no to the question that it must ask, and gives the question. */
async function declined(page, name) {
  let question;
  page.once('dialog', (dialog) => {
    question = dialog.message();
    return dialog.dismiss();
  });
  await button(page, name).click();
  return question;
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

  async 'Reset and Close ask first, even once the edits are what Review compares with'(page, { t }) {
    async function editAndAccept(text, line) {
      await retype(page, text, line);
      await openView(page, 'Review');
      await button(page, 'Compare with this from now on').click();
      await page.reload();
      await panel(page, 'No edits yet').waitFor();
    }
    await editAndAccept('# A support desk', '# Mine');
    assert.match(await declined(page, 'Reset'), /edits/);
    await shows(editor(page), '# Mine');

    await openFolder(page, t, { 'kortix.yaml': `# Theirs\n${MANIFEST}` });
    await editAndAccept('# Theirs', '# Ours');
    assert.match(await declined(page, 'Close'), /edits/);
    await shows(editor(page), '# Ours');
  },

  async 'the link on offer follows later edits, and says whose names it holds'(page, { t, visit }) {
    await openFolder(page, t, { 'kortix.yaml': `# First\n${MANIFEST}`, '.env': 'PRIVATE' });
    await shows(editor(page), '# First');
    await button(page, 'Share').click();
    await shows(panel(page, 'Notice'), /names of 1 file.*\.env/);
    await field(page, 'Link').waitFor();
    await retype(page, '# First', '# Second');
    const guest = await visit(t, { address: await field(page, 'Link').inputValue() });
    assert.match(await editor(guest).textContent(), /^# Second/);
  },

  async 'no two projects have the same name'(page, { t }) {
    async function open(comment) {
      await page.goto(page.url() + fragmentOf({ ...FORMAT_1, name: 'mine', edited: { 'kortix.yaml': comment } }));
      await shows(editor(page), comment);
    }
    await openFolder(page, t, { 'kortix.yaml': MANIFEST });
    await shows(editor(page), 'scout');
    for (const comment of ['# One', '# Two', '# One']) await open(comment);
    assert.deepEqual(await projectNames(page), ['mine', 'mine, from a link', 'mine, from a link (2)']);
  },

  async 'after a reload, a file that was never read is not fully checked, and can be loaded'(page, { t }) {
    const folder = await openFolder(page, t, {
      'kortix.yaml': `# Imports\n${MANIFEST}`,
      'agents/scout.md': 'Look.',
      'good.yaml': 'agents:\n  second: {}\n',
      'agents/second.md': 'Follow.',
      'bad.yaml': 'agents: [',
    });
    await shows(editor(page), '# Imports');
    await page.reload();
    const problems = panel(page, 'Problems');
    await retype(page, '# Imports', 'imports: [bad.yaml]');
    await shows(problems.getByRole('status'), /^Not fully checked/);
    assert.doesNotMatch(await problems.textContent(), /needs\(\)/);
    await pick(page, 'Choose bad.yaml', join(folder, 'good.yaml'));
    await shows(panel(page, 'Notice'), 'good.yaml is not bad.yaml');
    await pick(page, 'Choose bad.yaml', join(folder, 'bad.yaml'));
    await shows(problems.getByRole('status'), /^Not valid/);

    await retype(page, 'imports', 'imports: [good.yaml]');
    await openView(page, 'Review');
    await shows(panel(page, 'What changes').getByRole('status'), 'may widen');
    await pick(page, "Choose the project's folder", await writeFolder(t, { 'kortix.yaml': MANIFEST }));
    await shows(panel(page, 'Notice'), 'it has no good.yaml');
    await pick(page, "Choose the project's folder", folder);
    await openView(page, 'Edit');
    await shows(problems.getByRole('status'), /^Valid/);
    await shows(editor(page), 'imports: [good.yaml]');
    await openFile(page, 'agents/second.md');
    await shows(editor(page), 'Follow.');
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
    const expected = manifest.replace(/kortix_permissions.*\]/, 'file: agents/later.md # moved');
    assert.equal(await downloaded(page), expected);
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
