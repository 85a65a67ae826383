import { type MouseEvent, useEffect, useState } from 'react';
import { useObserved } from '../state/observable';
import { useWorkspace } from '../state/workspace';
import { Fault } from '../ui/Fault';
import { Panel } from '../ui/Panel';
import { Desk, modesOf } from './desk';
import { Modes } from './Modes';
import { ProposalForm } from './ProposalForm';
import { Records } from './Records';
import { IsResting } from './StepButton';
import { Waiting } from './Waiting';

export default function ActionsView() {
  const { choices } = useWorkspace();
  const desk = useObserved(useState(() => new Desk(modesOf(choices)))[0]);
  useEffect(() => desk.setModes(modesOf(choices)), [desk, choices]);

  /** The rest of a double click must not focus, select or unfold whatever has moved under the pointer. */
  function dropSecondClick(event: MouseEvent) {
    if (desk.isResting && event.detail > 1) event.preventDefault();
  }

  return (
    <IsResting value={desk.isResting}>
      <div
        className="halves"
        onMouseDownCapture={dropSecondClick}
        onClickCapture={dropSecondClick}
        onChangeCapture={() => desk.dismissProblem()}
      >
        <div className="stack">
          <Modes />
          <ProposalForm onPropose={(proposal) => desk.propose(proposal)} />
        </div>
        <div className="stack">
          <Fault error={desk.problem} />
          <Waiting records={desk.records} onAnswer={(record, answer) => desk.answer(record, answer)} />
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
    </IsResting>
  );
}
