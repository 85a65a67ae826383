export { RemitError } from '../error.js';
export {
  ApiError,
  type ApiErrorFields,
  AuthError,
  BillingError,
  FEATURE_DISABLED_CODE,
  FEATURE_NOT_SUPPORTED_CODE,
  featureDisabledKey,
  isBillingError,
  isFeatureDisabledError,
  RequestTooLargeError,
  SessionStartError,
} from './errors.js';
export * from './functions.js';
export * from './iam.js';
export { createKortix, type Kortix } from './kortix.js';
export * from './offline.js';
export type { ProjectHandle } from './project.js';
export { SaveError, type SaveErrorCode } from './save.js';
export type { SessionHandle } from './session.js';
export type * from './types/agents.js';
export type * from './types/change-requests.js';
export type * from './types/client.js';
export type * from './types/log.js';
export type * from './types/messages.js';
export type * from './types/projects.js';
export type * from './types/sessions.js';
