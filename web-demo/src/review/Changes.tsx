import type { Action, Review, ReviewChange } from 'agent-remit';
import { ActionMark, Mark, type Tone } from '../ui/Mark';
import { Panel } from '../ui/Panel';
import { PlaceLink } from '../ui/PlaceLink';
import { Prose } from '../ui/Prose';
import { Unread } from '../ui/Unread';
import { capitalised } from '../ui/words';

/** In the order that a reviewer should read them. */
const TONES: Record<ReviewChange['direction'], Tone> = {
  wider: 'up',
  unknown: 'doubt',
  narrower: 'down',
  neutral: 'plain',
};

export function Changes({ review: { wider, changes }, unread }: { review: Review; unread: string[] }) {
  const isProved = changes.some(({ direction }) => direction === 'wider');
  const verdict = (
    <p role="status">
      {wider ? (
        <Mark tone={isProved ? 'up' : 'doubt'}>{isProved ? 'Access widens' : 'Access may widen'}</Mark>
      ) : (
        <Mark tone="good">No agent gains anything</Mark>
      )}
    </p>
  );
  return (
    <Panel title="What changes" aside={verdict}>
      <Unread paths={unread} />
      {changes.length === 0 && <p className="quiet">The text differs, and its meaning does not.</p>}
      <ChangeList changes={changes} />
    </Panel>
  );
}

export function ChangeList({ changes }: { changes: ReviewChange[] }) {
  const ordered = Object.keys(TONES).flatMap((wanted) => changes.filter(({ direction }) => direction === wanted));
  return (
    <ul className="entries changes">
      {ordered.map((change, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a change has no identity from one review to the next
        <Change key={index} change={change} />
      ))}
    </ul>
  );
}

function Change({ change: { agent, direction, message, file, range, example, call } }: { change: ReviewChange }) {
  return (
    <li>
      <Mark tone={TONES[direction]}>{capitalised(direction)}</Mark>
      <div>
        <p>
          <strong>{agent ?? 'The project'}:</strong> <Prose text={message} />{' '}
          {file && range && <PlaceLink to={{ file, range }} />}
        </p>
        {example && <Example {...example} text={`${example.tool} ${example.input}`} />}
        {call && <Example {...call} text={`${call.connector}.${call.tool} ${JSON.stringify(call.args)}`} />}
      </div>
    </li>
  );
}

function Example({ text, before, after }: { text: string; before: Action; after: Action }) {
  return (
    <p className="example">
      <code>{text}</code>
      <span>
        was <ActionMark action={before} />, is now <ActionMark action={after} />
      </span>
    </p>
  );
}
