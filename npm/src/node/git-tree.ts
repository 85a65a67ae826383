import { RemitError } from '../error.js';
import { gitLine, gitRecords, placeInRepository } from './git.js';
import { addEntry, type GitEntry, readBlobs, readLinks } from './git-objects.js';
import type { Tree } from './tree.js';

/** The repository that holds `dir`, as it is at `ref`. */
export async function gitTree(dir: string, ref: string): Promise<Tree> {
  const [{ top, prefix }, tree] = await Promise.all([
    placeInRepository(dir),
    gitLine(dir, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{tree}`]),
  ]);
  if (!tree) {
    const message = `git knows no \`${ref}\`. A shallow clone must fetch it first: in GitHub Actions, give \`actions/checkout\` \`fetch-depth: 0\`.`;
    throw new RemitError('unknown-ref', message);
  }
  let entries = new Map<string, GitEntry>();
  return {
    prefix,
    async list(folder) {
      entries = new Map();
      const chosen = folder === '' ? [] : [`:(literal)${folder}`];
      for (const record of await gitRecords(top, ['ls-tree', '-r', '-z', tree, '--', ...chosen])) {
        // As in `100644 blob <id>\t<path>`.
        const tab = record.indexOf('\t');
        addEntry(entries, record.slice(tab + 1), record.slice(0, 6), record.slice(record.indexOf(' ', 7) + 1, tab));
      }
      return new Map(Array.from(entries, ([path, { kind }]) => [path, kind]));
    },
    targets: (links) => readLinks(top, entries, links),
    ids: async () => new Map(Array.from(entries, ([path, { id }]) => [path, id])),
    read: (paths, mostBytes) => readBlobs(top, entries, paths, mostBytes),
  };
}
