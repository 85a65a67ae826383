import type {
  ActionKind,
  ActionRecord,
  GateConversation,
  GateDecision,
  GateHookAnswer,
  GateListFilter,
  GateMode,
  GatePerson,
  GatePolicy,
  GateTool,
  ModelActionResult,
  PendingConfirmation,
} from '../generated/gate.js';
import type { ActionDefinitions, NoActions } from './definition.js';
import type { Executors } from './executor.js';
import type { GateStore } from './store.js';

/** A mode for each kind of action, as an object or as YAML text. An action of a kind with no mode does not run. */
export type GateModes = Partial<Record<ActionKind, GateMode | 'act' | 'ask_first' | 'off'>> | string;

export interface GateOptions<Inputs = NoActions> {
  modes: GateModes;
  /** Your app's own actions, by name. The model can add none. */
  actions?: ActionDefinitions<Inputs>;
  executors: Executors<Inputs>;
  /** Asked in order, until one blocks. They are asked again at confirmation and recovery. */
  beforeAct?: readonly BeforeAct[];
  /** Memory unless given. */
  store?: GateStore;
  /** Milliseconds since the Unix epoch. */
  now?: () => number;
  /** How long a confirmation waits: 24 hours unless given. */
  expiresAfterMs?: number;
  /** How long an executor may take before its action is `unknown`: 5 minutes unless given. */
  leaseMs?: number;
  /** How long a hook, or an asynchronous `input`, may take before the action is refused: 5 seconds unless given. */
  hookTimeoutMs?: number;
  /** Whether the model's tools include undo: true unless given. `gate.undo` works either way. */
  allowUndo?: boolean;
  /** Whose records `list_actions` gives: the present conversation's unless given, or all of the person's. */
  modelLists?: 'conversation' | 'person';
}

/** A hook can only narrow. One that throws, is too slow or returns anything else blocks the action. */
export type BeforeAct = (action: ProposedAction) => GateHookAnswer | Promise<GateHookAnswer>;

/** What a hook sees. It is frozen throughout. */
export interface ProposedAction {
  /** A name from the catalog, or `undo`. */
  readonly action: string;
  /** An undo's are the `action` and `args` that it takes back. */
  readonly args: Readonly<Record<string, unknown>>;
  readonly kinds: readonly ActionKind[];
  readonly person: Readonly<GatePerson>;
  readonly conversation: Readonly<GateConversation>;
  /** The mode so far. */
  readonly mode: GateMode;
  readonly stage: 'propose' | 'confirm' | 'recover';
  /** On an undo, the id of the record that it takes back. */
  readonly undoOf?: string;
}

export interface Proposal {
  person: GatePerson;
  conversation?: GateConversation;
  /** Unique for this person and conversation, and the same on a retry: the id of the model's tool call will do. */
  key: string;
  action: string;
  /** An object, or the JSON text that the model wrote. */
  args: unknown;
}

/** A model's call of one of `gate.tools()`. */
export interface ToolCall extends Omit<Proposal, 'action'> {
  name: string;
}

export type ToolResult = ModelActionResult | GatePage<ModelActionResult> | { error: string; message: string };

export interface GatePage<Item> {
  /** Newest first. */
  records: Item[];
  /** Present when there are more. */
  cursor?: string;
}

export interface Gate {
  /** Runs, holds or refuses an action, and resolves with its record. The same `key` again gives the same record. */
  act(proposal: Proposal): Promise<ActionRecord>;
  /** The decision that `act` would reach before its hooks. Writes nothing and runs nothing. */
  preview(proposal: Omit<Proposal, 'key'>): Promise<GateDecision>;
  /** Answers a held action. `alreadyDecided` is true when another answer, or the deadline, came first. */
  confirm(
    pending: Pick<PendingConfirmation, 'reference' | 'digest'>,
    answer: {
      person: GatePerson;
      approve: boolean;
      /** With a no: why, in the person's words. The model is told. */
      reason?: string | null;
    },
  ): Promise<ActionRecord & { alreadyDecided: boolean }>;
  /** Takes back a completed action, and resolves with the undo's own record. Delivered notifications stay delivered. */
  undo(id: string, options: { person: GatePerson }): Promise<ActionRecord>;

  /** One of the person's records. */
  get(id: string, options: { person: GatePerson }): Promise<ActionRecord>;
  /** Everyone's records, unless `person` is given. */
  list(filter?: GateListFilter & { person?: GatePerson }): Promise<GatePage<ActionRecord>>;

  /** Tries to settle each `unknown` action through its executor, and resolves with them as they then stand. */
  recover(): Promise<ActionRecord[]>;
  /** Settles an `unknown` action with what you found out yourself. */
  settle(id: string, outcome: { state: 'completed'; result?: unknown } | { state: 'failed' }): Promise<ActionRecord>;

  readonly policy: GatePolicy;
  /** Replaces this gate's modes. If the new ones have a fault, it throws and the old ones stay. */
  setModes(modes: GateModes): void;

  /** Definitions to give a model: each action that has an executor, `list_actions` and `undo_action`. */
  tools(): GateTool[];
  /** Carries out a model's tool call. The result holds nothing that the model may not see. */
  callTool(call: ToolCall): Promise<ToolResult>;
}
