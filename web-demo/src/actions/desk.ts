// A gate whose executors act on a list in memory, for one person.
import { type ActionRecord, createGate, type Gate, type GateModes, type Proposal } from 'agent-remit/gate';
import type { Choices } from '../state/choices';
import { Observable } from '../state/observable';

export const PERSON = { id: 'owner', addresses: ['owner@example.com'] };

export function modesOf({ nobody_else, others_affected, irreversible, money }: Choices): GateModes {
  return { nobody_else, others_affected, irreversible, money };
}

export class Desk extends Observable {
  /** What exists in the simulated accounts, by the key of the action that made it. */
  readonly effects = new Map<string, string>();
  /** Newest first. */
  records: ActionRecord[] = [];
  error: unknown;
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
      executors: {
        'calendar.create_event': { run: make(({ title }) => `Calendar: ${title}`), undo },
        'email.send': { run: make(({ subject, to }) => `Sent to ${to.join(', ')}: ${subject}`) },
        'ticket.create': { run: make(({ subject }) => `Ticket: ${subject}`), undo },
        'slack.post_message': { run: make(({ channel, text }) => `Slack, ${channel}: ${text}`), undo },
        'notion.create_page': { run: make(({ title }) => `Page: ${title}`), undo },
      },
    });
  }

  setModes(modes: GateModes): void {
    this.#gate.setModes(modes);
  }

  propose(proposal: Omit<Proposal, 'key'>): void {
    this.#proposals += 1;
    this.#settle(this.#gate.act({ ...proposal, key: `proposal-${this.#proposals}` }));
  }

  answer({ pending }: ActionRecord, approve: boolean): void {
    if (pending) this.#settle(this.#gate.confirm(pending, { person: PERSON, approve }));
  }

  undo({ id }: ActionRecord): void {
    this.#settle(this.#gate.undo(id, { person: PERSON }));
  }

  async #settle(step: Promise<unknown>): Promise<void> {
    this.error = await step.then(
      () => undefined,
      (error) => error,
    );
    this.records = (await this.#gate.list({ person: PERSON, limit: 1000 })).records;
    this.changed();
  }
}
