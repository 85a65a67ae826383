import assert from 'node:assert/strict';
import { test } from 'node:test';

function row(name, fields) {
  return {
    id: `id-${name}`,
    requestId: `request-${name}`,
    reference: null,
    exposure: null,
    personId: 'owner',
    action: 'ticket.create',
    createdAt: 1_900_000_000_000,
    revision: 1,
    state: 'completed',
    dueAt: null,
    data: '{}',
    ...fields,
  };
}

/**
 * What every `GateStore` must do. `newPlace()` makes an empty place for records and returns a function that connects
 * to it. Either may be async.
 */
export function testGateStore(newPlace) {
  async function storeWith(...rows) {
    const connect = await newPlace();
    const store = await connect();
    for (const each of rows) assert.equal(await store.insert(each), true);
    const names = async (query) => (await store.list({ limit: 100, ...query })).map(({ id }) => id.slice(3)).join('');
    return { store, other: await connect(), names };
  }

  test('gives a row back exactly, by each of its fields, on any connection', async () => {
    const data = `{"b": 1.0, "a": "'); DROP TABLE actions; -- \u{1F600}"}`;
    const stored = row('a', { reference: 'held', exposure: 'chat', dueAt: 1_900_000_000_001, data });
    const { other } = await storeWith(row('b'), stored, row('c'));
    for (const field of ['id', 'requestId', 'reference', 'exposure']) {
      assert.deepEqual({ ...(await other.find(field, stored[field])) }, stored);
    }
  });

  test('finds nothing for a value that is only similar', async () => {
    const { store } = await storeWith(row('a'));
    for (const id of ['ID-A', 'id-a ', 'id-%', 'request-a', '', '__proto__']) {
      assert.equal(await store.find('id', id), undefined);
    }
    assert.equal(await store.find('reference', 'null'), undefined);
  });

  test('lets rows share an exposure', async () => {
    const { store } = await storeWith(row('a', { exposure: 'chat' }), row('b', { exposure: 'chat' }));
    assert.equal((await store.find('exposure', 'chat')).exposure, 'chat');
  });

  test('admits one of many inserts with the same requestId', async () => {
    const { store, other, names } = await storeWith();
    const rivals = [...'abcdefgh'];
    const won = await Promise.all(
      rivals.map((name, i) => (i % 2 ? store : other).insert(row(name, { requestId: 'r' }))),
    );
    assert.equal(won.filter((each) => each === true).length, 1);
    assert.equal(await names(), rivals[won.indexOf(true)]);
  });

  test('admits one of many changes to the same revision', async () => {
    const { store, other } = await storeWith(row('a'));
    const rivals = [...'12345678'].map((data) => row('a', { revision: 2, state: 'unknown', dueAt: 5, data }));
    const won = await Promise.all(rivals.map((each, i) => (i % 2 ? store : other).replace(each)));
    assert.equal(won.filter((each) => each === true).length, 1);
    assert.deepEqual({ ...(await store.find('id', 'id-a')) }, rivals[won.indexOf(true)]);
  });

  test('refuses a change that skips a revision, repeats one, or has no row', async () => {
    const { store, names } = await storeWith(row('a'));
    for (const change of [row('a', { revision: 3 }), row('a', { revision: 1 }), row('b', { revision: 2 })]) {
      assert.equal(await store.replace(change), false);
    }
    assert.equal(await names(), 'a');
  });

  test('lists in reverse order of insertion, whatever the times and later changes', async () => {
    const { store, names } = await storeWith(row('b', { createdAt: 9 }), row('c'), row('a', { createdAt: 1 }));
    await store.replace(row('b', { createdAt: 9, revision: 2 }));
    assert.equal(await names(), 'acb');
    assert.equal(await names({ limit: 2 }), 'ac');
    assert.equal(await names({ before: 'id-a', limit: 1 }), 'c');
    assert.equal(await names({ before: 'id-b' }), '');
  });

  test('applies every condition, before the limit', async () => {
    const { names } = await storeWith(
      row('a', { createdAt: 0, personId: 'stranger' }),
      row('b', { createdAt: 20, action: 'email.send', dueAt: 50 }),
      row('c', { createdAt: 30, state: 'processing', dueAt: 51 }),
    );
    assert.equal(await names({ personId: 'stranger', limit: 1 }), 'a');
    assert.equal(await names({ personId: 'Stranger' }), '');
    assert.equal(await names({ action: 'email.send' }), 'b');
    assert.equal(await names({ state: 'processing' }), 'c');
    assert.equal(await names({ since: 20 }), 'cb');
    assert.equal(await names({ until: 20 }), 'a');
    assert.equal(await names({ until: 0 }), '');
    assert.equal(await names({ dueBy: 50 }), 'b');
    assert.equal(await names({ personId: 'owner', state: 'completed', action: undefined }), 'b');
  });
}
