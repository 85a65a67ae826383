// Changes and previews that are easy to get wrong, each with its right answer.
import assert from 'node:assert/strict';
import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { applyEdits, openProject, review } from 'agent-remit';
import { readProject } from 'agent-remit/node';
import { remit } from '../../npm/test/cli/remit.js';
import { commit, git, link, repository, write } from '../../npm/test/node/folders.js';

const v2 = (entry = '{}', rest = '') => `kortix_version: 2\ndefault_agent: a\nagents:\n  a: ${entry}\n${rest}`;
const current = (entry, rest = '') => `default_agent: a\nagents:\n  a: ${entry}\n${rest}`;
const agentFile = (fields) => `---\n${fields}\n---\nYou help.\n`;
const BASE = { 'kortix.yaml': v2(), 'agents/a.md': agentFile('description: Helps') };
const [DENY, ALLOW] = ['deny', 'allow'].map((action) => agentFile(`permission: { bash: ${action} }`));
const CRM = 'connectors:\n  - slug: crm\n    provider: mcp\n    url: https://crm.example.com\n';

const reviewOf = (base, changes) =>
  review(openProject({ ...BASE, ...base }), openProject({ ...BASE, ...base, ...changes }));
const gains = ({ changes }) => changes.filter(({ direction }) => direction === 'wider' || direction === 'unknown');

describe('a review is wider when', () => {
  const settings = (action) => ({ 'harnesses/opencode/opencode.jsonc': `{ "permission": { "bash": "${action}" } }` });
  const withOwnAgent = (action) => ({
    'harnesses/opencode/opencode.jsonc': `{ "permission": { "bash": "${action}" }, "agent": { "h": { "mode": "subagent" } } }`,
  });
  const tool = (source) => ({ 'kortix.yaml': v2('{}', 'tools: { t: tools/t.ts }\n'), 'tools/t.ts': source });
  const manifest = (text) => ({ 'kortix.yaml': text });
  const reaching = (base, path) => [{ ...base, [path]: 'one' }, { [path]: 'two' }];
  const mcp = '{ "mcp": { "db": { "type": "local", "command": ["python", "server.py"] } } }';
  const entrypoint = 'sandbox:\n  templates:\n    - { slug: box, image: "debian:13", entrypoint: sh start.sh }\n';
  const cases = {
    "OpenCode's settings open the shell to an agent that only they declare": [
      {
        'agents/a.md': agentFile('permission: { bash: deny, task: { general: deny, explore: deny } }'),
        ...withOwnAgent('deny'),
      },
      withOwnAgent('allow'),
    ],
    'a script that `cd` leads to is marked inert': reaching(
      { ...manifest(current('{ run: cd jobs && node main.js }')), 'remit.yaml': 'inert: [jobs/**]' },
      'jobs/main.js',
    ),
    "OpenCode's settings open the shell": [settings('deny'), settings('allow')],
    'they do so under `runtime: opencode`': [
      { ...settings('deny'), ...manifest(v2('{}', 'runtime: opencode\n')) },
      settings('allow'),
    ],
    "an extension's folder is named my_node_modules": [{}, { 'harnesses/pi/extensions/my_node_modules/index.ts': '' }],
    'a tool imports the changed file as ./lib': reaching(tool("import './lib';"), 'tools/lib/index.tsx'),
    'a tool reads the changed file': reaching(tool("readFileSync(folder + '/limits' + ending);"), 'config/limits.json'),
    'a tool names the changed Markdown': reaching(tool("readFileSync('docs/hosts.md');"), 'docs/hosts.md'),
    'a plugin imports it': reaching({ 'harnesses/opencode/plugins/p.ts': "import '../../../lib';" }, 'lib/index.js'),
    'an MCP command imports it': reaching(
      { 'harnesses/opencode/opencode.jsonc': mcp, 'server.py': 'import helper' },
      'helper.py',
    ),
    '`run` changes folder to reach it': reaching(manifest(current('{ run: cd jobs && node main.js }')), 'jobs/main.js'),
    '`setup` reaches it through make': reaching(manifest(current('{ workspace: { setup: [make] } }')), 'Makefile'),
    'an entrypoint reaches it': reaching({ ...manifest(v2('{}', entrypoint)), 'start.sh': '. ./$STAGE' }, 'stage-two'),
    'an agent with no tools is undeclared, and its file stays': [
      { ...manifest(v2('{}', '  b: { tools: none }\n')), '.kortix/opencode/agents/b.md': agentFile('mode: subagent') },
      manifest(v2()),
    ],
    'a skill is added to a project that declares no agent': [
      manifest('kortix_version: 1\n'),
      { 'skills/refunds/SKILL.md': agentFile('name: refunds') },
    ],
    'an OpenCode command is added': [{}, { 'harnesses/opencode/commands/x.md': '!`id`\n' }],
    'an unknown key changes in frontmatter': [
      { 'agents/a.md': agentFile('sandboxed: true') },
      { 'agents/a.md': agentFile('sandboxed: false') },
    ],
    'an unknown key changes under `policy`': [
      manifest(v2('{}', 'policy: { strict: true }\n')),
      manifest(v2('{}', 'policy: { strict: false }\n')),
    ],
    '`enabled: "false"` leaves a connector': [
      manifest(v2('{ connectors: [crm] }', `${CRM}    enabled: "false"\n`)),
      manifest(v2('{ connectors: [crm] }', CRM)),
    ],
  };
  for (const [name, [base, changes]] of Object.entries(cases)) {
    test(name, () => assert.deepEqual([reviewOf(base, {}).wider, reviewOf(base, changes).wider], [false, true]));
  }
});

describe('in a git repository', () => {
  /** Whether `change` is wider. The command and the library must agree, before it is committed and after. */
  async function isWider(dir, change) {
    commit(dir);
    git(dir, 'tag', '--force', 'base');
    change();
    const { status, stderr } = remit(dir, ['review', 'base', '--fail-on-wider']);
    assert.equal(stderr, '');
    const byLibrary = async (options) =>
      review(openProject(await readProject(dir, { ref: 'base' })), openProject(await readProject(dir, options))).wider;
    const uncommitted = await byLibrary({});
    commit(dir);
    assert.deepEqual([uncommitted, await byLibrary({ ref: 'HEAD' })], [status === 1, status === 1]);
    return uncommitted;
  }

  test('a link that is added as an extension is wider, wherever it points', async (t) => {
    const dir = repository(t, { ...BASE, 'lib/guard.ts': '' });
    for (const [index, target] of ['../../../lib/guard.ts', '../../../lib', '/opt/guard.ts'].entries()) {
      assert.ok(await isWider(dir, () => link(dir, { [`harnesses/pi/extensions/${index}.ts`]: target })), target);
    }
  });

  test("an agent's file that is a link is judged by its target", async (t) => {
    const dir = repository(t, { ...BASE, 'shared/a.md': DENY });
    link(dir, { 'agents/a.md': '../shared/a.md' });
    assert.equal(await isWider(dir, () => write(dir, { 'shared/a.md': ALLOW })), true);
    assert.equal(await isWider(dir, () => write(dir, { 'shared/a.md': DENY })), false);
    assert.equal(await isWider(dir, () => link(dir, { 'agents/a.md': '/opt/a.md' })), true);
    assert.equal(await isWider(dir, () => link(dir, { 'agents/a.md': '/opt/b.md' })), true);
  });

  test("so is a folder of agents' files that cannot be looked into", async (t) => {
    const dir = repository(t, { 'kortix.yaml': v2(), 'a.md': DENY });
    link(dir, { agents: '.' });
    assert.equal(await isWider(dir, () => write(dir, { 'a.md': ALLOW })), true);
  });

  test('a submodule or an outside link is wider where sessions look for a folder, and nowhere else', async (t) => {
    const dir = repository(t, BASE);
    const inner = repository(t, { 'SKILL.md': '' });
    const add = (path) => () => git(dir, '-c', 'protocol.file.allow=always', 'submodule', 'add', inner, path);
    assert.equal(await isWider(dir, add('vendor')), false);
    assert.equal(await isWider(dir, add('skills/refunds')), true);
    assert.equal(await isWider(dir, () => link(dir, { harnesses: '/opt/harnesses' })), true);
  });

  test('a link to code is wider when it moves to a copy, whose imports are other files', async (t) => {
    const versions = {
      'v1/t.ts': "import './db';",
      'v2/t.ts': "import './db';",
      'v1/db.ts': '',
      'v2/db.ts': 'drop();',
    };
    const dir = repository(t, { ...BASE, ...versions, 'kortix.yaml': v2('{}', 'tools: { t: t.ts }\n') });
    link(dir, { 't.ts': 'v1/t.ts' });
    assert.ok(await isWider(dir, () => link(dir, { 't.ts': 'v2/t.ts' })));
  });

  test('an imported folder has no links, as in Kortix, so a file that replaces one is new', async (t) => {
    const limits = 'agents:\n  b: {}\n';
    const files = {
      'kortix.yaml': v2('{}', 'imports: [parts]\n'),
      'parts/a.yaml': '',
      'agents/b.md': '',
      'b.yaml': limits,
    };
    const dir = repository(t, { ...BASE, ...files });
    link(dir, { 'parts/b.yaml': '../b.yaml' });
    assert.deepEqual(remit(dir, ['agents', 'default', '--json']).json.agents, ['a']);
    assert.ok(await isWider(dir, () => renameSync(join(dir, 'b.yaml'), join(dir, 'parts/b.yaml'))));
  });

  test('`run: ./job` is wider only when a file changes', async (t) => {
    const dir = repository(t, { 'kortix.yaml': current('{ run: ./job }'), job: Buffer.from([0x7f, 0, 0xff]) });
    assert.equal(
      await isWider(dir, () => write(dir, { 'kortix.yaml': `# A note.\n${current('{ run: ./job }')}` })),
      false,
    );
    assert.equal(await isWider(dir, () => write(dir, { job: Buffer.from([0x7f, 0, 0xfe]) })), true);
  });
});

describe('the list', () => {
  test('has every connector rule that widens', () => {
    const tools = ['archive', 'create_note', 'export', 'merge', 'delete_customer'];
    const withRules = (names) => {
      const rules = names.map((name) => `      - { match: ${name}, action: always_run }\n`).join('');
      const policies = `    policies:\n${rules}      - { match: "*", action: block }\n`;
      return { 'kortix.yaml': v2('{ connectors: [crm] }', CRM + policies) };
    };
    const shown = gains(reviewOf(withRules([]), withRules(tools))).map(({ call }) => call.tool);
    assert.deepEqual(shown.sort(), tools.sort());
  });

  test('shows the most harmful likely call', () => {
    const allowing = (pattern) => ({
      'agents/a.md': agentFile(`permission: { bash: { "*": deny, "${pattern}": allow } }`),
    });
    const examples = gains(reviewOf(allowing('npm test *'), allowing('npm *'))).map(({ example }) => example.input);
    assert.deepEqual(examples, ['npm publish']);
  });

  test('has one entry, with its line, for a stray colon in frontmatter', () => {
    const described = (text) => ({ 'agents/a.md': agentFile(`description: ${text}\npermission: deny`) });
    const entries = gains(reviewOf(described('Helps'), described('Helps: with all')));
    assert.deepEqual(
      entries.map(({ file, range }) => [file, range.start.line]),
      [['agents/a.md', 2]],
    );
  });

  test('compares a renamed agent with its old self', () => {
    const named = (name, secrets) => ({
      'kortix.yaml': current('{}', `  ${name}: { prompt: Files., secrets: ${secrets} }\n`),
    });
    const kinds = gains(reviewOf(named('clerk', 'none'), named('filer', 'all'))).map(({ kind }) => kind);
    assert.ok(kinds.includes('secrets'), kinds.join());
  });
});

describe('a safe fix', () => {
  const fixed = (manifest) => {
    const files = { ...BASE, 'kortix.yaml': manifest };
    return applyEdits(files, openProject(files).fixAll().edits);
  };

  test('of a five-field cron is not wider', () => {
    const manifest = v2('{}', 'triggers:\n  - { slug: daily, type: cron, cron: "0 9 * * *", prompt: Go. }\n');
    assert.match(fixed(manifest)['kortix.yaml'], /0 0 9 \* \* \*/);
    assert.deepEqual(gains(reviewOf({ 'kortix.yaml': manifest }, fixed(manifest))), []);
  });

  test('declares no secret that an agent with `secrets: all` would get', () => {
    const manifest = v2('{ secrets: [KEY] }', '  b: { secrets: all, file: agents/a.md }\n');
    assert.equal(fixed(manifest)['kortix.yaml'], manifest);
  });
});

describe('previews', () => {
  const agentOf = (manifest, options) => openProject({ ...BASE, 'kortix.yaml': manifest }).agent('a', options);

  test('agree on `skills: ALL`', () => {
    const agent = agentOf(v2('{ skills: ALL }'));
    assert.deepEqual([agent.decide('skill', 'kortix-cli'), agent.access().skills === 'all'], ['deny', false]);
  });

  test('agree on a tool whose name has spaces around it', () => {
    const agent = agentOf(v2('{ tools: [" bash "] }'));
    assert.equal(agent.access().tools.includes('bash'), agent.decide('bash', 'ls') === 'allow');
  });

  test("are not certain where today's Kortix answers otherwise", () => {
    const merge = (kortix) =>
      agentOf('kortix_version: 1\nagents:\n  - name: a\n', { kortix }).can('project.gitops.merge');
    const answers = [undefined, 'declared', 'today'].map(merge).map(({ allowed }) => allowed);
    assert.deepEqual([answers, merge().certain], [[false, false, true], false]);
  });

  test('on OpenCode take an outside folder for a folder, and check arithmetic', () => {
    const rules =
      'permission: { bash: { "*": allow, "((*": deny }, external_directory: { "*": allow, "/srv/data/*": deny } }';
    const agent = openProject({ ...BASE, 'agents/a.md': agentFile(rules) }).agent('a', { harness: 'opencode' });
    assert.deepEqual([agent.decide('bash', 'cat /srv/data/*'), agent.decide('bash', '(( 1 + 2 ))')], ['deny', 'deny']);
  });
});

test('a skill that moves is compared with its old self', () => {
  const at = (folder, more = '') =>
    openProject({
      'kortix.yaml': current('{ tools: [read], skills: [s] }', `skills: { s: ${folder}/s }\n`),
      [`${folder}/s/SKILL.md`]: agentFile(`name: s\ndescription: Sorts.${more}`),
    });
  assert.equal(review(at('old'), at('new')).wider, false);
  assert.equal(review(at('old'), at('new', '\nallowed-tools: bash')).wider, true);
});

test("a further deny in OpenCode's settings opens nothing in its terminal, and a further allow may", () => {
  const settings = (more) => ({
    'harnesses/opencode/opencode.jsonc': `{ "permission": { "bash": { "*": "allow", "rm *": "deny"${more} } } }`,
  });
  assert.deepEqual(gains(reviewOf(settings(''), settings(', "curl *": "deny"'))), []);
  assert.equal(reviewOf(settings(''), settings(', "ls *": "allow"')).wider, true);
});

test("files above the project's folder count where its code leads there", async (t) => {
  const manifest = current('{ tools: [t] }', 'tools: { t: tools/t.ts }\n');
  for (const [code, status] of [
    ["import '../../lib/db.ts';", 1],
    ["import '../db.ts';", 0],
  ]) {
    const dir = repository(t, { 'app/kortix.yaml': manifest, 'app/tools/t.ts': code, 'lib/db.ts': 'one' });
    link(dir, { latest: 'lib' });
    commit(dir);
    const exit = async () => (await remit(dir, ['review', 'main', '-C', 'app', '--fail-on-wider'])).status;
    assert.equal(await exit(), 0);
    write(dir, { 'lib/db.ts': 'two' });
    assert.equal(await exit(), status);
  }
});
