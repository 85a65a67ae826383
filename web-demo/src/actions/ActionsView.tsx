import { useEffect, useState } from 'react';
import { useObserved } from '../state/observable';
import { useWorkspace } from '../state/workspace';
import { Fault } from '../ui/Fault';
import { Panel } from '../ui/Panel';
import { Confirmation } from './Confirmation';
import { Desk, modesOf } from './desk';
import { Modes } from './Modes';
import { ProposalForm } from './ProposalForm';
import { Records } from './Records';

export default function ActionsView() {
  const { choices } = useWorkspace();
  const desk = useObserved(useState(() => new Desk(modesOf(choices)))[0]);
  useEffect(() => desk.setModes(modesOf(choices)), [desk, choices]);
  const waiting = desk.records.filter(({ pending }) => pending);

  return (
    <div className="halves">
      <div className="stack">
        <Modes />
        <ProposalForm onPropose={(proposal) => desk.propose(proposal)} />
      </div>
      <div className="stack">
        <Fault error={desk.error} />
        <Panel title="Waiting for you">
          <div className="stack" aria-live="polite">
            {waiting.length === 0 && (
              <p className="empty">Nothing waits. An action that needs your yes is held here.</p>
            )}
            {waiting.map((record) => (
              <Confirmation key={record.id} record={record} onAnswer={(approve) => desk.answer(record, approve)} />
            ))}
          </div>
        </Panel>
        <Records records={desk.records} onUndo={(record) => desk.undo(record)} />
        <Panel title="Simulated accounts">
          {desk.effects.size === 0 && <p className="empty">They are empty. What an action makes appears here.</p>}
          <ul className="entries">
            {[...desk.effects].map(([key, effect]) => (
              <li key={key}>{effect}</li>
            ))}
          </ul>
        </Panel>
      </div>
    </div>
  );
}
