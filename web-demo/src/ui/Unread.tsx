import { useLibrary } from '../state/library';
import { FilePicker } from './FilePicker';

const MOST_SHOWN = 5;

/** Files that an answer needs and that were never read, with two ways to read them. */
export function Unread({ paths }: { paths: string[] }) {
  const library = useLibrary();
  if (paths.length === 0) return null;
  return (
    <div className="doubts stack">
      <p>
        This page has not read {paths.length === 1 ? 'a file' : `${paths.length} files`} that the answer depends on. It
        cannot reach your disk after a reload, or from a link. Your edits are kept.
      </p>
      <p className="row">
        <FilePicker isFolder onPick={(files) => library.reopenFolder(files)}>
          Choose the project's folder
        </FilePicker>
        {paths.slice(0, MOST_SHOWN).map((path) => (
          <FilePicker key={path} onPick={([file]) => library.loadFile(path, file)}>
            Choose <code>{path}</code>
          </FilePicker>
        ))}
      </p>
    </div>
  );
}
