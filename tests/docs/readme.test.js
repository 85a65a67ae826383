import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { examples, importSource, pageUrl } from '../../npm/test/core/docs.js';

test("the README's example gives the results in its comments", async () => {
  const [source] = examples('../README.md', 'js');
  const { pairs } = await importSource(
    `export const pairs = [];\n${source.replace(/^(.+); \/\/ (.+)$/gm, 'pairs.push([$1, $2]);')}`,
  );
  assert.equal(pairs.length, 4);
  for (const [actual, expected] of pairs) assert.equal(actual, expected);
});

test('every link between pages leads to a file', () => {
  const pages = readdirSync(pageUrl(''), { recursive: true }).filter((name) => name.endsWith('.md'));
  const broken = ['../README.md', ...pages].flatMap((name) => {
    const prose = readFileSync(pageUrl(name), 'utf8').replace(/^```[\s\S]*?^```$/gm, '');
    const targets = prose.match(/(?<=\]\()(?!https:|#)[^)#]+/g) ?? [];
    return targets
      .filter((target) => !existsSync(new URL(target, pageUrl(name))))
      .map((target) => `${name}: ${target}`);
  });
  assert.deepEqual(broken, []);
});
