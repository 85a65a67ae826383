import { RemitError } from '../error.js';

export const FEATURE_DISABLED_CODE = 'feature_disabled';
export const FEATURE_NOT_SUPPORTED_CODE = 'feature_not_supported';

// biome-ignore lint/suspicious/noExplicitAny: a host's error bodies vary, and callers read `error.data.action` directly
type Body = any;

export interface ApiErrorFields {
  name?: string;
  status?: number;
  code?: string;
  data?: Body;
  details?: Body;
  detail?: Body;
  response?: Response;
  url?: string;
  endpoint?: string;
  timeout?: number;
  cause?: unknown;
}

/** A refusal by the host, or, when it has no `status`, a request that got no reply. Branch on `code`. */
export class ApiError extends Error {
  override name = 'ApiError';
  declare status?: number;
  /** The body's code, or else the status as a string. */
  declare code?: string;
  /** The body, or `null` if it was not JSON. */
  declare data?: Body;
  declare details?: Body;
  declare detail?: Body;
  declare response?: Response;
  /** These three come with the code `TIMEOUT`. */
  declare url?: string;
  declare endpoint?: string;
  declare timeout?: number;
  /** Set by `isFeatureDisabledError`. */
  declare feature?: string;

  constructor(message: string, fields?: ApiErrorFields) {
    super(message);
    Object.defineProperty(this, 'message', { value: message, enumerable: true });
    Object.assign(this, fields);
  }
}

/** There is no token that could be sent. A token that the host rejects gives a plain `ApiError` with status 401. */
export class AuthError extends ApiError {
  constructor(message = 'Not signed in.') {
    super(message, { name: 'AuthError', code: 'NO_SESSION' });
  }
}

/** Status 402. The body's code is `detail.code`. */
export class BillingError extends Error {
  override name = 'BillingError';
  readonly status: number;
  readonly detail: { message: string; code?: string; [field: string]: unknown };

  constructor(status: number, detail: BillingError['detail']) {
    super(detail.message);
    this.status = status;
    this.detail = detail;
  }
}

/** Status 431. */
export class RequestTooLargeError extends Error {
  override name = 'RequestTooLargeError';
  readonly status = 431;
  readonly detail: { message: string; suggestion: string };

  constructor(message: string) {
    super(message);
    this.detail = { message, suggestion: 'Send a shorter token or URL.' };
  }
}

/** The host refused to start a session, and asking again will not help. */
export class SessionStartError extends Error {
  override name = 'SessionStartError';
  readonly status: number | undefined;
  readonly code: string | undefined;
  readonly terminal = true;

  constructor(message: string, fields: { status?: number; code?: string } = {}) {
    super(message);
    this.status = fields.status;
    this.code = fields.code;
  }
}

/** Whether a project flag that is off caused `error`. If so, the flag's key is also put in `error.feature`. */
export function isFeatureDisabledError(error: unknown): error is ApiError {
  if (!(error instanceof ApiError && error.status === 403 && error.code === FEATURE_DISABLED_CODE)) return false;
  if (typeof error.data?.feature === 'string') error.feature = error.data.feature;
  return true;
}

/** The key of the flag that caused `error`, or `null`. */
export function featureDisabledKey(error: unknown): string | null {
  return (isFeatureDisabledError(error) && error.feature) || null;
}

export function isBillingError(error: unknown): error is BillingError {
  return error instanceof BillingError;
}

/** How the Rust side describes a failure. */
export interface Fault extends ApiErrorFields {
  class:
    | 'ApiError'
    | 'AuthError'
    | 'BillingError'
    | 'RequestTooLargeError'
    | 'SessionStartError'
    | 'RemitError'
    | 'thrown';
  message: string;
  thrown?: unknown;
}

function createError({ class: kind, message, ...fields }: Fault): unknown {
  switch (kind) {
    case 'ApiError':
      return new ApiError(message, fields);
    case 'AuthError':
      return new AuthError(message);
    case 'BillingError':
      return new BillingError(402, fields.detail);
    case 'RequestTooLargeError':
      return new RequestTooLargeError(message);
    case 'SessionStartError':
      return new SessionStartError(message, fields);
    case 'RemitError':
      return new RemitError(String(fields.code), message);
    case 'thrown':
      return fields.thrown;
  }
}

const errors = new WeakMap<Fault, unknown>();

/** The error for a fault: the same one each time, so that `onError` sees the very error that the call rejects with. */
export function errorOf(fault: Fault): unknown {
  if (!errors.has(fault)) errors.set(fault, createError(fault));
  return errors.get(fault);
}
