// Taking a project to the current format.
import type { MigrationReport } from '../generated/core.js';
import { editedTexts } from './apply-edits.js';
import { filesOf } from './content-ids.js';
import type { Handle } from './handle.js';
import type { Files } from './types.js';

export interface Migration extends Omit<MigrationReport, 'edits' | 'deleted'> {
  /** The whole project in the current format. Deleted files are left out. */
  files: Files;
}

export function migrate(handle: Handle): Migration {
  const { edits, deleted, ...proof } = handle.call((glue, id) => glue.migrate(id));
  const contents = new Map(handle.contents);
  for (const [path, text] of editedTexts((path) => contents.get(path)?.text, edits)) contents.set(path, { text });
  for (const path of deleted) contents.delete(path);
  return { files: filesOf(contents), ...proof };
}
