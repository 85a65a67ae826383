import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { test } from 'node:test';
import { preview } from 'agent-remit/gate';
import { launchChromium, needsChromium } from '../support/chromium.js';

const DIST = new URL('..', import.meta.resolve('agent-remit/gate'));

test('a preview in a browser, with no bundler, is the same as in Node', needsChromium, async (t) => {
  const server = createServer(async ({ url }, response) => {
    if (!url.endsWith('.js')) return response.setHeader('content-type', 'text/html').end('<title>Gate</title>');
    response.setHeader('content-type', 'text/javascript').end(await readFile(new URL(`.${url}`, DIST)));
  }).listen(0, '127.0.0.1');
  t.after(() => server.close());
  await once(server, 'listening');
  const browser = await launchChromium();
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${server.address().port}/`);

  const proposal = {
    modes: 'others_affected: act',
    person: { id: 'owner' },
    action: 'calendar.create_event',
    args: {
      title: 'Planning',
      start: '2030-07-01T09:00:00',
      end: '2030-07-01T07:30:00Z',
      time_zone: 'Europe/Paris',
      attendees: 'new@example.org',
    },
  };
  const decision = await page.evaluate(async (input) => (await import('/gate/index.js')).preview(input), proposal);
  assert.equal(decision.reason, 'untrusted_recipient');
  assert.deepEqual(decision, preview(proposal));
});
