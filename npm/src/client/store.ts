/** A value that can be watched, in the shape that `useSyncExternalStore` takes. */
export class Store<T> {
  readonly #listeners = new Set<() => void>();
  #value: T;

  constructor(value: T) {
    this.#value = value;
  }

  readonly get = (): T => this.#value;

  readonly subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  set(value: T): void {
    this.#value = value;
    // Later, because a client may be created while React is rendering, when no other component may be updated.
    queueMicrotask(() => {
      for (const listener of this.#listeners) listener();
    });
  }
}
