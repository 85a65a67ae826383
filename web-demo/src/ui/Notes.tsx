import { Prose } from './Prose';

/** What else the reader of an answer should know. If it is not certain, they say why, and stand out. */
export function Notes({ of: { certain, notes } }: { of: { certain: boolean; notes: string[] } }) {
  if (notes.length === 0) return null;
  return (
    <ul className={certain ? 'notes' : 'notes doubts'}>
      {[...new Set(notes)].map((note) => (
        <li key={note}>
          <Prose text={note} />
        </li>
      ))}
    </ul>
  );
}
