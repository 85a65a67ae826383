import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openProject } from 'agent-remit';

const MANIFEST = 'kortix_version: 2 # 😀\ndefault_agent: scout\nagents:\n  scout: {}\n';

test('a name leads to its declaration, counted in UTF-16 units', () => {
  const project = openProject({ 'kortix.yaml': MANIFEST });
  const { file, range } = project.definition('kortix.yaml', MANIFEST.indexOf('scout'));
  assert.equal(file, 'kortix.yaml');
  assert.deepEqual(range.start, { offset: MANIFEST.lastIndexOf('scout'), line: 4, column: 3 });
  assert.equal(project.definition('kortix.yaml', 0), undefined);
  assert.equal(project.definition('kortix.yaml', MANIFEST.length + 1), undefined);
  assert.equal(project.definition('gone.yaml', 0), undefined);
});

test('the layout says where files may be, and a diagnostic which one is missing', () => {
  const project = openProject({ 'kortix.yaml': MANIFEST });
  assert.deepEqual(project.layout(), {
    manifests: ['kortix.yaml', 'kortix.yml', 'kortix.toml'],
    folders: ['.kortix', 'agents', 'harnesses', 'skills'],
    agentFiles: ['agents/scout.md', '.kortix/opencode/agents/scout.md'],
  });
  const missing = project.validate().diagnostics.filter((diagnostic) => 'missing' in diagnostic);
  assert.deepEqual(
    missing.map(({ code, missing }) => [code, missing]),
    [['missing-file', 'agents/scout.md']],
  );
});
