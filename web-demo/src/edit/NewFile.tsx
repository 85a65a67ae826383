import { type SubmitEvent, useState } from 'react';
import { attempt } from '../attempt';
import { useWorkspace } from '../state/workspace';
import { Fault } from '../ui/Fault';
import { TextField } from '../ui/fields';

export function NewFile() {
  const workspace = useWorkspace();
  const [path, setPath] = useState('');
  const [fault, setFault] = useState<string>();

  function add(event: SubmitEvent) {
    event.preventDefault();
    const { project } = workspace;
    const file = path.trim();
    const text = project.get(file);
    if (text === null) return setFault(`There is already a \`${file}\`, which this page has not read.`);
    if (text !== undefined) return setFault(`There is already a \`${file}\`.`);
    if (attempt(() => project.set(file, '')).error) {
      return setFault("Give a path from the project's top folder, such as `agents/support.md`.");
    }
    workspace.choose({ file });
    retype('');
  }

  function retype(text: string) {
    setPath(text);
    setFault(undefined);
  }

  return (
    <details className="new-file">
      <summary>New file</summary>
      <form className="stack" onSubmit={add}>
        <TextField label="Path" value={path} onChange={retype} isCode />
        <button type="submit">Add</button>
        <Fault error={fault} />
      </form>
    </details>
  );
}
