import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { pageUrl } from '../../npm/test/core/docs.js';

const prose = (url) => readFileSync(url, 'utf8').replace(/^```[\s\S]*?^```$/gm, '');
const anchor = (heading) =>
  `#${heading
    .toLowerCase()
    .replace(/[^\w -]/g, '')
    .replaceAll(' ', '-')}`;

function exists(url) {
  if (!existsSync(url)) return false;
  return (
    !url.hash || Array.from(prose(url).matchAll(/^#+ (.+)/gm), ([, heading]) => anchor(heading)).includes(url.hash)
  );
}

test('every link between pages leads to a file, and to a heading in it', () => {
  const pages = readdirSync(pageUrl(''), { recursive: true }).filter((name) => name.endsWith('.md'));
  const broken = ['../README.md', '../CHANGELOG.md', ...pages].flatMap((name) => {
    const targets = prose(pageUrl(name)).match(/(?<=\]\()(?!https:)[^)]+/g) ?? [];
    return targets.filter((target) => !exists(new URL(target, pageUrl(name)))).map((target) => `${name}: ${target}`);
  });
  assert.deepEqual(broken, []);
});
