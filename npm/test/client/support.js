import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { createKortix } from 'agent-remit/client';

export const TOKEN = 'kortix_pat_first-secret';

/** Replies for `serve` and `scripted`. Anything else that is given as a reply is the JSON body of a 200. */
export const reply = (status, body, headers) => ({ [RAW]: true, status, body, headers });
export const page = (status, html) => reply(status, html, { 'Content-Type': 'text/html' });
const RAW = Symbol('reply');

/** For `serve`: closes the connection, or leaves the request unanswered. */
export const drop = (_request, response) => void response.destroy();
export const hang = () => {};

function encode(given) {
  const { status, body, headers } = given?.[RAW] ? given : reply(200, given);
  const isLabelled = headers && 'Content-Type' in headers;
  return {
    status,
    headers: { 'Content-Type': 'application/json', ...headers },
    body: isLabelled ? body : JSON.stringify(body),
  };
}

/** `script` is a function of the request, or a list of replies whose last one repeats. */
function recorder(script) {
  const requests = [];
  const answer = (method, url, headers, body, extra) => {
    const request = { method, url, headers, body: body ? JSON.parse(body) : undefined };
    requests.push(request);
    const step = Array.isArray(script) ? script[Math.min(requests.length, script.length) - 1] : script;
    return typeof step === 'function' ? step(request, extra) : step;
  };
  return { requests, answer, lines: () => requests.map(({ method, url }) => `${method} ${url}`) };
}

function clientFor(backendUrl, options, scope) {
  const errors = [];
  const onError = (error) => errors.push(error);
  const kortix = createKortix({ backendUrl, getToken: async () => TOKEN, onError, ...options }, scope);
  return { kortix, errors, project: kortix.project('p'), session: kortix.session('p', 's') };
}

/** A client of a real server on loopback, which stops when the test ends. */
export async function serve(t, script, options) {
  const { answer, ...record } = recorder(script);
  const server = createServer(async (request, response) => {
    const given = await answer(request.method, request.url, request.headers, await text(request), response);
    if (given === undefined) return;
    const { status, headers, body } = encode(given);
    response.writeHead(status, headers).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections());
  const origin = `http://127.0.0.1:${server.address().port}`;
  return { origin, ...record, ...clientFor(`${origin}/v1`, options) };
}

/** A client whose `fetch` answers from the script, with no network. */
export function scripted(script, options, scope) {
  const { answer, ...record } = recorder(script);
  const fetch = async (url, init) => {
    const { pathname, search } = new URL(url, 'http://localhost');
    const headers = Object.fromEntries(new Headers(init.headers));
    const { body, ...rest } = encode(await answer(init.method, pathname + search, headers, init.body, init));
    return new Response(body, rest);
  };
  return { ...record, ...clientFor('http://localhost/v1', { fetch, ...options }, scope) };
}

/** What a host answers for a route that it does not have. */
export const NO_ROUTE = reply(404, { error: true, message: 'Not found', status: 404 });

/** A reply to `start` for a sandbox that is ready. */
export const READY = { stage: 'ready', sandbox: { external_id: 'box' }, runtime_session_id: 'ses_1' };

export const turn = () => new Promise(setImmediate);

export async function until(condition) {
  while (!condition()) await turn();
}

/**
 * Takes over the timers that the client's module sets, and `Date.now`, and leaves those of Node's `fetch` alone.
 * Pauses call `onPause`, are listed in `pauses` and end at once. A 30-second limit runs out only on `expire()`.
 */
export function controlTime(t) {
  const { setTimeout: set, clearTimeout: clear } = globalThis;
  const limits = new Set();
  const time = {
    now: 1_790_000_000_000,
    pauses: [],
    limits,
    expire() {
      for (const limit of [...limits]) limit.callback();
    },
  };
  t.mock.method(Date, 'now', () => time.now);
  t.mock.method(globalThis, 'setTimeout', (callback, ms, ...rest) => {
    if (!new Error().stack.includes('__wbg_setTimeout')) return set(callback, ms, ...rest);
    if (ms === 30_000) return [...limits.add({ callback })].at(-1);
    time.pauses.push(ms);
    time.now += ms;
    time.onPause?.();
    return set(callback, 0);
  });
  t.mock.method(globalThis, 'clearTimeout', (timer) => limits.delete(timer) || clear(timer));
  return time;
}

export async function rejection(promise) {
  const value = await promise.then(
    (value) => ({ value }),
    (error) => ({ error }),
  );
  if (!('error' in value)) throw new Error(`Expected a rejection, and got ${JSON.stringify(value.value)}`);
  return value.error;
}

export async function collect(iterable) {
  const items = [];
  for await (const item of iterable) items.push(item);
  return items;
}
