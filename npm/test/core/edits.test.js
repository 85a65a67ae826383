import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openProject } from 'agent-remit';
import { BROKEN_MANIFEST, FILES, MANIFEST, RISKLESS_FILES, SUPPORT } from './example.js';

/** The files that differ after the edits that `make` returns. */
function changed(make) {
  const project = openProject(FILES);
  const edits = make(project.edits);
  assert.equal(project.version, 0);
  project.apply(edits);
  assert.equal(project.version, 1);
  return Object.fromEntries(Object.entries(project.files()).filter(([path, text]) => text !== FILES[path]));
}

test('a grant is set, and removed', () => {
  const withSecrets = (value) => changed((edits) => edits.setGrant('support', 'secrets', value));
  assert.deepEqual(withSecrets('all'), { 'kortix.yaml': MANIFEST.replace('secrets: [STRIPE_KEY]', 'secrets: all') });
  assert.deepEqual(withSecrets(undefined), { 'kortix.yaml': MANIFEST.replace('    secrets: [STRIPE_KEY]\n', '') });
});

test('behaviour goes to the agent file, whatever its keys are called', () => {
  const files = changed((edits) => edits.setBehavior('support', ['permission', 'bash', '__proto__'], 'deny'));
  assert.deepEqual(files, { 'agents/support.md': SUPPORT.replace('deny\n', 'deny\n    __proto__: deny\n') });
  const { bash } = openProject({ ...FILES, ...files }).agentBlock('support').behavior.permission;
  assert.deepEqual(Object.keys(bash), ['*', 'git *', 'git push *', '__proto__']);
});

test('an agent is added with its file, and can become the default', () => {
  const block = { secrets: ['STRIPE_KEY'], behavior: { description: 'Pays: refunds', prompt: 'You refund.\n' } };
  const project = openProject({ ...FILES, ...changed((edits) => edits.addAgent('refunds', block)) });
  project.apply(project.edits.setDefaultAgent('refunds'));
  assert.deepEqual(
    [project.agentBlock('refunds'), project.defaultAgent, project.validate().valid],
    [block, 'refunds', true],
  );
});

test('an edit that cannot be made throws the reason', () => {
  const { edits } = openProject(FILES);
  const cycle = {};
  cycle.self = cycle;
  assert.throws(() => edits.setGrant('nobody', 'secrets', 'all'), { name: 'RemitError', code: 'unknown-agent' });
  assert.throws(() => edits.setBehavior('support', 'steps', 'many'), { code: 'invalid-edit' });
  assert.throws(() => edits.setBehavior('support', 'options', cycle), { code: 'invalid-argument' });
  assert.throws(() => edits.setBehavior('support', 'prompt', 'x'.repeat(2 ** 22)), { message: /2 MiB/ });
  assert.throws(() => edits.addAgent('billing'), { code: 'agent-exists' });
  assert.throws(() => openProject({ 'kortix.yaml': BROKEN_MANIFEST }).edits.addAgent('a'), { code: 'unreadable-file' });
});

test('apply makes all of its edits or none', () => {
  const project = openProject(FILES);
  const edits = [
    { file: 'a.txt', start: 0, end: 0, text: 'a' },
    { file: 'kortix.yaml', start: 0, end: 9999, text: '' },
  ];
  assert.throws(() => project.apply(edits), { code: 'invalid-argument' });
  assert.deepEqual([project.files(), project.version], [FILES, 0]);
});

test('fixAll leaves a change of access to the caller', () => {
  const text = MANIFEST.replace('session.start', 'sesion.start').replace('trigger.fire', 'cr.open');
  const project = openProject({ ...RISKLESS_FILES, 'kortix.yaml': text });
  assert.deepEqual([project.fixAll().count, project.fixAll({ unsafe: true }).count], [1, 2]);
  project.apply(project.fixAll({ unsafe: true }).edits);
  assert.equal(project.get('kortix.yaml'), MANIFEST.replace('trigger.fire', 'gitops.push'));
});

test('completion and hover count UTF-16 units, and have nothing to say outside the text', () => {
  const text = `# 😀\n${MANIFEST}`;
  const project = openProject({ ...FILES, 'kortix.yaml': text });
  const offset = text.indexOf('project.trigger.fire');
  assert.equal(
    project.complete('kortix.yaml', offset + 3).find(({ label }) => label === 'project.file.read').start,
    offset,
  );
  assert.equal(project.hover('kortix.yaml', offset).range.start.offset, offset);
  assert.notEqual(
    project.hover('kortix.yaml', offset, { ceiling: [] }).note,
    project.hover('kortix.yaml', offset).note,
  );
  assert.deepEqual([project.complete('kortix.yaml', 2 ** 32), project.hover('nowhere.yaml', 0)], [[], undefined]);
  assert.throws(() => project.complete('kortix.yaml', -1), { code: 'invalid-argument' });
});
