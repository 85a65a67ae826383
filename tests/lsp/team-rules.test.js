import assert from 'node:assert/strict';
import { test } from 'node:test';
import { folder } from '../../npm/test/node/folders.js';
import { files } from '../../npm/test/team/support.js';
import { startEditor } from './editor.js';

test('a rule that is typed underlines the agent that breaks it, and has completion', async (t) => {
  const project = files(
    2,
    { a: { permission: { bash: { 'git *': 'allow', '*': 'deny' } } } },
    { r: { tool: 'bash', input: 'rm *' } },
  );
  const editor = await startEditor(t, folder(t, project));
  await editor.open('remit.yaml');
  await editor.replace('remit.yaml', 'rm *', 'git push *');
  const { range } = await editor.finds('agents/a.md', 'broken-team-rule');
  assert.equal(range.start.line, project['agents/a.md'].split('\n').indexOf('    git *: allow'));
  await editor.replace('remit.yaml', 'bash', 'bsah');
  await editor.finds('remit.yaml', 'invalid-team-rule');
  await editor.clears('agents/a.md', 'broken-team-rule');
  const items = await editor.ask('completion', 'remit.yaml', 'bsah');
  assert.ok(items.some(({ label }) => label === 'bash'));
});
