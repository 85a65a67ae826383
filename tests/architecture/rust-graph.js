// Which file of a crate uses which. It reads rustfmt's output, not Rust at large, and cannot see where a method is defined.
const COMMENT_OR_LITERAL =
  /\/\/.*|\/\*[\s\S]*?\*\/|\bb?r(#*)"[\s\S]*?"\1|"(?:\\[\s\S]|[^"\\])*"|'(?:\\.[^']*|[^'\\])'/gu;
const TEST_MODULE = /^#\[cfg\(test\)\]\nmod \w+ \{$[\s\S]*?^\}$/gm;
const USE = /^ *(pub(?:\([\w: ]+\))? )?use ([^;]+);/gm;
const MODULE_LINE = /\bmod \w+;|\bpub\([\w: ]+\)/g;
const ITEM = /^(?:\w+ )*?(?:pub )? ?(?:async |const )?(?:fn|struct|enum|trait|type|const|static) (\w+)/gm;
const PATH = /(?<![\w.]|::)[A-Za-z_]\w*(?:::\w+)*/g;

/** `a::{b, c::d as e}` as `[{ path: ['a', 'b'], name: 'b' }, { path: ['a', 'c', 'd'], name: 'e' }]`. */
function flatten(tree) {
  const [found, prefixes] = [[], [[]]];
  for (const [, text, alias, mark] of `${tree},`.matchAll(/((?:\w+::)*[\w*]*)(?: as (\w+))?\s*([{},])/g)) {
    const path = [...prefixes.at(-1), ...text.split('::').filter(Boolean)];
    if (mark === '{') prefixes.push(path);
    else if (text) {
      if (path.at(-1) === 'self') path.pop();
      found.push({ path, name: alias ?? path.at(-1) });
    }
    if (mark === '}') prefixes.pop();
  }
  return found;
}

function readModule(file, text) {
  const code = text.replaceAll('\r\n', '\n').replace(COMMENT_OR_LITERAL, '').replace(TEST_MODULE, '');
  const uses = [...code.matchAll(USE)].flatMap(([, visibility, tree]) =>
    flatten(tree).map((use) => ({ ...use, isReexport: Boolean(visibility) })),
  );
  const body = code.replace(USE, '').replace(MODULE_LINE, '');
  const items = new Set([...body.matchAll(ITEM)].map(([, name]) => name));
  const paths = [...new Set(body.match(PATH))].map((path) => path.split('::'));
  return { file, uses, items, paths, route: file.replace(/(^lib|^main|\/mod)?\.rs$/, '') };
}

/** Takes each file's text by its path below `src`, and gives each file's set of the files that it uses. */
export function rustGraph(texts) {
  const modules = Object.entries(texts).map(([file, text]) => readModule(file, text));
  const byRoute = new Map(modules.map((module) => [module.route, module]));
  const childOf = ({ route }, name) => byRoute.get(route ? `${route}/${name}` : name);
  const parentOf = ({ route }) => byRoute.get(route.replace(/\/?\w+$/, ''));

  /** `{ module }` for a module, `{ file }` for a name that a file defines, and nothing for a name from elsewhere. */
  function resolve(module, [name, ...rest], seen = []) {
    if (!module || name === undefined || name === '*') return module && { module };
    const special = { crate: byRoute.get(''), super: parentOf(module), self: module };
    if (Object.hasOwn(special, name)) return resolve(special[name], rest, seen);
    if (rest.length > 0 && childOf(module, name)) return resolve(childOf(module, name), rest, seen);
    if (module.items.has(name)) return { file: module.file };
    const usable = module.uses.filter((use) => !seen.includes(use));
    const named = usable.find((use) => use.name === name);
    if (named) return resolve(module, [...named.path, ...rest], [...seen, named]);
    if (childOf(module, name)) return { module: childOf(module, name) };
    const globs = usable.filter((use) => use.name === '*');
    return globs
      .map((glob) => resolve(module, [...glob.path.slice(0, -1), name, ...rest], [...seen, glob]))
      .find(Boolean);
  }

  const usedBy = (module) => {
    const imported = module.uses.filter((use) => !use.isReexport).map((use) => use.path);
    const files = [...imported, ...module.paths].map((path) => resolve(module, path)?.file);
    return new Set(files.filter((file) => file && file !== module.file));
  };
  return new Map(modules.map((module) => [module.file, usedBy(module)]));
}
