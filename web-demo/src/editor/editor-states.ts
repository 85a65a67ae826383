import type { EditorState } from '@codemirror/state';
import type { Project } from 'agent-remit';
import { createState } from './setup';

/**
 * Each file's cursor and undo history. A file has them from when it is first read, so that a fix or a tick can be undone
 * even if it was made before the file was ever shown.
 */
export class EditorStates {
  readonly #project: Project;
  readonly #states = new Map<string, EditorState>();

  constructor(project: Project) {
    this.#project = project;
    this.#addNewFiles();
    project.subscribe(() => this.#addNewFiles());
  }

  of(file: string): EditorState {
    const kept = typeof this.#project.get(file) === 'string' ? this.#states.get(file) : undefined;
    return kept ?? createState(this.#project, file);
  }

  keep(file: string, state: EditorState): void {
    this.#states.set(file, state);
  }

  #addNewFiles(): void {
    for (const [file, text] of Object.entries(this.#project.files())) {
      if (text !== null && !this.#states.has(file)) this.keep(file, createState(this.#project, file));
    }
  }
}
