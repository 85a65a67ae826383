// Whether the local host's cost per request grows with the number of sessions. Exits 1 if it more than doubles.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { mintWireMessageId } from 'agent-remit/client';
import { createHost, createMemoryHostStore } from 'agent-remit/host';
import { openHostStore } from 'agent-remit/node';

const SIZES = [5000, 50_000];
const ROUNDS = 300;
const MOST_GROWTH = 2;
const [OWNER, REVIEWER] = ['owner@example.com', 'reviewer@example.com'];
const OPTIONS = {
  files: { 'kortix.yaml': 'kortix_version: 2\ndefault_agent: ops\nagents:\n  ops: {}\n' },
  members: [
    { email: OWNER, role: 'owner' },
    { email: REVIEWER, role: 'member', agents: ['ops'] },
  ],
  features: { human_messaging: true },
};

async function call(host, email, path, body) {
  const response = await host.fetch(`http://localhost/v1/projects/${host.projectId}/sessions${path}`, {
    method: body ? 'POST' : 'GET',
    headers: { authorization: `Bearer ${host.token(email)}` },
    body: JSON.stringify(body),
  });
  const text = await response.text();
  if (!response.ok) throw new Error(text);
  return text;
}

/** The records of `size` sessions. The reviewer sees only the oldest hundred, the worst case for a scan. */
async function fill(size) {
  const store = createMemoryHostStore();
  const host = await createHost({ ...OPTIONS, store });
  const ids = [];
  for (let n = 0; n < size; n++) {
    const body = { initial_prompt: `Task ${n}`, participants: n < 100 ? [REVIEWER] : undefined };
    ids.push(JSON.parse(await call(host, OWNER, '', body)).session_id);
  }
  host.close();
  return { ids, records: [...store.load()] };
}

const OPERATIONS = {
  'a page of 50': ({ host }) => call(host, OWNER, ''),
  'a page of 50, for someone who sees few': ({ host }) => call(host, REVIEWER, '?participant=me'),
  'a new message': ({ host, ids }, round) =>
    call(host, OWNER, `/${ids[100 + ((round * 7919) % (ids.length - 100))]}/prompts`, {
      client_message_id: `round ${round}`,
      message_id: mintWireMessageId(),
      parts: [{ type: 'text', text: 'Run the checks again.' }],
    }),
};

/** The median for each host. They take turns, so that a busy machine slows both alike. */
async function measure(hosts, operation) {
  const times = hosts.map(() => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, host] of hosts.entries()) {
      const started = performance.now();
      await operation(host, round);
      times[index].push(performance.now() - started);
    }
  }
  return times.map((all) => all.sort((a, b) => a - b)[ROUNDS / 2]);
}

const folder = mkdtempSync(join(tmpdir(), 'remit-bench-'));
const STORES = { memory: createMemoryHostStore, SQLite: (size) => openHostStore(join(folder, `${size}.db`)) };
const data = [await fill(SIZES[0]), await fill(SIZES[1])];
const row = (cells) => console.log(`| ${cells.join(' | ')} |`);

row(['Store', 'Request', ...SIZES.map((size) => `${size.toLocaleString('en')} sessions`), 'Ratio']);
row(Array(5).fill('---'));
for (const [storeName, openStore] of Object.entries(STORES)) {
  const hosts = [];
  for (const { ids, records } of data) {
    const store = openStore(ids.length);
    store.write(records);
    const started = performance.now();
    hosts.push({ ids, host: await createHost({ ...OPTIONS, store }), opening: performance.now() - started });
  }
  for (const [name, operation] of Object.entries(OPERATIONS)) {
    const [small, large] = await measure(hosts, operation);
    row([storeName, name, `${small.toFixed(2)} ms`, `${large.toFixed(2)} ms`, (large / small).toFixed(2)]);
    if (large / small > MOST_GROWTH) process.exitCode = 1;
  }
  row([storeName, 'opening the host, once', ...hosts.map(({ opening }) => `${opening.toFixed(0)} ms`), '']);
  for (const { host } of hosts) host.close();
}
rmSync(folder, { recursive: true });
