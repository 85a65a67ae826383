import type { Action, Sure } from 'agent-remit';
import type { ReactNode } from 'react';
import { ActionMark } from '../ui/Mark';
import { Notes } from '../ui/Notes';

/** What happens, and what happens if the doubts are groundless. */
const MEANINGS: Record<Action, [string, string]> = {
  allow: ['The call runs.', 'Not certain: the call may run.'],
  ask: ['The call waits for a person.', 'Not certain: the call may wait for a person.'],
  deny: ['The call is refused.', 'Not certain: the call may be refused.'],
  unknown: ['Remit cannot tell.', 'Remit cannot tell.'],
};

/** A verdict. What it doubts comes with it, ahead of any detail. */
export function Outcome({ of: verdict, children }: { of: Sure & { action: Action }; children?: ReactNode }) {
  const { action, certain } = verdict;
  return (
    <>
      <p className="outcome" role="status">
        <ActionMark action={action} certain={certain} /> <span>{MEANINGS[action][certain ? 0 : 1]}</span> {children}
      </p>
      {!certain && <Notes of={verdict} />}
    </>
  );
}
