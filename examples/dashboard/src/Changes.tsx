import type { ReviewChange } from 'agent-remit';

const LABELS = { wider: 'Newly allows', unknown: 'May allow more', narrower: 'Takes away', neutral: 'Also changes' };

export function Changes({ changes }: { changes: ReviewChange[] }) {
  if (changes.length === 0) return <p>No agent's access changes.</p>;
  return (
    <ul className="changes" aria-label="What this changes">
      {changes.map(({ agent, direction, message }) => (
        <li key={`${agent} ${message}`} className={direction}>
          <b>
            {LABELS[direction]}
            {agent && ` · ${agent}`}
          </b>{' '}
          <Message text={message} />
        </li>
      ))}
    </ul>
  );
}

/** Remit's messages are plain text, with code in backticks. */
export function Message({ text }: { text: string }) {
  const parts = Array.from(text.matchAll(/`([^`]+)`|`|[^`]+/g));
  return parts.map(({ 0: part, 1: code, index }) => (code ? <code key={index}>{code}</code> : part));
}
