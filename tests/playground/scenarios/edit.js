import assert from 'node:assert/strict';
import { assertUsable, button, field, panel, retype, shows } from '../support.js';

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

  async 'the rule that decides a call is marked, and broken text leaves the last answer'(page) {
    const trial = panel(page, 'Try a tool call');
    await shows(page.locator('.deciding-rule'), '"git push*": deny');
    await field(page, 'Input').fill('npm test');
    await shows(trial.getByRole('status'), 'Allow');
    await shows(page.locator('.deciding-rule'), '"npm test*": allow');

    await retype(page, 'default_agent', 'default_agent: [');
    await shows(panel(page, 'What this agent can do'), /project\.gitops\.push.*Stale/);
    await shows(trial, /Allow.*Stale/);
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
  },
};
