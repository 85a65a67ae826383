import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { applyEdits, openProject } from 'agent-remit';
import { CONNECTORS, files, prove, textAt } from './support.js';

const NO_FORCE = { tool: 'bash', input: ['git push *--force*', 'git push -f*'] };
const SAFE = { '*': 'ask', 'git push *--force*': 'deny', 'git push -f*': 'deny' };
const summary = ({ status, violations }) =>
  [status, ...violations.map(({ agent, action, via }) => `${[agent, ...(via ?? [])].join('>')} ${action}`)].join(', ');

describe('a rule on tool calls', () => {
  for (const version of [2, 3, 'current']) {
    test(`shows a natural call, the line and a fix, in ${version}`, () => {
      const result = prove(version, { a: { permission: { bash: { '*': 'deny', 'git *': 'allow' } } } }, NO_FORCE);
      const [found] = result.violations;
      assert.equal(summary(result), 'broken, a allow');
      assert.deepEqual(found.example, { tool: 'bash', input: 'git push origin main --force' });
      assert.equal(found.harness, undefined);
      assert.equal(textAt(result.texts, found), 'git *: allow');
      assert.match(found.fix.title, /"git push \*--force\*": deny.*"git push -f\*": deny/);
    });
  }

  test('sees a longer pattern outrank the deny', () => {
    const bash = { ...SAFE, 'git push origin feature*': 'allow' };
    const [{ example, fix }] = prove('current', { a: { permission: { bash } } }, NO_FORCE).violations;
    assert.equal(example.input, 'git push origin feature --force');
    assert.ok(fix);
  });

  test('names another spelling that runs, and only if one does', () => {
    const notes = (bash) => prove('current', { a: { permission: { bash } } }, NO_FORCE).notes.join();
    assert.match(notes({ ...SAFE, '*': 'allow' }), /`a` may still run `git -C \. push origin main --force`/);
    assert.match(notes({ ...SAFE, 'xargs *': 'allow' }), /`xargs git push origin main --force`/);
    assert.equal(notes(SAFE), '');
  });

  test('takes a path however it is written, and counts the check on outside folders', () => {
    const status = (permission, input) => prove('current', { a: { permission } }, { tool: 'read', input }).status;
    assert.equal(status({}, '/etc/*'), 'broken');
    assert.equal(status({ external_directory: 'deny' }, '/etc/*'), 'holds');
    assert.equal(status({ external_directory: { '*': 'deny', '/etc/ssl/*': 'allow' } }, '/etc/*'), 'broken');
    assert.equal(status({ external_directory: { '*': 'deny', '/tmp/*': 'allow' } }, '/etc/*'), 'holds');
    assert.equal(status({ read: { '~/*': 'deny' } }, '~/.ssh/*'), 'broken');
    assert.equal(status({ read: { 'keys/*': 'deny' } }, ['./keys/*', '/workspace/keys/a']), 'holds');
  });

  test('knows the commands that OpenCode does not look up, and those whose paths it does', () => {
    const on = (bash, rule) => summary(prove(2, { a: { permission: { bash } } }, { tool: 'bash', ...rule }));
    assert.equal(on({ '*': 'ask', 'cd *': 'deny' }, { input: 'cd *' }), 'broken, a allow');
    assert.equal(on('allow', { input: 'cat *', at_least: 'allow' }), 'broken, a ask');
    assert.equal(on('allow', { input: 'git log *', at_least: 'allow' }), 'holds');
  });

  test('keeps needed access working', () => {
    const rule = { agents: ['a'], tool: 'bash', input: 'git log --oneline', at_least: 'allow' };
    const result = prove(3, { a: { permission: { bash: 'ask' } }, b: { tools: [] } }, rule);
    assert.equal(summary(result), 'broken, a ask');
    assert.ok(result.violations[0].fix);
    assert.equal(summary(prove(3, { b: {}, a: { enabled: false } }, rule)), 'broken, a deny');
  });
});

describe('indirect', () => {
  test('follows built-in subagents on OpenCode, where the parent binds nothing', () => {
    const agents = { a: { mayDelegate: true, permission: { bash: SAFE } } };
    const result = prove(2, agents, NO_FORCE);
    assert.equal(summary(result), 'broken, a>general allow');
    assert.equal(result.violations[0].harness, 'opencode');
    assert.ok(result.violations[0].fix);
    assert.equal(prove(2, agents, NO_FORCE, {}, { harness: 'pi' }).status, 'holds');
    assert.equal(prove(2, agents, { ...NO_FORCE, indirect: false }).status, 'holds');
  });

  test("sees a subagent lift its parent's ask on pi, and not its deny", () => {
    const on = (version, action, rule) => {
      const a = { subagents: ['b'], permission: { bash: action } };
      const agents = { a, b: { mode: 'subagent', permission: { bash: { 'git *': 'allow' } } } };
      return summary(prove(version, agents, { ...NO_FORCE, agents: ['a'], ...rule }, {}, { harness: 'pi' }));
    };
    assert.equal(on(3, 'ask', { at_most: 'ask' }), 'broken, a>b allow');
    assert.equal(on(3, 'deny', { at_most: 'ask' }), 'holds');
    assert.equal(on('current', 'ask', { at_most: 'ask' }), 'holds');
  });

  test('follows a trigger that an agent can write, and not a session that takes a person', () => {
    const on = (permission) => {
      const agents = { a: { kortix_permissions: [permission] }, deploy: { secrets: ['PROD_KEY'] } };
      return prove(3, agents, { secret: 'PROD_KEY', except: ['deploy'] });
    };
    const result = on('project.trigger.create');
    assert.equal(summary(result), 'broken, a>deploy allow');
    assert.equal(textAt(result.texts, result.violations[0]), 'project.trigger.create');
    assert.ok(result.violations[0].fix);
    assert.equal(on('project.session.start').status, 'holds');
  });
});

describe('a rule on a connector', () => {
  const on = (policies, rule, grant = ['mail']) =>
    prove(
      'current',
      { a: { connectors: grant } },
      { connector: 'mail', tool: 'send*', at_most: 'ask', ...rule },
      {
        connectors: [{ ...CONNECTORS[1], policies }],
      },
    );

  test('holds by the grant or by the rules', () => {
    assert.equal(on([], {}, []).status, 'holds');
    assert.equal(on([{ match: 'SEND*', action: 'require_approval' }]).status, 'holds');
    assert.equal(on([{ match: 'send*', action: 'require_approval' }], { at_most: 'deny' }).status, 'broken');
  });

  test('gives a call that the evaluator confirms, with its arguments', () => {
    const conditions = [{ arg: 'to', match: '*@acme.com' }];
    for (const policies of [
      [{ match: 'send_mail', action: 'block' }],
      [
        { match: 'send*', action: 'always_run', conditions },
        { match: '*', action: 'block' },
      ],
      [{ match: 'send*', action: 'block', conditions: [{ ...conditions[0], negate: true }] }],
    ]) {
      const { violations, texts } = on(policies);
      assert.equal(openProject(texts).agent('a').explainConnector(violations[0].call).action, 'allow');
    }
    assert.ok(on([]).violations[0].fix);
  });

  test('is unknown where it rests on a regular expression', () => {
    assert.equal(on([{ match: '/^send/', action: 'block' }]).status, 'unknown');
    assert.equal(on([{ match: '/^send/', action: 'block' }], { tool: 'send_mail' }).status, 'holds');
  });
});

describe('a rule on what is held', () => {
  const repository = { workspace: { project_repository: true } };
  for (const [rule, holder] of [
    [{ secret: 'prod_key' }, { secrets: ['PROD_KEY'] }],
    [{ connector: 'stripe' }, { connectors: ['stripe', 'mail'] }],
    [
      { permission: ['project.usage.read', 'workspace.gitops.push'] },
      { kortix_permissions: ['project.gitops.push'], ...repository },
    ],
    [{ app: 'reports' }, { apps: ['reports'] }],
    [{ skill: 'kortix-slack' }, { skills: ['kortix-slack'] }],
  ]) {
    test(Object.keys(rule)[0], () => {
      const result = prove(3, { a: {}, b: holder }, rule);
      assert.equal(summary(result), 'broken, b allow');
      assert.match(result.violations[0].fix.title, /^Remove /);
      assert.equal(prove(3, { a: {}, b: holder }, { ...rule, except: ['b'] }).status, 'holds');
      assert.equal(prove(3, { a: {}, b: { ...holder, enabled: false } }, rule).status, 'holds');
      assert.match(summary(prove(3, { a: {}, b: holder }, { ...rule, at_least: 'allow' })), /^broken, a deny/);
    });
  }

  test('goes by the ceilings that it is given', () => {
    const agents = { a: { kortix_permissions: ['project.secret.write'] } };
    const on = (a) => prove(3, agents, { permission: 'project.secret.write' }, {}, { ceilings: { a } }).status;
    assert.deepEqual(['manager', 'member', 'unknown'].map(on), ['broken', 'holds', 'unknown']);
  });

  test('binds sessions that act as their starter', () => {
    const rules = 'rules:\n  key: { secret: PROD_KEY }\n  shell: { tool: bash }\n';
    const on = (manifest) => openProject({ 'kortix.yaml': manifest, 'remit.yaml': rules }).check().rules.map(summary);
    assert.deepEqual(on('project: { name: A }'), ['broken, default allow', 'unknown, default unknown']);
    const builtIn = 'builtin_agents: { my_kortix: true }\nagents: { a: { tools: [read] } }';
    assert.deepEqual(on(builtIn), ['broken, mykortix allow', 'unknown, mykortix unknown']);
  });

  test("is unknown where only today's Kortix grants it", () => {
    const manifest =
      'kortix_version: 1\nagents: [{ name: a }]\nconnectors: [{ slug: mail, provider: mcp, url: "https://a.example" }]';
    const [result] = openProject({ 'kortix.yaml': manifest, 'remit.yaml': 'rules: { r: { connector: mail } }' }).check()
      .rules;
    assert.deepEqual([summary(result), result.violations[0].kortix], ['unknown, a unknown', 'today']);
  });
});

describe('a rule never passes by accident', () => {
  const closed = { billing: { tools: [] } };
  for (const [rule, note] of [
    [{ tool: 'bsah' }, /Did you mean `bash`/],
    [{ tool: 'bash', except: ['biling'] }, /Did you mean `billing`/],
    [{ tool: 'bash', agents: ['nobody'] }, /not an agent/],
    [{ tool: 'bash', agents: [] }, /binds no agent/],
    [{ tool: 'bash', inptu: 'rm *' }, /Did you mean `input`/],
    [{ tool: 'bash', input: [] }, /at least one/],
    [{ tool: 'bash', input: 'curl * | sh' }, /not one command/],
    [{ tool: 'read', input: 'secrets/' }, /Did you mean `secrets\/\*`/],
    [{ tool: 'bash', input: 'git push:*' }, /Did you mean `git push \*`/],
    [{ tool: 'bash', input: 'rm\u00a0*' }, /Did you mean `rm \*`/],

    [{ tool: 'read', input: 'src/**/*.key' }, /list `src\/\*\.key` too/],
    [{ tool: 'read', input: '/*.env' }, /Did you mean `\*\.env`/],
    [{ tool: 'bash', at_most: 'allow' }, /`deny` or `ask`/],
    [{ tool: 'bash', at_most: 'ask', at_least: 'ask' }, /two rules/],
    [{ tool: 'bash', secret: 'PROD_KEY' }, /Only one of/],
    [{ input: 'rm *' }, /needs a `tool`/],
    [{ why: 'Because.' }, /Say what it is about/],
    [{ connector: 'strpe' }, /Did you mean `stripe`/],
    [{ connector: 'mail', tool: 'mail.send' }, /Did you mean `send`/],
    [{ connector: 'mail', tool: '/^send/' }, /no pattern/],
    [{ permission: 'project.gitops.merg' }, /Did you mean `project.gitops.merge`/],
    [{ secret: 'PROD_KYE' }, /Did you mean `PROD_KEY`/],
    [{ secret: 'PROD_*' }, /takes names/],
    [{ skill: 'deploy' }, /not a skill/],
    [null, /a map/],
  ]) {
    test(JSON.stringify(rule), () => {
      const { status, notes, texts } = prove('current', closed, rule);
      assert.equal(status, 'unknown');
      assert.match(notes.join(), note);
      const { valid, diagnostics } = openProject(texts).validate();
      const own = diagnostics.filter(({ file }) => file === 'remit.yaml');
      assert.deepEqual([valid, own.map(({ severity }) => severity)], [true, ['risk']]);
      if (/mean/.test(note)) assert.ok(openProject(applyEdits(texts, own[0].fixes[0].edits)).check().holds);
    });
  }

  test("a folder's bare name holds only beside a pattern for its files, and can be broken without one", () => {
    const status = (agents, input) => {
      const rules = JSON.stringify({ rules: { r: { tool: 'read', input } } });
      return openProject({ ...files('current', agents), 'secrets/key': '', 'remit.yaml': rules }).check().rules[0]
        .status;
    };
    assert.equal(status(closed, 'secrets'), 'unknown');
    assert.equal(status(closed, ['secrets', 'secrets/*']), 'holds');
    assert.equal(status({ billing: { tools: ['read'] } }, 'secrets'), 'broken');
  });

  test('a file that cannot be read fails, and one with no rules passes', () => {
    const holds = (text) => openProject({ ...files('current', closed), 'remit.yaml': text }).check().holds;
    assert.deepEqual(
      ['rules: [', 'rule: {}', 'rules: [a]', '- a', '# Ours.\rrules: {}', null].map(holds),
      Array(6).fill(false),
    );
    assert.deepEqual(
      ['', '# None yet.', 'rules:', '\ufeffrules:\r\n  r:\r\n    tool: bash\r\n'].map(holds),
      Array(4).fill(true),
    );
    const many = (count) => `rules:\n${Array.from({ length: count }, (_, n) => `  r${n}: { tool: bash }\n`).join('')}`;
    assert.deepEqual([many(200), many(201)].map(holds), [true, false]);
  });

  test('an agent that cannot be read is unknown', () => {
    const texts = files(2, { a: { permission: 'deny' } }, { r: NO_FORCE });
    assert.ok(openProject(texts).check().holds);
    for (const edit of [
      { 'agents/a.md': null },
      { 'agents/a.md': '---\npermission: [\n---\n' },
      { 'agents/a.md': '---\npermission: never\n---\n' },
      { 'agents/a.md': `\ufeff${texts['agents/a.md']}` },
      { 'kortix.yaml': 'agents: [' },
    ]) {
      assert.equal(openProject({ ...texts, ...edit }).check().rules[0].status, 'unknown', JSON.stringify(edit));
    }
  });

  test('so is a subagent that only OpenCode knows', () => {
    const texts = files(
      2,
      {
        a: {
          mayDelegate: true,
          permission: { bash: 'deny', task: { '*': 'allow', general: 'deny', explore: 'deny' } },
        },
      },
      { r: NO_FORCE },
    );
    const on = (more) => summary(openProject({ ...texts, ...more }).check({ harness: 'opencode' }).rules[0]);
    const settings = (agent) => ({ 'harnesses/opencode/opencode.jsonc': JSON.stringify({ agent }) });
    assert.equal(on(settings({ a: { model: 'small' }, build: { disable: true } })), 'holds');
    assert.equal(on(settings({ a: { permission: 'allow' } })), 'unknown, a unknown');
    assert.equal(on(settings({ helper: {} })), 'unknown, a>helper unknown');
    assert.equal(on({ '.opencode/agents/helper.md': null }), 'unknown, a>helper unknown');
  });

  test('a search that runs out is unknown', () => {
    const tail = '?'.repeat(24);
    const bash = { '*': 'allow', [`*a${tail}`]: 'deny', [`*b${tail}`]: 'deny' };
    const { status, violations } = prove(
      'current',
      { a: { permission: { bash } } },
      { tool: 'bash', input: `*a*a*a*b${tail}` },
    );
    assert.equal(status, 'unknown');
    assert.match(violations[0].message, /too intricate/);
  });
});

describe('while typing', () => {
  const agents = { a: { permission: { bash: SAFE } }, billing: { permission: 'deny' } };

  test('a violation is underlined in the file that is edited, and goes when it is undone', () => {
    const texts = files(2, agents, { 'no-force': { why: 'Others build on it.', ...NO_FORCE } });
    const project = openProject(texts);
    const found = () => project.validate().diagnostics.filter(({ code }) => code === 'broken-team-rule');
    assert.deepEqual(found(), []);
    project.set('agents/a.md', texts['agents/a.md'].replace('-f*: deny', '-f*: allow'));
    const [{ file, message, related, fixes }] = found();
    assert.deepEqual([file, related[0].file], ['agents/a.md', 'remit.yaml']);
    assert.match(
      message,
      /`no-force` is broken: `a` may run `git push -f origin main` without asking\. Others build on it\.$/,
    );
    project.apply(fixes[0].edits);
    assert.deepEqual([found(), project.files()], [[], texts]);
  });

  test('remit.yaml has completion, hover and definitions', () => {
    const at = (marked) => [
      openProject({ ...files(2, agents), 'remit.yaml': marked.replace('|', '') }),
      'remit.yaml',
      marked.indexOf('|'),
    ];
    const ask = (method, marked) => {
      const [project, ...place] = at(marked);
      return project[method](...place);
    };
    const labels = (marked) => ask('complete', marked).map(({ label }) => label);
    assert.deepEqual(labels('|'), ['rules', 'inert']);
    assert.ok(labels('rules:\n  r:\n    |').includes('at_most'));
    assert.deepEqual(labels('rules:\n  r:\n    at_most: |'), ['deny', 'ask']);
    assert.deepEqual(labels('rules:\n  r:\n    except: [a, |'), ['billing']);
    assert.deepEqual(labels('rules:\n  r:\n    secret: |'), ['PROD_KEY']);
    assert.ok(labels('rules:\n  r:\n    tool: |').includes('bash'));
    assert.deepEqual(labels('rules:\n  r:\n    connector: mail\n    tool: |'), []);
    assert.match(ask('hover', 'rules:\n  r:\n    indi|rect: true').text, /subagents/);
    assert.match(ask('hover', 'rules:\n  r:\n    permission: project.gitops.mer|ge').text, /merge/i);
    assert.equal(ask('definition', 'rules:\n  r:\n    connector: ma|il').file, 'kortix.yaml');
  });
});

describe('who', () => {
  const project = openProject(
    files(3, { a: { permission: { bash: 'ask' } }, b: { secrets: 'all' }, c: { tools: [] } }),
  );
  const who = (query) => project.who(query).map(({ agent, action }) => `${agent} ${action}`);

  test('lists those that are not refused', () => {
    assert.deepEqual(who({ tool: 'bash', input: 'git push *' }), ['a ask', 'b allow']);
    assert.deepEqual(who({ secret: ['PROD_KEY'] }), ['b allow']);
    assert.deepEqual(who({ connector: 'mail', tool: undefined }), []);
  });

  test('refuses what it would answer wrongly with nobody', () => {
    for (const query of [{}, { tool: 'bsah' }, { secret: 'PROD_KYE' }, { tool: 'bash', app: 'a' }]) {
      assert.throws(() => project.who(query), { code: 'invalid-query' });
    }
    for (const query of [{ tools: 'bash' }, { secret: [1] }, { tool: 'bash', input: ' ' }, { secret: [] }, 'bash']) {
      assert.throws(() => project.who(query), { code: 'invalid-argument' });
    }
    assert.throws(() => openProject({}).who({ tool: 'bash' }), { code: 'unreadable-manifest' });
  });
});
