import 'global-jsdom/register';
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { act, renderHook, waitFor } from '@testing-library/react';
import { useChangeRequestReview } from 'agent-remit/client/react';
import { createElement } from 'react';
import { start } from './support.js';

const manifest = (tools) => `agents:\n  ops:\n    prompt: You run jobs.\n    tools: ${tools}\n`;
const eventually = (check) => waitFor(check, { timeout: 60_000 });

test('useChangeRequestReview waits for an id, loads once for any actor, and reloads only when told', async (t) => {
  globalThis.IS_REACT_ACT_ENVIRONMENT = true;
  const { host, project, requests } = await start({ 'kortix.yaml': manifest('[read, bash]') });
  host.push('draft', { 'kortix.yaml': manifest('[read]') });
  await project.changeRequests.open({ title: 'Draft', head_ref: 'draft' });
  const client = new QueryClient();
  const { result, rerender, unmount } = renderHook(
    ({ id, role }) => ({ ...useChangeRequestReview(host.projectId, id, { actor: { role } }) }),
    { wrapper: (props) => createElement(QueryClientProvider, { client, ...props }), initialProps: { role: 'manager' } },
  );
  t.after(unmount);
  const verdicts = () => [result.current.data?.review.wider, result.current.data?.review.merge.allowed];
  assert.deepEqual([result.current.fetchStatus, requests.length], ['idle', 1]);

  rerender({ id: 1, role: 'manager' });
  await eventually(() => assert.deepEqual(verdicts(), [false, true]));
  host.push('draft', { 'kortix.yaml': manifest('all') });
  rerender({ id: 1, role: 'member' });
  assert.deepEqual([verdicts(), result.current.fetchStatus], [[false, false], 'idle']);
  await act(() => result.current.refetch());
  await eventually(() => assert.deepEqual(verdicts(), [true, false]));

  rerender({ id: 2, role: 'member' });
  assert.equal(result.current.data, undefined);
  await eventually(() => assert.equal(result.current.error?.status, 404));
});
