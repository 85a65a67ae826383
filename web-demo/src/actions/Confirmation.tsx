import type { ActionRecord } from 'agent-remit/gate';
import { Prose } from '../ui/Prose';
import { labelOf } from './proposals';

export function Confirmation({ record, onAnswer }: { record: ActionRecord; onAnswer(approve: boolean): void }) {
  if (!record.pending) return null;
  const { action, args, message, undoable } = record.pending;
  return (
    <article className="confirmation stack">
      <h4>{labelOf(action)}</h4>
      <dl className="facts">
        {Object.entries(args).map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{Array.isArray(value) ? value.join(', ') : String(value)}</dd>
          </div>
        ))}
      </dl>
      <p className="quiet">
        <Prose text={message} /> {undoable ? 'It can be undone.' : 'It cannot be undone.'}
      </p>
      <p className="row">
        <button type="button" className="primary" onClick={() => onAnswer(true)}>
          Confirm
        </button>
        <button type="button" onClick={() => onAnswer(false)}>
          Decline
        </button>
      </p>
    </article>
  );
}
