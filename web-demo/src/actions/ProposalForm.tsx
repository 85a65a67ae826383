import { type GateMode, type Proposal, preview } from 'agent-remit/gate';
import { useState } from 'react';
import { useWorkspace } from '../state/workspace';
import { Checkbox, Select, TextField } from '../ui/fields';
import { Mark, type Tone } from '../ui/Mark';
import { Panel } from '../ui/Panel';
import { Prose } from '../ui/Prose';
import { modesOf, PERSON } from './desk';
import { type ActionName, labelOf, OWN_ACTIONS, PROPOSALS } from './proposals';
import { StepButton } from './StepButton';

const PREVIEWS: Record<GateMode, [Tone, string]> = {
  allow: ['good', 'Would run'],
  ask: ['waiting', 'Would wait'],
  never: ['bad', 'Would be refused'],
};

const startOf = (action: ActionName) => ({ action, args: JSON.stringify(PROPOSALS[action].args, null, 2) });

export function ProposalForm({ onPropose }: { onPropose(proposal: Omit<Proposal, 'key'>): void }) {
  const { choices } = useWorkspace();
  const [{ action, args }, setCall] = useState(() => startOf('ticket.create'));
  const [readOutsideContent, setReadOutsideContent] = useState(false);

  // Two conversations, since the gate never forgets that one has read outside content.
  const conversation = { id: readOutsideContent ? 'exposed' : 'clean', readOutsideContent };
  const proposal = { person: PERSON, conversation, action, args };
  const { mode, message } = preview({ ...proposal, modes: modesOf(choices), actions: OWN_ACTIONS });
  const [tone, label] = PREVIEWS[mode];

  return (
    <Panel title="Propose an action, as the agent">
      <div className="stack">
        <div className="fields">
          <Select
            label="Action"
            value={action}
            options={Object.keys(PROPOSALS) as ActionName[]}
            labelOf={labelOf}
            onChange={(name) => setCall(startOf(name))}
          />
          <Checkbox label="It has read outside content" value={readOutsideContent} onChange={setReadOutsideContent} />
        </div>
        <TextField
          label="Arguments"
          value={args}
          onChange={(text) => setCall({ action, args: text })}
          rows={5}
          isCode
        />
        <p className="outcome" role="status">
          <Mark tone={tone}>{label}</Mark>
          <span>
            <Prose text={message} />
          </span>
        </p>
        <p>
          <StepButton className="primary" onPress={() => onPropose(proposal)}>
            Propose
          </StepButton>
        </p>
      </div>
    </Panel>
  );
}
