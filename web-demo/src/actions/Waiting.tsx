import type { ActionRecord } from 'agent-remit/gate';
import { useRef } from 'react';
import { Panel } from '../ui/Panel';
import { Confirmation } from './Confirmation';
import type { Answer } from './desk';

interface Props {
  records: ActionRecord[];
  onAnswer(record: ActionRecord, answer: Answer): void;
}

export function Waiting({ records, onAnswer }: Props) {
  const count = records.filter(({ pending }) => pending).length;
  const summary = useRef<HTMLParagraphElement>(null);

  function answer(record: ActionRecord, given: Answer) {
    // The card is about to go. On the next card's button, a second Enter would approve that one unread.
    summary.current?.focus({ preventScroll: true });
    onAnswer(record, given);
  }

  return (
    <Panel title="Waiting for you">
      <p className="empty" ref={summary} tabIndex={-1} aria-live="polite">
        {count === 0
          ? 'Nothing waits. An action that needs your yes is held here.'
          : `${count} ${count === 1 ? 'action needs' : 'actions need'} your yes.`}
      </p>
      {records.map(
        (record) =>
          record.pending && (
            <Confirmation key={record.id} pending={record.pending} onAnswer={(given) => answer(record, given)} />
          ),
      )}
    </Panel>
  );
}
