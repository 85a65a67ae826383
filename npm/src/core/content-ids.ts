// `Files` is a plain record, so the ids of its contents travel beside it, where copying and comparing do not see them.
import type { Files } from './types.js';

const IDS = Symbol.for('agent-remit.content-ids');

/** A file's text, and what identifies its contents whether or not they are loaded. */
export interface Content {
  text: string | null;
  id?: string;
  /** The last symbolic link on its path, which may be the path itself. Editing the file does not change that. */
  link?: string;
}

type Contents = ReadonlyMap<string, Content>;

/** Each file with its id, unless it has been given another text since the id was taken. */
export function contentsOf(files: Readonly<Files>): Map<string, Content> {
  const known = (files as { [IDS]?: Contents })[IDS];
  const contents = new Map<string, Content>();
  for (const [path, text] of Object.entries(files)) {
    const content = known?.get(path);
    contents.set(path, content && content.text === text ? content : { text, link: content?.link });
  }
  return contents;
}

export function filesOf(contents: Contents): Files {
  const files = Object.fromEntries(Array.from(contents, ([path, { text }]) => [path, text]));
  const identified = new Map([...contents].filter(([, { id, link }]) => id !== undefined || link !== undefined));
  return identified.size > 0 ? Object.defineProperty(files, IDS, { value: identified }) : files;
}
