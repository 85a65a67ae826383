// The gate in a tool loop of the Vercel AI SDK. A scripted model stands in for a real one, so no key is needed.
// After a build: node examples/ai-sdk/run.js
import { createGate, forModel } from 'agent-remit/gate';
import { generateText, jsonSchema, stepCountIs, tool } from 'ai';
import { z } from 'zod';
import { model } from './scripted-model.js';

const paid = [];
const gate = createGate({
  modes: { others_affected: 'allow', money: 'allow', irreversible: 'ask' },
  actions: {
    'invoice.refund': {
      description: 'Refund an invoice, in full or in part.',
      input: z.object({ invoice: z.string(), euros: z.number().positive(), note: z.string().optional() }),
      kinds: ({ euros }) => (euros > 100 ? ['money', 'irreversible'] : ['money']),
    },
  },
  executors: { 'invoice.refund': { run: ({ invoice, euros }) => void paid.push(`${invoice}: ${euros}`) } },
});

const person = { id: 'owner' };
const conversation = { id: 'chat-1', readOutsideContent: false };

// The SDK only relays each call. The gate checks the arguments, so that a bad call leaves a record too.
const tools = Object.fromEntries(
  gate.tools().map(({ name, description, inputSchema }) => [
    name,
    tool({
      description,
      inputSchema: jsonSchema(inputSchema),
      execute: (args, { toolCallId }) => gate.callTool({ person, conversation, key: toolCallId, name, args }),
    }),
  ]),
);

const messages = [];
async function turn(content) {
  messages.push({ role: 'user', content });
  const { response, steps } = await generateText({ model, tools, messages, stopWhen: stepCountIs(5) });
  messages.push(...response.messages);
  for (const { input, output } of steps.flatMap(({ toolResults }) => toolResults)) {
    console.log(`${input.invoice}, ${input.euros} euros: ${output.state}`);
  }
}

/** Stands for your page. The model takes no part in the answer, and hears of it afterwards. */
async function answer(given) {
  const { records } = await gate.list({ person, state: 'awaiting_end_user' });
  const record = await gate.confirm(records[0].pending, { person, ...given });
  console.log(`The model is told: ${forModel(record).message}`);
  await turn(`The app reports: ${JSON.stringify(forModel(record))}`);
}

await turn('Refund INV-1 and INV-2.');
await answer({ approve: false, reason: 'Refund only 450.' });
await answer({ approve: true });
console.log(`Paid: ${paid.join(', ')}`);
