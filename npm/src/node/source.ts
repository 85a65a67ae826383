/** Where a project's files are read from. Paths start at the project's root, with `/` between their parts. */
export interface Source {
  paths: string[];
  size(path: string): Promise<number>;
  read(path: string): Promise<Buffer>;
}
