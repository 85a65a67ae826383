import { assertUsable, button, field, openView, panel, retype, shows } from '../support.js';

export default {
  async 'who can is answered as one types'(page) {
    await openView(page, 'Rules');
    const who = panel(page, 'Who can…?');
    await field(page, 'Command, with * for any text').fill('npm *');
    await shows(who.getByRole('listitem'), /^Allowsupport may run npm test/);
    await field(page, 'Command, with * for any text').fill('git push *');
    await shows(who.getByRole('status'), 'No agent can');
    await field(page, 'Question').selectOption('secret');
    await shows(who.getByRole('listitem'), /^Allowbilling holds the secret LEDGER_KEY/);
    await field(page, 'Secret').fill('LEDGER_KYE');
    await shows(who.getByRole('alert'), /Did you mean LEDGER_KEY/);
    await assertUsable(page);
  },

  async 'a broken rule leads to its line, and its fix mends it'(page) {
    const rules = panel(page, 'Team rules');
    await retype(page, '"git push*": deny', '"git push*": allow');
    await openView(page, 'Rules');
    await shows(rules.getByRole('listitem'), /^Brokenpeople-push.*support may run git push origin main --force/);
    await assertUsable(page);
    await button(page, 'kortix.yaml:23').last().click();
    await page.waitForFunction(() => String(getSelection()) === '"git push*": allow');
    await openView(page, 'Rules');
    await button(page, /^Write/).click();
    await shows(rules.getByRole('status'), 'Every rule holds');
  },

  async 'a project with no rules can start with one'(page) {
    await field(page, 'Project').selectOption('current');
    await openView(page, 'Rules');
    await button(page, 'Start with one').click();
    await shows(panel(page, 'Team rules').getByRole('listitem'), /^Brokenno-force-push/);
  },
};
