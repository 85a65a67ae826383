import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe } from 'node:test';
import { createGate, createMemoryGateStore } from 'agent-remit/gate';
import { openGateStore } from 'agent-remit/node';

export const MINUTE = 60_000;
export const DAY = 24 * 60 * MINUTE;
export const START = Date.UTC(2030, 0, 1);

export const person = { id: 'owner', addresses: ['owner@example.com'] };
export const stranger = { id: 'stranger', addresses: ['stranger@example.com'] };
export const yes = { person, approve: true };
export const no = { person, approve: false };

export const MODES = { nobody_else: 'allow', others_affected: 'ask', irreversible: 'ask', money: 'never' };
export const ALL_ALLOW = { nobody_else: 'allow', others_affected: 'allow', irreversible: 'allow', money: 'allow' };

const proposalOf = (action, defaults) => (args) => ({ action, args: { ...defaults, ...args } });
export const event = proposalOf('calendar.create_event', {
  title: 'Planning',
  start: '2030-01-02T09:00:00Z',
  duration_minutes: 30,
});
export const email = proposalOf('email.send', { to: 'colleague@example.com', subject: 'Hello', body: 'Hello.' });
export const ticket = proposalOf('ticket.create', { subject: 'Printer', description: 'It is out of toner.' });
export const post = proposalOf('slack.post_message', { text: 'Hello', channel: 'general' });
export const page = proposalOf('notion.create_page', { title: 'Notes' });

const folder = mkdtempSync(join(tmpdir(), 'remit-gate-'));
process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
let files = 0;

export function scratchFile() {
  files += 1;
  return join(folder, `${files}.db`);
}

/** Each entry makes an empty place for records, and returns a function that connects to it. */
const PLACES = {
  memory() {
    const store = createMemoryGateStore();
    return () => store;
  },
  SQLite() {
    const path = scratchFile();
    return () => openGateStore(path);
  },
};

/** Declares the same tests for each store. `define` gets `setUp`, and the maker of places. */
export function onEachStore(title, define) {
  for (const [name, newPlace] of Object.entries(PLACES)) {
    describe(`${title}, on the ${name} store`, () => define((options) => setUp(options, newPlace()), newPlace));
  }
}

/** A gate with a clock that the test moves, and executors that note their calls. `another` shares all of those. */
export function setUp(options = {}, connect = PLACES.memory()) {
  const clock = { now: START };
  const calls = [];
  const undos = [];
  const executorOf = (action) => ({
    run(args, context) {
      calls.push({ action, args, ...context });
      return { made: calls.length };
    },
    undo: (result, context) => void undos.push({ action, result, ...context }),
  });
  const names = [...[event, email, ticket, post, page].map((of) => of().action), ...Object.keys(options.actions ?? {})];
  const executors = Object.fromEntries(names.map((name) => [name, executorOf(name)]));
  const another = (overrides) =>
    createGate({ modes: MODES, executors, store: connect(), now: () => clock.now, ...options, ...overrides });
  const gate = another();

  let keys = 0;
  function act(proposal, through = gate) {
    keys += 1;
    const conversation = { id: 'chat', readOutsideContent: false };
    return through.act({ person, conversation, key: `call-${keys}`, ...proposal });
  }
  return { gate, act, another, connect, clock, calls, undos };
}

/** A promise that the test settles. */
export function latch() {
  const handle = {};
  handle.promise = new Promise((resolve, reject) => Object.assign(handle, { resolve, reject }));
  return handle;
}

/** `store`, except that it throws on each write that `fails` picks, as if the process had died there. */
export function failingOn(store, fails) {
  const guard = (write) => (row) => {
    if (fails(row)) throw new Error('The disk is full.');
    return write(row);
  };
  return { ...store, insert: guard(store.insert), replace: guard(store.replace) };
}

export const statesOf = (record) => record.history.map(({ state }) => state);
