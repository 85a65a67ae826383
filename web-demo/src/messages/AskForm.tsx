import { useMutation } from '@tanstack/react-query';
import { type SubmitEvent, useState } from 'react';
import { AgentPicker, NoAgents } from '../access/AgentPicker';
import { HarnessPicker } from '../access/HarnessPicker';
import { findExample } from '../state/examples';
import { useWorkspace } from '../state/workspace';
import { Fault } from '../ui/Fault';
import { Checkbox, TextField } from '../ui/fields';
import { Panel } from '../ui/Panel';
import { type Asked, MEMBERS, type Question, type Stage } from './stage';
import { useRefusal } from './use-refusal';

export function AskForm({ stage, onAsked }: { stage: Stage; onAsked(asked: Asked): void }) {
  const { id, agent, choices } = useWorkspace();
  const [to, setTo] = useState<string[]>([MEMBERS[0].email]);
  const [text, setText] = useState(findExample(id)?.question ?? 'May I go ahead?');
  const [refusal, refuse] = useRefusal([agent, choices.harness, to, text]);
  const ask = useMutation({ mutationFn: (question: Question) => stage.ask(question), onSuccess: onAsked });
  if (agent === undefined) return <NoAgents />;

  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    if (ask.isPending) return;
    if (to.length === 0) return refuse('Tick at least one person to ask.');
    if (text.trim() === '') return refuse('Write a question first.');
    refuse(undefined);
    // Once it is put the question goes, so that pressing again cannot put it twice.
    ask.mutate({ agent, harness: choices.harness, to, text }, { onSuccess: () => setText(''), onError: refuse });
  };
  return (
    <Panel title="Ask as an agent">
      <form className="stack" onSubmit={submit}>
        <div className="fields hinted">
          <AgentPicker agent={agent} />
          <HarnessPicker />
        </div>
        <fieldset className="field">
          <legend>To</legend>
          <div className="row">
            {MEMBERS.map(({ email, name }) => (
              <Checkbox
                key={email}
                label={name}
                value={to.includes(email)}
                onChange={(isAsked) => setTo(isAsked ? [...to, email] : to.filter((other) => other !== email))}
              />
            ))}
          </div>
        </fieldset>
        <TextField label="Question" value={text} onChange={setText} rows={2} />
        <p className="row">
          <button type="submit" className="primary">
            Ask
          </button>
          <span className="quiet">
            To ask, the agent needs <code>project.session.start</code>.
          </span>
        </p>
        <Fault error={refusal} label="Not asked" />
      </form>
    </Panel>
  );
}
