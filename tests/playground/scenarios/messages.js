import assert from 'node:assert/strict';
import { assertUsable, button, field, openView, panel, shows } from '../support.js';

async function ask(page, question) {
  await field(page, 'Question').fill(question);
  await button(page, 'Ask').click();
  await shows(panel(page, 'Asked you').getByRole('article'), question);
}

async function answer(page, text) {
  await field(page, 'Your answer').fill(text);
  await page.keyboard.press('Enter');
}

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
    await page.getByRole('alert').waitFor({ state: 'detached' });
    await button(page, 'Ask').click();
    await shows(panel(page, 'Asked you'), 'Agent billing asks');
  },

  async 'a question with no text, or to nobody, gets a plain message'(page) {
    await openView(page, 'Messages');
    await field(page, 'Question').fill(' ');
    await button(page, 'Ask').click();
    await shows(page.getByRole('alert'), 'Write a question first.');
    await page.getByRole('checkbox', { name: 'Reviewer' }).uncheck();
    await button(page, 'Ask').click();
    await shows(page.getByRole('alert'), 'Tick at least one person');
  },

  async 'a double click asks once, and each session shows its own answer'(page) {
    await openView(page, 'Messages');
    const [inbox, session] = [panel(page, 'Asked you'), panel(page, "The asking agent's session")];
    await field(page, 'Question').fill('First?');
    await button(page, 'Ask').dblclick({ delay: 60 });
    await shows(inbox.getByRole('article'), 'First?');
    assert.equal(await page.getByRole('alert').count(), 0);
    await ask(page, 'Second?');
    assert.equal(await inbox.getByRole('listitem').count(), 2);

    await button(inbox, /^First\?/).click();
    await answer(page, 'To the first.');
    await shows(session.getByRole('article'), 'To the first.');
    await field(page, 'The session that asked').selectOption({ label: 'support: Second?' });
    await shows(session, 'No answer has reached');
    await shows(inbox.getByRole('article'), 'Second?');
  },

  async 'an answer that cannot be handed back is marked as failed'(page) {
    await openView(page, 'Messages');
    await ask(page, 'May I?');
    await openView(page, 'Access');
    await page.getByRole('checkbox', { name: 'project.session.start for support' }).uncheck();
    await openView(page, 'Messages');
    await answer(page, 'Yes.');
    await shows(panel(page, 'Asked you').getByRole('alert'), /^Failed.*did not reach the agent that asked/);
  },
};
