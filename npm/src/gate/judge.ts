import { RemitError } from '../error.js';
import type { ActionRequest, GateDecision, GatePolicy } from '../generated/gate.js';
import { describeThrown } from '../to-text.js';
import { gateModule } from '../wasm/gate.js';
import { frozenCopy } from './input.js';
import type { Settings } from './settings.js';
import { TOO_LATE, within } from './time-limit.js';
import type { BeforeAct, ProposedAction } from './types.js';

const MAX_ROUNDS = 10;

interface Case {
  request: ActionRequest;
  stage: ProposedAction['stage'];
  canRun: boolean;
}

/** Puts a request before the policy and then the hooks. */
export class Judge {
  policy: GatePolicy;
  readonly #settings: Settings;

  constructor(policy: GatePolicy, settings: Settings) {
    this.policy = policy;
    this.#settings = settings;
  }

  /**
   * Hands `commit` a decision made under the policy that is in force at that very moment. It is a callback because
   * the policy could change in the gap that returning a promise would leave.
   */
  async decide<T>(subject: Case, commit: (decision: GateDecision) => Promise<T>): Promise<T> {
    for (let round = 0; round < MAX_ROUNDS; round += 1) {
      let decision = this.#settings.catalog.decide(this.policy, subject.request, subject.canRun);
      for (const hook of this.#settings.hooks) {
        if (decision.mode === 'never') break;
        const { answer, failure } = await this.#ask(hook, viewOf(subject, decision));
        decision = gateModule.call((glue) => glue.gateNarrow(decision, answer, failure));
      }
      if (decision.policyVersion === this.policy.version) return commit(decision);
    }
    throw new RemitError('policy_unsettled', 'The modes kept changing while the action was checked. Try again.');
  }

  async #ask(hook: BeforeAct, action: ProposedAction): Promise<{ answer?: unknown; failure?: string }> {
    const limit = this.#settings.hookTimeoutMs;
    const started = performance.now();
    try {
      const answer = await within(limit, hook(action));
      // No timer can fire while a hook holds the thread, so the time is measured too.
      const isLate = answer === TOO_LATE || performance.now() - started > limit;
      return isLate ? { failure: `The hook took longer than ${limit} ms.` } : { answer };
    } catch (thrown) {
      return { failure: describeThrown(thrown) };
    }
  }
}

function viewOf({ request, stage }: Case, { mode, kinds }: GateDecision): ProposedAction {
  const { action, args = {}, person, conversation, undoOf } = request;
  const view = { action, args, kinds: kinds.map(({ kind }) => kind), person, conversation, mode, stage, undoOf };
  return frozenCopy(view);
}
