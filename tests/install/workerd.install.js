// Cloudflare's own bundler, with no settings, and then its runtime.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { test } from 'node:test';
import { ANSWER, bin, createProject, run, tarball } from './support.js';

// The last release that runs on Node 20. It brings Miniflare and workerd.
const folder = createProject('worker', tarball, 'wrangler@4.86.0');
const compatibilityDate = '2025-05-05';

test('a Worker runs every module, and carries none of them as base64', async (t) => {
  const flags = ['--dry-run', '--name', 'remit', '--compatibility-date', compatibilityDate, '--outdir', 'out'];
  run(folder, bin(folder, 'wrangler'), 'deploy', 'worker.js', ...flags);
  const out = join(folder, 'out');
  assert.doesNotMatch(readFileSync(join(out, 'worker.js'), 'utf8'), /[\w+/]{10000}/);

  const { Miniflare } = createRequire(join(folder, 'package.json'))('miniflare');
  const compiled = readdirSync(out).filter((name) => name.endsWith('.wasm'));
  const modules = [
    { type: 'ESModule', path: join(out, 'worker.js') },
    ...compiled.map((name) => ({ type: 'CompiledWasm', path: join(out, name) })),
  ];
  // `cf: false` keeps Miniflare from asking Cloudflare for a sample request's properties.
  const worker = new Miniflare({ modules, modulesRoot: out, compatibilityDate, cf: false, host: '127.0.0.1' });
  t.after(() => worker.dispose());
  const response = await worker.dispatchFetch('http://localhost/');
  assert.equal(response.status, 200, await response.clone().text());
  assert.deepEqual(await response.json(), {
    main: ANSWER,
    light: ANSWER,
    slim: ANSWER,
    services: 'completed 0',
    oneErrorClass: true,
  });
});
