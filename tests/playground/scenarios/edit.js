import assert from 'node:assert/strict';
import {
  assertUsable,
  button,
  downloaded,
  field,
  inSight,
  LAPTOP,
  openFile,
  openFolder,
  openView,
  panel,
  retype,
  shows,
} from '../support.js';

export default {
  async 'a misspelt permission is underlined, and its fix changes what the agent can do'(page) {
    const permissions = panel(page, 'What this agent can do').getByRole('listitem');
    await shows(permissions, 'project.file.read');
    await retype(page, 'project.file.read', '- project.secert.read');
    await page.keyboard.press('Escape');

    const underline = page.locator('.cm-lintRange-error');
    await shows(underline, /^project\.secert\.read$/);
    assert.equal(await underline.count(), 1);
    await shows(panel(page, 'Problems'), 'Not valid');
    assert.equal(await permissions.filter({ hasText: /project\.(file|secret)\.read/ }).count(), 0);
    await assertUsable(page);

    await underline.hover();
    await page.locator('.cm-diagnosticAction', { hasText: 'project.secret.read' }).click();
    await shows(permissions, 'Holdsproject.secret.read');
    await underline.waitFor({ state: 'detached' });
    await shows(panel(page, 'Problems').getByRole('status'), /^Valid/);
  },

  async 'completion and hover speak of this project'(page) {
    await retype(page, 'connectors: [helpdesk]', 'connectors: pay');
    await page.getByRole('option', { name: 'payments' }).filter({ visible: true }).click();
    await shows(page.locator('.cm-line'), /^ {4}connectors: \[payments\]$/);

    await page.locator('.cm-line', { hasText: 'project.gitops.push' }).hover({ position: { x: 110, y: 8 } });
    await shows(page.locator('.cm-remit-hover .cm-remit-title'), 'project.gitops.push');
    await shows(page.locator('.cm-remit-hover .cm-remit-note'), 'support');
  },

  async 'the rule that decides a call is marked, and brought into sight'(page) {
    await page.setViewportSize(LAPTOP);
    await page.reload();
    await shows(page.locator('.deciding-rule'), '"git push*": deny');
    await inSight(page.locator('.deciding-rule'));
    await page.locator('.cm-scroller').evaluate((scroller) => scroller.scrollTo(0, scroller.scrollHeight));
    await field(page, 'Input').fill('npm test');
    await shows(page.locator('.deciding-rule'), '"npm test*": allow');
    await inSight(page.locator('.deciding-rule'));
    await inSight(field(page, 'Input'));
  },

  async 'a fix to a file that is not on screen is undone to the byte'(page) {
    const typo = async () => {
      await retype(page, 'project.gitops.push', '- project.gitops.psuh');
      await page.keyboard.press('Escape');
    };
    const opened = await downloaded(page);
    await typo();
    await openFile(page, 'agents/support.md');
    await button(panel(page, 'Problems'), /project\.gitops\.push/).click();
    await shows(page.locator('.cm-focused .cm-line'), /- project\.gitops\.push$/);
    await page.keyboard.press('ControlOrMeta+z');
    assert.equal(await downloaded(page), opened.replace('gitops.push', 'gitops.psuh'));
  },

  async 'a double click presses one button, once'(page) {
    await openView(page, 'Review');
    await page.getByRole('main').evaluate((main) => {
      window.presses = [];
      main.addEventListener('click', ({ detail }) => window.presses.push(detail));
    });
    await button(page, /looks harmless/).click();
    await button(panel(page, 'What changes'), /kortix\.yaml/)
      .first()
      .dblclick();
    assert.deepEqual(await page.evaluate(() => window.presses), [1, 1]);
  },

  async 'a change to a file that was never on screen can be undone'(page) {
    await field(page, 'Project').selectOption('v2');
    await openView(page, 'Review');
    await button(page, /looks harmless/).click();
    await field(page, 'File').selectOption('agents/developer.md');
    await page.locator('.cm-line', { hasText: '"npm *": allow' }).click();
    await page.keyboard.press('ControlOrMeta+z');
    await shows(page.locator('.cm-line'), '"npm test*": allow');
  },

  async 'typing over a whole CRLF file, and undoing that, restores its line ends'(page, { t }) {
    const manifest = 'kortix_version: 2\r\n# CRLF\r\n';
    await openFolder(page, t, { 'kortix.yaml': manifest });
    await page.locator('.cm-line', { hasText: '# CRLF' }).click();
    await page.keyboard.press('ControlOrMeta+a');
    await page.keyboard.type('#');
    await page.keyboard.press('ControlOrMeta+z');
    assert.equal(await downloaded(page), manifest);
  },

  async 'a path that cannot be a new file gets a plain message, until it is retyped'(page) {
    await page.getByText('New file').click();
    await field(page, 'Path').fill('../notes.md');
    await button(page, 'Add').click();
    await shows(page.getByRole('alert'), /^Problem Give a path from the project's top folder, such as \S+\s*$/);
    await field(page, 'Path').fill('notes.md');
    assert.equal(await page.getByRole('alert').count(), 0);
  },

  async 'a fix in the list of problems is reached by keyboard, and can make a file'(page) {
    await field(page, 'Project').selectOption('v2');
    await retype(page, 'releaser:', 'shipper:');
    await page.keyboard.press('Escape');
    const fix = button(panel(page, 'Problems'), /agents\/shipper\.md/);
    await fix.waitFor();
    for (let presses = 0; presses < 10 && !(await fix.evaluate((it) => it === document.activeElement)); presses += 1) {
      await page.keyboard.press('Tab');
    }
    await page.keyboard.press('Enter');
    await shows(page.getByRole('navigation', { name: 'Files' }), 'agents/shipper.md');
    await page.locator('.cm-focused').waitFor();
  },
};
