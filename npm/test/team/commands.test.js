import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { applyEdits, openProject } from 'agent-remit';
import Ajv from 'ajv-draft-04';
import { parse } from 'yaml';
import { remit } from '../cli/remit.js';
import { examples } from '../core/docs.js';
import { commit, folder, git, repository, write } from '../node/folders.js';
import { files } from './support.js';

const RULES = {
  'no-force': { why: 'Others {build} on it.', tool: 'bash', input: 'git push *--force*', at_most: 'ask' },
};
const project = (bash = {}, grants = {}) =>
  files(3, { a: { ...grants, permission: { bash: { '*': 'ask', ...bash } } } }, RULES);
const [SAFE, BROKEN] = [project(), project({ 'git *': 'allow' })];
const within = (path, texts) =>
  Object.fromEntries(Object.entries(texts).map(([file, text]) => [`${path}/${file}`, text]));
const read = (dir, file) => readFileSync(join(dir, file), 'utf8');

describe('check', () => {
  test('exits 0, 1 or 2', (t) => {
    const status = (texts) => remit(folder(t, texts), ['check']).status;
    const { 'remit.yaml': rules, ...bare } = BROKEN;
    const projects = [SAFE, bare, BROKEN, { ...SAFE, 'remit.yaml': 'rules: [' }, { ...bare, 'remit.yml': rules }, {}];
    assert.deepEqual(projects.map(status), [0, 0, 1, 1, 2, 2]);
  });

  test('gives annotations and JSON, and says why it fails beside the JSON', (t) => {
    const dir = folder(t, BROKEN);
    assert.match(
      remit(dir, ['check', '--format', 'github']).stdout,
      /^::error file=kortix\.yaml,line=\d+,.*title=Team rule no-force::.*--force/,
    );
    const { json, stderr } = remit(dir, ['check', '--json']);
    assert.deepEqual(json, openProject(BROKEN).check());
    assert.match(stderr, /kortix\.yaml:\d+:\d+: .*`git push origin main --force`.*\nremit: 1 team rule is broken\./);
  });
});

test('who takes a tool, a connector or a name, and refuses the rest', (t) => {
  const dir = folder(t, project({}, { connectors: ['mail'] }));
  const who = (...args) => remit(dir, ['who', ...args]);
  assert.equal(who('--connector', 'mail', 'send*', '--json').json[0].call.connector, 'mail');
  assert.equal(who('--secret', 'PROD_KEY').stdout, 'No agent can.\n');
  assert.deepEqual(
    [who(), who('bash', '--app', 'a'), who('bsah')].map(({ status }) => status),
    [2, 2, 2],
  );
});

describe('init', () => {
  test('writes what holds, lists what does not, and overwrites nothing', (t) => {
    const agents = {
      a: { secrets: ['PROD_KEY'], permission: { bash: 'ask' } },
      true: { connectors: ['mail'], tools: ['read'] },
    };
    const dir = folder(t, files('current', agents));
    const { rules, broken } = remit(dir, ['init', '--json']).json;
    const written = read(dir, 'remit.yaml');
    assert.deepEqual(Object.keys(parse(written).rules), rules);
    assert.deepEqual(parse(written).rules['connector-mail'].except, ['true']);
    assert.equal(parse(written).rules['no-force-push'].at_most, 'ask');
    assert.deepEqual(
      broken.map(({ name }) => name),
      ['env-files-need-a-yes'],
    );
    assert.equal(remit(dir, ['check']).status, 0);

    const uncommented = written.replace(/# These.*/, '').replaceAll('  # ', '  ');
    write(dir, { 'remit.yaml': uncommented });
    assert.match(remit(dir, ['check']).stdout, /broken +env-files-need-a-yes/);
    assert.match(remit(dir, ['init']).stdout, /there already/);
    assert.equal(read(dir, 'remit.yaml'), uncommented);
  });

  test('puts the workflow at the top of the repository', (t) => {
    const dir = repository(t, within('our $(agents)', SAFE));
    assert.equal(remit(dir, ['init', '--workflow', '-C', 'our $(agents)']).status, 0);
    const { env, steps } = parse(read(dir, '.github/workflows/remit.yml')).jobs.remit;
    assert.deepEqual([env, steps[0].with], [{ PROJECT: 'our $(agents)' }, { 'fetch-depth': 0 }]);
    assert.match(steps.at(-1).run, /review --dir "\$PROJECT" .*--fail-on-wider/);
  });

  test('writes nothing for a manifest that does not parse', (t) => {
    const dir = folder(t, { 'kortix.yaml': 'agents: [' });
    assert.deepEqual([remit(dir, ['init']).status, readdirSync(dir)], [2, ['kortix.yaml']]);
  });
});

describe('review', () => {
  test('refuses to accept a broken rule, and leads its comment with it', (t) => {
    const dir = repository(t, SAFE);
    write(dir, BROKEN);
    assert.deepEqual([remit(dir, ['review', '--accept']).status, readdirSync(dir).includes('.remit')], [1, false]);
    const { status, stdout, stderr } = remit(dir, ['review', '--format', 'markdown', '--fail-on-wider']);
    assert.equal(status, 1);
    assert.match(stdout, /^### 1 team rule is broken\..*\n\n#### Team rules\n\n- `no-force` \*\*is broken/);
    assert.match(stderr, /kortix\.yaml:\d+.*--force/);
    assert.match(remit(dir, ['review', '--format', 'github']).stdout, /^::error .*\n::warning .*title=Wider::/);
  });

  test('says why it cannot accept', (t) => {
    const dir = repository(t, { ...SAFE, '.gitignore': '.remit' });
    write(dir, project({ ls: 'allow' }));
    assert.match(remit(dir, ['review', '--accept']).stderr, /git ignores/);
    const { acceptance } = remit(dir, ['review', '--json']).json;
    commit(dir, { ...SAFE, '.gitignore': '', [acceptance]: '' });
    write(dir, project({ ls: 'allow' }));
    assert.match(remit(dir, ['review', '--accept']).stderr, /from an earlier change/);
  });

  test("keeps its comment within GitHub's limit, with the verdict and what is left out", (t) => {
    const dir = repository(t, SAFE);
    write(
      dir,
      project(Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`run-${n} ${'\u200b'.repeat(40)}`, 'allow']))),
    );
    const { stdout } = remit(dir, ['review', '--format', 'markdown']);
    assert.ok(stdout.length > 50_000 && stdout.length < 65_536, `${stdout.length}`);
    assert.match(stdout, /^### This change widens[\s\S]*\d+ more lines do not fit[\s\S]*Merging it needs/);
  });

  test('tells a shallow clone what to fetch, and that advice works', (t) => {
    const origin = repository(t, SAFE);
    git(origin, 'switch', '-c', 'topic');
    commit(origin, project({ ls: 'allow' }));
    for (const flags of [[], ['--no-single-branch']]) {
      const dir = folder(t);
      git(dir, 'clone', '--depth=1', ...flags, `file://${origin}`, '.');
      const review = () => remit(dir, ['review', '--fail-on-wider'], { env: { GITHUB_BASE_REF: 'main' } });
      const { status, stderr } = review();
      assert.equal(status, 2);
      assert.match(stderr, /`origin\/main`.*`fetch-depth: 0`/);
      git(dir, .../`git (fetch.*?)`/.exec(stderr)[1].split(' '));
      assert.equal(review().status, 1);
    }
  });
});

describe('SARIF', () => {
  const schema = createRequire(import.meta.url)('@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json');
  const isValid = new Ajv({ strict: false, validateFormats: false, unicodeRegExp: false }).compile(schema);

  for (const command of ['validate', 'check', 'review']) {
    test(`of ${command} fits the schema, has help, and keeps its fingerprints when lines move`, (t) => {
      const dir = repository(t, within('my agents', SAFE));
      const run = (texts) => {
        write(dir, within('my agents', texts));
        const { json } = remit(dir, [command, '-C', 'my agents', '--format', 'sarif']);
        assert.ok(isValid(json), JSON.stringify(isValid.errors));
        return json.runs[0];
      };
      const { results, tool } = run(BROKEN);
      const [found] = results.filter(({ ruleId }) => ruleId.includes('team-rule'));
      assert.equal(found.locations[0].physicalLocation.artifactLocation.uri, 'my%20agents/kortix.yaml');
      assert.match(found.message.text, /--force.*Others \{\{build\}\}/);
      for (const { ruleId, ruleIndex } of results) {
        assert.equal(tool.driver.rules[ruleIndex].id, ruleId);
        assert.ok(tool.driver.rules[ruleIndex].help.text.length > 60, ruleId);
      }
      const prints = (results) => results.map(({ partialFingerprints }) => partialFingerprints['remit/v1']);
      assert.deepEqual(
        prints(run({ ...BROKEN, 'kortix.yaml': `# Moved.\n${BROKEN['kortix.yaml']}` }).results),
        prints(results),
      );
      assert.equal(new Set(prints(results)).size, results.length);
      if (command === 'review') return;
      const edits = found.fixes[0].artifactChanges[0].replacements.map(
        ({ deletedRegion: { charOffset, charLength }, insertedContent }) => {
          return { file: 'kortix.yaml', start: charOffset, end: charOffset + charLength, text: insertedContent.text };
        },
      );
      assert.ok(openProject(applyEdits(BROKEN, edits)).check().holds);
    });
  }
});

test('the rules in the docs have no fault', () => {
  const agents = { billing: { tools: [] }, support: { permission: { bash: { '*': 'deny', 'git log*': 'allow' } } } };
  assert.ok(openProject({ ...files(3, agents), 'remit.yaml': examples('team-rules.md', 'yaml')[0] }).check().holds);
  const [manifest, rules] = examples('guides/team-rules.md', 'yaml');
  assert.ok(openProject({ 'kortix.yaml': manifest, 'remit.yaml': rules }).check().holds);
});
