import type { Diagnostic } from 'agent-remit';
import { useWorkspace } from '../state/workspace';
import { counted } from '../ui/words';
import { NewFile } from './NewFile';

export function FileList({ diagnostics }: { diagnostics: Diagnostic[] }) {
  const workspace = useWorkspace();
  const { project, file: shown } = workspace;
  const files = project.files();
  const manifest = project.manifestPath;
  const loaded = Object.keys(files).filter((path) => files[path] !== null);
  const paths = [manifest, ...loaded.filter((path) => path !== manifest).sort()];
  const unread = Object.keys(files).length - loaded.length;
  const edited = new Set(workspace.changedPaths());

  return (
    <nav className="files" aria-label="Files">
      <ul>
        {paths.map((path) => {
          const problems = diagnostics.filter(({ file, severity }) => file === path && severity !== 'hint').length;
          const remarks = [edited.has(path) && 'edited', problems > 0 && counted(problems, 'problem')].filter(Boolean);
          const cut = path.lastIndexOf('/') + 1;
          return (
            <li key={path}>
              <button type="button" aria-current={path === shown} onClick={() => workspace.choose({ file: path })}>
                <span className="folder">{path.slice(0, cut)}</span>
                {path.slice(cut)}
                {remarks.length > 0 && <small> {remarks.join(', ')}</small>}
              </button>
            </li>
          );
        })}
      </ul>
      {unread > 0 && <p className="quiet">{counted(unread, 'other file')} not read</p>}
      <NewFile />
    </nav>
  );
}
