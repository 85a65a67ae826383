import assert from 'node:assert/strict';
import { chmodSync, readdirSync, readFileSync, statSync, symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { FILES, MANIFEST, RISKLESS_FILES } from '../core/example.js';
import { folder, repository, write } from '../node/folders.js';
import { remit } from './remit.js';

const withManifest = (text) => ({ ...FILES, 'kortix.yaml': text });
const read = (dir, path) => readFileSync(join(dir, path), 'utf8');

const MISSPELT = MANIFEST.replace('session.start', 'sesion.start');
const RENAMED = MANIFEST.replace('project.trigger.fire', 'project.cr.open');
const DROPPED = { ...FILES, 'agents/billing.md': '---\npermission:\n  *: deny\n---\n' };

test("--json has Kortix's shape and exit codes, with advice apart", (t) => {
  const dir = folder(t, { ...DROPPED, 'kortix.yaml': MISSPELT });
  const { status, json, stdout } = remit(dir, ['validate', '--json']);
  assert.deepEqual([status, json.valid, json.path, stdout.split('\n').length], [1, false, join(dir, 'kortix.yaml'), 2]);
  const issues = json.issues.map(({ path, severity, line, column }) => [path, severity, line, column]);
  assert.deepEqual(issues, [['agents.support.kortix_permissions[0]', 'error', 7, 26]]);
  assert.ok(json.advice.some(({ severity, file }) => severity === 'risk' && file === 'agents/billing.md'));
});

test('a missing or unreadable manifest exits 2', (t) => {
  const dir = folder(t);
  const missing = remit(dir, ['validate', '--json']);
  assert.deepEqual(
    [missing.status, missing.json],
    [2, { valid: false, error: 'file_not_found', path: join(dir, 'kortix.yaml') }],
  );
  write(dir, { 'kortix.yaml': Buffer.from(`\ufeff${MANIFEST}`, 'utf16le') });
  const unreadable = remit(dir, ['validate', '--json']);
  assert.deepEqual([unreadable.status, unreadable.json.error], [2, 'read_failed']);
  assert.match(unreadable.json.detail, /not UTF-8/);
  assert.equal(remit(dir, ['validate', '--fail-on', 'hint']).status, 2);
});

test('--fail-on adds risks, and then warnings', (t) => {
  const statuses = (files) => {
    const dir = folder(t, files);
    return ['error', 'risk', 'warning'].map((level) => remit(dir, ['validate', '--fail-on', level]).status);
  };
  assert.deepEqual([RISKLESS_FILES, { ...RISKLESS_FILES, 'kortix.yaml': RENAMED }, DROPPED].map(statuses), [
    [0, 0, 0],
    [0, 0, 1],
    [0, 1, 1],
  ]);
});

test('a folder, a manifest or one agent file can be named', (t) => {
  const dir = folder(t);
  write(join(dir, 'app'), { ...FILES, 'draft.yaml': MISSPELT, 'agents/new.md': '---\nmaxSteps: 3\n---\n' });
  const paths = (...args) => remit(dir, ['validate', ...args, '--json']).json.issues.map(({ path }) => path);
  assert.deepEqual([paths('app'), paths('-C', 'app')], [[], []]);
  assert.deepEqual(paths('-C', 'app', '--manifest', 'draft.yaml'), ['agents.support.kortix_permissions[0]']);
  assert.deepEqual(paths('--file', 'app/draft.yaml'), ['agents.support.kortix_permissions[0]']);
  assert.deepEqual(paths('app/agents/new.md'), ['agents/new.md#maxSteps']);
});

test('the underline sits below the fault, after wide characters and on a long line', (t) => {
  const line = (note) => `  billing: { x: "${note}", enabled: maybe }`;
  const frameFor = (note) => {
    const { stdout } = remit(folder(t, withManifest(MANIFEST.replace('  billing: {}', line(note)))), ['validate']);
    const lines = stdout.split('\n');
    const at = lines.findIndex((other) => other.endsWith('| ^^^^^') || other.endsWith('  ^^^^^'));
    return [lines[at - 1].indexOf('maybe'), lines[at].indexOf('^')];
  };
  const [text, underline] = frameFor('日本');
  assert.equal(underline, text + 2);
  assert.deepEqual(frameFor('x'.repeat(5000)), [88, 88]);
});

test('control characters in a project reach no output raw', (t) => {
  const name = '"\\e[2J\\n::error::\\u202e\\x9b%0A\x1b[31m\x07"';
  const dir = folder(t, withManifest(`${MANIFEST}  ${name}: {}\n`));
  for (const args of [
    ['validate'],
    ['validate', '--json'],
    ['validate', '--format', 'github'],
    ['agents', 'ls'],
    ['agents', 'show', 'x'],
  ]) {
    const { stdout, stderr } = remit(dir, args);
    assert.match(stdout + stderr, /\\u001b\[2J/);
    assert.doesNotMatch(stdout + stderr, /(?!\n)[\p{Cc}\u202e]|^\s*::error::/mu);
  }
});

test('colour is used only where it is wanted', (t) => {
  const dir = folder(t, withManifest(MISSPELT));
  assert.ok(!remit(dir, ['validate']).stdout.includes('\x1b'));
  assert.ok(remit(dir, ['validate'], { env: { FORCE_COLOR: '1' } }).stdout.includes('\x1b[31merror'));
});

test('annotations name files from the workspace, and escape their values', (t) => {
  const dir = folder(t);
  write(join(dir, 'a,b'), withManifest(MANIFEST.replace('session.start', '100%')));
  const { stdout } = remit(join(dir, 'a,b'), ['validate', '--format', 'github'], { env: { GITHUB_WORKSPACE: dir } });
  assert.match(stdout, /^::error file=a%2Cb\/kortix.yaml,line=7,endLine=7,col=26,endColumn=38,title=[^:,]+::.*100%25/m);
});

test('--fix keeps the mode, the mark and the line endings, and leaves unsafe fixes alone', (t) => {
  const asSaved = (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`;
  const dir = folder(t, withManifest(asSaved(RENAMED.replace('session.start', 'sesion.start'))));
  const manifest = join(dir, 'kortix.yaml');
  chmodSync(manifest, 0o766);
  const before = statSync(manifest);
  const { status, json } = remit(dir, ['validate', '--fix', '--json']);
  assert.deepEqual([status, json.fixed], [1, { count: 1, files: ['kortix.yaml'] }]);
  assert.equal(read(dir, 'kortix.yaml'), asSaved(MISSPELT.replace('trigger.fire', 'gitops.push')));
  assert.equal(statSync(manifest).mode, before.mode);
  assert.notEqual(statSync(manifest).ino, before.ino, 'the file was replaced, not written over');
  assert.deepEqual(readdirSync(dir), ['agents', 'kortix.yaml']);
});

test('--unsafe-fixes goes on into the files that a mended manifest names', (t) => {
  const dir = folder(t, { 'kortix.yaml': `${MANIFEST}imports: [\n`, 'agents/support.md': '---\nmaxSteps: 3\n---\n' });
  assert.equal(remit(dir, ['validate', '--unsafe-fixes']).status, 0);
  assert.equal(read(dir, 'agents/support.md'), '---\nsteps: 3\n---\n');
  assert.deepEqual(readdirSync(join(dir, 'agents')), ['billing.md', 'support.md']);
});

test('a fix never writes over an ignored file, or outside the project', (t) => {
  const ignored = folder(t, { ...withManifest(RENAMED), '.gitignore': 'billing.md' });
  const outside = folder(t);
  const linked = folder(t, { 'kortix.yaml': RENAMED });
  symlinkSync(outside, join(linked, 'agents'));
  for (const [dir, cause] of [
    [ignored, /exists already/],
    [linked, /symbolic link/],
  ]) {
    const { status, stderr } = remit(dir, ['validate', '--unsafe-fixes']);
    assert.deepEqual([status, read(dir, 'kortix.yaml')], [2, RENAMED]);
    assert.match(stderr, cause);
    assert.ok(!readdirSync(dir).some((name) => name.endsWith('.tmp')));
  }
  assert.deepEqual([read(ignored, 'agents/billing.md'), readdirSync(outside)], [FILES['agents/billing.md'], []]);
});

test('a file that is on disk and counts as missing gets the cause', (t) => {
  const ignored = folder(t, { ...FILES, '.gitignore': 'billing.md' });
  const { 'agents/billing.md': billing, ...others } = FILES;
  const linked = folder(t, { ...others, 'shared.md': billing });
  symlinkSync('../shared.md', join(linked, 'agents/billing.md'));
  assert.equal(remit(linked, ['validate']).status, 0);
  assert.match(remit(ignored, ['validate']).stdout, /`agents\/billing.md` is on disk, but .*git ignores/);
  const { status, stdout } = remit(folder(t, others), ['validate']);
  assert.deepEqual([status, stdout.includes('on disk')], [1, false]);
});

test('a large file is a warning, unless git would not store it', (t) => {
  const dir = repository(t, FILES);
  write(dir, { 'data/dump.bin': '' });
  truncateSync(join(dir, 'data/dump.bin'), 10 * 2 ** 20);
  const warnings = (files) => {
    write(dir, { '.gitignore': '', '.gitattributes': '', ...files });
    return remit(dir, ['validate', '--json']).json.issues.map(({ path }) => path);
  };
  assert.deepEqual(warnings({}), ['repository']);
  assert.deepEqual(warnings({ '.gitignore': 'data' }), []);
  for (const rule of ['/data export-ignore', 'data/ export-ignore', '*.bin filter=lfs']) {
    assert.deepEqual(warnings({ '.gitattributes': rule }), [], rule);
  }
});

test('--strict and --no-dockerfile-lint reach the rules', (t) => {
  const sandbox = 'sandbox:\n  templates:\n    - { slug: tools, dockerfile: Dockerfile }\n';
  const manifest = MANIFEST.replace('billing: {}', 'billing: { skills: [kortix-cli] }') + sandbox;
  const dir = folder(t, { ...withManifest(manifest), Dockerfile: 'FROM debian\nCOPY . /app\n' });
  const status = (...flags) => remit(dir, ['validate', ...flags]).status;
  assert.deepEqual([status(), status('--no-dockerfile-lint'), status('--no-dockerfile-lint', '--strict')], [1, 0, 1]);
});

test('--scopes lists the permissions, with or without a project', (t) => {
  const { status, stdout } = remit(folder(t), ['validate', '--scopes']);
  assert.deepEqual([status, stdout.match(/^project\.\S+/gm).length], [0, 49]);
  assert.equal(remit(folder(t, { 'kortix.yaml': '' }), ['validate', '--scopes', '--json']).json.length, 85);
});

test('the text puts causes and errors first, gives a repeat once, and folds hints beside anything graver', (t) => {
  const trigger = (slug) => `  - { slug: ${slug}, type: cron, cron: "0 9 * * *", agent: nobody, prompt: Go. }\n`;
  const agents = 'default_agent: a\nagents:\n  a: { tools: all }\n';
  const text = `${agents.replace('tools: all', '')}triggers:\n${trigger('one')}${trigger('two')}conectors: []\n`;
  const dir = folder(t, { 'kortix.yaml': text });
  const headings = (...args) => remit(dir, ['validate', ...args]).stdout.match(/^\w+\[.+?\]/gm);
  const graver = ['error[unknown-key]', 'error[unknown-agent]', 'warning[implicit-tools]'];
  assert.deepEqual([headings(), headings('--hints')], [graver, [...graver, 'hint[five-field-cron]']]);
  assert.match(remit(dir, ['validate']).stdout, /also at kortix\.yaml:6:.*3 errors.*shows the hints: five-field-cron/s);
  write(dir, { 'kortix.yaml': `${agents}triggers:\n${trigger('one').replace('nobody', 'a')}` });
  assert.deepEqual(headings(), ['hint[five-field-cron]']);
});

test('the migration is not counted among what `--unsafe-fixes` mends', (t) => {
  const dir = folder(t, { 'kortix.yaml': 'kortix_version: 3\ndefault_agent: a\nagents: { a: {} }\n' });
  assert.match(remit(dir, ['validate']).stdout, /Migrate to the current format.*is valid: 1 hint\.\n$/s);
  assert.match(remit(dir, ['validate', '--unsafe-fixes']).stdout, /^No fix was applied/);
});
