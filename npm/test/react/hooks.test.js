import 'global-jsdom/register';
import assert from 'node:assert/strict';
import { afterEach, test } from 'node:test';
import { act, cleanup, render, renderHook, waitFor } from '@testing-library/react';
import { openProject, review } from 'agent-remit';
import { useAgentAccess, useCheck, useProject, useReview, useToolDecision, useValidation } from 'agent-remit/react';
import { createElement, StrictMode } from 'react';
import { renderToString } from 'react-dom/server';
import { transformWithOxc } from 'vite';
import { examples, importSource } from '../core/docs.js';
import { BROKEN_MANIFEST, FILES, MANIFEST, SUPPORT } from '../core/example.js';

afterEach(cleanup);

/** Renders a hook under StrictMode, and waits until it has stopped loading. */
async function mount(hook, initialProps) {
  const view = renderHook(hook, { initialProps, wrapper: StrictMode });
  await waitFor(() => assert.notEqual(view.result.current.status, 'loading'), { timeout: 60_000 });
  return view;
}

const withManifest = (text) => ({ ...FILES, 'kortix.yaml': text });

function Status({ project }) {
  const answers = [useValidation(MANIFEST), useValidation(useProject(FILES)), useAgentAccess(project, 'support')];
  return answers.map(({ status }) => status).join();
}

test('the server renders the loading state, and the page hydrates from it', async (t) => {
  const project = openProject(FILES);
  const container = document.body.appendChild(document.createElement('div'));
  container.innerHTML = renderToString(createElement(Status, { project }));
  assert.equal(container.textContent, 'loading,loading,loading');
  const onRecoverableError = t.mock.fn();
  render(createElement(Status, { project }), { container, hydrate: true, onRecoverableError });
  await waitFor(() => assert.equal(container.textContent, 'ready,ready,ready'), { timeout: 60_000 });
  assert.equal(onRecoverableError.mock.callCount(), 0);
});

test('useValidation follows a text, and keeps its answer while nothing changes', async () => {
  const { result, rerender } = await mount((text) => useValidation(text, { path: 'kortix.yaml' }), MANIFEST);
  const first = result.current;
  assert.equal(first.value.valid, true);
  rerender(MANIFEST);
  assert.equal(result.current, first);
  rerender(BROKEN_MANIFEST);
  assert.deepEqual([result.current.value.valid, result.current.stale], [false, false]);
});

test('a keystroke is rendered before its report is worked out, and the report says so meanwhile', async () => {
  const project = openProject(FILES);
  const rendered = [];
  await mount(() => {
    const report = useValidation(project);
    rendered.push(`${project.version} ${report.value?.valid} ${report.stale}`);
    return report;
  });
  act(() => project.set('kortix.yaml', BROKEN_MANIFEST));
  assert.deepEqual([...new Set(rendered)].slice(-2), ['1 true true', '1 false false']);
});

test('no render has a verdict, access or review of an earlier text', async () => {
  const [base, project] = [openProject(FILES), openProject(FILES)];
  const rendered = [];
  await mount(() => {
    const answers = [
      useToolDecision(project, 'support', { tool: 'bash', input: 'git log' }),
      useAgentAccess(project, 'support'),
      useReview(base, project),
    ];
    const agent = project.agent('support');
    rendered.push([
      answers.map(({ value }) => value),
      [agent.explain('bash', 'git log'), agent.access(), review(base, project)],
    ]);
    return answers[0];
  });
  for (const text of [MANIFEST.replace('secrets: [STRIPE_KEY]', 'secrets: all'), BROKEN_MANIFEST, MANIFEST]) {
    act(() => project.set('kortix.yaml', text));
  }
  act(() => project.set('agents/support.md', SUPPORT.replaceAll('allow', 'dney')));
  assert.ok(rendered.length > 4);
  for (const [shown, fresh] of rendered) assert.deepEqual(shown, fresh);
});

test('useProject sets only what changed, and keeps what was set directly', async () => {
  const { result, rerender } = await mount((files) => useProject({ ...files }), FILES);
  const project = result.current.value;
  act(() => project.set('agents/support.md', 'Set directly.'));
  rerender({ 'kortix.yaml': BROKEN_MANIFEST, 'agents/support.md': SUPPORT });
  assert.equal(result.current.value, project);
  assert.deepEqual(project.files(), { 'kortix.yaml': BROKEN_MANIFEST, 'agents/support.md': 'Set directly.' });
  assert.equal(project.version, 3);
});

test('wrong files are a failure that passes on, and ends when they are mended', async () => {
  const { result, rerender } = await mount((files) => useValidation(useProject(files && { ...files })), {
    'kortix.yaml': 3,
  });
  assert.deepEqual([result.current.status, result.current.error.code], ['failed', 'invalid-argument']);
  rerender(FILES);
  assert.equal(result.current.value.valid, true);
  rerender(null);
  assert.equal(result.current.status, 'loading');
});

test('useAgentAccess offers the last good answer beside that for a broken manifest, or one that lacks the agent', async () => {
  const { result, rerender } = await mount(
    (files) => useAgentAccess(useProject(files), 'support', { ceiling: 'manager' }),
    FILES,
  );
  const seen = ({ value, error, lastGood } = result.current) => [value?.standing ?? error.code, lastGood?.secrets];
  assert.deepEqual(seen(), ['governed', undefined]);
  rerender(withManifest(BROKEN_MANIFEST));
  assert.deepEqual(seen(), ['unknown', ['STRIPE_KEY']]);
  rerender(withManifest(MANIFEST.replace('  support:', '  suppor:')));
  assert.deepEqual(seen(), ['unknown-agent', ['STRIPE_KEY']]);
  rerender(withManifest(MANIFEST.replace('secrets: [STRIPE_KEY]', 'secrets: all')));
  assert.deepEqual([result.current.value.secrets, result.current.lastGood], ['all', undefined]);
});

test('the last good verdict is never offered for another call, agent or project', async () => {
  const project = openProject(FILES);
  const props = { project, agent: 'support', input: 'git log' };
  const hook = ({ project, agent, input }) => useToolDecision(project, agent, { tool: 'bash', input });
  const { result, rerender } = await mount(hook, props);
  const seen = () => [result.current.value.action, result.current.lastGood?.action];
  for (const change of [
    { input: 'git push' },
    { agent: 'billing' },
    { project: openProject(withManifest(BROKEN_MANIFEST)) },
  ]) {
    act(() => project.set('kortix.yaml', MANIFEST));
    rerender(props);
    assert.deepEqual(seen(), ['allow', undefined]);
    act(() => project.set('kortix.yaml', BROKEN_MANIFEST));
    assert.deepEqual(seen(), ['unknown', 'allow']);
    rerender({ ...props, ...change });
    assert.deepEqual(seen(), ['unknown', undefined]);
  }
});

test('until an agent is picked there is no answer, and no failure', async () => {
  const project = openProject(FILES);
  const hook = ({ agent }) => [useAgentAccess(project, agent), useToolDecision(project, agent, { tool: 'read' })];
  const { result, rerender } = renderHook(hook, { initialProps: {}, wrapper: StrictMode });
  const statuses = () => result.current.map(({ status }) => status).join();
  for (const agent of [undefined, null, '']) {
    rerender({ agent });
    assert.equal(statuses(), 'loading,loading');
    rerender({ agent: 'support' });
    assert.equal(statuses(), 'ready,ready');
  }
});

test('an agent that was never there is a failure, not an exception', async () => {
  const project = openProject(FILES);
  const { result } = await mount(() => useAgentAccess(project, 'nobody'));
  assert.deepEqual([result.current.status, result.current.error.code], ['failed', 'unknown-agent']);
});

test('no prefix of a manifest makes a hook throw or lack an answer to offer', async () => {
  const hook = (files) => useToolDecision(useProject(files), 'support', { tool: 'bash', input: 'git push' });
  const { result, rerender } = await mount(hook, FILES);
  for (let length = 0; length <= MANIFEST.length; length += 1) {
    rerender(withManifest(MANIFEST.slice(0, length)));
    assert.ok(result.current.value ?? result.current.lastGood);
  }
  assert.equal(result.current.value.action, 'deny');
});

test('useReview follows both sides, and a broken one never passes for harmless', async () => {
  const base = openProject(FILES);
  const { result, rerender } = await mount((files) => useReview(base, useProject(files)), FILES);
  const seen = () => [result.current.value.wider, result.current.lastGood?.wider];
  const widened = MANIFEST.replace('billing: {}', 'billing: { secrets: all }');
  assert.deepEqual(seen(), [false, undefined]);
  rerender(withManifest(BROKEN_MANIFEST));
  assert.deepEqual(seen(), [true, false]);
  rerender(withManifest(widened));
  assert.deepEqual(seen(), [true, undefined]);
  act(() => base.set('kortix.yaml', widened));
  assert.deepEqual(seen(), [false, undefined]);
});

test('useCheck follows the text, and a broken manifest never holds', async () => {
  const ruled = (text) => ({
    ...withManifest(text),
    'remit.yaml': 'rules: { r: { agents: [billing], secret: STRIPE_KEY } }',
  });
  const { result, rerender } = await mount((files) => useCheck(useProject(files)), ruled(MANIFEST));
  const seen = () => [result.current.value.rules[0].status, result.current.lastGood?.holds];
  assert.deepEqual(seen(), ['holds', undefined]);
  rerender(ruled(BROKEN_MANIFEST));
  assert.deepEqual(seen(), ['unknown', true]);
  rerender(ruled(MANIFEST.replace('billing: {}', 'billing: { secrets: all }')));
  assert.deepEqual(seen(), ['broken', undefined]);
});

test("the component on the hooks' page works", async () => {
  const { code } = await transformWithOxc(examples('react.md', 'jsx')[0], 'preview.jsx');
  const { Preview } = await importSource(code);
  const element = (files) => createElement(Preview, { files, agent: 'support', command: 'git push' });
  const { container, rerender } = render(element(FILES));
  await waitFor(() => assert.match(container.textContent, /^ValidHolds .*trigger.fireVerdict: deny$/), {
    timeout: 60_000,
  });
  rerender(element(withManifest(BROKEN_MANIFEST)));
  assert.match(container.textContent, /^Not validHolds .*Verdict: unknown.*Before the text broke, it was deny\.$/);
});

test("the README's component works", async () => {
  const { code } = await transformWithOxc(examples('../README.md', 'jsx')[0], 'verdict.jsx');
  const { Verdict } = await importSource(code);
  const files = { 'kortix.yaml': 'default_agent: a\nagents: { a: { tools: [bash], permission: ask } }' };
  const { container } = render(createElement(Verdict, { files, agent: 'a', command: 'ls' }));
  await waitFor(() => assert.equal(container.textContent, 'ask'), { timeout: 60_000 });
});
