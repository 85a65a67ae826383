import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { test } from 'node:test';
import { launchChromium, needsChromium } from '../support/chromium.js';
import { listen, manifest, projectFolder, serve } from './support.js';

/** Runs in a page and in a worker. */
async function askAndAnswer([origin, manifest]) {
  const { createHost } = await import(`${origin}/host/index.js`);
  const { createKortix } = await import(`${origin}/client/index.js`);
  const host = await createHost({
    files: { 'kortix.yaml': manifest },
    members: [{ email: 'owner@example.com', role: 'owner' }],
    features: { human_messaging: true },
    onPrompt: ({ author, messages }) => `${author.email} wrote the last of ${messages.length} messages.`,
  });
  const kortix = createKortix({
    backendUrl: '/v1',
    fetch: host.fetch,
    getToken: async () => host.token('owner@example.com'),
  });
  const ask = { participants: ['owner@example.com'], initial_prompt: 'May I?' };
  const session = kortix.session(
    host.projectId,
    (await kortix.project(host.projectId).sessions.create(ask)).session_id,
  );
  await session.message('Yes');
  await host.settled();
  return (await session.transcript()).messages.at(-1).text;
}

test('the host runs in a page and in a worker, and a page can call `remit serve`', needsChromium, async (t) => {
  const origin = await listen(t, async ({ url }, response) => {
    const isScript = url.endsWith('.js');
    const body = isScript ? await readFile(new URL(`../../npm/dist${url}`, import.meta.url)) : '<!doctype html>';
    response.writeHead(200, { 'content-type': isScript ? 'text/javascript' : 'text/html' }).end(body);
  });
  const browser = await launchChromium();
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(origin);
  const started = page.waitForEvent('worker');
  await page.evaluateHandle(() => new Worker('/error.js', { type: 'module' }));
  const worker = await started;
  for (const place of [page, worker]) {
    assert.equal(
      await place.evaluate(askAndAnswer, [origin, manifest()]),
      'owner@example.com wrote the last of 2 messages.',
    );
  }

  const { url, projectId, tokens } = await serve(t, projectFolder(t));
  const cursor = await page.evaluate(
    async ([url, projectId, token]) => {
      const { createKortix } = await import('/client/index.js');
      const { sessions } = createKortix({ backendUrl: `${url}/v1`, getToken: async () => token }).project(projectId);
      await sessions.create();
      return (await sessions.listPage({ limit: 1 })).next_cursor;
    },
    [url, projectId, tokens.owner],
  );
  assert.equal(typeof cursor, 'string');
});
