import type { EditorState } from '@codemirror/state';
import type { Project } from '../core/types.js';
import { Offsets } from './offsets.js';

/** The file that an editor shows. */
export interface Source {
  project: Project;
  file: string;
}

/** The file's offsets, unless it is missing or not loaded, or the editor has yet to catch up with it. */
export function offsetsOf({ project, file }: Source, state: EditorState): Offsets | undefined {
  const text = project.get(file);
  if (typeof text !== 'string') return undefined;
  const offsets = new Offsets(text, state);
  return offsets.toEditor(text.length) === state.doc.length ? offsets : undefined;
}
