import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { openProject, review, validate } from 'agent-remit';
import { FILES, MANIFEST, SUPPORT } from './example.js';

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');

/** Makes `call` fail midway, in a function that the module imports, which leaves its stack and borrows as a trap does. */
function trap(t, call) {
  const { mock } = t.mock.method(TextDecoder.prototype, 'decode', () => {
    throw new WebAssembly.RuntimeError('unreachable');
  });
  assert.throws(call, { name: 'RemitError', code: 'internal-error' });
  mock.restore();
}

test('a module that may not be compiled is an error that says what to allow', (t) => {
  const { mock } = t.mock.method(WebAssembly, 'Module', function refuse() {
    throw new WebAssembly.CompileError('refused');
  });
  assert.throws(() => validate(MANIFEST), { code: 'wasm-unavailable', message: /wasm-unsafe-eval/ });
  mock.restore();
  assert.equal(validate(MANIFEST).valid, true);
});

test('after a trap the next call works, and open projects and agents carry on', (t) => {
  const project = openProject(FILES);
  project.set('agents/support.md', SUPPORT.replace('deny', 'ask'));
  const agent = project.agent('support');
  for (const call of [() => validate(MANIFEST), () => project.validate(), () => agent.explain('bash', 'ls')]) {
    assert.equal(agent.decide('bash', 'git push'), 'ask');
    trap(t, call);
    // This one takes the number that `project` had.
    assert.equal(openProject(FILES).agent('support').decide('bash', 'git push'), 'deny');
    assert.equal(agent.decide('bash', 'git push'), 'ask');
    assert.equal(project.validate().valid, true);
  }
});

test('a review opens both of its projects again', (t) => {
  const [base, head] = [FILES, { ...FILES, 'agents/support.md': '' }].map((files) => openProject(files));
  trap(t, () => review(base, head));
  assert.deepEqual([review(base, head).wider, review(base, base).wider], [true, false]);
});

test('a project of the dead instance frees nothing in the new one', async (t) => {
  trap(t, () => validate(MANIFEST));
  const disposed = openProject(FILES);
  openProject(FILES);
  trap(t, () => validate(MANIFEST));
  const agents = [0, 1].map(() => openProject(FILES).agent('support'));
  disposed.dispose();
  for (let round = 0; round < 3; round += 1) {
    collectGarbage();
    await setImmediate();
  }
  assert.deepEqual(
    agents.map((agent) => agent.decide('bash', 'git push')),
    ['deny', 'deny'],
  );
});
