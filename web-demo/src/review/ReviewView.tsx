import type { ReviewOptions } from 'agent-remit';
import { useReview } from 'agent-remit/react';
import { Editor } from '../editor/Editor';
import { agentOptions } from '../state/choices';
import { useWorkspace } from '../state/workspace';
import { Fault } from '../ui/Fault';
import { Select } from '../ui/fields';
import { Panel } from '../ui/Panel';
import { Changes } from './Changes';
import { EditedLines } from './EditedLines';
import { Merge, PEOPLE } from './Merge';
import { NoEdits } from './NoEdits';

export function ReviewView() {
  const workspace = useWorkspace();
  const { base, project, file, choices } = workspace;
  const edited = workspace.changedPaths();

  // Whoever merges does so with what they hold before the change.
  const mergers = [...base.agents().map(({ name }) => name), ...PEOPLE.keys()];
  const merger = mergers.includes(choices.merger) ? choices.merger : (mergers[0] as string);
  const role = PEOPLE.get(merger);
  const { ceiling, harness } = agentOptions(choices);
  const actor: ReviewOptions['actor'] = role ? { role } : { agent: merger, ceiling };
  const { value: review, stale, error } = useReview(base, project, { actor, harness });

  const filePicker = (
    <Select
      label="File"
      value={file}
      options={Object.keys(project.files()).filter((path) => project.get(path) !== null)}
      labelOf={(path) => (edited.includes(path) ? `${path} (edited)` : path)}
      onChange={(path) => workspace.choose({ file: path })}
    />
  );
  return (
    <div className="halves review">
      <div className="stack">
        <Fault error={error} />
        {edited.length === 0 && <NoEdits />}
        {edited.length > 0 && review && (
          <>
            <Changes review={review} stale={stale} />
            <Merge review={review} merger={merger} mergers={mergers} />
            <EditedLines paths={edited} />
          </>
        )}
      </div>
      <Panel title="Your version" className="source" aside={filePicker}>
        <Editor />
      </Panel>
    </div>
  );
}
