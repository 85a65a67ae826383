import { useReview } from 'agent-remit/react';
import { Editor } from '../editor/Editor';
import { RuleResults } from '../rules/RuleList';
import { useWorkspace } from '../state/workspace';
import { Fault } from '../ui/Fault';
import { Select } from '../ui/fields';
import { Panel } from '../ui/Panel';
import { Changes } from './Changes';
import { EditedLines } from './EditedLines';
import { Merge } from './Merge';
import { NoEdits } from './NoEdits';
import { HarnessChoice, reviewOptions } from './review-choices';

export function ReviewView() {
  const workspace = useWorkspace();
  const { base, project, file } = workspace;
  const edited = workspace.changedPaths();
  const { value: review, error } = useReview(base, project, reviewOptions(workspace));

  const failing = review?.rules.filter(({ status }) => status !== 'holds') ?? [];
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
        <HarnessChoice />
        <Fault error={error} />
        {edited.length === 0 && <NoEdits />}
        {edited.length > 0 && review && (
          <>
            <Changes review={review} unread={workspace.unread({ review: true })} />
            {failing.length > 0 && (
              <Panel title="Team rules that fail">
                <RuleResults rules={failing} />
              </Panel>
            )}
            <Merge review={review} />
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
