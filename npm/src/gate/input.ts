// Takes what callers pass, and makes it fit to hand to the rules.
import { RemitError } from '../error.js';
import type { GateConversation, GateDraft, GatePerson, GatePolicy } from '../generated/gate.js';
import { toJson } from '../to-text.js';
import { gateModule } from '../wasm/gate.js';
import type { GateModes, Proposal } from './types.js';

/** Well past what the rules accept. Cutting text here spares copying all of it only to have it refused. */
const MAX_CROSSING_LENGTH = 2 * 1024 * 1024;

export type Context = Pick<Proposal, 'person' | 'conversation' | 'key'>;

export function ensure(condition: unknown, message: string): asserts condition {
  if (!condition) throw new RemitError('invalid-argument', message);
}

export function isObject(value: unknown): value is object {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function readPolicy(modes: GateModes): GatePolicy {
  // A Map, a Buffer or an unawaited promise would otherwise read as no modes at all, or as nonsense.
  const isPlain = Object.prototype.toString.call(modes) === '[object Object]';
  ensure(typeof modes === 'string' || isPlain, 'The modes must be a plain object or YAML text.');
  return gateModule.call((glue) => glue.gatePolicy(modes));
}

/** Copies only what the gate keeps, so that an app can pass its own user object. */
export function readPerson(person: GatePerson | undefined): GatePerson {
  ensure(isObject(person), 'The person must be an object with an id.');
  const copy = { id: person.id, addresses: person.addresses };
  return gateModule.call((glue) => glue.gatePerson(copy));
}

export function readConversation(conversation: GateConversation | undefined): GateConversation | undefined {
  if (conversation === undefined) return undefined;
  ensure(isObject(conversation), 'The conversation must be an object with an id.');
  const { id, readOutsideContent, givenAddresses } = conversation;
  return { id, readOutsideContent, givenAddresses };
}

/** The part of a proposal or tool call that the app vouches for. */
export function readContext({ person, conversation, key }: Context): Context {
  ensure(typeof key === 'string', "The key must be a string, such as the id of the model's tool call.");
  return { person: readPerson(person), conversation: readConversation(conversation), key };
}

/** Reads the arguments exactly once, so nothing that the caller later does to them can matter. */
export function readProposal(proposal: Proposal): GateDraft {
  ensure(isObject(proposal), 'The proposal must be an object.');
  const { action, args } = proposal;
  ensure(typeof action === 'string', 'The action must be a name, such as email.send.');
  const context = readContext(proposal);
  const json = argsAsJson(args);
  return gateModule.call((glue) =>
    glue.gateDraft(context, action.slice(0, MAX_CROSSING_LENGTH), json, zoneOffsetSeconds),
  );
}

export function argsAsJson(args: unknown): string | undefined {
  return (typeof args === 'string' ? args : toJson(args))?.slice(0, MAX_CROSSING_LENGTH);
}

/** Throws for a zone that the platform does not know. */
function zoneOffsetSeconds(timeZone: string, unixSeconds: number): number {
  const text = new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' }).format(unixSeconds * 1000);
  const [, sign, hours = 0, minutes = 0, seconds = 0] = /GMT([+-])(\d+):(\d+)(?::(\d+))?/.exec(text) ?? [];
  return (sign === '-' ? -1 : 1) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds));
}
