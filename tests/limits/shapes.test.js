// Every question, on 2 MiB of each awkward shape. Work that grows with the square of the input runs into the caps.
import assert from 'node:assert/strict';
import { applyEdits, openProject, review } from 'agent-remit';
import { capped } from './capped.js';
import { SHAPES } from './shapes.js';

const SIZE = 2 * 1024 * 1024;

for (const [name, shape] of Object.entries(SHAPES)) {
  await capped(name, () => {
    const files = shape(SIZE);
    const [path, text] = Object.entries(files).reduce((a, b) => (b[1]?.length > a[1].length ? b : a));
    const project = openProject(files);

    for (const { code, file, range } of project.validate().diagnostics) {
      assert.notEqual(code, 'limit-exceeded');
      assert.ok(range.end.offset <= (files[file]?.length ?? 0));
    }
    applyEdits(files, project.fixAll({ unsafe: true }).edits);
    for (const { end } of project.complete(path, text.length >> 1)) assert.ok(end <= text.length);
    project.hover(path, text.length >> 1);
    project.agents();
    project.resources();

    for (const harness of ['pi', 'opencode']) {
      const agent = project.agent('a', { harness });
      assert.equal(agent.explain('bash', 'git 1 x').action, agent.decide('bash', 'git 1 x'));
    }
    project.agent('a').access();
    project.agent('a').explainConnector({ connector: 'c0', tool: 'send', risk: 'write' });

    const changed = text.replace('deny', 'ask').replace('block', 'always_run').replace(': all', ': none');
    for (const base of [{}, { ...files, [path]: changed }]) {
      const { wider, changes } = review(openProject(base), project);
      assert.equal(
        wider,
        changes.some(({ direction }) => direction === 'wider' || direction === 'unknown'),
      );
    }
  });
}
