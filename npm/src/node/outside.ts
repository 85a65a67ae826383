// A project in a folder of its repository may run code from above that folder. One file that is not loaded then stands
// for all that is there, so that a review sees it change.
import { createHash } from 'node:crypto';
import type { Project } from '../index.js';
import type { Tree } from './tree.js';

const OUTSIDE = '(outside the project folder)';
/** As in `../../lib` and `join('..', '..')`. */
const CLIMB = /(?<![\w.])(?:\.\.[/'"`][\s/'"`,]*)+/g;

function leadsOut([path, text]: [string, string | null]): boolean {
  const climbs = path.endsWith('.md') ? null : text?.match(CLIMB);
  return climbs?.some((climb) => climb.split('..').length > path.split('/').length) ?? false;
}

export async function listOutside(project: Project, tree: Tree): Promise<void> {
  if (tree.prefix === '' || !Object.entries(project.files()).some(leadsOut)) return;
  const kinds = await tree.list('');
  const paths = [...kinds.keys()].filter((path) => !path.startsWith(tree.prefix)).sort();
  const [targets, ids] = [
    await tree.targets(paths.filter((path) => kinds.get(path) === 'link')),
    await tree.ids(paths),
  ];
  const contents = paths.map((path) => [path, targets.get(path) ?? ids.get(path)]);
  const id = createHash('sha256').update(JSON.stringify(contents)).digest('hex');
  project.set(OUTSIDE, null, { id });
}
