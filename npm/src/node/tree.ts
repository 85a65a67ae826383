export type Kind = 'file' | 'link' | 'submodule';

/** A repository's files, on disk or at a commit. Paths start at its top, with `/` between their parts. */
export interface Tree {
  /** The project's folder. A folder is empty for the top, and otherwise ends in a slash. */
  prefix: string;
  /** Everything in a folder, at any depth. The other methods take only paths that this has given. */
  list(folder: string): Promise<Map<string, Kind>>;
  /** Where each symbolic link points, as written. */
  targets(links: string[]): Promise<Map<string, string>>;
  /** Git's object id of each file and submodule. One that cannot be read has none. */
  ids(paths: string[]): Promise<Map<string, string>>;
  /** The bytes of each file, or why it has none. */
  read(paths: string[], mostBytes: number): Promise<Map<string, Bytes>>;
}

export type Bytes = Buffer | 'too-large' | Error;
