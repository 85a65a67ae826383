import { RemitError } from '../error.js';

/**
 * What every hook returns. While broken text spoils the answer, `lastGood` is the last one from before that.
 * `stale` is true only of a report, in the one render that paints a keystroke before the report is worked out.
 */
export type Live<T> =
  | { status: 'loading'; value: undefined; lastGood?: undefined; stale: false; error?: undefined }
  | { status: 'ready'; value: T; lastGood?: T; stale: boolean; error?: undefined }
  | { status: 'failed'; value: undefined; lastGood?: T; stale: false; error: RemitError };

export const LOADING: Live<never> = { status: 'loading', value: undefined, stale: false };

export function ready<T>(value: T): Live<T> {
  return { status: 'ready', value, stale: false };
}

export function failed(cause: unknown, code = 'internal-error'): Live<never> {
  const error = cause instanceof RemitError ? cause : new RemitError(code, String(cause), { cause });
  return { status: 'failed', value: undefined, stale: false, error };
}

/** The state of an answer that waits for `source`, whose failure it shares. */
export function noValueFrom(source: Live<unknown>): Live<never> {
  return source.status === 'failed' ? (source as Live<never>) : LOADING;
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
