import { useSyncExternalStore } from 'react';

/** State that lives outside React, and tells it of each change. */
export class Observable {
  readonly #listeners = new Set<() => void>();
  #revision = 0;

  readonly revision = (): number => this.#revision;

  readonly subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  protected changed(): void {
    this.#revision += 1;
    for (const listener of [...this.#listeners]) listener();
  }
}

export function useObserved<T extends Observable>(observable: T): T {
  useSyncExternalStore(observable.subscribe, observable.revision);
  return observable;
}
