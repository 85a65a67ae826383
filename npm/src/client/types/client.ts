export interface TokenGetter {
  /** Called for every attempt; the client keeps no token. */
  (): Promise<string | null | undefined> | string | null | undefined;
  /** Told of a token that got a 401, before a new one is asked for. */
  invalidate?(rejectedToken: string): unknown;
  /** Stands for whoever is signed in, as `getUserId` does. */
  identityKey?: string | null | UserIdGetter;
}

export type UserIdGetter = () => Promise<string | null | undefined> | string | null | undefined;

export type AccessRemedy = 'account_mfa_required' | 'sso_required';

export interface KortixOptions {
  /** The API's base, including `/v1`. In a browser it may be a path, such as `/api/kortix`. */
  backendUrl: string;
  getToken: TokenGetter;
  /** Who is signed in. After a 401, a request is repeated only for the person who made it. */
  getUserId?: UserIdGetter;
  /** Used in place of the global `fetch`. */
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
  /** Hears of each failed call once, after its retries. The call still rejects. */
  onError?: (error: Error, context: ErrorContext) => void;
  /** Hears of a refusal that the person can cure by signing in another way. The call still rejects. */
  onAccessRemedy?: (code: AccessRemedy) => void;
  /** Sent as `X-Kortix-Client-Version`. */
  clientVersion?: string;
  /** Sent as `X-Kortix-Client`. */
  clientSource?: 'api' | 'cli' | 'mobile' | 'web';
  /** A header to carry the bare token, in place of `Authorization`. */
  credentialHeader?: string;
  /** These five are options of `@kortix/sdk`, and have no effect here. */
  onToast?: unknown;
  onNotify?: unknown;
  sandboxId?: unknown;
  billingEnabled?: unknown;
  featureFlags?: unknown;
}

export interface ErrorContext {
  method: string;
  /** The URL without `backendUrl`. */
  endpoint: string;
}

export interface CallOptions {
  signal?: AbortSignal;
  /** `false` keeps a failure from `onError`. */
  showErrors?: boolean;
}

/** What every error of a call has, or may have. */
export interface CallError extends Error {
  /** The HTTP status, if the host refused. */
  status?: number;
  code?: string;
}

export interface Identity {
  user_id: string;
  email: string;
  accounts: { account_id: string; slug: string; name: string; role: string }[];
  token_context?: {
    auth_type: string | null;
    project_id: string | null;
    session_id: string | null;
    agent: string | null;
  };
}

export type TokenValidation =
  { valid: true; identity: Identity; error?: undefined } | { valid: false; identity?: undefined; error: Error };
