import type { HostRecord } from '../generated/host.js';

/** Where a host keeps its data. Both methods are synchronous, and a store serves one host at a time. */
export interface HostStore {
  /** The latest record under each key, in any order. */
  load(): Iterable<HostRecord>;
  /** Saves all of `records` before it returns, or throws and saves none. */
  write(records: readonly HostRecord[]): void;
  /** Called by `host.close()`. */
  close?(): void;
}

/** The default store. Give one to a second host to carry on where the first was closed. */
export function createMemoryHostStore(): HostStore {
  const stored = new Map<string, HostRecord>();
  return {
    load: () => stored.values(),
    write(records) {
      for (const record of records) stored.set(record.key, record);
    },
  };
}
