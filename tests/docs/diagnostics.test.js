// Runs the examples of docs/diagnostics/. Its README.md says how they are written.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import { openProject, validate } from 'agent-remit';

const PAGES = new URL('../../docs/diagnostics/', import.meta.url);
const CRATES = new URL('../../crates/', import.meta.url);
const SCOUT_MANIFEST = 'kortix_version: 2\ndefault_agent: scout\nagents:\n  scout: {}\n';

const read = (name, folder) => readFileSync(new URL(name, folder), 'utf8').replaceAll('\r\n', '\n');
const readme = read('README.md', PAGES);
const pages = readdirSync(PAGES).filter((name) => name.endsWith('.md') && name !== 'README.md');

function entriesOf(page) {
  const [, ...sections] = read(page, PAGES).split(/^## (?=`)/m);
  return sections.map((section) => {
    const [text, wrong = '', right = ''] = section.split(/^(?:Wrong|Right):$/m);
    return { code: text.split('`')[1], severities: /^Severity: (.*)/m.exec(text)?.[1], wrong, right };
  });
}

function contentOf(text, modifier = '') {
  const [name, count] = modifier.split('=');
  const contents = { '': text, bom: `\uFEFF${text}`, 'not-loaded': null, repeat: text.repeat(Number(count ?? 1)) };
  assert.ok(Object.hasOwn(contents, name), `unknown word on a fence: ${modifier}`);
  return contents[name];
}

function diagnose(example) {
  const blocks = [...example.matchAll(/^```\w+ (\S+)(?: (\S+))?\n([\s\S]*?)^```$/gm)];
  assert.notEqual(blocks.length, 0, 'the example has no file');
  const { options = '{}', ...files } = Object.fromEntries(
    blocks.map(([, path, modifier, text]) => [path, contentOf(text, modifier)]),
  );
  const needsManifest = 'agents/scout.md' in files && !('kortix.yaml' in files);
  const project = openProject(needsManifest ? { 'kortix.yaml': SCOUT_MANIFEST, ...files } : files);
  const { diagnostics } = project.validate(JSON.parse(options));
  project.dispose();
  return diagnostics;
}

const summary = ({ severity, code, message }) => `${severity} ${code}: ${message}`;

for (const page of pages) {
  describe(page, () => {
    test('is linked from the index', () => assert.ok(readme.includes(`](${page})`)));

    for (const { code, severities, wrong, right } of entriesOf(page)) {
      test(code, () => {
        const diagnostics = diagnose(wrong);
        const found = diagnostics.find((diagnostic) => diagnostic.code === code);
        assert.ok(found, `the wrong example gives only: ${diagnostics.map(summary).join('\n')}`);
        if (severities) assert.match(severities, new RegExp(found.severity));

        const left = diagnose(right).filter((other) => other.severity !== 'hint' || other.code === code);
        assert.deepEqual(left.map(summary), []);
      });
    }
  });
}

test('each code has one entry, and each entry a code', () => {
  const sources = readdirSync(CRATES, { recursive: true }).filter((name) => name.endsWith('.rs'));
  const declared = sources.flatMap((name) =>
    [...read(name, CRATES).matchAll(/\bCode\("([^"]+)"\)/g)].map(([, code]) => code),
  );
  const documented = pages.flatMap(entriesOf).map(({ code }) => code);
  const isOnce = (code, codes) => codes.filter((other) => other === code).length === 1;
  const unmatched = [...declared, ...documented].filter((code) => !isOnce(code, declared) || !isOnce(code, documented));
  assert.deepEqual(unmatched, []);
});

test("the index's comment silences its hint", () => {
  const [, manifest] = /^```yaml\n([\s\S]*?)^```$/m.exec(readme);
  const hasHint = (text) => validate(text).diagnostics.some(({ code }) => code === 'five-field-cron');
  assert.equal(hasHint(manifest), false);
  assert.equal(hasHint(manifest.replace(/#.*/, '')), true);
});
