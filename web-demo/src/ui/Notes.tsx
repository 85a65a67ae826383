import type { Sure } from 'agent-remit';
import { Mark } from './Mark';
import { Prose } from './Prose';

/** How far an answer can be trusted. */
export function Notes({ of: { certain, notes }, stale = false }: { of: Sure; stale?: boolean }) {
  if (certain && !stale && notes.length === 0) return null;
  return (
    <ul className="notes">
      {stale && (
        <li>
          <Mark tone="caution">Stale</Mark> The text cannot be read now, so this is the last good answer.
        </li>
      )}
      {!certain && (
        <li>
          <Mark tone="plain">Not certain</Mark>
        </li>
      )}
      {[...new Set(notes)].map((note) => (
        <li key={note}>
          <Prose text={note} />
        </li>
      ))}
    </ul>
  );
}
