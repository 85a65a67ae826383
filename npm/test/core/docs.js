// The examples on a page of the docs.
import { readFileSync } from 'node:fs';

export const FENCED = /^```(\w+)(?: title="(.+)")?\n([\s\S]*?)^```$/gm;

export const pageUrl = (name) => new URL(`../../../docs/${name}`, import.meta.url);

export function examples(name, language) {
  const blocks = [...readFileSync(pageUrl(name), 'utf8').matchAll(FENCED)];
  return blocks.filter((block) => block[1] === language).map((block) => block[3]);
}

/** Runs source text as a module that can import what this one can. */
export function importSource(source) {
  const resolved = source.replace(
    /from ['"](.+?)['"]/g,
    (_, name) => `from ${JSON.stringify(import.meta.resolve(name))}`,
  );
  return import(`data:text/javascript,${encodeURIComponent(resolved)}`);
}
