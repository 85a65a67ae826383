// The installed files as they are, with no bundler, under a Content Security Policy.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { test } from 'node:test';
import { needsChromium } from '../support/chromium.js';
import { ANSWER, createProject, outputs, tarball } from './support.js';

const folder = createProject('page', tarball);
const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.wasm': 'application/wasm' };

async function answersUnder(t, policy) {
  const server = createServer(async ({ url }, response) => {
    const body = await readFile(join(folder, url)).catch(() => undefined);
    if (!body) return response.writeHead(404).end();
    response.writeHead(200, { 'content-type': TYPES[extname(url)], 'content-security-policy': policy }).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close());
  return outputs(`http://127.0.0.1:${server.address().port}/index.html`, ['main', 'worker', 'services', 'slim']);
}

const WASM_ALLOWED = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'";

test("'wasm-unsafe-eval' is all that it needs, and slim must also reach its file", needsChromium, async (t) => {
  const working = { main: ANSWER, worker: ANSWER, services: 'completed 0' };
  assert.deepEqual(await answersUnder(t, `${WASM_ALLOWED}; connect-src 'self'`), { ...working, slim: ANSWER });
  const { slim, ...others } = await answersUnder(t, WASM_ALLOWED);
  assert.deepEqual(others, working);
  assert.match(slim, /^RemitError invalid-wasm/);
});

test("without 'wasm-unsafe-eval', the error names the policy", needsChromium, async (t) => {
  for (const answer of Object.values(await answersUnder(t, "default-src 'self'"))) {
    assert.match(answer, /Content Security Policy/i);
  }
});
