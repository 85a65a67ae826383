import assert from 'node:assert/strict';
import { assertUsable, button, field, openView, panel, shows } from '../support.js';

const setMode = (page, kind, mode) =>
  page.getByRole('group', { name: kind }).getByRole('radio', { name: mode }).check();

const recordsOf = (page) => panel(page, 'Records').locator('.records > li');
const marksOf = (page) => recordsOf(page).locator('> .mark').allTextContents();
const focusedText = (page) => page.evaluate(() => document.activeElement.textContent);

/** Waits until the buttons take clicks again, so that whatever a stray click would do has been done. */
const rested = (page) => button(page, 'Propose').click({ trial: true });

async function propose(page, action, times = 1) {
  await field(page, 'Action').selectOption(action);
  for (let i = 0; i < times; i += 1) await button(page, 'Propose').click();
  await rested(page);
}

/** The second click lands on the same spot, after the page has moved. */
async function clickTwice(page, target) {
  await target.click();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await rested(page);
}

export default {
  async 'a double click acts once, and never on the card that slides under the pointer'(page) {
    await openView(page, 'Actions');
    await field(page, 'Action').selectOption('email.send');
    await clickTwice(page, button(page, 'Propose'));
    assert.deepEqual(await marksOf(page), ['Waiting']);

    await propose(page, 'email.send', 2);
    await clickTwice(page, button(page, 'Confirm').first());
    assert.deepEqual(await marksOf(page), ['Done', 'Waiting', 'Waiting']);
    assert.equal(await focusedText(page), '2 actions need your yes.');
    await clickTwice(page, button(page, 'Decline').first());
    assert.deepEqual(await marksOf(page), ['Done', 'Declined', 'Waiting']);
    assert.equal(await panel(page, 'Simulated accounts').getByRole('listitem').count(), 1);
  },

  async 'two quick taps on Undo take back one action'(page) {
    await page.clock.install();
    await openView(page, 'Actions');
    await propose(page, 'notion.create_page', 2);
    await page.clock.pauseAt(Date.now() + 600_000);
    // The undo's own record comes in on top, and moves the first page's button to where this one is.
    await button(page, 'Undo').last().click();
    await shows(recordsOf(page), /^Undone/);
    await button(page, 'Undo').click({ force: true });
    await page.clock.resume();
    await rested(page);
    assert.deepEqual(await marksOf(page), ['Done', 'Done', 'Undone']);
  },

  async 'focus stays in the view after Confirm and Undo, and a second Enter approves nothing'(page) {
    await openView(page, 'Actions');
    await propose(page, 'ticket.create', 2);
    await button(page, 'Confirm').first().press('Enter');
    await rested(page);
    assert.equal(await focusedText(page), '1 action needs your yes.');
    await page.keyboard.press('Enter');
    await rested(page);
    assert.deepEqual(await marksOf(page), ['Done', 'Waiting']);

    await button(page, 'Undo').press('Enter');
    await shows(recordsOf(page), /^Undone/);
    assert.match(await focusedText(page), /^Open a ticket/);
  },

  async 'a refusal says why in plain words, and goes once it is mended'(page) {
    await openView(page, 'Actions');
    const outcome = panel(page, 'Propose an action, as the agent').getByRole('status');
    await field(page, 'Arguments').fill('{"subject": "Printer');
    await button(page, 'Propose').click();
    await shows(recordsOf(page).locator('summary'), 'they end before every quote and bracket is closed');
    await field(page, 'Arguments').fill('{"subject": "Printer", "description": "No toner."}');
    await shows(outcome, 'Would wait');

    await button(page, 'Propose').click();
    const reason = field(page, 'If you decline, tell the agent why');
    await reason.fill('No. '.repeat(600));
    await button(page, 'Decline').click();
    await shows(page.getByRole('alert'), 'Shorten it');
    assert.doesNotMatch(await page.locator('.halves:visible').innerText(), /invalid.argument|EOF|kind_mode/);
    await reason.fill('It was mended.');
    await page.getByRole('alert').waitFor({ state: 'hidden' });
    await button(page, 'Decline').click();
    await shows(recordsOf(page).locator('summary'), 'You told the agent: It was mended.');
  },

  async 'a refund follows the mode for money, and a large one cannot be undone'(page) {
    await openView(page, 'Actions');
    await propose(page, 'invoice.refund');
    await shows(recordsOf(page).locator('summary'), /INV-1042Actions that involve money are never allowed/);

    await setMode(page, 'It spends money', 'Ask');
    await field(page, 'Arguments').fill('{"invoice": "INV-7", "euros": 250}');
    await button(page, 'Propose').click();
    await shows(panel(page, 'Waiting for you'), 'It cannot be undone.');
    await assertUsable(page);
    await button(page, 'Confirm').click();
    await shows(panel(page, 'Simulated accounts'), 'Refund of INV-7: €250');
    assert.equal(await button(page, 'Undo').count(), 0);
  },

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
