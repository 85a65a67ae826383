import type { ActionArgs, ActionDefinition, ArgsOf } from 'agent-remit/gate';

const REFUND_INPUT = {
  type: 'object',
  properties: { invoice: { type: 'string', minLength: 1 }, euros: { type: 'number', exclusiveMinimum: 0 } },
  required: ['invoice', 'euros'],
} as const;

export type Refund = ArgsOf<typeof REFUND_INPUT>;

const refund: ActionDefinition<typeof REFUND_INPUT> = {
  description: 'Refund an invoice. A refund of more than 100 euros cannot be undone.',
  input: REFUND_INPUT,
  kinds: ({ euros }) => (euros > 100 ? ['money', 'irreversible'] : ['money']),
};

/** What this app adds to the gate's catalog. */
export const OWN_ACTIONS = { 'invoice.refund': refund };

export type ActionName = keyof ActionArgs | keyof typeof OWN_ACTIONS;

/** Each action of the gate's catalog, with arguments to start from. */
export const PROPOSALS: { [Name in ActionName]: { label: string; args: object } } = {
  'ticket.create': {
    label: 'Open a ticket',
    args: { subject: 'Duplicate charge in March', description: 'The customer paid twice.', priority: 'high' },
  },
  'email.send': {
    label: 'Send an e-mail',
    args: { to: 'customer@example.org', subject: 'Your refund', body: 'It is on its way.' },
  },
  'calendar.create_event': {
    label: 'Add a calendar event',
    args: { title: 'Go through refunds', start: '2030-03-04T09:00:00Z', duration_minutes: 30 },
  },
  'slack.post_message': { label: 'Post in Slack', args: { channel: '#support', text: 'The refund has been sent.' } },
  'notion.create_page': { label: 'Write a page', args: { title: 'Notes on refunds', content: 'Check the ledger.' } },
  'invoice.refund': { label: 'Refund an invoice', args: { invoice: 'INV-1042', euros: 40 } },
};

export function labelOf(action: string): string {
  return Object.hasOwn(PROPOSALS, action) ? PROPOSALS[action as ActionName].label : 'Undo';
}
