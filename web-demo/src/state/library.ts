import { type Draft, DraftError, readDraft, writeDraft } from './draft';
import { draftOf, FIRST_EXAMPLE, findExample } from './examples';
import { Folder } from './folder';
import { isLink, readLink, writeLink } from './link';
import { Observable } from './observable';
import * as storage from './storage';
import { Workspace } from './workspace';

const SAVE_DELAY_MS = 300;

export interface Notice {
  isFault: boolean;
  text: string;
  /** An address for the visitor to copy. */
  link?: string;
}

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

  /** Forgets the open project. An example is then as it first was. */
  forget(): void {
    const { id } = this.current;
    this.#opened.delete(id);
    this.#unsaved.delete(this.current);
    storage.remove(id);
    this.select(id);
  }

  async openFolder(picked: readonly File[]): Promise<void> {
    const fail = (error: unknown) => this.#fail('The folder could not be read', error, String(error));
    try {
      const folder = new Folder(picked);
      const { project, base } = this.#add(await folder.draft());
      project.subscribe(() => folder.supply(project, base).catch(fail));
    } catch (error) {
      fail(error);
    }
  }

  async share(): Promise<void> {
    try {
      const link = new URL(await writeLink(this.current.draft()), location.href).href;
      this.tell({ isFault: false, text: 'This link holds the files and your choices.', link });
    } catch (error) {
      this.#fail('This project cannot be shared', error, String(error));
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
      const json = writeDraft(draft);
      const same = [...this.#opened.values()].find((workspace) => writeDraft(workspace.draft()) === json);
      if (same) this.#show(same);
      else this.#add(draft);
    } catch (error) {
      this.#fail('The link could not be opened', error, 'it is damaged or cut short');
    }
  }

  #add(draft: Draft): Workspace {
    const workspace = this.#open(`own-${Date.now()}`, draft);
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

  #fail(what: string, error: unknown, otherwise: string): void {
    this.tell({ isFault: true, text: `${what}, because ${error instanceof DraftError ? error.message : otherwise}.` });
  }
}
