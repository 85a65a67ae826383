import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { OPEN_PROJECT, SECRET } from '../core/coding-session.js';
import { repository } from '../node/folders.js';
import { remit } from './remit.js';

const lines = (...inputs) => inputs.map((input) => `${JSON.stringify({ tool: 'bash', input })}\n`).join('');
const FILES = { ...OPEN_PROJECT, 'a.jsonl': lines('ls'), 'b.jsonl': lines(`./x ${SECRET}`, 'ls -l', 'make', 'make') };

test('tighten writes only with --write, and replay and review then show what is asked', (t) => {
  const dir = repository(t, FILES);
  assert.match(remit(dir, ['tighten', 'dev', 'a.jsonl']).stdout, /\+ +"?ls \*"?: allow.*Nothing is saved yet/s);
  assert.equal(readFileSync(join(dir, 'agents/dev.md'), 'utf8'), FILES['agents/dev.md']);
  assert.equal(remit(dir, ['tighten', 'dev', 'a.jsonl', '--write', '--json']).json.written, true);

  const asked = [
    { times: 2, tool: 'bash', input: 'make' },
    { times: 1, tool: 'bash', secret: true },
  ];
  assert.deepEqual(remit(dir, ['replay', 'dev', 'b.jsonl', '--json']).json.ask, asked);
  const review = (format) => remit(dir, ['review', 'HEAD', '--format', format, '--calls', 'b.jsonl']);
  assert.deepEqual(review('json').json.calls, [{ agent: 'dev', action: 'ask', calls: asked }]);
  for (const { stdout } of [review('text'), review('markdown')]) {
    assert.match(stdout, /newly asked.*2×.*make/s);
    assert.ok(!stdout.includes(SECRET));
  }
});

test('a file that is no session is named', (t) => {
  const dir = repository(t, FILES);
  for (const file of ['kortix.yaml', 'missing.json']) {
    const { status, stderr } = remit(dir, ['replay', 'dev', file]);
    assert.ok(status !== 0 && stderr.includes(`\`${file}\` cannot be read`), stderr);
  }
});
