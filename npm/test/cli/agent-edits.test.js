import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { FILES, MANIFEST, SUPPORT } from '../core/example.js';
import { folder } from '../node/folders.js';
import { remit } from './remit.js';

const read = (dir, path) => readFileSync(join(dir, path), 'utf8');

test('ls names each agent with its path and model', (t) => {
  const dir = folder(t, { ...FILES, 'agents/billing.md': '---\nmodel: acme/small\n---\n' });
  const agents = remit(dir, ['agents', 'ls', '--json']).json.agents.map(({ name, path, model }) => [name, path, model]);
  assert.deepEqual(agents, [
    ['support', 'agents/support.md', null],
    ['billing', 'agents/billing.md', 'acme/small'],
  ]);
});

test('scope prints, previews and writes, and reports a name that is not declared', (t) => {
  const dir = folder(t, FILES);
  const scope = (...args) => remit(dir, ['agents', 'scope', 'support', ...args]);
  assert.deepEqual(scope('--secrets', 'all', '--show', '--json').json.secrets, ['STRIPE_KEY']);
  const preview = scope('--env', 'none', '--apps', 'all', '--dry-run').stdout;
  assert.match(preview, /^- {5}secrets: \[STRIPE_KEY\]\n\+ {5}apps: all\n/m);
  assert.equal(read(dir, 'kortix.yaml'), MANIFEST);
  const { status, json } = scope('--secrets', 'STRIPE_KEY, MAIL_KEY', '--json');
  assert.deepEqual([status, json.written, json.diagnostics.map(({ code }) => code)], [0, true, ['undeclared-secret']]);
  assert.equal(read(dir, 'kortix.yaml'), MANIFEST.replace('secrets: [STRIPE_KEY', '$&, MAIL_KEY'));
});

test('config writes each key to its own file, and takes back the block that it prints', (t) => {
  const dir = folder(t, FILES);
  remit(dir, ['agents', 'config', 'support', '--set', 'behavior.description=Says a=b', '--set', 'skills=all']);
  assert.equal(read(dir, 'agents/support.md'), SUPPORT.replace('Answers tickets', '"Says a=b"'));
  assert.equal(read(dir, 'kortix.yaml'), MANIFEST.replace('  billing', '    skills: all\n  billing'));
  const { stdout, json } = remit(dir, ['agents', 'config', 'support']);
  assert.equal(remit(dir, ['agents', 'config', 'twin', '--file', '-'], { input: `\ufeff${stdout}` }).status, 0);
  assert.deepEqual(remit(dir, ['agents', 'config', 'twin', '--json']).json, json);
});

test('default prints and sets the default agent', (t) => {
  const dir = folder(t, FILES);
  assert.deepEqual(remit(dir, ['agents', 'default', '--json']).json, {
    default_agent: 'support',
    agents: ['support', 'billing'],
  });
  remit(dir, ['agents', 'default', 'billing']);
  assert.equal(read(dir, 'kortix.yaml'), MANIFEST.replace('default_agent: support', 'default_agent: billing'));
});

test('a refused edit exits 2 and writes nothing', (t) => {
  const dir = folder(t, FILES);
  const lines = [
    'default nobody',
    'scope nobody --apps all',
    'config support --set skills=all --set enabled=perhaps',
    'config support --set skills',
    'config support --file nowhere.json',
  ];
  for (const line of lines) {
    const { status, stderr } = remit(dir, ['agents', ...line.split(' ')]);
    assert.deepEqual([status, stderr.startsWith('remit: '), read(dir, 'kortix.yaml')], [2, true, MANIFEST], line);
  }
});
