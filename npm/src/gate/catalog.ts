import { RemitError } from '../error.js';
import type {
  ActionRequest,
  GateDecision,
  GateDefinition,
  GateDraft,
  GatePolicy,
  GateReply,
} from '../generated/gate.js';
import { gateModule } from '../wasm/gate.js';
import type { ActionDefinition } from './definition.js';
import { engine } from './engine.js';
import { argsAsJson, cutShort, ensure, isObject, isPlainObject, readContext } from './input.js';
import { OwnAction } from './own-action.js';
import { TOO_LATE, within } from './time-limit.js';
import type { Proposal } from './types.js';

/** The built-in actions and the app's own: reads a proposal of any of them, and weighs it under a policy. */
export class Catalog {
  readonly names: readonly string[];
  readonly definitions: GateDefinition[];
  readonly ownNames: string[];
  readonly #own: Map<string, OwnAction>;

  constructor(actions: unknown = {}) {
    ensure(isPlainObject(actions), "actions must be an object with an entry for each of the app's own actions.");
    const given = Object.entries(actions as Record<string, ActionDefinition>);
    this.#own = new Map(given.map(([name, definition]) => [name, new OwnAction(name, definition)]));
    this.ownNames = [...this.#own.keys()];
    this.definitions = Array.from(this.#own.values(), ({ definition }) => definition);
    this.names = gateModule.call((glue) => glue.gateActionNames(this.definitions, engine));
  }

  /** Gives a schema that checks asynchronously `limitMs` to answer. */
  async read(proposal: Proposal, limitMs: number): Promise<GateDraft> {
    const reading = this.#reading(proposal);
    let step = reading.next();
    while (!step.done) {
      const verdict = await within(limitMs, step.value);
      step = reading.next(verdict === TOO_LATE ? { failed: `The input took longer than ${limitMs} ms.` } : verdict);
    }
    return step.value;
  }

  readAtOnce(proposal: Proposal): GateDraft {
    const step = this.#reading(proposal).next();
    if (step.done) return step.value;
    throw new RemitError('invalid-argument', `The input of ${proposal.action} is asynchronous. Use gate.preview.`);
  }

  /** Reads the arguments exactly once, so nothing that the caller later does to them can matter. */
  *#reading(proposal: Proposal): Generator<Promise<GateReply>, GateDraft, GateReply> {
    ensure(isObject(proposal), 'The proposal must be an object.');
    const { action, args } = proposal;
    ensure(typeof action === 'string', 'The action must be a name, such as email.send.');
    const context = readContext(proposal);
    const json = argsAsJson(args);
    const own = this.#own.get(action);

    let verdict: GateReply | undefined;
    // The rules ask a second time if a null that they dropped turns out to be needed.
    for (let round = 0; round < 2 && own?.definition.hasValidator; round += 1) {
      const value = gateModule.call((glue) => glue.gateForValidator(own.definition, json, verdict));
      if (!value) break;
      const answer = own.validate(value);
      verdict = answer instanceof Promise ? yield answer : answer;
    }
    const added = { names: this.ownNames, definition: own?.definition, verdict };
    return gateModule.call((glue) => glue.gateDraft(context, cutShort(action), json, added, engine));
  }

  /** The decision before any hook. */
  decide(policy: GatePolicy, request: ActionRequest, canRun: boolean): GateDecision {
    const stated = request.rejected ? undefined : this.#own.get(request.action)?.assess(request);
    return gateModule.call((glue) => glue.gateDecide(policy, request, canRun, stated));
  }

  preview(policy: GatePolicy, request: ActionRequest, canRun: boolean): GateDecision {
    const decision = this.decide(policy, request, canRun);
    return gateModule.call((glue) => glue.gatePreview(decision, policy, this.#own.size > 0));
  }
}
