// The parts that answers have in common, as text.
import type { Action, ConnectorDecision, Sure, Verdict } from '../../index.js';
import type { Checkout } from './checkout.js';
import { frame } from './frame.js';
import { bold, dim, paragraphs, print, printJson, prose, section, styled, type Text } from './terminal.js';

const COLOURS = { allow: 'green', ask: 'yellow', deny: 'red', unknown: 'magenta' } as const;

export function inColourOf(action: Action, text: Text = action): Text {
  return styled(COLOURS[action], text);
}

export function printAnswer<T>({ json }: { json?: boolean }, answer: T, text: (answer: T) => Text[]): void {
  if (json) printJson(answer);
  else print(text(answer));
}

export function doubt({ certain, action }: Sure & { action?: string }): Text {
  return certain || action === 'unknown' ? '' : styled('yellow', ' (not certain)');
}

export function notesText(...answers: Sure[]): Text[] {
  const notes = new Set(answers.flatMap((answer) => answer.notes));
  return section(
    'Notes',
    [...notes].map((note) => ['- ', prose(note)]),
  );
}

/** A yes or no, or what happens to a connector call. */
export function verdictText(checkout: Checkout, verdict: Verdict | ConnectorDecision): Text[] {
  const { message, code, remedy, source } = verdict;
  const { status, accessibleAgents, fix } = 'allowed' in verdict ? verdict : ({} as Partial<Verdict>);
  const action = 'allowed' in verdict ? (verdict.allowed ? 'allow' : 'deny') : verdict.action;
  const coloured = (text: Text) => inColourOf(action, text);
  const refusal = [status, code].filter(Boolean).join(' ');
  const lines: Text[] = [[bold(coloured(action)), doubt(verdict), ': ', prose(message)]];
  if (source) lines.push(...frame(checkout, source, coloured));
  if (refusal) lines.push([dim('Kortix answers: '), refusal]);
  if (accessibleAgents?.length) lines.push([dim('It offers: '), accessibleAgents.join(', ')]);
  if (remedy) lines.push([dim('To change it: '), prose(remedy)]);
  if (fix) lines.push([dim('Fix: '), prose(fix.title)]);
  return paragraphs([lines, notesText({ ...verdict, notes: verdict.notes.filter((note) => note !== message) })]);
}
