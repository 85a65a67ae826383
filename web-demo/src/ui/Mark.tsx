import type { Action } from 'agent-remit';
import type { ReactNode } from 'react';

/** Each tone has a shape of its own, so that colour is never the only signal. */
const SHAPES = {
  good: 'M2 6.5 5 9.5 10 3',
  caution: 'M6 1.5 11 10.5H1Z',
  bad: 'M2.5 2.5l7 7m0-7-7 7',
  waiting: 'M4 2.5v7m4-7v7',
  plain: 'M6 2a4 4 0 1 0 0 8 4 4 0 0 0 0-8',
  doubt: 'M3.5 4a2.5 2.5 0 1 1 3.6 2.2C6.4 6.6 6 7 6 7.7M6 10.5v.01',
  up: 'M6 10V2M2.5 5.5 6 2l3.5 3.5',
  down: 'M6 2v8M2.5 6.5 6 10l3.5-3.5',
};

export type Tone = keyof typeof SHAPES;

export function Mark({ tone, children }: { tone: Tone; children: ReactNode }) {
  return (
    <span className={`mark ${tone}`}>
      <svg viewBox="0 0 12 12" aria-hidden="true">
        <path d={SHAPES[tone]} />
      </svg>
      {children}
    </span>
  );
}

const ACTIONS: Record<Action, [Tone, string]> = {
  allow: ['good', 'Allow'],
  ask: ['waiting', 'Ask'],
  deny: ['bad', 'Deny'],
  unknown: ['doubt', 'Unknown'],
};

/** An answer that is not certain never gets the colour or the shape of one that is. */
export function ActionMark({ action, certain = true }: { action: Action; certain?: boolean }) {
  const [tone, label] = ACTIONS[action];
  if (certain || action === 'unknown') return <Mark tone={tone}>{label}</Mark>;
  return <Mark tone="doubt">{label}?</Mark>;
}
