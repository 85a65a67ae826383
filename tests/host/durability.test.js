import assert from 'node:assert/strict';
import { test } from 'node:test';
import { mintWireMessageId } from 'agent-remit/client';
import { projectFolder, remit, serve } from './support.js';

const WRITERS = 4;

test('killing the server in a stream of writes loses no acknowledged message and repeats none', async (t) => {
  const dir = projectFolder(t);
  const acknowledged = [];
  let unanswered = [];
  let next = 0;

  for (const killAfter of [7, 30, 61, undefined]) {
    const server = await serve(t, dir, ['--data', 'host.db']);
    const session = server.client(server.tokens.owner).session(server.projectId, server.session.id);
    const send = async (text) => {
      await session.prompts.create({
        clientMessageId: text,
        messageId: mintWireMessageId(),
        parts: [{ type: 'text', text }],
      });
      acknowledged.push(text);
    };
    const stored = async () => (await session.transcript({ limit: 500 })).messages.map((message) => message.text);

    const survivors = await stored();
    assert.deepEqual(
      acknowledged.filter((text) => !survivors.includes(text)),
      [],
    );
    // A sender that got no answer cannot know whether its message was stored, so it sends it again.
    for (const text of unanswered) await send(text);
    assert.deepEqual((await stored()).sort(), acknowledged.toSorted());
    if (killAfter === undefined) break;

    let killed;
    const writeUntilCutOff = async () => {
      for (;;) {
        const text = `message ${next++}`;
        const error = await send(text).catch((error) => error);
        if (error) return killed ? text : assert.fail(error);
        if (acknowledged.length >= killAfter) killed ??= server.stop('SIGKILL');
      }
    };
    unanswered = await Promise.all(Array.from({ length: WRITERS }, writeUntilCutOff));
    await killed;
  }
  assert.ok(acknowledged.length > 61);
});

test('a second server on the same file is refused, and the first carries on', async (t) => {
  const dir = projectFolder(t);
  const first = await serve(t, dir, ['--data', 'host.db']);
  const second = await remit(['serve', '--port', '0', '--data', 'host.db'], {}, dir);
  assert.equal(second.code, 2);
  assert.match(second.stderr, /host\.db is in use by another host/);
  await first.client(first.tokens.owner).session(first.projectId, first.session.id).message('Still here');
  assert.equal(await first.stop(), 0);
});
