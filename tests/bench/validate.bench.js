// Validation, with ranges, advice and fixes, against parsers that only parse.
// With a folder as its argument, it times each `kortix.yaml` below that folder.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { validate } from 'agent-remit';
import * as light from 'agent-remit/validate';
import { load } from 'js-yaml';
import { parse } from 'yaml';
import { report } from './measure.js';
import { realisticManifest } from './realistic.js';

function compare(title, texts) {
  const overAll = (read) => () => texts.map((text) => read(text));
  const bytes = texts.reduce((total, text) => total + Buffer.byteLength(text), 0);
  const diagnostics = texts.flatMap((text) => validate(text).diagnostics).length;
  report(`${title}, ${(bytes / 1000).toFixed(1)} kB, ${diagnostics} diagnostics`, {
    remit: overAll(validate),
    yaml: overAll(parse),
    'js-yaml': overAll(load),
    'agent-remit/validate': overAll(light.validate),
  });
}

const folder = process.argv[2];
if (folder) {
  const paths = readdirSync(folder, { recursive: true }).filter((path) => basename(path) === 'kortix.yaml');
  assert.notEqual(paths.length, 0, `There is no kortix.yaml below ${folder}.`);
  const texts = paths.map((path) => readFileSync(join(folder, path), 'utf8'));
  compare(`${texts.length} manifests`, texts);
} else {
  for (const version of [2, 3, 'current']) {
    for (const agents of [1, 15, 150]) compare(`format ${version}`, [realisticManifest(agents, version)]);
  }
}
