import type { PendingConfirmation } from 'agent-remit/gate';
import { useState } from 'react';
import { TextField } from '../ui/fields';
import { Prose } from '../ui/Prose';
import { capitalised } from '../ui/words';
import type { Answer } from './desk';
import { labelOf } from './proposals';
import { StepButton } from './StepButton';

export function Confirmation({ pending, onAnswer }: { pending: PendingConfirmation; onAnswer(answer: Answer): void }) {
  const { action, args, message, undoable } = pending;
  const [reason, setReason] = useState('');
  return (
    <article className="confirmation stack">
      <h4>{labelOf(action)}</h4>
      <dl className="facts">
        {Object.entries(args).map(([name, value]) => (
          <div key={name}>
            <dt>{capitalised(name.replaceAll('_', ' '))}</dt>
            <dd>{Array.isArray(value) ? value.join(', ') : String(value)}</dd>
          </div>
        ))}
      </dl>
      <p className="quiet">
        <Prose text={message} /> {undoable ? 'It can be undone.' : 'It cannot be undone.'}
      </p>
      <TextField label="If you decline, tell the agent why" value={reason} onChange={setReason} />
      <p className="row">
        <StepButton className="primary" onPress={() => onAnswer({ approve: true })}>
          Confirm
        </StepButton>
        <StepButton onPress={() => onAnswer({ approve: false, reason })}>Decline</StepButton>
      </p>
    </article>
  );
}
