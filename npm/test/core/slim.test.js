import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import * as full from 'agent-remit';
import * as slim from 'agent-remit/slim';
import { BROKEN_MANIFEST, FILES } from './example.js';

const bytes = readFileSync(new URL(import.meta.resolve('agent-remit/remit.wasm')));
const EMPTY_MODULE = new Uint8Array([0, 0x61, 0x73, 0x6d, 1, 0, 0, 0]);

test('it has the same exports, and load', () => {
  assert.deepEqual(Object.keys(slim), [...Object.keys(full), 'load'].sort());
});

test('it works once the module is loaded, and says what is wrong until then', async () => {
  for (const wrong of [
    new Response('', { status: 404 }),
    new Response('<!doctype html>'),
    EMPTY_MODULE,
    'remit.wasm',
  ]) {
    await assert.rejects(slim.load(wrong), { code: 'invalid-wasm' });
    assert.throws(() => slim.validate(''), { code: 'wasm-not-loaded' });
  }
  for (const source of [Promise.resolve(new Response(bytes)), bytes, new WebAssembly.Module(bytes)])
    await slim.load(source);
  assert.deepEqual(slim.validate(BROKEN_MANIFEST), full.validate(BROKEN_MANIFEST));
  assert.equal(slim.openProject(FILES).agent('support').decide('bash', 'git push'), 'deny');
  assert.throws(() => slim.review(slim.openProject(FILES), full.openProject(FILES)), { code: 'invalid-argument' });
});
