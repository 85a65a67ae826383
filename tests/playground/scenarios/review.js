import assert from 'node:assert/strict';
import { assertUsable, button, field, openView, panel, retype, shows } from '../support.js';

export default {
  async 'a review says what widens and narrows, with an example, and who may merge'(page) {
    await openView(page, 'Review');
    await button(page, /looks harmless/).click();
    const changes = panel(page, 'What changes').getByRole('listitem');
    await shows(changes, /^Widersupport:.*git push.*was Deny, is now Ask/);
    await shows(changes, /^Widersupport:.*payments/);
    await shows(changes, /^Narrowerreporter:.*project\.usage\.read/);

    await shows(panel(page, 'Edited lines').getByRole('insertion'), /^23\+ +"git push --force\*": deny$/);
    await shows(panel(page, 'Edited lines').getByRole('deletion'), /^42− +- project\.usage\.read$/);

    const merge = panel(page, 'May it be merged?').getByRole('status');
    await shows(merge, /^No.*agent_scope_insufficient/);
    await assertUsable(page);
    await field(page, 'Merged by').selectOption('a manager');
    await shows(merge, /^Yes/);

    await button(page, 'Compare with this from now on').click();
    await panel(page, 'No edits yet').waitFor();
    await retype(page, '# A support desk', '# Only a comment');
    await shows(panel(page, 'What changes'), 'No agent gains anything');
  },

  async 'a review offers its harness, and the ceiling of the agent who merges'(page) {
    await field(page, 'Project').selectOption('v2');
    await retype(page, 'project.gitops.push', '- project.gitops.merge');
    await openView(page, 'Review');
    await button(page, 'Compare with this from now on').click();
    assert.equal(await page.evaluate(() => document.activeElement.className), 'view');
    await retype(page, '# A release team', '# Only a comment');
    const merge = panel(page, 'May it be merged?').getByRole('status');
    await shows(merge, /^Yes/);
    await field(page, 'Ceiling').selectOption('member');
    await shows(merge, /^No/);

    // Only OpenCode asks before it leaves the project's folder.
    assert.ok(await field(page, 'Every harness').isChecked());
    await field(page, 'File').selectOption('agents/developer.md');
    await retype(page, 'webfetch: deny', 'webfetch: deny');
    await page.keyboard.insertText('\n  external_directory: allow');
    const verdict = panel(page, 'What changes').getByRole('status');
    await shows(verdict, 'Access widens');
    await field(page, 'OpenCode').check();
    await shows(verdict, 'Access widens');
    await field(page, 'pi').check();
    await shows(verdict, 'No agent gains anything');
  },
};
