export { RemitError } from '../error.js';
export type {
  HostAuthor,
  HostFeatures,
  HostMember,
  HostMessage,
  HostNotification,
  HostPermissionAnswer,
  HostPermissionRequest,
  HostRecord,
  HostToolCall,
} from '../generated/host.js';
export type { HostPromptHandler, HostTurn, HostTurnResult } from './agents.js';
export { createHost, type Host, type HostOptions } from './host.js';
export { createMemoryHostStore, type HostStore } from './store.js';
