/** Where a project's files are read from. Paths start at the project's root, with `/` between their parts. */
export interface Source {
  paths: string[];
  size(path: string): Promise<number>;
  /** The bytes of each file, by its path. */
  read(paths: string[]): Promise<Map<string, Buffer>>;
}
