import { type ChangeEvent, useRef } from 'react';
import { EXAMPLES, findExample } from '../state/examples';
import type { Library } from '../state/library';
import { useWorkspace } from '../state/workspace';

export function ProjectMenu({ library }: { library: Library }) {
  const workspace = useWorkspace();
  const picker = useRef<HTMLInputElement>(null);

  function openFolder({ currentTarget }: ChangeEvent<HTMLInputElement>) {
    library.openFolder([...(currentTarget.files ?? [])]);
    // So that the same folder can be picked again.
    currentTarget.value = '';
  }

  function forget() {
    if (workspace.changedPaths().length === 0 || confirm('Discard your edits to this project?')) library.forget();
  }

  return (
    <div className="project-menu">
      <select aria-label="Project" value={workspace.id} onChange={(event) => library.select(event.target.value)}>
        <Group label="Examples" projects={EXAMPLES} />
        <Group label="Your folders and links" projects={library.own} />
      </select>
      <button type="button" onClick={() => picker.current?.click()}>
        Open a folder
      </button>
      <input ref={picker} type="file" hidden onChange={openFolder} {...{ webkitdirectory: '' }} />
      <button type="button" onClick={forget}>
        {findExample(workspace.id) ? 'Reset' : 'Close'}
      </button>
      <button type="button" onClick={() => library.share()}>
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
