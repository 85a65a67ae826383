import { useQuery } from '@tanstack/react-query';
import { type AuthoredMessage, joinAuthors, type Kortix } from 'agent-remit/client';
import { useSessionMessageAuthors } from 'agent-remit/client/react';
import type { ReactNode } from 'react';
import { Fault } from '../ui/Fault';

export interface SessionProps {
  client: Kortix;
  projectId: string;
  sessionId: string;
}

/** A session's messages, or `children` while it has none. */
export function Thread({ client, projectId, sessionId, children }: SessionProps & { children?: ReactNode }) {
  const { data: transcript, error } = useQuery({
    queryKey: ['transcript', sessionId],
    queryFn: () => client.session(projectId, sessionId).transcript({ detail: 'full', limit: 500 }),
  });
  const authors = useSessionMessageAuthors(projectId, sessionId, transcript?.message_count ?? 0);
  if (!transcript) return <Fault error={error} />;

  const messages = joinAuthors(transcript, authors.data);
  return (
    <div className="thread" role="log">
      {messages.length === 0 && <p className="empty">{children}</p>}
      {messages.map((message) => (
        <article key={message.id} className={message.author?.kind === 'member' ? 'message personal' : 'message'}>
          <Byline message={message} />
          {message.error ? <Fault error={message.error.message} label="Failed" /> : <p>{message.body}</p>}
        </article>
      ))}
    </div>
  );
}

/** The author is the one in the host's records. A header in the text is no proof, since anyone can type one. */
function Byline({ message: { role, author, header } }: { message: AuthoredMessage }) {
  if (role === 'assistant') return <header>This session's agent</header>;
  if (!author) return <header>Author not known</header>;
  if (author.kind === 'member') {
    return (
      <header>
        {author.name} <small>{author.email}</small>
      </header>
    );
  }
  const asked = header?.to.map(({ name }) => name).join(', ');
  return (
    <header>
      Agent {author.agent} <small>{asked ? `asks ${asked}` : `in “${author.name}”`}</small>
    </header>
  );
}
