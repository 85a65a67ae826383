export interface TokenGetter {
  /** Called for every attempt; the client keeps no token. */
  (): Promise<string | null | undefined> | string | null | undefined;
  /** Told of a token that got a 401, before a new one is asked for. */
  invalidate?(rejectedToken: string): unknown;
}

export interface KortixOptions {
  /** The API's base, including `/v1`. In a browser it may be a path, such as `/api/kortix`. */
  backendUrl: string;
  getToken: TokenGetter;
  /** Used in place of the global `fetch`. */
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
  /** Hears of each failed call once, after its retries. The call still rejects. */
  onError?: (error: Error, context: ErrorContext) => void;
  /** Sent as `X-Kortix-Client-Version`. */
  clientVersion?: string;
  /** Sent as `X-Kortix-Client`. */
  clientSource?: 'api' | 'cli' | 'mobile' | 'web';
  /** A header to carry the bare token, in place of `Authorization`. */
  credentialHeader?: string;
  /** These six are options of `@kortix/sdk`, and have no effect here. */
  onToast?: unknown;
  onNotify?: unknown;
  getUserId?: unknown;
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
