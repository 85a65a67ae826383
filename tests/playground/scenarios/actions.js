import assert from 'node:assert/strict';
import { assertUsable, button, field, openView, panel, shows } from '../support.js';

const setMode = (page, kind, mode) =>
  page.getByRole('group', { name: kind }).getByRole('radio', { name: mode }).check();

export default {
  async 'an action is held, confirmed and undone'(page) {
    await openView(page, 'Actions');
    await shows(page.getByRole('paragraph'), 'executors are simulated');
    const [accounts, records] = [panel(page, 'Simulated accounts'), panel(page, 'Records').getByRole('listitem')];
    await button(page, 'Propose').click();
    await shows(panel(page, 'Waiting for you'), 'Duplicate charge in March');
    assert.equal(await accounts.getByRole('listitem').count(), 0);
    await assertUsable(page);

    await button(page, 'Confirm').click();
    await shows(accounts, 'Ticket: Duplicate charge in March');
    await button(page, 'Undo').click();
    await shows(records, /^UndoneOpen a ticket/);
    await shows(accounts, 'They are empty');
  },

  async 'modes and outside content decide'(page) {
    await openView(page, 'Actions');
    const records = panel(page, 'Records').getByRole('listitem');
    await setMode(page, 'It affects other people', 'Never');
    await button(page, 'Propose').click();
    await shows(records, /^RefusedOpen a ticket/);

    await setMode(page, 'It affects other people', 'Allow');
    await setMode(page, 'It cannot be undone', 'Allow');
    await field(page, 'Action').selectOption('email.send');
    await shows(page.getByRole('status'), 'Would run');
    await field(page, 'It has read outside content').check();
    await shows(page.getByRole('status'), 'Would wait');
    await button(page, 'Propose').click();
    await button(page, 'Decline').click();
    await shows(records, /^DeclinedSend an e-mail/);
  },
};
