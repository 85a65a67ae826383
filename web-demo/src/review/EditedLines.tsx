import { useWorkspace } from '../state/workspace';
import { Panel } from '../ui/Panel';
import { lineChanges } from './line-changes';

const MOST_SHOWN = 40;

export function EditedLines({ paths }: { paths: string[] }) {
  const workspace = useWorkspace();

  function discard() {
    const base = workspace.base.files();
    if (confirm('Discard your edits to this project?')) workspace.follow({ base, files: base });
  }

  function accept() {
    const files = workspace.project.files();
    workspace.follow({ base: files, files });
  }

  return (
    <Panel title="Edited lines">
      {paths.map((path) => (
        <FileLines key={path} path={path} before={workspace.base.get(path)} after={workspace.project.get(path)} />
      ))}
      <p className="row">
        <button type="button" onClick={accept}>
          Compare with this from now on
        </button>
        <button type="button" onClick={discard}>
          Discard the edits
        </button>
      </p>
    </Panel>
  );
}

interface FileLinesProps {
  path: string;
  before?: string | null;
  after?: string | null;
  most?: number;
}

export function FileLines({ path, before, after, most = MOST_SHOWN }: FileLinesProps) {
  const changes = lineChanges(before ?? undefined, after ?? undefined);
  return (
    <div className="lines">
      <h4 className="quiet">{path}</h4>
      {changes.slice(0, most).map(({ isAdded, number, text }) => {
        const Line = isAdded ? 'ins' : 'del';
        return (
          <Line key={`${isAdded} ${number}`}>
            <span>{number}</span>
            <span>{isAdded ? '+' : '−'}</span>
            <span>{text}</span>
          </Line>
        );
      })}
      {changes.length > most && <p className="quiet">And {changes.length - most} more.</p>}
    </div>
  );
}
