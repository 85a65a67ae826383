import assert from 'node:assert/strict';
import { assertUsable, field, inSight, LAPTOP, openFile, openView, panel, retype, shows } from '../support.js';

const trial = (page) => panel(page, 'Try a tool call');
const verdict = (page) => trial(page).getByRole('status');

export default {
  async 'a misspelt action takes the verdict, and the line that it cited, with it'(page) {
    await field(page, 'Project').selectOption('v2');
    await openFile(page, 'agents/developer.md');
    await field(page, 'Input').fill('npm test');
    await shows(verdict(page), /^Allow The call runs/);
    await retype(page, '"npm test*": allow', '"npm test*": dney');
    await shows(verdict(page), /^Unknown/);
    assert.doesNotMatch(await trial(page).textContent(), /"npm test\*": allow/);
    assert.equal(await trial(page).locator('.mark.good').count(), 0);
  },

  async 'a manifest that does not parse has no verdict, no access and no merge'(page) {
    await retype(page, '# A support desk', '# Only a comment');
    await openView(page, 'Review');
    await field(page, 'Merged by').selectOption('a manager');
    const merge = panel(page, 'May it be merged?').getByRole('status');
    await shows(merge, /^Yes/);

    await retype(page, 'connectors: [helpdesk]', 'connectors: [helpdesk');
    await shows(merge, /^No.*kortix\.yaml:\d+ MANIFEST_INVALID/);
    await shows(panel(page, 'What changes').getByRole('status'), 'Access may widen');
    assert.doesNotMatch(await page.getByRole('main').textContent(), /<yaml>/);

    await openView(page, 'Edit');
    await shows(verdict(page), /^Unknown/);
    await shows(panel(page, 'What this agent can do'), 'Unknown');
    assert.equal(await page.locator('.mark.good').count(), 0);
  },

  async 'pasted lines stay lines'(page) {
    await field(page, 'Input').fill('');
    await page.keyboard.insertText('git status\ngit push');
    await shows(trial(page).getByRole('listitem'), /^Allowgit status/);
    await shows(verdict(page), /^Deny/);
  },

  async 'an uncertain answer looks uncertain, and says why above the fold'(page) {
    await page.setViewportSize(LAPTOP);
    await field(page, 'Tool').selectOption('edit');
    await field(page, 'Input').fill('~/notes.md');
    await shows(verdict(page), /^\w+\? Not certain/);
    assert.equal(await trial(page).locator('.mark.good, .mark.bad').count(), 0);
    await inSight(verdict(page));
    await inSight(trial(page).locator('.doubts'));
    await assertUsable(page);
  },
};
