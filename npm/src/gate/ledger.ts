import { RemitError } from '../error.js';
import type { ActionRecord, GateDraft, GateEvent, GateListFilter, GatePerson, GateRow } from '../generated/gate.js';
import { describeThrown } from '../to-text.js';
import { gateModule } from '../wasm/gate.js';
import { ensure } from './input.js';
import type { GateRowField, GateRowQuery, GateStore } from './store.js';
import type { GatePage } from './types.js';

const BATCH = 100;

export function toRecord(row: GateRow): ActionRecord {
  return gateModule.call((glue) => glue.gateRecord(row.data));
}

/** The gate's only way to its store. Deadlines and leases are applied to rows as they are read, so no timer runs. */
export class Ledger {
  readonly #store: GateStore;
  readonly #now: () => number;

  constructor(store: GateStore, now: () => number) {
    this.#store = store;
    this.#now = now;
  }

  async insert(row: GateRow): Promise<boolean> {
    return (await this.#use((store) => store.insert(row))) === true;
  }

  async find(field: GateRowField, value: string): Promise<GateRow | undefined> {
    const row = await this.#use((store) => store.find(field, value));
    return row ? this.#lapse(row) : undefined;
  }

  /** A row that must be there, because it was seen before or an insert lost to it. */
  async load(field: GateRowField, value: string): Promise<GateRow> {
    const row = await this.find(field, value);
    if (!row) throw brokenStore('it has lost a record');
    return row;
  }

  /** Someone else's row gives the very same error as one that does not exist. */
  async findOwn(person: GatePerson, field: 'id' | 'reference', value: string): Promise<GateRow> {
    ensure(typeof value === 'string', `The ${field} must be a string.`);
    const row = await this.#use((store) => store.find(field, value));
    if (row?.personId !== person.id) throw new RemitError('not_found', 'The person has no such action.');
    return this.#lapse(row);
  }

  /** Outside content that was once reported in a conversation stays read, whatever later proposals say. */
  async recallExposure({ request, conversationId }: GateDraft): Promise<void> {
    if (request.conversation.readOutsideContent !== false) return;
    const exposed = await this.#use((store) => store.find('exposure', conversationId));
    if (exposed) request.conversation.readOutsideContent = true;
  }

  /** One compare-and-set, begun at once. `undefined` if the event does not apply, or the row has moved on. */
  async attempt(row: GateRow, event: GateEvent): Promise<GateRow | undefined> {
    const next = this.#after(row, event);
    return next && (await this.#replace(next)) ? next : undefined;
  }

  /** Applies a fact to the row as it now stands, however it has moved on, and returns the row after that. */
  async apply(row: GateRow, event: GateEvent): Promise<GateRow> {
    const next = this.#after(row, event);
    if (!next) return row;
    if (await this.#replace(next)) return next;
    const current = await this.#use((store) => store.find('id', row.id));
    if (!current || current.revision <= row.revision) throw brokenStore('it refused a change that had no rival');
    return this.apply(current, event);
  }

  /** `isListed` narrows the list further than a store can, so rows are read until the page is full. */
  async page(
    { cursor, limit, ...filter }: GateListFilter & { limit: number },
    personId?: string,
    isListed = (_row: GateRow) => true,
  ): Promise<GatePage<ActionRecord>> {
    if (cursor !== undefined) {
      const last = await this.#use((store) => store.find('id', cursor));
      if (!last || (personId !== undefined && last.personId !== personId) || !isListed(last)) {
        throw new RemitError('invalid_cursor', 'The cursor is not from this list.');
      }
    }
    if (filter.state) await this.#lapseAll();
    const records: ActionRecord[] = [];
    for await (const row of this.#each({ ...filter, personId, before: cursor }, limit + 1)) {
      if (!isListed(row)) continue;
      if (records.length === limit) return { records, cursor: records.at(-1)?.id };
      // Under a filter on state, a row that fell due a moment ago is left as the filter found it.
      records.push(toRecord(filter.state ? row : await this.#lapse(row)));
    }
    return { records };
  }

  async *unknown(): AsyncGenerator<GateRow> {
    await this.#lapseAll();
    yield* this.#each({ state: 'unknown' });
  }

  async #lapseAll(): Promise<void> {
    for await (const row of this.#each({ dueBy: this.#now() })) await this.#lapse(row);
  }

  async *#each(query: Omit<GateRowQuery, 'limit'>, firstBatch = BATCH): AsyncGenerator<GateRow> {
    let { before } = query;
    for (let limit = firstBatch; ; limit = BATCH) {
      const rows = await this.#use((store) => store.list({ ...query, before, limit }));
      yield* rows;
      if (rows.length < limit) return;
      before = rows.at(-1)?.id;
    }
  }

  async #lapse(row: GateRow): Promise<GateRow> {
    return row.dueAt === null ? row : this.apply(row, 'tick');
  }

  #after(row: GateRow, event: GateEvent): GateRow | null {
    const now = this.#now();
    return gateModule.call((glue) => glue.gateAdvance(row.data, event, now));
  }

  async #replace(row: GateRow): Promise<boolean> {
    return (await this.#use((store) => store.replace(row))) === true;
  }

  async #use<T>(use: (store: GateStore) => T): Promise<Awaited<T>> {
    try {
      return await use(this.#store);
    } catch (cause) {
      throw brokenStore(describeThrown(cause), { cause });
    }
  }
}

function brokenStore(problem: string, options?: ErrorOptions): RemitError {
  return new RemitError('store-unavailable', `The gate's store failed: ${problem}`, options);
}
