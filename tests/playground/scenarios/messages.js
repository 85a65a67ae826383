import assert from 'node:assert/strict';
import { assertUsable, button, field, openView, panel, shows } from '../support.js';

export default {
  async 'an agent asks, a person answers, and the answer returns'(page) {
    await openView(page, 'Messages');
    await field(page, 'Question').fill('May I refund it?');
    await button(page, 'Ask').click();
    const inbox = panel(page, 'Asked you');
    await shows(inbox.getByRole('listitem'), 'May I refund it?Waits for you');
    await shows(inbox.getByRole('article'), 'Agent support asks ReviewerMay I refund it?');

    await inbox.getByRole('radio', { name: 'Team lead' }).check();
    await shows(inbox, 'Nobody has asked');
    await inbox.getByRole('radio', { name: 'Reviewer' }).check();
    await field(page, 'Your answer').fill('Yes, today.');
    await page.keyboard.press('Enter');
    await shows(inbox.getByRole('listitem'), 'Answered');
    await shows(inbox.getByRole('article'), 'Reviewer reviewer@example.comYes, today.');
    const returned = panel(page, "The asking agent's session").getByRole('article');
    await shows(returned, /^Agent support.*Reviewer answered: Yes, today\./);
    await assertUsable(page);

    await openView(page, 'Edit');
    await openView(page, 'Messages');
    await shows(returned, 'Yes, today.');
  },

  async 'controls follow the harness of the open conversation'(page) {
    await openView(page, 'Messages');
    const controls = async (harness) => {
      const group = page.getByRole('group', { name: `Controls that ${harness} supports` });
      await group.waitFor();
      return group.getByRole('button').allTextContents();
    };
    await field(page, 'Question').fill('First?');
    await button(page, 'Ask').click();
    assert.deepEqual(await controls('pi'), ['Summarise']);

    await field(page, 'OpenCode').check();
    await field(page, 'Question').fill('Second?');
    await button(page, 'Ask').click();
    assert.deepEqual(await controls('OpenCode'), ['Summarise', 'Fork', 'Rewind', 'Run a command']);
    await button(page, /^First\?/).click();
    assert.deepEqual(await controls('pi'), ['Summarise']);
  },

  async 'the project governs who may ask'(page) {
    await openView(page, 'Messages');
    await field(page, 'Agent').selectOption('billing');
    await button(page, 'Ask').click();
    await shows(page.getByRole('alert'), 'agent_scope_insufficient');

    await openView(page, 'Access');
    await page.getByRole('checkbox', { name: 'project.session.start for billing' }).check();
    await openView(page, 'Messages');
    await button(page, 'Ask').click();
    await shows(panel(page, 'Asked you'), 'Agent billing asks');
  },
};
