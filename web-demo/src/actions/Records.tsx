import type { ActionRecord, ActionState } from 'agent-remit/gate';
import { useRef } from 'react';
import { Mark, type Tone } from '../ui/Mark';
import { Panel } from '../ui/Panel';
import { Prose } from '../ui/Prose';
import { labelOf } from './proposals';
import { StepButton } from './StepButton';

const STATES: Record<ActionState, [Tone, string]> = {
  awaiting_end_user: ['waiting', 'Waiting'],
  processing: ['plain', 'Running'],
  unknown: ['caution', 'Unknown'],
  completed: ['good', 'Done'],
  failed: ['bad', 'Failed'],
  refused: ['bad', 'Refused'],
  declined: ['bad', 'Declined'],
  expired: ['plain', 'Expired'],
};

export function Records({ records, onUndo }: { records: ActionRecord[]; onUndo(record: ActionRecord): void }) {
  return (
    <Panel title="Records">
      {records.length === 0 && <p className="empty">None yet. Every proposal leaves one, whatever becomes of it.</p>}
      <ul className="entries records">
        {records.map((record) => (
          <Entry key={record.id} record={record} onUndo={() => onUndo(record)} />
        ))}
      </ul>
    </Panel>
  );
}

function Entry({ record, onUndo }: { record: ActionRecord; onUndo(): void }) {
  const { state, action, target, undoable, undoneBy, history, decision, answer } = record;
  const [tone, label] = undoneBy ? (['plain', 'Undone'] as const) : STATES[state];
  const why = state === 'refused' ? decision.message : answer?.reason && `You told the agent: ${answer.reason}`;
  const summary = useRef<HTMLElement>(null);

  function undo() {
    // The button is about to go.
    summary.current?.focus({ preventScroll: true });
    onUndo();
  }

  return (
    <li>
      <Mark tone={tone}>{label}</Mark>
      <details>
        <summary ref={summary}>
          {labelOf(action)} <span className="quiet">{target}</span>
          {why && (
            <span className="why">
              <Prose text={why} />
            </span>
          )}
        </summary>
        <ol className="notes">
          {history.map(({ state, at, decision, detail }, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: a history is only ever appended to
            <li key={index}>
              {new Date(at).toLocaleTimeString()} <strong>{STATES[state][1]}.</strong>{' '}
              <Prose text={[decision?.message, ...(decision?.notes ?? []), detail].filter(Boolean).join(' ')} />
            </li>
          ))}
        </ol>
      </details>
      {state === 'completed' && undoable && !undoneBy && <StepButton onPress={undo}>Undo</StepButton>}
    </li>
  );
}
