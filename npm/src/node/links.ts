// A symbolic link stands for its target. Links are followed in the list of files and never on disk, so a working tree
// and a commit give the same answer, and nothing outside the repository is read.
import { RemitError } from '../error.js';
import type { Kind, Tree } from './tree.js';

/** What one path of a project stands for. */
export interface Found {
  /** The file that has its text. A submodule has none, nor has a link that dangles, loops or leaves the repository. */
  file?: string;
  /** The files and submodules that its contents depend on. */
  contents: string[];
  /** For a path that is a link or lies behind one, where that leads. */
  route?: string;
  /** The last link on the path, from the project's root. */
  link?: string;
}

/** As in Linux. */
const MOST_HOPS = 40;
/** Links to folders of links multiply. */
const MOST_LINKED_FILES = 200_000;
/** Where a session has the repository, so an absolute link can lead back into it. */
const IN_SANDBOX = '/workspace/';

/** Every file of the project, by its path from the project's root. */
export async function findFiles(tree: Tree): Promise<Map<string, Found>> {
  const linksOf = (kinds: Map<string, Kind>) => [...kinds.keys()].filter((path) => kinds.get(path) === 'link');
  const own = await tree.list(tree.prefix);
  let kinds = own;
  let targets = await tree.targets(linksOf(own));
  if (tree.prefix !== '' && [...targets.values()].some((target) => /^\/|\.\./.test(target))) {
    kinds = new Map([...(await tree.list('')), ...own]);
    targets = await tree.targets(linksOf(kinds));
  }
  const finder = new Finder(kinds, targets);
  for (const path of own.keys()) finder.add(path.slice(tree.prefix.length), path, []);
  return finder.found;
}

/** Where a link ends. */
interface End {
  /** A file, a submodule or a folder of the repository, if it comes to one. */
  path?: string;
  /** It gets there by no way that holds only on some machines, and goes no further. */
  isSound: boolean;
  /** The target of each link on the way. */
  hops: string[];
}

class Finder {
  readonly found = new Map<string, Found>();
  /** For each folder, the files at any depth in it. */
  readonly #folders = new Map<string, string[]>();
  #linked = 0;

  constructor(
    readonly kinds: Map<string, Kind>,
    readonly targets: Map<string, string>,
  ) {
    for (const path of targets.size > 0 ? kinds.keys() : []) {
      let end = 0;
      do {
        const folder = path.slice(0, end);
        if (!this.#folders.get(folder)?.push(path)) this.#folders.set(folder, [path]);
        end = path.indexOf('/', end) + 1;
      } while (end > 0);
    }
  }

  /** Lists what the repository has at `path` as `name`. `via` has the links that led there, of which `link` is the last. */
  add(name: string, path: string, via: string[], link?: string): void {
    if (via.length > 0) this.#count(1, name);
    const kind = this.kinds.get(path);
    if (kind !== 'link') {
      const route = via.length > 0 ? path : undefined;
      this.found.set(name, { file: kind === 'file' ? path : undefined, contents: [path], route, link });
      return;
    }
    const { path: end, isSound, hops } = this.#follow(path);
    const links = [...via, path];
    const reached = end === undefined ? [] : (this.#folders.get(end) ?? [end]);
    const isFollowed = end !== undefined && isSound && links.length <= MOST_HOPS;
    // A folder that holds one of the links would go on for ever.
    if (isFollowed && (this.kinds.has(end) || !links.some((other) => other.startsWith(end)))) {
      for (const inner of reached)
        this.add(inner === end ? name : `${name}/${inner.slice(end.length)}`, inner, links, name);
      return;
    }
    this.#count(reached.length, name);
    const sorted = reached.toSorted();
    const route = JSON.stringify([hops, sorted.map((inner) => [inner, this.targets.get(inner)])]);
    this.found.set(name, { contents: sorted.filter((inner) => !this.targets.has(inner)), route, link: name });
  }

  #count(files: number, name: string): void {
    this.#linked += files;
    if (this.#linked <= MOST_LINKED_FILES) return;
    const problem = `Symbolic links stand for more than ${MOST_LINKED_FILES.toLocaleString('en')} files`;
    throw new RemitError('read-failed', `${problem}, the most that Remit follows. It stopped at \`${name}\`.`);
  }

  #follow(link: string): End {
    const ahead = link.split('/');
    const hops: string[] = [];
    let [folder, isSound] = [IN_SANDBOX, true];
    for (let segment = ahead.shift(); segment !== undefined; segment = ahead.shift()) {
      if (segment === '..') folder = folder.replace(/[^/]+\/$/, '');
      isSound &&= folder.startsWith(IN_SANDBOX);
      if (['', '.', '..'].includes(segment)) continue;
      const path = folder.startsWith(IN_SANDBOX) ? folder.slice(IN_SANDBOX.length) + segment : undefined;
      const target = path && this.targets.get(path);
      if (path === undefined || this.#folders.has(`${path}/`)) folder += `${segment}/`;
      else if (target === undefined) {
        return { path: this.kinds.has(path) ? path : undefined, isSound: isSound && ahead.length === 0, hops };
      } else if (hops.push(target) > MOST_HOPS) return { isSound: false, hops };
      else {
        if (target.startsWith('/')) folder = '/';
        ahead.unshift(...target.split('/'));
      }
    }
    return { path: folder.startsWith(IN_SANDBOX) ? folder.slice(IN_SANDBOX.length) : undefined, isSound, hops };
  }
}
