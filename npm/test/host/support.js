import assert from 'node:assert/strict';
import { createKortix, mintWireMessageId } from 'agent-remit/client';
import { createHost } from 'agent-remit/host';

export const MANIFEST = `kortix_version: 2
default_agent: ops
agents:
  ops:
    kortix_permissions: [project.session.start, project.session.read]
  billing:
    kortix_permissions: all
  mute:
    kortix_permissions: [project.session.read]
`;
export const FILES = {
  'kortix.yaml': MANIFEST,
  'agents/ops.md': '---\ndescription: Runs routine jobs.\nmode: primary\n---\nYou run routine jobs.\n',
  'agents/billing.md': 'You reconcile invoices.\n',
  'agents/mute.md': 'You only read.\n',
};

export const OWNER = 'owner@example.com';
export const MANAGER = 'manager@example.com';
export const REVIEWER = 'reviewer@example.com';
export const APPROVER = 'approver@example.com';
export const BYSTANDER = 'bystander@example.com';
export const UNASSIGNED = 'unassigned@example.com';
export const OUTSIDER = 'outsider@example.com';
export const MEMBERS = [
  { email: OWNER, name: 'The Owner', role: 'owner' },
  { email: MANAGER, name: 'The Manager', role: 'manager', agents: ['ops'] },
  { email: REVIEWER, name: 'The Reviewer', role: 'member', agents: ['ops'] },
  { email: APPROVER, role: 'member', agents: ['ops'] },
  { email: BYSTANDER, name: 'The Bystander', role: 'member', agents: ['ops'] },
  { email: UNASSIGNED, role: 'member' },
  { email: OUTSIDER, role: 'none' },
];

/** A host whose clock moves a millisecond at each reading, and callers that speak raw HTTP to it. */
export async function start(options = {}) {
  const clock = { now: Date.UTC(2026, 9, 2) };
  const now = () => clock.now++;
  const host = await createHost({
    files: FILES,
    members: MEMBERS,
    features: { human_messaging: true },
    now,
    ...options,
  });
  const person = (email) => caller(host, host.token(email), clock);
  const agentOf = (session) => caller(host, host.sessionToken(session.session_id), clock);
  return { host, clock, person, agentOf, owner: person(OWNER) };
}

function caller(host, token, clock) {
  /** A path that begins with `/v1` is whole, and any other is below the project. */
  async function call(method, path, body, headers) {
    const url = `http://localhost${path.startsWith('/v1') ? '' : `/v1/projects/${host.projectId}`}${path}`;
    const isRaw = typeof body === 'string' || body instanceof Uint8Array;
    const init = { method, headers: { authorization: `Bearer ${token}`, ...headers } };
    const response = await host.fetch(url, { ...init, body: isRaw ? body : JSON.stringify(body) });
    const text = await response.text();
    return { status: response.status, headers: response.headers, body: text ? JSON.parse(text) : undefined };
  }
  async function expect(status, ...request) {
    const response = await call(...request);
    assert.equal(response.status, status, JSON.stringify(response.body));
    return response.body;
  }
  const prompt = (text, extra) => ({
    client_message_id: crypto.randomUUID(),
    message_id: mintWireMessageId({ nowMs: clock.now }),
    parts: [{ type: 'text', text }],
    ...extra,
  });
  const read = (path) => expect(200, 'GET', path);
  const transcript = async (session) => (await read(at(session, '/transcript?detail=full&limit=500'))).messages;
  return {
    call,
    expect,
    read,
    transcript,
    kortix: createKortix({ backendUrl: 'http://localhost/v1', fetch: host.fetch, getToken: async () => token }),
    id: async () => (await read('/v1/accounts/me')).user_id,
    create: (body = {}) => expect(201, 'POST', '/sessions', body),
    ask: (participants, question = 'May I?', extra = {}) =>
      expect(201, 'POST', '/sessions', { participants, initial_prompt: question, ...extra }),
    get: (session) => read(at(session)),
    post: (session, text, extra) => call('POST', at(session, '/prompts'), prompt(text, extra)),
    say: (session, text, extra) => expect(202, 'POST', at(session, '/prompts'), prompt(text, extra)),
    texts: async (session) => (await transcript(session)).map((message) => message.text),
    list: async (query = '') => ids(await read(`/sessions?${query}`)),
  };
}

export const at = (session, rest = '') => `/sessions/${session.session_id}${rest}`;
export const ids = (sessions) => sessions.map((session) => session.session_id);

/** The status and the code, to compare in one go. */
export const outcome = ({ status, body }) => (body?.code ? `${status} ${body.code}` : `${status}`);

/** An `onPrompt` whose turns last until the test ends them. */
export function heldTurns() {
  const started = [];
  let wake = () => {};
  return {
    onPrompt: (turn) =>
      new Promise((end, fail) => {
        started.push({ ...turn, end, fail });
        wake();
      }),
    async next() {
      if (started.length === 0) await new Promise((resolve) => (wake = resolve));
      return started.shift();
    },
  };
}
