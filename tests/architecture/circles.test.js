// Data flows one way: no file uses, through any others, a file that uses it.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { test } from 'node:test';
import { rustGraph } from './rust-graph.js';
import { typeScriptGraph } from './typescript-graph.js';

const ROOT = join(import.meta.dirname, '../..');

function textsIn(folder, ending) {
  const names = readdirSync(join(ROOT, folder), { recursive: true }).filter((name) => ending.test(name));
  return Object.fromEntries(
    names.map((name) => [name.replaceAll(sep, '/'), readFileSync(join(ROOT, folder, name), 'utf8')]),
  );
}

/** One circle for each edge that leads back to a file on the way to it. */
function circlesIn(graph) {
  const [circles, visited] = [[], new Set()];
  function visit(file, way) {
    if (way.includes(file)) circles.push([...way.slice(way.indexOf(file)), file].join(' → '));
    if (visited.has(file)) return;
    visited.add(file);
    for (const used of graph.get(file)) visit(used, [...way, file]);
  }
  for (const file of graph.keys()) visit(file, []);
  return circles;
}

for (const crate of readdirSync(join(ROOT, 'crates'))) {
  test(`crates/${crate} has no circle`, () => {
    assert.deepEqual(circlesIn(rustGraph(textsIn(`crates/${crate}/src`, /\.rs$/))), []);
  });
}

test('policy knows a project only through the model', () => {
  const sections = readFileSync(join(ROOT, 'crates/policy/Cargo.toml'), 'utf8').split(/^(?=\[)/m);
  const built = sections.filter((section) => /^\[[^\]]*(?<!dev-)dependencies/.test(section));
  assert.deepEqual(built.join('').match(/\bremit-[\w-]+/g), ['remit-model']);
});

test('npm/src has no circle', () => {
  assert.deepEqual(circlesIn(typeScriptGraph(textsIn('npm/src', /(?<!\.d)\.tsx?$/))), []);
});

test('a circle is found through re-exports, paths and globs, and not in comments or tests', () => {
  const circlesWith = (b) =>
    circlesIn(
      rustGraph({
        'lib.rs': 'mod a;\nmod deep;\npub use a::A as Renamed;\npub use deep::B;\n',
        'a.rs': 'use crate::B;\npub(crate) struct A(B);\npub const fn make() {}\n',
        'deep/mod.rs': 'mod b;\npub use b::*;\n',
        'deep/b.rs': `pub struct B;\n${b}\n`,
      }),
    );
  for (const code of [
    'use crate::{Renamed, deep::{self}};',
    'fn f() { super::super::a::make() }',
    'use crate::a;\nfn f() { a::make() }',
    'use crate::*;\nfn f(_: Renamed) {}',
    "pub use crate::Renamed;\nfn f<'x>(_: &'x Renamed) -> char { '\"' }",
  ]) {
    assert.deepEqual(circlesWith(code), ['a.rs → deep/b.rs → a.rs'], code);
  }
  for (const code of [
    'pub use crate::Renamed;',
    '// crate::Renamed',
    '#[cfg(test)]\nmod tests {\n    use crate::Renamed;\n}',
  ]) {
    assert.deepEqual(circlesWith(code), [], code);
  }
  const texts = { 'a.ts': "import type {\n  B,\n} from './x/b.js';", 'x/b.ts': "export * from '../a.js';" };
  assert.deepEqual(circlesIn(typeScriptGraph(texts)), ['a.ts → x/b.ts → a.ts']);
  const withBarrel = (b) => ({
    'a.ts': "import type { C } from './all.js';",
    'all.ts': "export type { B as C } from './b.js';\nexport type { A } from './a.js';",
    'b.ts': b,
  });
  assert.deepEqual(circlesIn(typeScriptGraph(withBarrel(''))), []);
  assert.deepEqual(circlesIn(typeScriptGraph(withBarrel("import { type A } from './all.js';"))), [
    'a.ts → b.ts → a.ts',
  ]);
});
