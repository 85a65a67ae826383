// The AI SDK's mock model, with a reply for each thing that it can be told. Put a real provider's model in its place.
import { MockLanguageModelV3 } from 'ai/test';

let calls = 0;
function refund(invoice, euros) {
  calls += 1;
  // Strict tool calling sends null for an argument that the model leaves out.
  const input = JSON.stringify({ invoice, euros, note: null });
  return { type: 'tool-call', toolCallId: `call-${calls}`, toolName: 'invoice_refund', input };
}

function replyTo({ role, content }) {
  const text = role === 'user' ? content[0].text : '';
  if (text.startsWith('Refund')) return [refund('INV-1', 40), refund('INV-2', 900)];
  const [, euros] = /Refund only (\d+)/.exec(text) ?? [];
  return euros ? [refund('INV-2', Number(euros))] : [{ type: 'text', text: 'That is all for now.' }];
}

export const model = new MockLanguageModelV3({
  async doGenerate({ prompt }) {
    const content = replyTo(prompt.at(-1));
    const finishReason = { unified: content[0].type === 'text' ? 'stop' : 'tool-calls' };
    return { content, finishReason, usage: { inputTokens: {}, outputTokens: {} }, warnings: [] };
  },
});
