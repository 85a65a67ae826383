import { type SubmitEvent, useState } from 'react';
import { useWorkspace } from '../state/workspace';
import { Fault } from '../ui/Fault';
import { TextField } from '../ui/fields';

export function NewFile() {
  const workspace = useWorkspace();
  const [path, setPath] = useState('');
  const [error, setError] = useState<unknown>();

  function add(event: SubmitEvent) {
    event.preventDefault();
    const file = path.trim();
    try {
      if (workspace.project.get(file) !== undefined) throw new Error(`There is already a \`${file}\`.`);
      workspace.project.set(file, '');
      workspace.choose({ file });
      setPath('');
      setError(undefined);
    } catch (thrown) {
      setError(thrown);
    }
  }

  return (
    <details className="new-file">
      <summary>New file</summary>
      <form className="stack" onSubmit={add}>
        <TextField label="Path" value={path} onChange={setPath} isCode />
        <button type="submit">Add</button>
        <Fault error={error} />
      </form>
    </details>
  );
}
