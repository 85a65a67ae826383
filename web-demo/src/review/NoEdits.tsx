import { findExample } from '../state/examples';
import { useWorkspace } from '../state/workspace';
import { Panel } from '../ui/Panel';

export function NoEdits() {
  const { id, project } = useWorkspace();
  const edits = (findExample(id)?.change ?? []).flatMap(({ file, find, replace }) => {
    const start = project.get(file)?.indexOf(find) ?? -1;
    return start < 0 ? [] : [{ file, start, end: start + find.length, text: replace }];
  });

  return (
    <Panel title="No edits yet">
      <p>
        Change a grant or a rule. Remit lists what each agent gains and loses, and finds a call that was refused before
        and runs now.
      </p>
      {edits.length > 0 && (
        <p>
          <button type="button" className="primary" onClick={() => project.apply(edits)}>
            Make a change that looks harmless
          </button>
        </p>
      )}
    </Panel>
  );
}
