import assert from 'node:assert/strict';
import { test } from 'node:test';
import { needsChromium } from '../support/chromium.js';
import { ANSWER, bin, createProject, locked, outputs, run, serve, tarball } from './support.js';

const folder = createProject('vite', tarball, ...locked('vite', 'react', 'react-dom'));
const EXPECTED = { main: ANSWER, worker: ANSWER, slim: ANSWER, hook: 'true', services: 'completed 0' };
const LOOPBACK = ['--host', '127.0.0.1', '--port', '0'];

test('Vite serves it in development', needsChromium, async (t) => {
  const url = await serve(t, folder, 'vite', ...LOOPBACK);
  assert.deepEqual(await outputs(url, Object.keys(EXPECTED)), EXPECTED);
});

test('Vite builds it', needsChromium, async (t) => {
  run(folder, bin(folder, 'vite'), 'build');
  const url = await serve(t, folder, 'vite', 'preview', ...LOOPBACK);
  assert.deepEqual(await outputs(url, Object.keys(EXPECTED)), EXPECTED);
});
