import type { ActionState, GateRow } from '../generated/gate.js';

/** The fields that a row is found by. Each deserves an index. */
export type GateRowField = 'id' | 'requestId' | 'reference' | 'exposure';

/** A row must meet every condition that is given. */
export interface GateRowQuery {
  personId?: string;
  action?: string;
  state?: ActionState;
  /** `createdAt >= since` */
  since?: number;
  /** `createdAt < until` */
  until?: number;
  /** `dueAt` is not null, and `dueAt <= dueBy`. */
  dueBy?: number;
  /** Inserted before the row with this id, which exists. */
  before?: string;
  limit: number;
}

/**
 * Where the gate keeps its records. The two writes must each be atomic among all who share the store, and durable
 * before they return. A method that cannot do its job throws.
 */
export interface GateStore {
  /** Adds the row, unless there is one with its `requestId`. Returns whether it was added. */
  insert(row: GateRow): boolean | Promise<boolean>;
  /** Replaces the row that has this `id`, if that row's `revision` is one less. Returns whether it did. */
  replace(row: GateRow): boolean | Promise<boolean>;
  /** Any one row whose `field` is exactly `value`. */
  find(field: GateRowField, value: string): GateRow | undefined | Promise<GateRow | undefined>;
  /** Up to `limit` rows, the last inserted first. */
  list(query: GateRowQuery): GateRow[] | Promise<GateRow[]>;
}
