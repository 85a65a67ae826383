// An app whose agent can send e-mail. Each run is a new process, and only the SQLite file lasts between them.
// Usage: node app.js STORE SMTP_PORT propose|approve
import { readFileSync } from 'node:fs';
import { createGate, NoEffectError } from 'agent-remit/gate';
import { openGateStore } from 'agent-remit/node';
import nodemailer from 'nodemailer';

const [storePath, port, step] = process.argv.slice(2);
const mailer = nodemailer.createTransport({ host: '127.0.0.1', port: Number(port) });

// SMTP can neither drop a repeat nor look a message up, so this executor claims neither ability.
// If a call is lost, the action stays `unknown` and is never sent again.
async function sendEmail({ to, cc, bcc, subject, body, in_reply_to }, { idempotencyKey, person }) {
  const message = { from: person.addresses[0], to, cc, bcc, subject, text: body, inReplyTo: in_reply_to };
  try {
    const { messageId, rejected } = await mailer.sendMail({ ...message, messageId: `<${idempotencyKey}@example.com>` });
    return { messageId, rejected };
  } catch (error) {
    // Only a refusal by the server proves that nothing went. A dropped connection proves nothing.
    throw error.responseCode >= 400 ? new NoEffectError('The mail server refused it.', { cause: error }) : error;
  }
}

const store = openGateStore(storePath);
const gate = createGate({
  modes: readFileSync(new URL('modes.yaml', import.meta.url), 'utf8'),
  executors: { 'email.send': { run: sendEmail } },
  store,
});
const person = { id: 'owner', addresses: ['owner@example.com'] };

if (step === 'propose') {
  const result = await gate.callTool({
    person,
    conversation: { id: 'chat-1', readOutsideContent: true, givenAddresses: ['supplier@example.org'] },
    // The rest is a tool call as a model would make it.
    key: 'call-1',
    name: 'email_send',
    args: '{"to": "supplier@example.org", "subject": "Order 1042", "body": "Please ship it on Monday."}',
  });
  console.log(`The model is told: ${result.message}`);
} else {
  const { records } = await gate.list({ person, state: 'awaiting_end_user' });
  console.log(`Waiting for the person: ${records.length}`);
  for (const { pending } of records) {
    console.log(`They are shown ${JSON.stringify(pending.args)}, and click Yes twice.`);
    const click = () => gate.confirm(pending, { person, approve: true });
    for (const { state, alreadyDecided } of await Promise.all([click(), click()])) {
      console.log(alreadyDecided ? 'One click was already decided.' : `One click ends as ${state}.`);
    }
  }
}
store.close();
