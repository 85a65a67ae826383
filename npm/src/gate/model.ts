// The model's side of the gate.
import { RemitError } from '../error.js';
import type { ActionRecord, GateDraft, GatePerson, GateRow, ModelActionResult } from '../generated/gate.js';
import { gateModule } from '../wasm/gate.js';
import { argsAsJson, ensure, isObject, readContext, readConversation, readPerson } from './input.js';
import type { Ledger } from './ledger.js';
import type { Settings } from './settings.js';
import type { Gate, ToolCall, ToolResult } from './types.js';

/** Errors that the model's own arguments cause. Any other is the app's to handle. */
const MODEL_ERRORS = ['not_found', 'not_completed', 'not_undoable', 'invalid_cursor'];
const MODEL_PAGE = 20;

/** `draftOf` makes an attempt's draft from the stored data of the record `id`. */
export type Undo = (
  id: string,
  person: GatePerson,
  draftOf: (data: string, attempt: number) => GateDraft,
) => Promise<ActionRecord>;

interface GateParts {
  act: Gate['act'];
  undo: Undo;
  ledger: Ledger;
  settings: Settings;
}

/** What to tell the model about a record: its id, state and reason, and never the means to confirm it. */
export function forModel(record: ActionRecord): ModelActionResult {
  return gateModule.call((glue) => glue.gateForModel(record));
}

export async function callTool(call: ToolCall, { act, undo, ledger, settings }: GateParts): Promise<ToolResult> {
  ensure(isObject(call) && typeof call.name === 'string', 'The tool call must be an object with a name.');
  const { name, key } = call;
  const person = readPerson(call.person);
  const conversation = readConversation(call.conversation);
  const args = argsAsJson(call.args);
  const request = gateModule.call((glue) =>
    glue.gateToolCall(name, args, settings.catalog.ownNames, settings.allowUndo),
  );
  try {
    switch (request.tool) {
      case 'act':
        return forModel(await act({ person, conversation, key, action: request.action, args }));
      case 'undo': {
        const context = readContext({ person, conversation, key });
        const draftOf = (data: string, attempt: number) =>
          gateModule.call((glue) => glue.gateModelUndoDraft(data, context, attempt));
        return forModel(await undo(request.args.record_id, person, draftOf));
      }
      case 'list': {
        const isListed = ({ data }: GateRow) =>
          settings.modelLists === 'person' ||
          gateModule.call((glue) => glue.gateIsIn(data, conversation ?? { id: '' }));
        const page = await ledger.page({ ...request.args, limit: MODEL_PAGE }, person.id, isListed);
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
