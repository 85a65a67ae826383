// Random calls by random callers, judged by a model of who may reach a session that shares no code with the host.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createMemoryHostStore } from 'agent-remit/host';
import { APPROVER, at, BYSTANDER, MANAGER, OWNER, REVIEWER, start } from './support.js';

const PEOPLE = [OWNER, MANAGER, REVIEWER, APPROVER, BYSTANDER];
const STEPS = 1500;
/** Calls go to the newest few sessions, so that the same pairs meet again and again. */
const RECENT = 6;

function seeded(seed) {
  let state = seed;
  const below = (limit) => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
  return { below, pick: (items) => items[below(items.length)] };
}

/** A caller is `{ email }` or `{ session }`. */
function sees({ email, session: own }, session) {
  if (session.sharing === 'project') return true;
  return own ? session === own || session.parent === own : session.owner === email || session.granted.includes(email);
}

function mayAnswer({ session: own }, session, isFlagOn) {
  return isFlagOn && own !== undefined && (own.parent === session || own.writers.has(session));
}

async function run(seed) {
  const { below, pick } = seeded(seed);
  const store = createMemoryHostStore();
  let world = await start({ store });
  const sessions = [];
  const tally = { hidden: 0, shown: 0, 'to an unseen parent': 0, 'replies to an unseen writer': 0 };
  let isFlagOn = true;

  const api = (caller) => (caller.session ? world.agentOf(caller.session) : world.person(caller.email));
  const live = () => sessions.filter((session) => !session.deleted);
  const anyCaller = () =>
    live().length > 0 && below(3) ? { session: pick(live().slice(-RECENT)) } : { email: pick(PEOPLE) };
  // Most sessions are strangers to each other, so relatives get more than their share of calls.
  const anyTarget = ({ session: own }) =>
    pick(own && below(2) ? [own.parent ?? own, ...own.writers] : sessions.slice(-RECENT));

  async function create(caller, step) {
    const granted = isFlagOn && below(2) ? [pick(PEOPLE), pick(PEOPLE)] : [];
    const text = `secret ${step}.`;
    const created = await (granted.length > 0
      ? api(caller).ask(granted, text)
      : api(caller).create({ initial_prompt: text }));
    const session = { ...created, owner: caller.email ?? caller.session.owner, parent: caller.session, granted };
    const { sandbox } = await api(caller).expect(200, 'POST', at(created, '/start'));
    sessions.push({ ...session, sandbox: sandbox.external_id, writers: new Set(), said: [text] });
    if (caller.session && granted.length > 0) sessions.at(-1).writers.add(caller.session);
  }

  async function write(caller, step) {
    const target = anyTarget(caller);
    const { status } = await api(caller).post(target, `secret ${step}.`);
    const isAllowed = sees(caller, target) || mayAnswer(caller, target, isFlagOn);
    assert.equal(status, isAllowed ? (target.deleted ? 409 : 202) : 404);
    if (status !== 202) return;
    target.said.push(`secret ${step}.`);
    if (caller.session && caller.session !== target) target.writers.add(caller.session);
    if (!sees(caller, target))
      tally[caller.session.parent === target ? 'to an unseen parent' : 'replies to an unseen writer']++;
  }

  async function reach(caller) {
    const target = anyTarget(caller);
    const reads = ['', '/transcript', '/message-authors', '/prompts'].map((rest) => ['GET', at(target, rest)]);
    const [method, path, body] = pick([
      ...reads,
      ['POST', at(target, '/start'), {}],
      ['PATCH', at(target), { labels: ['seen'] }],
    ]);
    const isAllowed = sees(caller, target) && !target.deleted;
    await api(caller).expect(isAllowed ? 200 : 404, method, path, body);
    await api(caller).expect(
      isAllowed ? 200 : target.deleted ? 404 : 403,
      'GET',
      `/v1/p/${target.sandbox}/8000/permission`,
    );
    tally[isAllowed ? 'shown' : 'hidden']++;
  }

  async function list(caller) {
    const visible = live().filter((session) => sees(caller, session));
    const query = pick(['', 'participant=me', 'parent=root', `parent=${pick(sessions).session_id}`, 'q=secret']);
    const found = new Set();
    for (let cursor = ''; cursor !== null; ) {
      const { body, headers } = await api(caller).call('GET', `/sessions?limit=7&${query}&cursor=${cursor}`);
      for (const row of body) found.add(row.session_id);
      cursor = headers.get('x-next-cursor');
    }
    const seen = visible.filter((session) => found.has(session.session_id));
    assert.equal(seen.length, found.size, query);
    if (query === '') assert.equal(seen.length, visible.length);
  }

  async function manage(anyone) {
    const target = anyTarget(anyone);
    const mode = pick(['project', 'private', 'project', 'private', 'project', undefined]);
    const caller = mode && below(2) ? { email: target.owner } : anyone;
    const { status } = await (mode
      ? api(caller).call('PUT', at(target, '/sharing'), { mode })
      : api(caller).call('DELETE', at(target)));
    const isManager = mode === undefined && [OWNER, MANAGER].includes(caller.email);
    if (caller.session && !mode) assert.equal(status, 403, 'its agent lacks project.session.stop');
    else if (!sees(caller, target) || target.deleted) assert.equal(status, 404);
    else assert.equal(status, target.owner === caller.email || isManager ? 200 : 403);
    if (status === 200) Object.assign(target, mode ? { sharing: mode, granted: [] } : { deleted: true });
  }

  async function disturb() {
    isFlagOn = below(4) > 0;
    await world.owner.expect(200, 'PATCH', '/features', { feature: 'human_messaging', enabled: isFlagOn });
    world.host.close();
    world = await start({ store });
  }

  const actions = [create, ...Array(10).fill(write), reach, reach, reach, list, manage, manage, manage];
  await create({ email: OWNER }, 0);
  for (let step = 1; step <= STEPS; step++) await (step % 100 === 0 ? disturb() : pick(actions)(anyCaller(), step));

  for (const session of live()) {
    const texts = await world.person(session.owner).texts(session);
    assert.deepEqual(
      texts.map((text) => text.split('\n').at(-1)),
      session.said,
    );
  }
  return tally;
}

for (const seed of [1, 2, 3]) {
  test(`nobody reads or writes a session that they may not (seed ${seed})`, async () => {
    const tally = await run(seed);
    for (const [kind, count] of Object.entries(tally)) assert.ok(count >= 5, `only ${count} calls were ${kind}`);
  });
}
