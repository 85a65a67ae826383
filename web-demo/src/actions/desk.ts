// A gate whose executors act on a list in memory, for one person.
import { type ActionRecord, createGate, type Gate, type GateModes, type Proposal } from 'agent-remit/gate';
import type { Choices } from '../state/choices';
import { Observable } from '../state/observable';
import { OWN_ACTIONS, type Refund } from './proposals';

/** As long as the usual gap between the two clicks of a double click. */
const REST_MS = 500;

export const PERSON = { id: 'owner', addresses: ['owner@example.com'] };

export function modesOf({ nobody_else, others_affected, irreversible, money }: Choices): GateModes {
  return { nobody_else, others_affected, irreversible, money };
}

export type Answer = { approve: boolean; reason?: string };

export class Desk extends Observable {
  /** What exists in the simulated accounts, by the key of the action that made it. */
  readonly effects = new Map<string, string>();
  /** Newest first. */
  records: ActionRecord[] = [];
  /** Why the last step could not be taken. */
  problem: string | undefined;
  /** Just after a step, when cards have moved under the pointer, no other is taken. */
  isResting = false;
  readonly #gate: Gate;
  #proposals = 0;

  constructor(modes: GateModes) {
    super();
    const make =
      <Args>(describe: (args: Args) => string) =>
      (args: Args, { idempotencyKey }: { idempotencyKey: string }) => {
        this.effects.set(idempotencyKey, describe(args));
        return { id: idempotencyKey };
      };
    const undo = ({ id }: { id: string }) => void this.effects.delete(id);
    this.#gate = createGate({
      modes,
      actions: OWN_ACTIONS,
      executors: {
        'calendar.create_event': { run: make(({ title }) => `Calendar: ${title}`), undo },
        'email.send': { run: make(({ subject, to }) => `Sent to ${to.join(', ')}: ${subject}`) },
        'ticket.create': { run: make(({ subject }) => `Ticket: ${subject}`), undo },
        'slack.post_message': { run: make(({ channel, text }) => `Slack, ${channel}: ${text}`), undo },
        'notion.create_page': { run: make(({ title }) => `Page: ${title}`), undo },
        'invoice.refund': { run: make<Refund>(({ invoice, euros }) => `Refund of ${invoice}: €${euros}`), undo },
      },
    });
  }

  setModes(modes: GateModes): void {
    this.#gate.setModes(modes);
  }

  propose(proposal: Omit<Proposal, 'key'>): void {
    this.#proposals += 1;
    this.#take(() => this.#gate.act({ ...proposal, key: `proposal-${this.#proposals}` }));
  }

  answer({ pending }: ActionRecord, answer: Answer): void {
    if (pending) this.#take(() => this.#gate.confirm(pending, { ...answer, person: PERSON }));
  }

  undo({ id }: ActionRecord): void {
    this.#take(() => this.#gate.undo(id, { person: PERSON }));
  }

  dismissProblem(): void {
    if (this.problem === undefined) return;
    this.problem = undefined;
    this.changed();
  }

  async #take(step: () => Promise<unknown>): Promise<void> {
    this.isResting = true;
    this.changed();
    this.problem = await step().then(
      () => undefined,
      (error: Error) => error.message,
    );
    this.records = (await this.#gate.list({ person: PERSON, limit: 1000 })).records;
    this.changed();
    setTimeout(() => {
      this.isResting = false;
      this.changed();
    }, REST_MS);
  }
}
