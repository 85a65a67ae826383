export { RemitError } from '../error.js';
export type {
  ActionAnswer,
  ActionChange,
  ActionKind,
  ActionRecord,
  ActionState,
  GateConversation,
  GateDecision,
  GateHookAnswer,
  GateListFilter,
  GateMode,
  GatePerson,
  GatePolicy,
  GateReason,
  GateRow,
  GateTool,
  ModelActionResult,
  PendingConfirmation,
} from '../generated/gate.js';
export type { ActionDefinition, ActionDefinitions, ArgsOf } from './definition.js';
export type { ActionArgs, Effect, EffectContext, Executor, Executors, LookUp } from './executor.js';
export { NoEffectError } from './executor.js';
export { createGate } from './gate.js';
export { createMemoryGateStore } from './memory-store.js';
export { forModel } from './model.js';
export { preview } from './preview.js';
export type { GateRowField, GateRowQuery, GateStore } from './store.js';
export type {
  BeforeAct,
  Gate,
  GateModes,
  GateOptions,
  GatePage,
  Proposal,
  ProposedAction,
  ToolCall,
  ToolResult,
} from './types.js';
