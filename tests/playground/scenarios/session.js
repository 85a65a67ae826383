import { assertUsable, button, openView, panel, shows } from '../support.js';

async function drop(page, target, text) {
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], 'session.jsonl'));
    return transfer;
  }, text);
  await target.dispatchEvent('drop', { dataTransfer });
}

export default {
  async 'a dropped session gives rules to take, and another file a refusal'(page) {
    await openView(page, 'Access');
    const learn = panel(page, 'Learn from a session');
    await drop(page, learn, 'Dear diary');
    await shows(learn.getByRole('alert'), /session/);

    await drop(page, learn, '{"tool":"read","input":"README.md"}\n{"tool":"bash","input":"git status"}\n');
    await shows(learn.getByRole('status'), /With the present rules: [12] allowed/);
    await learn.getByRole('insertion').first().waitFor();
    await assertUsable(page);
    await button(learn, 'Use these rules').click();
    await shows(learn, /There is nothing to change/);
  },
};
