// Runs the examples of diagnostics.txt, and holds the reference to what they give. `npm run docs` writes it.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { openProject, validate } from 'agent-remit';
import { examples, pageUrl } from '../../npm/test/core/docs.js';
import { diagnosticReasons } from '../../scripts/diagnostic-reasons.js';

const PAGE = 'diagnostics.md';
const MARKER = '<!-- `npm run docs` writes the rest from the code. -->\n';
const SCOUT_MANIFEST = 'kortix_version: 2\ndefault_agent: scout\nagents:\n  scout: {}\n';

const read = (url) => readFileSync(url, 'utf8').replaceAll('\r\n', '\n');

/** Each line that starts with `mark` as `[title, body]`. */
function sections(text, mark) {
  const [, ...parts] = text.split(new RegExp(`^${mark} (.+)\n`, 'm'));
  return parts.flatMap((title, at) => (at % 2 === 0 ? [[title, parts[at + 1].replace(/\n\n$/, '\n')]] : []));
}

function fileOf([title, text]) {
  const [path, modifier = '', count = 1] = title.split(/[ =]/);
  const contents = { '': text, bom: `\uFEFF${text}`, 'not-loaded': null, repeat: text.repeat(Number(count)) };
  assert.ok(Object.hasOwn(contents, modifier), `unknown word after a path: ${title}`);
  return [path, contents[modifier]];
}

function diagnose(example) {
  const { options = '{}', ...files } = Object.fromEntries(sections(example, '===').map(fileOf));
  assert.notDeepEqual(files, {}, 'the example has no file');
  const needsManifest = 'agents/scout.md' in files && !('kortix.yaml' in files);
  const project = openProject(needsManifest ? { 'kortix.yaml': SCOUT_MANIFEST, ...files } : files);
  const { diagnostics } = project.validate(JSON.parse(options));
  project.dispose();
  return diagnostics;
}

const reasons = diagnosticReasons();
const groups = sections(read(new URL('diagnostics.txt', import.meta.url)), '#####').map(([title, body]) => ({
  title,
  entries: sections(body, '####').map(([code, text]) => {
    const [wrong, right = ''] = text.split('### right\n');
    return { code, wrong, right };
  }),
}));
const entries = groups.flatMap((group) => group.entries);
const summary = ({ severity, code, message }) => `${severity} ${code}: ${message}`;

function shownBy({ code, wrong }) {
  const diagnostics = diagnose(wrong);
  const found = diagnostics.find((diagnostic) => diagnostic.code === code);
  assert.ok(found, `the wrong example of ${code} gives only: ${diagnostics.map(summary).join('\n')}`);
  return found;
}

function entryText(entry) {
  const { code, severity, message, fixes } = shownBy(entry);
  const offers = fixes.map(({ title, safe }) => ` *${safe ? 'Safe fix' : 'Fix'}: ${title}.*`);
  return `### \`${code}\`\n${new Map(reasons).get(code)}\n> **${severity}**: ${message}${offers.join('')}\n`;
}

for (const entry of entries) {
  test(`${entry.code} is given for its wrong example, and not for the right one`, () => {
    shownBy(entry);
    const left = diagnose(entry.right).filter(({ severity, code }) => severity !== 'hint' || code === entry.code);
    assert.deepEqual(left.map(summary), []);
  });
}

test('each code is declared once, below a comment, and has one example', () => {
  const documented = entries.map(({ code }) => code).sort();
  assert.deepEqual(reasons.map(([code, reason]) => (reason ? code : `${code} has no comment`)).sort(), documented);
  assert.deepEqual(documented, [...new Set(documented)]);
});

test(`${PAGE} shows what the code gives`, () => {
  const page = read(pageUrl(PAGE));
  const body = groups.flatMap((group) => [`## ${group.title}\n`, ...group.entries.map(entryText)]);
  const actual = [page.split(MARKER)[0] + MARKER, ...body].join('\n');
  if (process.env.UPDATE_DOCS) writeFileSync(pageUrl(PAGE), actual);
  else assert.equal(page, actual, 'Run `npm run docs`.');
});

test("the page's comment silences its hint", () => {
  const [manifest] = examples(PAGE, 'yaml');
  const hasHint = (text) => validate(text).diagnostics.some(({ code }) => code === 'five-field-cron');
  assert.equal(hasHint(manifest), false);
  assert.equal(hasHint(manifest.replace(/#.*/, '')), true);
});
