import 'global-jsdom/register';
import assert from 'node:assert/strict';
import { afterEach, beforeEach, mock, test } from 'node:test';
import { keepPreviousData, QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { act, cleanup, renderHook, waitFor } from '@testing-library/react';
import {
  KortixProvider,
  useAskedYou,
  useFeatureFlag,
  useRuntimeSupports,
  useSessionMessageAuthors,
} from 'agent-remit/client/react';
import { createElement, useMemo } from 'react';
import { renderToString } from 'react-dom/server';
import { READY, reply, scripted } from './support.js';

const LOCAL = { global: false };
const PI = { capabilities: ['session.compact'] };
const authorsBy = (name) => ({ authors: { m: { kind: 'member', name } }, initial_author: null });
const flags = (experimental) => ({ project: { experimental }, config: {} });
const eventually = (check) => waitFor(check, { timeout: 60_000 });

let queries;
let warnings;
beforeEach(() => {
  globalThis.IS_REACT_ACT_ENVIRONMENT = true;
  // The default that would most easily leak one client's data to another.
  queries = new QueryClient({ defaultOptions: { queries: { placeholderData: keepPreviousData } } });
  warnings = mock.method(console, 'error');
});
afterEach(() => {
  cleanup();
  queries.clear();
  assert.equal(warnings.mock.callCount(), 0);
  mock.restoreAll();
});

/** Renders a hook under StrictMode. `seen` has every value rendered, and `provide` swaps the provided client. */
function mount(useHook, { client, initialProps } = {}) {
  const seen = [];
  const wrapper = ({ children }) =>
    createElement(
      QueryClientProvider,
      { client: queries },
      client ? createElement(KortixProvider, { client }, children) : children,
    );
  const record = (props) => seen[seen.push(useHook(props)) - 1];
  const view = renderHook(record, { wrapper, initialProps, reactStrictMode: true });
  const provide = (next) => {
    client = next;
    view.rerender(initialProps);
  };
  return { ...view, seen, provide };
}

test('without any client, nothing is hidden and a query says what is missing', async () => {
  const { result } = mount(() => [useRuntimeSupports('session.fork'), useAskedYou('p').error]);
  await eventually(() => assert.equal(result.current[1]?.code, 'no-client'));
  assert.equal(result.current[0], true);
});

test('useRuntimeSupports follows each healthy probe, and forgets it when another session is ready', async () => {
  const { kortix, session, requests } = scripted([READY, reply(503, PI), PI, READY]);
  const { result } = mount(() => [useRuntimeSupports('session.fork'), useRuntimeSupports('session.compact')]);
  assert.equal(requests.length, 0);
  for (const [step, expected] of [
    [() => session.start(), [true, true]],
    [() => session.health(), [true, true]],
    [() => session.health(), [false, true]],
    [() => session.start(), [false, true]],
    [() => kortix.session('p', 'other').start(), [true, true]],
  ]) {
    await act(step);
    assert.deepEqual(result.current, expected);
  }
});

test("useRuntimeSupports shows only its own client's probes", async () => {
  const [own, other] = [scripted([READY, PI], {}, LOCAL), scripted([READY, PI], {}, LOCAL)];
  scripted([]);
  const provided = mount(() => useRuntimeSupports('session.fork'), { client: own.kortix });
  const global = mount(() => useRuntimeSupports('session.fork'));
  await act(() => own.session.start().then(() => own.session.health()));
  assert.deepEqual([provided.result.current, global.result.current], [false, true]);
  provided.provide(other.kortix);
  assert.equal(provided.result.current, true);
});

test('a client created while rendering, which StrictMode does twice, feeds the hooks', async () => {
  const { result } = mount(() => [useMemo(() => scripted([READY, PI]), []), useRuntimeSupports('session.fork')]);
  const { session } = result.current[0];
  await act(() => session.start().then(() => session.health()));
  assert.equal(result.current[1], false);
});

test('useSessionMessageAuthors fetches once for each revision, and keeps its data meanwhile', async () => {
  const { lines } = scripted([authorsBy('First'), authorsBy('Second'), authorsBy('Third')]);
  const view = mount((props) => ({ ...useSessionMessageAuthors(...props) }), { initialProps: ['p', null, 1] });
  assert.deepEqual([view.result.current.isFetching, view.result.current.isLoading], [false, false]);
  let previous;
  for (const [props, name] of [
    [['p', 's', 1], 'First'],
    [['p', 's', 2], 'Second'],
    [['p', 'other', 2], 'Third'],
  ]) {
    view.rerender(props);
    assert.deepEqual([view.result.current.isFetching, view.result.current.data], [true, previous]);
    previous = authorsBy(name);
    await eventually(() => assert.deepEqual(view.result.current.data, previous));
  }
  view.rerender(['p', 's', 2]);
  assert.deepEqual([view.result.current.isFetching, view.result.current.data], [false, authorsBy('Second')]);
  assert.deepEqual(
    lines(),
    ['s', 's', 'other'].map((id) => `GET /v1/projects/p/sessions/${id}/message-authors`),
  );
});

test('useFeatureFlag is on only for true, and its readers share one request', async () => {
  const { requests } = scripted([flags({ on: true, off: false, odd: 'yes' }), reply(403, {})]);
  const keys = ['on', 'off', 'odd', 'absent'];
  const { result } = mount(() => keys.map((key) => useFeatureFlag('p', key)));
  assert.deepEqual(result.current[0], { enabled: false, isLoading: true });
  await eventually(() =>
    assert.deepEqual(
      result.current,
      keys.map((key) => ({ enabled: key === 'on', isLoading: false })),
    ),
  );
  assert.deepEqual(mount(() => useFeatureFlag(null, 'on')).result.current, { enabled: false, isLoading: false });
  assert.equal(requests.length, 1);

  await act(() => queries.invalidateQueries({ queryKey: ['kortix', 'project-detail', 'p'] }));
  await eventually(() => assert.deepEqual(result.current[0], { enabled: false, isLoading: false }));
});

test('useAskedYou lists what waits, and reports a refusal without trying again', async () => {
  const row = { session_id: 's', metadata: { participants: ['me'], awaiting_reply: true } };
  const { requests, errors } = scripted([{ user_id: 'me' }, {}, [row], reply(403, {})]);
  const { result } = mount(() => ({ ...useAskedYou('p') }));
  await eventually(() => assert.deepEqual(result.current.data, [{ ...row, waiting: true, asker: null }]));
  await act(() => result.current.refetch());
  await eventually(() => assert.equal(result.current.error?.status, 403));
  assert.deepEqual([requests.length, errors.length], [4, 1]);
});

const useAll = () => [
  useSessionMessageAuthors('p', 's', 1).data?.authors.m.name,
  useAskedYou('p').data?.[0].session_id,
  useFeatureFlag('p', 'owners_only').enabled ? 'owner' : undefined,
];

for (const how of ['provided', 'global']) {
  test(`one ${how} client's data never shows for the next`, async () => {
    const clientOf = (name) => {
      const answer = ({ url }) => {
        if (url.endsWith('/me')) return { user_id: name };
        if (url.endsWith('/detail')) return flags({ owners_only: name === 'owner' });
        return url.endsWith('/message-authors')
          ? authorsBy(name)
          : [{ session_id: name, metadata: { participants: [name] } }];
      };
      return scripted(answer, {}, { global: how === 'global' }).kortix;
    };
    const first = clientOf('owner');
    const view = mount(useAll, { client: how === 'provided' ? first : undefined });
    await eventually(() => assert.deepEqual(view.result.current, ['owner', 'owner', 'owner']));

    view.seen.length = 0;
    await act(async () => (how === 'provided' ? view.provide(clientOf('guest')) : clientOf('guest')));
    await eventually(() => assert.deepEqual(view.result.current, ['guest', 'guest', undefined]));
    assert.ok(!view.seen.flat().includes('owner'));
  });
}

const Page = () => `${useRuntimeSupports('session.fork')} ${useFeatureFlag('p', 'on').enabled}`;

test("a server render fetches nothing, and shows no other request's probe", async () => {
  const { session, requests } = scripted([READY, PI]);
  await session.start().then(() => session.health());
  assert.equal(
    renderToString(createElement(QueryClientProvider, { client: queries }, createElement(Page))),
    'true false',
  );
  assert.equal(requests.length, 2);
});
