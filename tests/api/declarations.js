// The declarations that an entry's exports lead to, without comments. It reads what tsc and wasm-bindgen emit, not
// TypeScript at large: each statement there starts a line with one of a few words.
import { readFileSync } from 'node:fs';

const STATEMENT_START = /^(?= *export |(?:import|declare|interface|type) )/m;
const DECLARED_NAME = /^(?:export )?(?:declare )?(?:abstract )?(?:interface|type|class|function|const) (\w+)/;
const LINK = /^(import|export) (?:type )?(?:\{(.*)\}|\*)(?: from '(.+)')?;$/;

const modules = new Map();

function read(url) {
  if (modules.has(url.href)) return modules.get(url.href);
  const module = { declared: [], links: [] };
  modules.set(url.href, module);
  const text = readFileSync(url, 'utf8').replace(/\/\*[\s\S]*?\*\/|^\s*\/\/.*$/gm, '');
  for (const statement of text.split(STATEMENT_START).map((part) => part.replace(/\s+/g, ' ').trim())) {
    const [, name] = statement.match(DECLARED_NAME) ?? [];
    const [, kind, list, from] = statement.match(LINK) ?? [];
    if (name) module.declared.push({ name, statement, isExported: statement.startsWith('export') });
    if (!kind || (from && !from.startsWith('.'))) continue;
    const target = from ? new URL(from.replace(/\.js$/, '.d.ts'), url) : url;
    const items = list?.split(',').filter((item) => item.trim());
    for (const item of items ?? exportsOf(target)) {
      const [original, alias = original] = item
        .trim()
        .replace(/^type /, '')
        .split(' as ');
      module.links.push({ name: alias, original, target, isExported: kind === 'export' });
    }
  }
  return module;
}

export function exportsOf(url) {
  const { declared, links } = read(url);
  return [...new Set([...declared, ...links].filter(({ isExported }) => isExported).map(({ name }) => name))].sort();
}

/** Adds to `found` the declaration of `name`, and of each type that it mentions. */
export function collect(url, name, found, seen = new Set()) {
  if (seen.has(`${url}#${name}`)) return;
  seen.add(`${url}#${name}`);
  const { declared, links } = read(url);
  for (const { statement } of declared.filter((other) => other.name === name)) {
    found.add(statement.replace(/^(export )?(declare )?| #private;/g, ''));
    for (const mentioned of statement.match(/\b[A-Z]\w*|(?<=typeof )\w+/g) ?? []) collect(url, mentioned, found, seen);
  }
  for (const link of links.filter((other) => other.name === name)) collect(link.target, link.original, found, seen);
}
