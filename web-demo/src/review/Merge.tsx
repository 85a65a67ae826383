import type { Review, Verdict } from 'agent-remit';
import { Mark } from '../ui/Mark';
import { Notes } from '../ui/Notes';
import { Panel } from '../ui/Panel';
import { PlaceLink } from '../ui/PlaceLink';
import { Prose } from '../ui/Prose';
import { listed } from '../ui/words';
import { MergerChoice } from './review-choices';

export function Merge({ review: { requires, merge } }: { review: Review }) {
  return (
    <Panel title="May it be merged?">
      <MergerChoice />
      {merge && <Answer merge={merge} />}
      {requires.length > 0 && (
        <p className="quiet">
          Besides the right to merge, it takes <Prose text={listed(requires)} />.
        </p>
      )}
    </Panel>
  );
}

function Answer({ merge: { allowed, certain, message, code, source, remedy, notes } }: { merge: Verdict }) {
  const word = allowed ? 'Yes' : 'No';
  // Kortix's own sentence names a path in the parsed document, where a line says more.
  const isInvalid = code === 'MANIFEST_INVALID';
  return (
    <>
      <p className="outcome" role="status">
        {certain ? <Mark tone={allowed ? 'good' : 'bad'}>{word}</Mark> : <Mark tone="doubt">{word}?</Mark>}
        <span>
          {!certain && 'Not certain. '}
          <Prose text={isInvalid ? 'Kortix does not merge a manifest that has an error.' : message} />{' '}
          {isInvalid && <PlaceLink to={source} />} {code && <code className="tag">{code}</code>}
        </span>
      </p>
      <Notes of={{ certain, notes: remedy ? [remedy, ...notes] : notes }} />
    </>
  );
}
