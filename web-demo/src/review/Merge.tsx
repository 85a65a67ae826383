import type { Review } from 'agent-remit';
import { useWorkspace } from '../state/workspace';
import { Select } from '../ui/fields';
import { Mark } from '../ui/Mark';
import { Notes } from '../ui/Notes';
import { Panel } from '../ui/Panel';
import { Prose } from '../ui/Prose';

/** Their names have a space, which no agent's can. */
export const PEOPLE = new Map<string, 'manager' | 'member'>([
  ['a manager', 'manager'],
  ['a member', 'member'],
]);

export function Merge({ review, merger, mergers }: { review: Review; merger: string; mergers: string[] }) {
  const workspace = useWorkspace();
  const { requires, merge } = review;
  const picker = (
    <Select
      label="Merged by"
      value={merger}
      options={mergers}
      onChange={(name) => workspace.choose({ merger: name })}
    />
  );

  return (
    <Panel title="May it be merged?" aside={picker}>
      {merge && (
        <>
          <p className="outcome" role="status">
            <Mark tone={merge.allowed ? 'good' : 'bad'}>{merge.allowed ? 'Yes' : 'No'}</Mark>
            <span>
              <Prose text={merge.message} /> {merge.code && <code className="tag">{merge.code}</code>}
            </span>
          </p>
          <Notes of={{ ...merge, notes: merge.remedy ? [merge.remedy, ...merge.notes] : merge.notes }} />
        </>
      )}
      {requires.length > 0 && (
        <p className="quiet">
          Besides the right to merge, it takes <Prose text={requires.map((name) => `\`${name}\``).join(', ')} />.
        </p>
      )}
    </Panel>
  );
}
