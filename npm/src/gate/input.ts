// Takes what callers pass, and makes it fit to hand to the rules.
import { RemitError } from '../error.js';
import type { GateConversation, GatePerson, GatePolicy } from '../generated/gate.js';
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

export function isPlainObject(value: unknown): value is object {
  return Object.prototype.toString.call(value) === '[object Object]';
}

export function readPolicy(modes: GateModes): GatePolicy {
  // A Map, a Buffer or an unawaited promise would otherwise read as no modes at all, or as nonsense.
  ensure(typeof modes === 'string' || isPlainObject(modes), 'The modes must be a plain object or YAML text.');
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

export function argsAsJson(args: unknown): string | undefined {
  const json = typeof args === 'string' ? args : toJson(args);
  return json && cutShort(json);
}

export function cutShort(text: string): string {
  return text.slice(0, MAX_CROSSING_LENGTH);
}

/** For the app's own code, which may look and must not edit. */
export function frozenCopy<T extends object>(value: T): T {
  return JSON.parse(JSON.stringify(value), (_key, inner) => Object.freeze(inner));
}
