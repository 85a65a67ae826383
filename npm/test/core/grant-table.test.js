import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openProject, review } from 'agent-remit';

const DECLARED = 'env: { required: [A, B] }\nconnectors:\n  - { slug: crm, provider: mcp, url: u }\n';
const KEY = 'kortix_permissions';

function open(version, entry, newline = '\n') {
  const head = `${version ? `kortix_version: ${version}\n` : ''}default_agent: a\n${DECLARED}`;
  return openProject({ 'kortix.yaml': `${head}agents:\n  a:${entry}\n`.replaceAll('\n', newline), 'agents/a.md': '' });
}
const tick = (project, ...what) => project.apply(project.edits.setGranted('a', ...what));
const ticked = (project) => project.grantTable().rows.flatMap(({ name, cells }) => (cells[0].isGranted ? [name] : []));

test('unticking a permission of `all` loses that one, and ticking it restores the text', () => {
  const entries = [`\n    tools: all\n    ${KEY}: all # why\n    secrets: none`, ` { tools: all, ${KEY}: all }`];
  for (const version of [2, 3, undefined]) {
    for (const [entry, newline] of entries.flatMap((entry) => [[entry], [entry, '\r\n']])) {
      const [base, head] = [open(version, entry, newline), open(version, entry, newline)];
      tick(head, KEY, 'project.trigger.fire', false);
      const lostIn = (kortix) => {
        const [had, has] = [base, head].map((side) => side.agent('a', { kortix }).access().effective);
        return had.filter((name) => !has.includes(name));
      };
      assert.deepEqual(lostIn('declared'), ['project.trigger.fire']);
      assert.ok(!lostIn('today').some((name) => name.includes('artifact')));
      const { wider, changes } = review(base, head);
      assert.equal(wider, false);
      assert.deepEqual(
        changes.map(({ message }) => message.match(/project\.[\w.]*\w/g)),
        [['project.trigger.fire']],
      );
      assert.ok(
        head
          .get('kortix.yaml')
          .split(newline ?? '\n')
          .every((line) => line.length < 60),
      );

      tick(head, KEY, 'project.trigger.fire', true);
      assert.deepEqual(head.files(), base.files());
    }
  }
});

test('a tick changes its own cell and no other', () => {
  const entries = [
    ' {}',
    `\n    kortix_cli: [project.customize.write, project.cr.open]\n    connectors: [slack, crm]\n    secrets: [a]`,
    `\n    ${KEY}: ["*"]\n    connectors: all\n    secrets: ["*", A]`,
  ];
  const boxes = [
    [KEY, 'project.model.read'],
    [KEY, 'project.gitops.push'],
    ['connectors', 'kortix_slack'],
    ['secrets', 'A'],
  ];
  for (const version of [2, undefined]) {
    for (const project of entries.map((entry) => open(version, entry))) {
      for (const [key, name] of [...boxes, ...boxes]) {
        const before = ticked(project);
        assert.deepEqual(project.edits.setGranted('a', key, name, before.includes(name)), []);
        tick(project, key, name, !before.includes(name));
        const expected = before.includes(name) ? before.filter((other) => other !== name) : [...before, name];
        assert.deepEqual(ticked(project).sort(), expected.sort(), project.get('kortix.yaml'));
      }
    }
  }
});

test('a list of every secret stays a list, and its comments stay', () => {
  const project = open(2, '\n    secrets:\n      - A # first');
  tick(project, 'secrets', 'B', true);
  assert.ok(project.get('kortix.yaml').endsWith('    secrets:\n      - A # first\n      - B\n'));
});

test('a cell says why the agent holds something other than its tick', () => {
  const { rows } = open(3, ` { ${KEY}: [project.file.read, project.agent.write] }`).grantTable();
  const remarks = (rows) => rows.flatMap(({ name, cells: [{ remark }] }) => (remark ? [`${name} ${remark}`] : []));
  assert.deepEqual(remarks(rows), [
    'project.read held-anyway',
    'project.write held-anyway',
    'project.file.read no-repository',
  ]);
  const bound = open(2, ` { ${KEY}: [project.read, project.agent.write] }`).grantTable({ ceiling: 'member' });
  assert.deepEqual(remarks(bound.rows), ['project.agent.write above-ceiling']);
  assert.deepEqual(open(2, ' { enabled: false }').grantTable().agents, []);
});

test('a tick that cannot be made is refused', () => {
  const project = open(undefined, ' { tools: all, workspace: branch, connectors: [crm], connectors_required: [crm] }');
  const refusals = [
    ['invalid-edit', KEY, 'project.gitops.read', false],
    ['invalid-edit', 'connectors', 'crm', false],
    ['unknown-permission', KEY, 'project.delete', true],
    ['invalid-argument', 'secrets', '*', true],
    ['invalid-argument', 'tools', 'bash', true],
    ['invalid-argument', 'secrets', 'A', 'no'],
  ];
  for (const [code, ...what] of refusals) assert.throws(() => tick(project, ...what), { code }, what.join());
});
