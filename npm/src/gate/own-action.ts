import type { ActionRequest, GateDefinition, GateReply } from '../generated/gate.js';
import { describeThrown } from '../to-text.js';
import type { ActionDefinition, StandardSchema, Validation } from './definition.js';
import { ensure, frozenCopy, isObject, isPlainObject } from './input.js';

/** One of the app's own actions. It calls the app's code, and reports to the rules whatever came of that. */
export class OwnAction {
  readonly definition: GateDefinition;
  readonly #validator: StandardSchema['~standard'] | undefined;
  readonly #kinds: ActionDefinition['kinds'];
  readonly #recipients: ActionDefinition['recipients'];

  constructor(name: string, given: ActionDefinition) {
    const ensureIt = (condition: unknown, problem: string) => ensure(condition, `The action "${name}" ${problem}.`);
    ensureIt(isObject(given), 'must be an object with a description, an input and kinds');
    const { description = '', input, kinds, recipients, target, jsonSchema, ...rest } = given;
    const unknown = Object.keys(rest).join(' or ');
    ensureIt(!unknown, `has no option called ${unknown}. What performs it goes in executors, under the same name`);
    const validator = (input as Partial<StandardSchema> | undefined)?.['~standard'];
    const isSchema = validator ? typeof validator.validate === 'function' : isPlainObject(input);
    ensureIt(isSchema, 'needs an input: a Standard Schema, as of Zod or Valibot, or a JSON Schema');
    ensureIt(recipients === undefined || typeof recipients === 'function', 'has recipients that are not a function');
    ensureIt(
      jsonSchema === undefined || (validator && isObject(jsonSchema)),
      'can have a jsonSchema, as an object, only beside a Standard Schema',
    );

    this.#validator = validator;
    this.#kinds = Array.isArray(kinds) ? [...kinds] : kinds;
    this.#recipients = recipients;
    const schema = validator ? (jsonSchema ?? describe(validator)) : input;
    const fixedKinds = typeof kinds === 'function' ? undefined : (kinds ?? false);
    const copy = reply(() => ({
      name,
      description,
      schema,
      hasValidator: Boolean(validator),
      kinds: fixedKinds,
      target,
    }));
    ensure('returned' in copy, `The action "${name}" cannot be read. ${'failed' in copy ? copy.failed : ''}`);
    this.definition = JSON.parse(copy.returned);
  }

  /** The Standard Schema's verdict on `args`. */
  validate(args: object): GateReply | Promise<GateReply> {
    try {
      const result = this.#validator?.validate(args);
      return result instanceof Promise ? result.then(verdictOf, failure) : verdictOf(result);
    } catch (thrown) {
      return failure(thrown);
    }
  }

  /** The kinds and recipients that the app states for a request. */
  assess({ args, person }: ActionRequest): GateReply {
    const ask = (source: ActionDefinition['kinds' | 'recipients'] = []) => {
      const answer = typeof source === 'function' ? source(frozenCopy(args ?? {}), frozenCopy({ person })) : source;
      // A promise refuses the action. It must not end the process as well, by being rejected unheard.
      if (answer instanceof Promise) answer.catch(() => {});
      return answer;
    };
    return reply(() => ({ kinds: ask(this.#kinds), recipients: ask(this.#recipients) }));
  }
}

/** `undefined` if the library has no JSON Schema for it. Only the model's tools cannot do without one. */
function describe(validator: StandardSchema['~standard']): object | undefined {
  try {
    return validator.jsonSchema?.input({ target: 'draft-07' });
  } catch {
    return undefined;
  }
}

function verdictOf(result: Validation | undefined): GateReply {
  return reply(() => {
    if (!result?.issues) return { value: result?.value };
    const issues = Array.from(result.issues, ({ path = [], message }) => [
      Array.from(path, (step) => describeThrown(String(typeof step === 'object' ? step.key : step))),
      describeThrown(message),
    ]);
    return { issues };
  });
}

function reply(call: () => object): GateReply {
  try {
    return { returned: JSON.stringify(call(), plainOnly) };
  } catch (thrown) {
    return failure(thrown);
  }
}

function failure(thrown: unknown): GateReply {
  return { failed: describeThrown(thrown) };
}

/** A Date or a Map would come back from the store as something else, and not as the executor's types promise. */
function plainOnly(this: Record<string, unknown>, key: string): unknown {
  const value = this[key];
  const isScalar = value === null || typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value);
  const isLeftOut = value === undefined && !Array.isArray(this);
  // An instance of a class has two prototypes above it, and a plain object of any realm at most one.
  const isPlain = isObject(value) && !Object.getPrototypeOf(Object.getPrototypeOf(value) ?? value);
  if (isScalar || isLeftOut || isPlain || Array.isArray(value)) return value;
  throw new Error(`"${key}" must be plain JSON, not this ${value?.constructor?.name ?? typeof value}.`);
}
