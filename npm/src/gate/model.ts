// The model's side of the gate.
import { RemitError } from '../error.js';
import type { ActionRecord, ModelActionResult } from '../generated/gate.js';
import { gateModule } from '../wasm/gate.js';
import { argsAsJson, ensure, isObject, readPerson } from './input.js';
import type { Gate, ToolCall, ToolResult } from './types.js';

/** Errors that the model's own arguments cause. Any other is the app's to handle. */
const MODEL_ERRORS = ['not_found', 'not_completed', 'not_undoable', 'invalid_cursor'];
const MODEL_PAGE = 20;

/** What to tell the model about a record: its id, state and reason, and never the means to confirm it. */
export function forModel(record: ActionRecord): ModelActionResult {
  return gateModule.call((glue) => glue.gateForModel(record));
}

export async function callTool(gate: Gate, call: ToolCall, allowUndo: boolean): Promise<ToolResult> {
  ensure(isObject(call) && typeof call.name === 'string', 'The tool call must be an object with a name.');
  const { name, conversation, key } = call;
  const person = readPerson(call.person);
  const args = argsAsJson(call.args);
  const request = gateModule.call((glue) => glue.gateToolCall(name, args, allowUndo));
  try {
    switch (request.tool) {
      case 'act':
        return forModel(await gate.act({ person, conversation, key, action: request.action, args }));
      case 'undo':
        return forModel(await gate.undo(request.args.record_id, { person }));
      case 'list': {
        const page = await gate.list({ ...request.args, person, limit: MODEL_PAGE });
        return { ...page, records: page.records.map(forModel) };
      }
      case 'invalid':
        return { error: 'invalid_arguments', message: request.message };
    }
  } catch (error) {
    if (!(error instanceof RemitError && MODEL_ERRORS.includes(error.code))) throw error;
    return { error: error.code, message: error.message };
  }
}
