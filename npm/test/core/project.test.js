import assert from 'node:assert/strict';
import { test } from 'node:test';
import { applyEdits, openProject, permissions, RemitError, validate } from 'agent-remit';
import { BROKEN_MANIFEST, FILES, MANIFEST } from './example.js';

const codes = (report) => report.diagnostics.map(({ code }) => code);
const errors = (report) => report.diagnostics.filter(({ severity }) => severity === 'error');

test('a range counts UTF-16 units, and its fix mends the text', () => {
  const text = '\ufeff# 😀 \ud800\r\nproject: { name: é😀 }\r\nimports: [\r\n';
  const [{ range, fixes }] = errors(validate(text));
  assert.deepEqual(range.start, { offset: text.indexOf('['), line: 3, column: 10 });
  assert.equal(validate(applyEdits({ 'kortix.yaml': text }, fixes[0].edits)['kortix.yaml']).valid, true);
});

test('the path picks the syntax', () => {
  assert.equal(validate('kortix_version = 1\n', { path: 'kortix.toml' }).valid, true);
  assert.deepEqual(
    errors(validate('kortix_version: 1\n', { path: 'kortix.toml' })).map(({ path }) => path),
    ['<toml>'],
  );
});

test('answers follow each change, and so do subscribers', () => {
  const project = openProject(FILES);
  const { subscribe } = project;
  const seen = [];
  const unsubscribe = subscribe(() => seen.push([project.version, project.validate().valid]));
  project.set('kortix.yaml', BROKEN_MANIFEST);
  project.set('kortix.yaml', BROKEN_MANIFEST);
  project.delete('nowhere.md');
  project.set('kortix.yaml', MANIFEST);
  project.delete('kortix.yaml');
  unsubscribe();
  project.set('kortix.yaml', MANIFEST);
  assert.deepEqual(seen, [
    [1, false],
    [2, true],
    [3, false],
  ]);
  assert.deepEqual(project.files(), FILES);
});

test('it names the files that it still needs', () => {
  const project = openProject({ 'kortix.yml': null, 'agents/support.md': null, 'README.md': null });
  assert.deepEqual([project.manifestPath, project.needs()], ['kortix.yml', ['kortix.yml']]);
  project.set('kortix.yml', MANIFEST);
  assert.deepEqual([project.format, project.needs()], ['v2', ['agents/support.md']]);
  project.set('agents/support.md', '');
  assert.deepEqual(project.needs(), []);
  assert.deepEqual(
    ['agents/support.md', 'README.md', 'toString'].map((path) => project.get(path)),
    ['', null, undefined],
  );
});

test('a chosen manifest wins', () => {
  const files = { ...FILES, 'draft.yaml': BROKEN_MANIFEST };
  assert.equal(openProject(files).validate().valid, true);
  assert.equal(openProject(files, { manifest: 'draft.yaml' }).validate().valid, false);
});

test('it lists agents, resources and permissions', () => {
  const project = openProject(FILES);
  const agents = project.agents().map(({ name, file, mode, isDefault }) => [name, file, mode, isDefault]);
  assert.deepEqual(agents, [
    ['support', 'agents/support.md', undefined, true],
    ['billing', 'agents/billing.md', 'subagent', false],
  ]);
  assert.deepEqual(
    project.resources().secrets.map(({ name }) => name),
    ['STRIPE_KEY'],
  );
  assert.deepEqual([permissions().length, permissions('current').length], [49, 85]);
  assert.deepEqual(
    permissions()
      .filter(({ humanOnly }) => humanOnly)
      .map(({ name }) => name),
    ['project.credentials.issue'],
  );
});

test('names that objects also have are ordinary names', () => {
  const manifest =
    'kortix_version: 2\ndefault_agent: constructor\nagents:\n  constructor: { connectors: [__proto__] }\n';
  const agentFile = '---\npermission:\n  __proto__: deny\n  bash: { constructor: ask }\n---\n';
  const files = Object.fromEntries([
    ['kortix.yaml', manifest],
    ['agents/constructor.md', agentFile],
    ['__proto__', 'text'],
  ]);
  const project = openProject(files);
  const agent = project.agent('constructor');
  assert.deepEqual(project.files(), files);
  assert.deepEqual(agent.access().connectors, ['__proto__']);
  assert.deepEqual(
    [agent.decide('__proto__'), agent.decide('bash', 'constructor'), agent.decide('toString')],
    ['deny', 'ask', 'allow'],
  );
  assert.throws(() => project.agent('toString'), { code: 'unknown-agent' });
});

test('a file past the limit is one diagnostic, and one at the limit is read', () => {
  const ofLength = (length) => `${MANIFEST}#`.padEnd(length, 'x');
  assert.equal(validate(ofLength(2 ** 21)).valid, true);
  assert.deepEqual(codes(validate(ofLength(2 ** 21 + 1))), ['limit-exceeded']);
  const huge = ofLength(2 ** 26);
  const project = openProject({ ...FILES, 'kortix.yaml': huge });
  assert.deepEqual(codes(project.validate()), ['limit-exceeded']);
  assert.equal(project.get('kortix.yaml').length, huge.length);
});

test('a disposed project refuses questions, and never answers for the next one', () => {
  const project = openProject(FILES);
  const agent = project.agent('support');
  assert.equal(agent.decide('bash', 'git push'), 'deny');
  project[Symbol.dispose]();
  project.dispose();
  const next = openProject({ ...FILES, 'agents/support.md': '' });
  assert.equal(next.agent('support').decide('bash', 'git push'), 'allow');
  for (const ask of [
    () => agent.decide('bash', 'git push'),
    () => agent.access(),
    () => project.validate(),
    () => project.set('a', ''),
  ]) {
    assert.throws(ask, { code: 'disposed' });
  }
});

test('a wrong argument is a RemitError that names it', () => {
  const project = openProject(FILES);
  const agent = project.agent('support');
  const cases = [
    [() => validate(Buffer.from('a: 1')), /`text` must be a string; got uint8array/],
    [() => validate('', { path: 3 }), /`options.path`/],
    [() => validate('', 'kortix.toml'), /`options` must be a plain object/],
    [() => openProject(new Map()), /`files` must be a plain object; got map/],
    [() => openProject({ './kortix.yaml': '' }), /a path from the project's root/],
    [() => openProject({ 'kortix.yaml': undefined }), /`kortix.yaml` must be the file's text or null/],
    [() => project.set(3, ''), /`path`/],
    [() => project.subscribe(), /`listener`/],
    [() => project.validate({ repository: { totalBytes: 'many' } }), /many/],
    [() => project.agent(), /`name`/],
    [() => project.agent('support', { celing: 'member' }), /has no `celing`/],
    [() => project.agent('support', { harness: 'OpenCode' }), /one of: pi, opencode/],
    [() => project.agent('support', { ceiling: [1] }), /`ceiling\[0\]`/],
    [() => project.person({ role: 'editor' }), /editor/],
    [() => agent.decide('bash', { command: 'ls' }), /`input`/],
    [() => agent.explain(), /`tool`/],
    [() => agent.can('x'.repeat(2 ** 20)), /at most/],
    [() => permissions(2), /`format`/],
  ];
  for (const [call, message] of cases) {
    assert.throws(call, RemitError);
    assert.throws(call, { code: 'invalid-argument', message });
  }
});
