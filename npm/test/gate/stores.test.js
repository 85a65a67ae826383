import assert from 'node:assert/strict';
import { chmodSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { openGateStore } from 'agent-remit/node';
import Database from 'better-sqlite3';
import { testGateStore } from './store-contract.js';
import { onEachStore, page, person, scratchFile, setUp, ticket, yes } from './support.js';

onEachStore('the store contract', (_setUp, newPlace) => testGateStore(newPlace));

function runSql(path, sql) {
  const database = new Database(path);
  database.exec(sql);
  database.close();
  return path;
}

const modeOf = (path) => statSync(path).mode & 0o777;
const withJournals = (path) => [path, `${path}-wal`, `${path}-shm`];

describe('a SQLite file', () => {
  test('and its journals can be read by their owner alone', async () => {
    const path = scratchFile();
    await setUp({}, () => openGateStore(path)).act(ticket());
    assert.deepEqual(withJournals(path).map(modeOf), [0o600, 0o600, 0o600]);
  });

  test('that others could read becomes private, even through a link and while it is in use', async () => {
    const [path, link] = [scratchFile(), scratchFile()];
    const { act } = setUp({}, () => openGateStore(path));
    const held = await act(ticket());
    for (const file of withJournals(path)) chmodSync(file, 0o664);
    symlinkSync(path, link);
    assert.equal(openGateStore(link).find('id', held.id).state, 'awaiting_end_user');
    assert.deepEqual(withJournals(path).map(modeOf), [0o600, 0o600, 0o600]);
  });

  test('in format 1 still opens, and its actions carry on', async () => {
    const path = runSql(scratchFile(), readFileSync(new URL('fixtures/format-1.sql', import.meta.url), 'utf8'));
    const { gate, act, calls, undos } = setUp({}, () => openGateStore(path));
    const [refused, held, done] = (await gate.list({ person })).records;
    const stored = openGateStore(path)
      .list({ limit: 10 })
      .map(({ data }) => JSON.parse(data).record);
    const { pending: _, ...heldRecord } = held;
    assert.deepEqual([refused, heldRecord, done], stored);

    assert.equal((await act({ ...page(), key: done.key })).id, done.id);
    assert.equal((await gate.confirm(held.pending, yes)).state, 'completed');
    assert.deepEqual(
      calls.map(({ args }) => args.subject),
      ['Printer'],
    );
    assert.equal((await gate.undo(done.id, { person })).state, 'completed');
    assert.deepEqual(undos[0].result, { made: 1 });
  });

  test('of a newer format is refused', () => {
    const path = scratchFile();
    openGateStore(path).close();
    runSql(path, 'PRAGMA user_version = 2');
    assert.throws(() => openGateStore(path), { code: 'store-too-new' });
  });

  test('with a record of a newer format gives an error, not a guess', async () => {
    const path = scratchFile();
    const { gate, act } = setUp({}, () => openGateStore(path));
    const { pending } = await act(ticket());
    runSql(path, `UPDATE actions SET data = json_set(data, '$.format', 2)`);
    await assert.rejects(gate.confirm(pending, yes), { code: 'store-too-new' });
  });

  test('of another program is refused and left as it was', () => {
    const text = scratchFile();
    writeFileSync(text, 'Some notes that are no database at all.\n'.repeat(20));
    for (const path of [text, runSql(scratchFile(), 'CREATE TABLE orders (id)')]) {
      chmodSync(path, 0o644);
      const before = readFileSync(path);
      assert.throws(() => openGateStore(path), { code: 'store-foreign' });
      assert.deepEqual([readFileSync(path), modeOf(path)], [before, 0o644]);
    }
  });

  test('needs a path that can be opened', () => {
    for (const path of [undefined, '']) assert.throws(() => openGateStore(path), { code: 'invalid-argument' });
    assert.throws(() => openGateStore(join(scratchFile(), 'gate.db')), { code: 'store-unavailable' });
  });
});
