import type { GatePerson } from '../generated/gate.js';
import type { ArgsOf, NoActions } from './definition.js';

/** Each built-in action's arguments as its executor gets them: checked, with addresses in lists and defaults filled in. */
export interface ActionArgs {
  'calendar.create_event': {
    title: string;
    start: string;
    end?: string;
    duration_minutes?: number;
    time_zone?: string;
    description?: string;
    location?: string;
    attendees?: string[];
  };
  'email.send': {
    to: string[];
    subject: string;
    body: string;
    cc?: string[];
    bcc?: string[];
    thread_id?: string;
    in_reply_to?: string;
  };
  'ticket.create': { subject: string; description: string; priority: 'low' | 'medium' | 'high' | 'urgent' };
  'slack.post_message': { text: string; channel: string; thread_ts?: string };
  /** Without `parent_id`, the page must be created where only the person can see it. */
  'notion.create_page': { title: string; content?: string; parent_id?: string };
}

export interface EffectContext {
  /** The record's id. It is the same on every call for one action. */
  idempotencyKey: string;
  /** Whose account to use. */
  person: GatePerson;
  /** In an undo, the `idempotencyKey` of the action that it takes back. */
  undoOf?: string;
}

/** What the outside service knows of a key. Say `canStillLand: false` only if no earlier call can yet take effect. */
export type LookUp = { found: true; result?: unknown } | { found: false; canStillLand: boolean };

/** Code that changes something at an outside service, and what it can do to recover from a call that was lost. */
export interface Effect<Input> {
  /**
   * Returns a result that can be written as JSON. Throw a {@link NoEffectError} when it is certain that nothing
   * happened; any other exception leaves the action `unknown`.
   */
  run(input: Input, context: EffectContext): unknown;
  /** A second `run` with the same key has no second effect, and returns the first one's result. */
  dropsRepeats?: boolean;
  /** `calledAt` is when the latest call was claimed, in milliseconds since the Unix epoch. */
  lookUp?(context: EffectContext & { calledAt: number }): LookUp | Promise<LookUp>;
}

// biome-ignore lint/suspicious/noExplicitAny: stored JSON, whose shape the executor's author knows and may annotate
type StoredResult = any;

export interface Executor<Args> extends Effect<Args> {
  /** Takes the action back, given what `run` returned. If the target is already gone, return normally. */
  undo?: Effect<StoredResult>['run'] | Effect<StoredResult>;
}

/** An action that has no executor is refused. */
export type Executors<Inputs = NoActions> = { [Name in keyof ActionArgs]?: Executor<ActionArgs[Name]> } & {
  [Name in keyof Inputs as Exclude<Name, keyof ActionArgs>]?: Executor<ArgsOf<Inputs[Name]>>;
};

/** Thrown by an executor that is certain that its call had no effect. The model is shown the message. */
export class NoEffectError extends Error {
  override readonly name = 'NoEffectError';
}
