// The React components on the client's pages, against the local host.
import 'global-jsdom/register';
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { render, waitFor } from '@testing-library/react';
import { createElement } from 'react';
import { transformWithOxc } from 'vite';
import { examples, importSource } from '../../npm/test/core/docs.js';
import { start } from './support.js';

const manifest = (secrets) => `default_agent: ops\nagents: { ops: { tools: [read], secrets: ${secrets} } }`;

async function shows(t, page, props, expected) {
  const [component] = Object.values(
    await importSource((await transformWithOxc(examples(page, 'jsx')[0], 'a.jsx')).code),
  );
  const client = new QueryClient();
  const { container, unmount } = render(
    createElement(QueryClientProvider, { client }, createElement(component, props)),
  );
  t.after(() => {
    unmount();
    client.clear();
  });
  await waitFor(() => assert.match(container.textContent, expected), { timeout: 60_000 });
}

test('the inbox lists a question', async (t) => {
  const { host, kortix, project } = await start({ 'kortix.yaml': manifest('none') });
  await project.updateFeatureFlag('human_messaging', true);
  await project.sessions.create({ participants: ['owner@example.com'], initial_prompt: 'May I go ahead?' });
  await shows(t, 'client.md', { kortix, projectId: host.projectId }, /^May I go ahead\?$/);
});

test("a change request's changes are listed", async (t) => {
  const { host, project } = await start({ 'kortix.yaml': manifest('none') });
  host.push('draft', { 'kortix.yaml': manifest('[KEY]') });
  await project.changeRequests.open({ title: 'Draft', head_ref: 'draft' });
  await shows(t, 'saving.md', { projectId: host.projectId, number: 1 }, /^ops: .*`KEY`/);
});
