import { EXAMPLES, findExample } from '../state/examples';
import { useLibrary } from '../state/library';
import { useWorkspace } from '../state/workspace';
import { FilePicker } from '../ui/FilePicker';

export function ProjectMenu() {
  const library = useLibrary();
  const workspace = useWorkspace();
  const isExample = findExample(workspace.id) !== undefined;

  function forget() {
    const question = isExample
      ? 'Reset this example? Your edits to it will be lost.'
      : `Close “${workspace.name}”? This browser will forget it, with any edits that you have not downloaded.`;
    if (library.isUntouched || confirm(question)) library.forget();
  }

  return (
    <div className="project-menu">
      <select aria-label="Project" value={workspace.id} onChange={(event) => library.select(event.target.value)}>
        <Group label="Examples" projects={EXAMPLES} />
        <Group label="Your folders and links" projects={library.own} />
      </select>
      <FilePicker isFolder onPick={(files) => library.openFolder(files)}>
        Open a folder
      </FilePicker>
      <button type="button" onClick={forget}>
        {isExample ? 'Reset' : 'Close'}
      </button>
      <button type="button" onClick={() => library.tell({ kind: 'share' })}>
        Share
      </button>
    </div>
  );
}

function Group({ label, projects }: { label: string; projects: { id: string; name: string }[] }) {
  if (projects.length === 0) return null;
  return (
    <optgroup label={label}>
      {projects.map(({ id, name }) => (
        <option key={id} value={id}>
          {name}
        </option>
      ))}
    </optgroup>
  );
}
