// examples/dashboard, started by its own command and used in Chromium.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { launchChromium, needsChromium } from '../support/chromium.js';

async function startExample(t) {
  const script = fileURLToPath(new URL('../../examples/dashboard/start.js', import.meta.url));
  const server = spawn(process.execPath, [script, '0'], { stdio: ['ignore', 'pipe', 'inherit'] });
  t.after(() => server.kill());
  for await (const line of createInterface(server.stdout)) {
    const [url] = line.match(/http:\S+/) ?? [];
    if (url) return url;
  }
  assert.fail('The example ended without an address.');
}

test('the dashboard saves a grant, refuses a stale one, and merges a reviewed change', needsChromium, async (t) => {
  const [url, browser] = await Promise.all([startExample(t), launchChromium()]);
  t.after(() => browser.close());
  const errors = [];
  const open = async () => {
    const tab = await browser.newPage();
    tab.setDefaultTimeout(120_000);
    tab.on('pageerror', (error) => errors.push(error));
    await tab.goto(url);
    await tab.getByLabel('Agent', { exact: true }).waitFor();
    return tab;
  };
  const [mine, theirs] = [await open(), await open()];
  const changes = (section) => mine.getByRole('region', { name: section }).getByRole('listitem');

  await mine.getByLabel('Agent', { exact: true }).selectOption('billing');
  await mine.getByLabel('PAGER_KEY').check();
  assert.match(await changes('Agents').innerText(), /Newly allows.*PAGER_KEY/s);
  await mine.getByRole('button', { name: 'Save' }).click();
  await mine.getByText('Saved.').waitFor();

  await theirs.getByLabel('STRIPE_KEY').check();
  await theirs.getByRole('button', { name: 'Save' }).click();
  assert.match(await theirs.getByRole('alert').innerText(), /kortix.yaml has changed on the host.*Nothing was saved/);

  await mine.getByRole('button', { name: 'Let ops run the linter' }).click();
  assert.match(await changes('Change requests').innerText(), /Newly allows.*npm/s);
  await mine.getByRole('button', { name: 'Merge' }).click();
  await mine.getByText('Merged.').waitFor();

  await theirs.reload();
  await theirs.getByText('merged', { exact: true }).waitFor();
  assert.equal(await theirs.getByLabel('STRIPE_KEY').isChecked(), false);
  await theirs.getByLabel('Agent', { exact: true }).selectOption('billing');
  assert.deepEqual([await theirs.getByLabel('PAGER_KEY').isChecked(), errors], [true, []]);
});
