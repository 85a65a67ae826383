// A project as data. Each path has a text, or `{ data, body }`: what a YAML, TOML or JSONC file holds, or a Markdown
// file's frontmatter and the text below it.
import { stringify } from 'yaml';

export const isMap = (value) => typeof value === 'object' && value !== null && !Array.isArray(value);

/** The `Files` that `openProject` takes. */
export function filesOf(documents) {
  return Object.fromEntries(Object.entries(documents).map(([path, document]) => [path, textOf(path, document)]));
}

export function textOf(path, document) {
  if (typeof document === 'string') return document;
  const { data, body = '' } = document;
  if (path.endsWith('.toml')) return toml(data);
  if (/\.jsonc?$/.test(path)) return `${JSON.stringify(data, null, 2)}\n`;
  const yaml = stringify(data, { aliasDuplicateObjects: false });
  return path.endsWith('.md') ? `---\n${yaml}---\n${body}` : yaml;
}

function toml(data) {
  const isTables = (value) => Array.isArray(value) && value.length > 0 && value.every(isMap);
  const lines = (map) =>
    pairs(map)
      .map((pair) => `${pair}\n`)
      .join('');
  const entries = Object.entries(data);
  const plain = Object.fromEntries(entries.filter(([, value]) => !isMap(value) && !isTables(value)));
  const tables = entries.flatMap(([key, value]) => {
    if (isMap(value)) return `\n[${tomlKey(key)}]\n${lines(value)}`;
    return isTables(value) ? value.map((table) => `\n[[${tomlKey(key)}]]\n${lines(table)}`) : [];
  });
  return lines(plain) + tables.join('');
}

const tomlKey = (key) => (/^[\w-]+$/.test(key) ? key : JSON.stringify(key));

/** TOML has no null. */
function pairs(map) {
  return Object.entries(map).flatMap(([key, value]) => (value === null ? [] : `${tomlKey(key)} = ${inline(value)}`));
}

function inline(value) {
  if (Array.isArray(value)) return `[${value.map(inline).join(', ')}]`;
  return isMap(value) ? `{ ${pairs(value).join(', ')} }` : JSON.stringify(value ?? '');
}
