// A process with its own gate on a shared file. Its effect is a line in a log, which outlives it.
// Usage: worker.js FOLDER ACTION ABILITY [die]
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createGate } from 'agent-remit/gate';
import { openGateStore } from 'agent-remit/node';
import { z } from 'zod';

const [folder, action, ability, die] = process.argv.slice(2);
const log = join(folder, 'effects.log');
const hasHappened = (key) => readFileSync(log, 'utf8').includes(key);

const executor = {
  dropsRepeats: ability === 'drops-repeats',
  run(_args, { idempotencyKey }) {
    if (!(this.dropsRepeats && hasHappened(idempotencyKey))) appendFileSync(log, `${idempotencyKey}\n`);
    if (die) process.kill(process.pid, 'SIGKILL');
  },
  lookUp: ability === 'looks-up' ? ({ idempotencyKey }) => ({ found: hasHappened(idempotencyKey) }) : undefined,
};

// Holds each yes just short of its claim, so that the test can let them all go at the same moment.
let release;
let barrier;
let held = 0;
async function waitAtBarrier() {
  if (barrier) {
    held += 1;
    if (held === barrier.count) process.send('held');
    await barrier.opened;
  }
  return { decision: 'allow' };
}

let skew = 0;
const gate = createGate({
  modes: { others_affected: 'ask', money: 'ask' },
  actions: {
    'invoice.refund': {
      description: 'Refund an invoice.',
      input: z.object({ invoice: z.string(), euros: z.number() }),
      kinds: () => ['money'],
    },
  },
  executors: { [action]: executor },
  beforeAct: [waitAtBarrier],
  hookTimeoutMs: 600_000,
  store: openGateStore(join(folder, 'gate.db')),
  now: () => Date.now() + skew,
});

const person = { id: 'owner' };
const args = action === 'ticket.create' ? { subject: 'S', description: 'D' } : { invoice: 'INV-1', euros: 19.99 };
const commands = {
  propose: () => gate.act({ person, key: 'call', action, args }),
  approve: (pending) => gate.confirm(pending, { person, approve: true }),
  approveMany({ pending, count }) {
    barrier = { count, opened: new Promise((resolve) => (release = resolve)) };
    return Promise.all(Array.from({ length: count }, () => commands.approve(pending)));
  },
  recoverAfter(ms) {
    skew = ms;
    return gate.recover();
  },
};

process.on('message', async ({ command, input }) => {
  if (command === 'release') release();
  else process.send(await commands[command](input));
});
