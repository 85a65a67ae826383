import type { Action } from 'agent-remit';
import type { ReactNode } from 'react';
import { ActionMark } from '../ui/Mark';

const MEANINGS: Record<Action, string> = {
  allow: 'The call runs.',
  ask: 'The call waits for a person.',
  deny: 'The call is refused.',
  unknown: 'Remit cannot tell.',
};

export function Outcome({ action, children }: { action: Action; children?: ReactNode }) {
  return (
    <p className="outcome" role="status">
      <ActionMark action={action} /> <span>{MEANINGS[action]}</span> {children}
    </p>
  );
}
