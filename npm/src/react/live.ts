import { RemitError } from '../error.js';

/** What every hook returns. `stale` marks the last good answer, which is kept while the text is broken. */
export type Live<T> =
  | { status: 'loading'; value: undefined; stale: false; error?: undefined }
  | { status: 'ready'; value: T; stale: boolean; error?: undefined }
  | { status: 'failed'; value: undefined; stale: false; error: RemitError };

export const LOADING: Live<never> = { status: 'loading', value: undefined, stale: false };

export function ready<T>(value: T, stale = false): Live<T> {
  return { status: 'ready', value, stale };
}

export function failed(cause: unknown, code = 'internal-error'): Live<never> {
  const error = cause instanceof RemitError ? cause : new RemitError(code, String(cause), { cause });
  return { status: 'failed', value: undefined, stale: false, error };
}

export function attempt<T>(ask: () => T): Live<T> {
  try {
    return ready(ask());
  } catch (error) {
    return failed(error);
  }
}

/** A `Live` value in the shape that `useSyncExternalStore` asks for. */
export class LiveStore<T> {
  #state: Live<T> = LOADING;
  readonly #listeners = new Set<() => void>();

  readonly get = (): Live<T> => this.#state;

  readonly subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  set(state: Live<T>): void {
    if (state === this.#state) return;
    this.#state = state;
    for (const listener of this.#listeners) listener();
  }
}
