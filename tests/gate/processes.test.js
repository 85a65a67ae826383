import assert from 'node:assert/strict';
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';

/** A folder for a store and a log of effects, and a way to start processes on it. */
function setUp(t, action) {
  const folder = mkdtempSync(join(tmpdir(), 'remit-gate-'));
  const log = join(folder, 'effects.log');
  writeFileSync(log, '');
  t.after(() => rmSync(folder, { recursive: true, force: true }));

  function start(...args) {
    const child = fork(new URL('worker.js', import.meta.url), [folder, action, ...args]);
    t.after(() => child.kill());
    const died = once(child, 'exit').then(([code, signal]) => ({ died: signal ?? code }));
    return (command, input) => {
      child.send({ command, input });
      return Promise.race([once(child, 'message').then(([reply]) => reply), died]);
    };
  }
  return { start, effects: () => readFileSync(log, 'utf8').split('\n').filter(Boolean) };
}

for (const action of ['ticket.create', 'invoice.refund']) {
  test(`fifty confirmations at once, from two processes on one file, run ${action} once`, async (t) => {
    const { start, effects } = setUp(t, action);
    const workers = [start('neither'), start('neither')];
    const fromBoth = (command, input) => Promise.all(workers.map((ask) => ask(command, input)));

    const [first, second] = await fromBoth('propose');
    assert.deepEqual(first, second);
    assert.deepEqual(await fromBoth('approveMany', { pending: first.pending, count: 25 }), ['held', 'held']);
    const answers = (await fromBoth('release')).flat();

    assert.equal(answers.filter(({ alreadyDecided }) => alreadyDecided === false).length, 1);
    assert.equal(answers.filter(({ alreadyDecided }) => alreadyDecided === true).length, 49);
    assert.deepEqual(effects(), [first.id]);
  });

  for (const [ability, outcome] of [
    ['neither', 'unknown'],
    ['looks-up', 'completed'],
    ['drops-repeats', 'completed'],
  ]) {
    test(`a process killed between the effect and its record causes no second effect (${action}, ${ability})`, async (t) => {
      const { start, effects } = setUp(t, action);
      const doomed = start(ability, 'die');
      const { id, pending } = await doomed('propose');
      assert.deepEqual(await doomed('approve', pending), { died: 'SIGKILL' });

      const successor = start(ability);
      assert.equal((await successor('propose')).id, id);
      assert.equal((await successor('approve', pending)).alreadyDecided, true);
      await successor('recoverAfter', 5 * 60_000);
      assert.equal((await successor('approve', pending)).state, outcome);
      assert.deepEqual(effects(), [id]);
    });
  }
}
