import type { ActionRecord, ActionRequest, GateEvent, GateRow } from '../generated/gate.js';
import { describeThrown, toJson } from '../to-text.js';
import { type Effect, type EffectContext, type LookUp, NoEffectError } from './executor.js';
import type { Judge } from './judge.js';
import { type Ledger, toRecord } from './ledger.js';
import type { Settings } from './settings.js';
import { TOO_LATE, within } from './time-limit.js';

/** The only code that calls executors. Each call follows a write to the store that this process won. */
export class Runner {
  readonly #settings: Settings;
  readonly #ledger: Ledger;
  readonly #judge: Judge;

  constructor(settings: Settings, ledger: Ledger, judge: Judge) {
    this.#settings = settings;
    this.#ledger = ledger;
    this.#judge = judge;
  }

  effectOf(request: ActionRequest): Effect<unknown> | undefined {
    const effects = this.#settings.executors.get(subjectOf(request));
    return request.undoOf === undefined ? effects?.perform : effects?.undo;
  }

  /** Follows up a row that the caller has just written: if that was a claim, performs the action. */
  async proceed(written: GateRow): Promise<ActionRecord> {
    const record = toRecord(written);
    const effect = this.effectOf(record);
    return record.state === 'processing' && effect ? toRecord(await this.#call(written, effect)) : record;
  }

  /** Does what the executor allows to settle an `unknown` row. */
  async recover(row: GateRow): Promise<GateRow> {
    const record = toRecord(row);
    if (record.undoOf !== undefined && (await this.#original(record.undoOf)).undoneBy === record.id) {
      return this.conclude(row, completion(undefined, 'The original was already marked as undone.'));
    }
    const effect = this.effectOf(record);
    if (effect?.dropsRepeats) {
      const subject = { request: record, stage: 'recover', canRun: true } as const;
      const claimed = await this.#judge.decide(subject, (decision) =>
        this.#ledger.attempt(row, { repeat: { decision } }),
      );
      if (claimed) return this.#call(claimed, effect);
    }
    const lookUp = effect && (await this.#lookUp(record, effect));
    if (lookUp?.found === true) return this.conclude(row, completion(lookUp.result, 'Found by its key.'));
    if (lookUp?.found === false && lookUp.canStillLand === false) {
      // One attempt only: if the row has moved on, a newer call may be in flight.
      await this.#ledger.attempt(row, { ruleOut: { detail: 'The service has no trace of it.' } });
    }
    return this.#ledger.load('id', row.id);
  }

  /** Stores what became of a call. */
  async conclude(row: GateRow, outcome: GateEvent): Promise<GateRow> {
    const { undoOf } = toRecord(row);
    // The original is marked first: after a crash between the two writes, the mark tells recovery what happened.
    if (undoOf !== undefined && typeof outcome === 'object' && 'complete' in outcome) {
      await this.#ledger.apply(await this.#ledger.load('id', undoOf), { undone: { by: row.id } });
    }
    return this.#ledger.apply(row, outcome);
  }

  async #call(row: GateRow, effect: Effect<unknown>): Promise<GateRow> {
    const call = this.#outcomeOf(toRecord(row), effect);
    const outcome = await this.#withinLease(call);
    if (outcome !== TOO_LATE) return this.conclude(row, outcome);
    // Nobody is left to tell if storing a late result fails. The record stays `unknown`, which is true.
    call.then((late) => this.conclude(row, late)).catch(() => {});
    return this.#ledger.apply(row, { callLost: { detail: `No answer within ${this.#settings.leaseMs} ms.` } });
  }

  async #outcomeOf(record: ActionRecord, effect: Effect<unknown>): Promise<GateEvent> {
    try {
      const input = record.undoOf === undefined ? record.args : await this.#targetOf(record.undoOf);
      return completion(await effect.run(input, contextOf(record)));
    } catch (thrown) {
      const detail = describeThrown(thrown);
      return thrown instanceof NoEffectError ? { callFailed: { detail } } : { callLost: { detail } };
    }
  }

  async #lookUp(record: ActionRecord, effect: Effect<unknown>): Promise<LookUp | undefined> {
    // Each call is claimed by a step that holds the decision for it.
    const calledAt = record.history.findLast(({ decision }) => decision)?.at ?? record.createdAt;
    try {
      const answer = await this.#withinLease(effect.lookUp?.({ ...contextOf(record), calledAt }));
      return answer === TOO_LATE ? undefined : answer;
    } catch (thrown) {
      const detail = `The look-up failed: ${describeThrown(thrown)}`;
      await this.#ledger.apply(await this.#ledger.load('id', record.id), { callLost: { detail } });
      return undefined;
    }
  }

  /** The lease is kept in the store as well, so this timer need not hold a process open. */
  #withinLease<T>(work: T) {
    return within(this.#settings.leaseMs, work, { keepAlive: false });
  }

  async #targetOf(undoOf: string): Promise<unknown> {
    try {
      return (await this.#original(undoOf)).result;
    } catch (cause) {
      throw new NoEffectError('The record of the action could not be read.', { cause });
    }
  }

  async #original(id: string): Promise<ActionRecord> {
    return toRecord(await this.#ledger.load('id', id));
  }
}

/** The action that a request performs, or takes back. */
export function subjectOf({ action, args, undoOf }: ActionRequest): string {
  return undoOf === undefined ? action : String(args?.action);
}

/** The effect has happened, so a result that cannot be stored is dropped rather than made an error. */
export function completion(result: unknown, detail?: string): GateEvent {
  if (result === undefined) return { complete: { detail } };
  const json = toJson(result);
  if (json === undefined) return { complete: { detail: 'The result was dropped: it cannot be written as JSON.' } };
  return { complete: { result: JSON.parse(json), detail } };
}

function contextOf({ id, person, undoOf }: ActionRecord): EffectContext {
  return undoOf === undefined ? { idempotencyKey: id, person } : { idempotencyKey: id, person, undoOf };
}
