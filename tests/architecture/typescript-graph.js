// Which TypeScript file uses which. A re-export of types is no use, and a name that comes through one is followed.
import { posix } from 'node:path';

const LINK = /^(import|export)( type)?\b([^;'=]*)'(\.[^']*)\.js';/gm;

/** Takes each file's text by its path, and gives each file's set of the files that it uses. */
export function typeScriptGraph(texts) {
  const linksOf = (file) =>
    [...texts[file].matchAll(LINK)].flatMap(([, kind, isType, clause, path]) => {
      const target = ['.ts', '.tsx']
        .map((ending) => posix.join(file, '..', path + ending))
        .find((other) => other in texts);
      const listed = [...(/\{([^}]*)\}/.exec(clause)?.[1] ?? '').matchAll(/(?:type )?(\w+)(?: as (\w+))?/g)];
      const names = listed.length > 0 ? listed.map(([, name, alias = name]) => ({ name, alias })) : [{}];
      return target ? names.map((name) => ({ ...name, target, onlyPassesOn: kind === 'export' && isType })) : [];
    });
  const links = new Map(Object.keys(texts).map((file) => [file, linksOf(file)]));

  function homeOf({ name, target }) {
    const onward = links.get(target).find(({ alias, onlyPassesOn }) => name && onlyPassesOn && alias === name);
    return onward ? homeOf(onward) : target;
  }
  const usedBy = (own) => new Set(own.filter(({ onlyPassesOn }) => !onlyPassesOn).map(homeOf));
  return new Map([...links].map(([file, own]) => [file, usedBy(own)]));
}
