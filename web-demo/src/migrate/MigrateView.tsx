import type { Migration, ReviewChange } from 'agent-remit';
import { attempt } from '../attempt';
import { ChangeList } from '../review/Changes';
import { FileLines } from '../review/EditedLines';
import { changedPaths } from '../state/draft';
import { useWorkspace } from '../state/workspace';
import { Fault } from '../ui/Fault';
import { Mark } from '../ui/Mark';
import { Notes } from '../ui/Notes';
import { Panel } from '../ui/Panel';
import { Unread } from '../ui/Unread';

const MOST_LINES = 400;

export function MigrateView() {
  const workspace = useWorkspace();
  const { value: migration, error } = attempt(() => workspace.project.migrate());
  const before = workspace.project.files();
  const paths = migration ? changedPaths(before, migration.files) : [];

  if (!migration || paths.length === 0) {
    return (
      <Panel title={migration ? 'Nothing to migrate' : 'It cannot be migrated yet'}>
        <Unread paths={workspace.unread({ review: true })} />
        {(error as Error | undefined)?.message.split('\n- ').map((line, at) => (
          <Fault key={line} error={line} label={at === 0 ? 'Refused' : 'Cause'} />
        ))}
        {migration && <p>This project is in the current format. To try a migration, choose an older one above.</p>}
      </Panel>
    );
  }

  function apply({ files, manifest }: Migration) {
    workspace.follow({ base: workspace.base.files(), files });
    workspace.choose({ file: manifest, view: 'edit' });
  }

  return (
    <div className="halves">
      <div className="stack">
        <Panel title="The proof" aside={<Verdict {...migration} />}>
          <Unread paths={workspace.unread({ review: true })} />
          {migration.differences.length > 0 && <p className="quiet">What the migration cannot keep:</p>}
          {/* Their places are in files that the editor does not have yet. */}
          <ChangeList changes={migration.differences.map(({ file, range, ...change }): ReviewChange => change)} />
          <Notes of={{ certain: true, notes: migration.notes }} />
          <p>
            <button type="button" className="primary" onClick={() => apply(migration)}>
              Migrate the project
            </button>
          </p>
        </Panel>
        <Panel title="If you do not migrate">
          <p className="quiet">
            Today's Kortix converts the project by itself, and changes{' '}
            {migration.unmigrated.length > 0 ? 'this:' : "no agent's access."}
          </p>
          <ChangeList changes={migration.unmigrated} />
        </Panel>
      </div>
      <Panel title="The diff">
        {paths.map((path) => (
          <FileLines key={path} path={path} before={before[path]} after={migration.files[path]} most={MOST_LINES} />
        ))}
      </Panel>
    </div>
  );
}

function Verdict({ equal, differences }: Migration) {
  const isNarrower = differences.every(({ direction }) => direction === 'narrower');
  return (
    <p role="status">
      <Mark tone={equal || isNarrower ? 'good' : 'doubt'}>
        {equal ? 'The same access on pi' : isNarrower ? 'No agent gains anything' : 'Access differs'}
      </Mark>
    </p>
  );
}
