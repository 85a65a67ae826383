import assert from 'node:assert/strict';
import { test } from 'node:test';
import { page, reply, serve } from '../../npm/test/client/support.js';
import { launchChromium, needsChromium } from '../support/chromium.js';
import { bundle } from '../weight/bundle.js';

const PAGES = { first: [['a', 'b'], 'empty'], empty: [[], 'last'], last: [['b', 'c']] };

test('in Chromium, the client pages through a host on another origin', needsChromium, async (t) => {
  const { code } = await bundle('agent-remit/client');
  const site = await serve(t, ({ url }) =>
    url === '/client.js' ? reply(200, code, { 'Content-Type': 'text/javascript' }) : page(200, '<!doctype html>'),
  );
  // As strict as Kortix: a header that is not on this list fails the preflight.
  const cors = {
    'Access-Control-Allow-Origin': site.origin,
    'Access-Control-Allow-Credentials': 'true',
    'Access-Control-Allow-Headers': 'Content-Type, Authorization, Accept, X-Request-Id, X-Kortix-Client',
    'Access-Control-Expose-Headers': 'X-Next-Cursor',
  };
  const api = await serve(t, ({ method, url, headers }) => {
    if (method === 'OPTIONS') return reply(200, {}, cors);
    if (headers.authorization !== 'Bearer fresh') return reply(401, {}, cors);
    if (method === 'POST') return reply(403, { code: 'feature_disabled' }, cors);
    const [ids, next] = PAGES[new URL(url, site.origin).searchParams.get('cursor') ?? 'first'];
    const rows = ids.map((session_id) => ({ session_id }));
    return reply(200, rows, next ? { ...cors, 'X-Next-Cursor': next } : cors);
  });

  const browser = await launchChromium();
  t.after(() => browser.close());
  const tab = await browser.newPage();
  await tab.goto(site.origin);
  const result = await tab.evaluate(async (backendUrl) => {
    const { createKortix, isFeatureDisabledError } = await import('/client.js');
    // Cookies ignore ports, so this one would reach the host if credentials were sent.
    await cookieStore.set('site', 'secret');
    let token = 'stale';
    const getToken = Object.assign(async () => token, { invalidate: () => (token = 'fresh') });
    const ids = [];
    const kortix = createKortix({ backendUrl, getToken, clientSource: 'web' });
    for await (const session of kortix.project('p').sessions.iterate()) ids.push(session.session_id);
    // A browser's own fetch works as the option too, although it refuses to be called as a method.
    const refusal = await createKortix({ backendUrl, getToken, fetch })
      .session('p', 's')
      .message('Hi')
      .catch((e) => e);
    return { ids, refused: isFeatureDisabledError(refusal) };
  }, `${api.origin}/v1`);

  assert.deepEqual(result, { ids: ['a', 'b', 'c'], refused: true });
  assert.ok(api.requests.some(({ method }) => method === 'OPTIONS'));
  assert.deepEqual(
    api.requests.filter(({ headers }) => headers.cookie),
    [],
  );
});
