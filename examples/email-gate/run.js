// Starts a mail server on loopback, then runs app.js against it three times.
// After a build: node examples/email-gate/run.js
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { SMTPServer } from 'smtp-server';

const inbox = [];
const smtp = new SMTPServer({
  disabledCommands: ['AUTH', 'STARTTLS'],
  disableReverseLookup: true,
  async onData(stream, { envelope }, done) {
    const subject = /^Subject: (.*)$/m.exec(await text(stream))[1];
    inbox.push({ to: envelope.rcptTo.map(({ address }) => address), subject });
    done();
  },
});
await once(smtp.listen(0, '127.0.0.1'), 'listening');

const folder = mkdtempSync(join(tmpdir(), 'email-gate-'));
const app = [fileURLToPath(new URL('app.js', import.meta.url)), join(folder, 'gate.db'), smtp.server.address().port];
try {
  for (const [title, step] of [
    ['The agent proposes an e-mail, and the app exits.', 'propose'],
    ['The app starts again, and the person answers.', 'approve'],
    ['The app starts once more.', 'approve'],
  ]) {
    const { stdout } = await promisify(execFile)(process.execPath, [...app, step]);
    console.log(`# ${title}\n${stdout}Inbox: ${inbox.length}\n`);
  }
  for (const { to, subject } of inbox) console.log(`Delivered to ${to.join(', ')}: ${subject}`);
} finally {
  smtp.close();
  rmSync(folder, { recursive: true });
}
