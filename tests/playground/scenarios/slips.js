// Slips that must not pass for something else.
import assert from 'node:assert/strict';
import { button, downloaded, field, inSight, LAPTOP, openFile, panel, retype, shows } from '../support.js';

const verdict = (page) => panel(page, 'Try a tool call').getByRole('status');

export default {
  async 'a misspelt `permission` key gives no verdict, and says why above the fold'(page) {
    await page.setViewportSize(LAPTOP);
    await field(page, 'Input').fill('git push');
    await shows(verdict(page), /^Deny/);
    await retype(page, /^ +permission:$/, 'permision:');
    await shows(verdict(page), /^Unknown/);
    await inSight(panel(page, 'Try a tool call').locator('.doubts'));
  },

  async 'an agent file whose opening `---` has become an empty line, or one dash, gets the risk and its fix'(page) {
    await field(page, 'Project').selectOption('v2');
    await openFile(page, 'agents/developer.md');
    const problems = panel(page, 'Problems');
    for (const presses of [3, 2]) {
      await page.locator('.cm-line').first().click();
      await page.keyboard.press('End');
      for (let count = 0; count < presses; count += 1) await page.keyboard.press('Backspace');
      const risk = problems.getByRole('listitem').filter({ hasText: /^Risk.*---/ });
      await button(risk, /---/).click();
      await shows(problems.getByRole('status'), /^Valid\s*$/);
      await shows(verdict(page), /^Deny/);
      assert.match(await downloaded(page), /^---\n/);
    }
  },
};
