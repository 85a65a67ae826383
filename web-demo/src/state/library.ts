import { createContext, useContext } from 'react';
import { changedPaths, type Draft, DraftError, readDraft, writeDraft } from './draft';
import { draftOf, EXAMPLES, FIRST_EXAMPLE, findExample } from './examples';
import { Folder } from './folder';
import { isLink, readLink } from './link';
import { Observable } from './observable';
import { readText } from './read-text';
import * as storage from './storage';
import { Workspace } from './workspace';

const SAVE_DELAY_MS = 300;
const FROM_A_LINK = ', from a link';

/** A fault to report, or the bar that offers a link to the open project. */
export type Notice = { kind: 'fault'; text: string } | { kind: 'share' };

/** The projects that this browser holds, and which one is open. Opening another never costs an edit. */
export class Library extends Observable {
  notice: Notice | undefined;
  current: Workspace;
  readonly #opened = new Map<string, Workspace>();
  readonly #unsaved = new Set<Workspace>();

  constructor() {
    super();
    for (const id of storage.storedIds().sort()) this.#restore(id);
    this.current = this.#find(storage.lastOpened() ?? '');
  }

  /** Opens the link that the page was loaded with, and from then on follows the address and the other tabs. */
  async start(): Promise<void> {
    addEventListener('hashchange', () => this.#openLink());
    addEventListener('storage', (event) => this.#followOtherTab(event));
    addEventListener('pagehide', () => this.#save());
    document.addEventListener('visibilitychange', () => this.#save());
    await this.#openLink();
  }

  /** The folders and links that have been opened. */
  get own(): Workspace[] {
    return [...this.#opened.values()].filter(({ id }) => !findExample(id));
  }

  select(id: string): void {
    const next = this.#find(id);
    next.choose({ view: this.current.choices.view });
    this.#show(next);
  }

  /** Whether `forget` would lose nothing: the open project is an example, with the files that it came with. */
  get isUntouched(): boolean {
    const example = findExample(this.current.id);
    return example !== undefined && changedPaths(draftOf(example).files, this.current.project.files()).length === 0;
  }

  /** Forgets the open project. An example is then as it first was. */
  forget(): void {
    const { id } = this.current;
    this.#opened.delete(id);
    this.#unsaved.delete(this.current);
    storage.remove(id);
    this.select(id);
  }

  async openFolder(picked: readonly File[]): Promise<void> {
    try {
      const folder = new Folder(picked);
      this.#readAsNeeded(this.#add(await folder.draft()), folder);
    } catch (error) {
      this.#fail('The folder could not be read', error);
    }
  }

  /** Reads what the open project lacks from a folder, as after a reload. It keeps every edit. */
  async reopenFolder(picked: readonly File[]): Promise<void> {
    const workspace = this.current;
    try {
      const folder = new Folder(picked);
      folder.checkHolds(workspace.base);
      this.#readAsNeeded(workspace, folder);
      await folder.supply(workspace.base, workspace.project);
      const [lacking] = workspace.unread({ review: true }).filter((path) => !folder.lists(path));
      if (lacking !== undefined) throw new DraftError(`it has no \`${lacking}\``);
      this.tell(undefined);
    } catch (error) {
      this.#fail('The folder did not complete the project', error);
    }
  }

  /** Reads one file that the open project lists and has not read. */
  async loadFile(path: string, file: File): Promise<void> {
    const workspace = this.current;
    try {
      if (file.name !== path.split('/').at(-1)) throw new DraftError(`\`${file.name}\` is not \`${path}\``);
      workspace.load(path, await readText(file, path));
      this.tell(undefined);
    } catch (error) {
      this.#fail('The file was not read', error);
    }
  }

  tell(notice: Notice | undefined): void {
    this.notice = notice;
    this.changed();
  }

  async #openLink(): Promise<void> {
    const { hash, pathname, search } = location;
    if (!isLink(hash)) return;
    // Once opened it is an ordinary project, and a reload must show the edits to it.
    history.replaceState(null, '', pathname + search);
    try {
      const draft = await readLink(hash);
      const same = [...this.#opened.values()].find((workspace) => workspace.holds(draft));
      same?.choose(draft.choices);
      if (same) this.#show(same);
      else this.#add({ ...draft, name: draft.name.split(FROM_A_LINK)[0] + FROM_A_LINK });
    } catch (error) {
      this.#fail('The link could not be opened', error, 'it is damaged or cut short');
    }
  }

  #readAsNeeded({ base, project }: Workspace, folder: Folder): void {
    project.subscribe(() =>
      folder.supply(base, project).catch((error) => this.#fail('The folder could not be read', error)),
    );
  }

  #add(draft: Draft): Workspace {
    const taken = [...EXAMPLES, ...this.own].map(({ name }) => name);
    let { name } = draft;
    for (let count = 2; taken.includes(name); count += 1) name = `${draft.name} (${count})`;
    const workspace = this.#open(`own-${Date.now()}`, { ...draft, name });
    this.#show(workspace);
    this.#unsaved.add(workspace);
    this.#save();
    return workspace;
  }

  #show(workspace: Workspace): void {
    this.current = workspace;
    storage.setLastOpened(workspace.id);
    this.tell(undefined);
  }

  #find(id: string): Workspace {
    const example = findExample(id) ?? FIRST_EXAMPLE;
    return this.#opened.get(id) ?? this.#opened.get(example.id) ?? this.#open(example.id, draftOf(example));
  }

  #open(id: string, draft: Draft): Workspace {
    const workspace = new Workspace(id, draft);
    this.#opened.set(id, workspace);
    workspace.subscribe(() => {
      if (this.#unsaved.size === 0) setTimeout(() => this.#save(), SAVE_DELAY_MS);
      this.#unsaved.add(workspace);
    });
    return workspace;
  }

  #restore(id: string): void {
    const json = storage.load(id);
    if (json === undefined) return;
    try {
      const draft = readDraft(json);
      const workspace = this.#opened.get(id) ?? this.#open(id, draft);
      workspace.follow(draft);
      this.#unsaved.delete(workspace);
    } catch (error) {
      storage.setAside(id, json);
      this.#fail('A saved project was set aside', error, 'it is damaged');
    }
  }

  #followOtherTab({ key }: StorageEvent): void {
    const id = storage.storedIds().find((stored) => storage.keyOf(stored) === key);
    if (id === undefined) return;
    this.#restore(id);
    this.changed();
  }

  #save(): void {
    for (const workspace of this.#unsaved) {
      try {
        storage.save(workspace.id, writeDraft(workspace.draft()));
      } catch (error) {
        this.#fail('Your edits will not survive a reload', error, "this browser's storage is full or turned off");
      }
    }
    this.#unsaved.clear();
  }

  #fail(what: string, error: unknown, otherwise = String(error)): void {
    this.tell({ kind: 'fault', text: `${what}, because ${error instanceof DraftError ? error.message : otherwise}.` });
  }
}

export const LibraryContext = createContext<Library | undefined>(undefined);

export function useLibrary(): Library {
  return useContext(LibraryContext) as Library;
}
