import type { Kortix } from 'agent-remit/client';
import { useAskedYou } from 'agent-remit/client/react';
import { Fault } from '../ui/Fault';
import { Mark } from '../ui/Mark';
import { Composer } from './Composer';
import { SessionControls } from './SessionControls';
import { Thread } from './Thread';

interface Props {
  client: Kortix;
  projectId: string;
  /** The conversation to show, if this person is in it. */
  chosen: string | undefined;
  onChoose(sessionId: string): void;
}

export function AskedYou({ client, projectId, chosen, onChoose }: Props) {
  const { data: conversations, error } = useAskedYou(projectId);
  const sessionId = (conversations?.find(({ session_id }) => session_id === chosen) ?? conversations?.[0])?.session_id;

  if (!conversations) return <Fault error={error} />;
  if (sessionId === undefined) {
    return (
      <p className="empty">Nobody has asked this person anything. A question appears here for those it is put to.</p>
    );
  }
  const session = { client, projectId, sessionId };
  return (
    <>
      <ul className="conversations">
        {conversations.map(({ session_id, name, waiting }) => (
          <li key={session_id}>
            <button type="button" aria-current={session_id === sessionId} onClick={() => onChoose(session_id)}>
              <span>{name}</span>
              <Mark tone={waiting ? 'waiting' : 'good'}>{waiting ? 'Waits for you' : 'Answered'}</Mark>
            </button>
          </li>
        ))}
      </ul>
      <div key={sessionId} className="stack">
        <Thread {...session} />
        {/* An answered conversation moves down the list, and should stay open. */}
        <Composer {...session} onSend={() => onChoose(sessionId)} />
        <SessionControls {...session} />
      </div>
    </>
  );
}
