import assert from 'node:assert/strict';
import { test } from 'node:test';
import { needsChromium } from '../support/chromium.js';
import { ANSWER, bin, createProject, locked, outputs, run, serve, tarball } from './support.js';

const folder = createProject('next', tarball, 'next@16.5.3', ...locked('react', 'react-dom'));
const EXPECTED = { server: ANSWER, client: ANSWER, hook: 'true' };

for (const bundler of ['turbopack', 'webpack']) {
  test(`Next.js with ${bundler} runs it in components, a route and the edge runtime`, needsChromium, async (t) => {
    run(folder, bin(folder, 'next'), 'build', `--${bundler}`);
    const url = await serve(t, folder, 'next', 'start', '--hostname', '127.0.0.1', '--port', '0');
    assert.deepEqual(await outputs(url, Object.keys(EXPECTED)), EXPECTED);
    for (const route of ['verdict', 'edge']) {
      assert.deepEqual(await (await fetch(`${url}/api/${route}`)).json(), [ANSWER, 'completed 0']);
    }
  });
}
