import { type Files, type Location, type NeedsOptions, openProject, type Project } from 'agent-remit';
import { createContext, useContext } from 'react';
import { EditorStates } from '../editor/editor-states';
import type { Choices } from './choices';
import { changedPaths, type Draft } from './draft';
import { Observable, useObserved } from './observable';

let openings = 0;

/** One open project: its files as edited, its files as opened, and the visitor's choices. */
export class Workspace extends Observable {
  /** Tells it from an earlier opening of the same project. */
  readonly key = ++openings;
  readonly id: string;
  readonly name: string;
  readonly project: Project;
  readonly base: Project;
  readonly editors: EditorStates;
  #choices: Choices;
  #revealed: Location | undefined;

  constructor(id: string, { name, base, files, choices }: Draft) {
    super();
    this.id = id;
    this.name = name;
    this.project = openProject(files);
    this.base = openProject(base);
    this.editors = new EditorStates(this.project);
    this.#choices = choices;
    for (const side of [this.project, this.base]) side.subscribe(() => this.changed());
  }

  get choices(): Choices {
    return this.#choices;
  }

  /** The chosen file, or the manifest if that one has gone. */
  get file(): string {
    const { file } = this.#choices;
    return typeof this.project.get(file) === 'string' ? file : this.project.manifestPath;
  }

  /** The chosen agent. If the manifest can be read and lacks it, the default one. */
  get agent(): string | undefined {
    const agents = this.project.agents();
    const { agent } = this.#choices;
    if (agent && (!this.project.readable || agents.some(({ name }) => name === agent))) return agent;
    return (agents.find(({ isDefault }) => isDefault) ?? agents[0])?.name;
  }

  choose(choices: Partial<Choices>): void {
    this.#choices = { ...this.#choices, ...choices };
    this.changed();
  }

  /** Shows a place in the editor, which Edit and Review both have. */
  reveal(location: Location): void {
    this.#revealed = location;
    this.choose({ file: location.file, view: this.#choices.view === 'review' ? 'review' : 'edit' });
  }

  /** The place that the editor was asked to show, once. */
  takeRevealed(): Location | undefined {
    const location = this.#revealed;
    this.#revealed = undefined;
    return location;
  }

  changedPaths(): string[] {
    return changedPaths(this.base.files(), this.project.files());
  }

  /** Whether it has just these files, on both sides. */
  holds({ base, files }: Draft): boolean {
    return changedPaths(this.base.files(), base).length + changedPaths(this.project.files(), files).length === 0;
  }

  /** The files that an answer rests on, and that have not been read. */
  unread(options?: NeedsOptions): string[] {
    return [...new Set([...this.project.needs(options), ...(options?.review ? this.base.needs(options) : [])])];
  }

  /** Gives a file that was not read its text, on both sides, since that is no edit. */
  load(path: string, text: string): void {
    for (const side of [this.base, this.project]) if (side.get(path) === null) side.set(path, text);
  }

  /** Takes over the files of a draft, and keeps the choices. */
  follow({ base, files }: Pick<Draft, 'base' | 'files'>): void {
    assign(this.base, base);
    assign(this.project, files);
  }

  draft(): Draft {
    return { name: this.name, base: this.base.files(), files: this.project.files(), choices: this.#choices };
  }
}

function assign(project: Project, files: Files): void {
  for (const path of changedPaths(project.files(), files)) {
    if (Object.hasOwn(files, path)) project.set(path, files[path] ?? null);
    else project.delete(path);
  }
}

export const WorkspaceContext = createContext<Workspace | undefined>(undefined);

/** The open project. The component renders again after each edit and each choice. */
export function useWorkspace(): Workspace {
  return useObserved(useContext(WorkspaceContext) as Workspace);
}
