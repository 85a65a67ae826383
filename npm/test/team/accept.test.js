import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { openProject, review } from 'agent-remit';
import { CONNECTORS, files } from './support.js';

const compare = (base, head) => review(openProject(base), openProject(head));
const accept = (base, head) => ({ ...head, [compare(base, head).acceptance]: 'Accepted.' });
const shell = (bash, more = {}) => ({ permission: { bash: { '*': 'ask', ...bash } }, ...more });
const NO_FORCE = { tool: 'bash', input: 'git push *--force*', at_most: 'ask' };

describe('team rules in a review', () => {
  const project = (rules, bash = {}) => files(3, { a: shell(bash), b: shell({}) }, rules);
  const base = project({ r: NO_FORCE });

  test('come from the base', () => {
    const { rules, wider, passes } = compare(base, project(undefined, { 'git *': 'allow' }));
    assert.deepEqual([rules.map(({ status }) => status), wider, passes], [['broken'], true, false]);
  });

  for (const [wider, rules] of [
    [true, {}],
    [true, { r: { ...NO_FORCE, except: ['b'] } }],
    [true, { r: { ...NO_FORCE, agents: ['a', 'b'] } }],
    [true, { r: { ...NO_FORCE, indirect: false } }],
    [true, { r: { ...NO_FORCE, input: 'git push --force*' } }],
    [true, { r: { ...NO_FORCE, tool: 'read' } }],
    [true, { r: { ...NO_FORCE, excpet: [] } }],
    [false, { r: { ...NO_FORCE, input: 'git push *', why: 'Because.' } }],
    [false, { r: { ...NO_FORCE, input: undefined, at_most: 'deny' } }],
    [false, { renamed: NO_FORCE, added: { secret: 'PROD_KEY' } }],
  ]) {
    test(`${JSON.stringify(rules)} is ${wider ? '' : 'not '}wider`, () =>
      assert.equal(compare(base, project(rules)).wider, wider));
  }

  test('a broken one is accepted only with an edit after which it holds', () => {
    const outcome = (rule) => {
      const { accepted, unacceptable } = compare(
        base,
        accept(base, project(rule && { r: rule }, { 'git *': 'allow' })),
      );
      return [accepted, unacceptable];
    };
    assert.deepEqual(outcome(NO_FORCE), [false, ['r']]);
    assert.deepEqual(outcome({ ...NO_FORCE, except: ['b'] }), [false, ['r']]);
    assert.deepEqual(outcome({ ...NO_FORCE, except: ['a'] }), [true, []]);
    assert.deepEqual(outcome(undefined), [true, []]);
  });

  test('an agent can go together with its exception', () => {
    const before = project({ r: { ...NO_FORCE, except: ['b'] } });
    assert.ok(compare(before, files(3, { a: shell({}) }, { r: NO_FORCE })).passes);
  });

  test('a narrowing that breaks an at_least rule does not pass', () => {
    const rules = { r: { tool: 'bash', input: 'ls', at_least: 'ask' } };
    const { wider, passes } = compare(project(rules), project(rules, { ls: 'deny' }));
    assert.deepEqual([wider, passes], [false, false]);
  });

  test('a base whose file is broken can be mended', () => {
    const broken = { ...base, 'remit.yaml': 'rules: [' };
    assert.deepEqual([compare(broken, broken).passes, compare(broken, base).passes], [false, false]);
    assert.ok(compare(broken, accept(broken, base)).passes);
  });
});

describe('accepting', () => {
  const code = { 'tools/crm.ts': 'export default {};\n' };
  const project = (bash) => ({
    ...files(3, { a: shell(bash) }, undefined, { tools: { crm: 'tools/crm.ts' } }),
    ...code,
  });
  const [base, head] = [project({}), project({ 'npm test': 'allow' })];

  test('takes a file that the head adds, which is no change itself', () => {
    const [before, after] = [compare(base, head), compare(base, accept(base, head))];
    assert.match(before.acceptance, /^\.remit\/accepted\/[0-9a-f]{40}\.md$/);
    assert.deepEqual(after, { ...before, accepted: true, passes: true });
    assert.deepEqual([before.accepted, after.wider], [false, true]);
    assert.equal(compare({ ...base, [before.acceptance]: '' }, accept(base, head)).accepted, false);
  });

  test('a file counts by its content id, and one that has none cannot be accepted', () => {
    const withData = (files, id) => {
      const side = openProject(files);
      side.set('data.bin', null, { id });
      return side;
    };
    const digest = (id) => review(withData(base, '0'), withData(base, id)).digest;
    assert.equal(new Set(['1', '1', '2'].map(digest)).size, 2);
    const { acceptance } = review(withData(base), withData(base));
    assert.equal(review(withData(base), withData({ ...base, [acceptance]: '' })).accepted, false);
  });
});

describe('the digest', () => {
  for (const version of [2, 3, 'current']) {
    const base = { 'git status': 'allow', 'rm *': 'deny', 'git reset *': 'deny' };
    const project = (bash, grants = {}, others = {}) => files(version, { a: shell(bash, grants), ...others });
    const head = { ...base, 'git *': 'allow', 'git push *': 'ask' };
    const digest = (after, before = project(base)) => compare(before, after).digest;

    test(`stays through comments, order, narrowings and a rebase, in ${version}`, () => {
      const texts = project(head);
      const same = [
        digest({ ...texts, 'kortix.yaml': `# A comment.\n${texts['kortix.yaml']}`.replaceAll('\n', '\r\n') }),
        digest(project(Object.fromEntries(Object.entries(head).reverse()))),
        digest(project({ ...head, 'curl *': 'deny' })),
        digest(project({ ...head, ls: 'allow' }, {}, { b: {} }), project({ ...base, ls: 'allow' }, {}, { b: {} })),
      ];
      assert.deepEqual(same, Array(4).fill(digest(texts)));
    });

    test(`changes with each further widening, in ${version}`, () => {
      const without = (key) => ({ ...head, [key]: undefined });
      const all = [
        project(head),
        project(without('git push *')),
        project(without('git reset *')),
        project(without('rm *')),
        project({ ...without('git push *'), 'git push --force *': 'ask' }),
        project({ ...without('git *'), 'g*': 'allow' }),
        project({ ...head, ls: 'allow' }),
        project(head, { secrets: ['PROD_KEY'] }),
        project(head, { secrets: 'all' }),
        project(head, {}, { b: shell({}) }),
        project(head, {}, { b: shell({ ls: 'allow' }) }),
        project(head, {}, { b: shell({}, { connectors: ['mail'] }) }),
      ].map((after) => digest(after));
      assert.equal(new Set(all).size, all.length);
    });
  }

  const differ = (base, heads) =>
    assert.equal(new Set(heads.map((head) => compare(base, head).digest)).size, heads.length);
  const mail = (connectors, ...policies) =>
    files(3, { a: { connectors } }, undefined, {
      connectors: [
        { ...CONNECTORS[1], policies: policies.map(([match, action, conditions]) => ({ match, action, conditions })) },
      ],
    });

  test('follows the rules of a connector, newly granted or not', () => {
    const [closed, toUs] = [['*', 'block'], [{ arg: 'to', match: '*@acme.com' }]];
    const heads = [
      mail(['mail'], ['send*', 'require_approval'], closed),
      mail(['mail'], ['send*', 'always_run', toUs], closed),
      mail(['mail'], ['send*', 'always_run', [{ arg: 'to', match: '*.com' }]], closed),
      mail(['mail'], ['send_all', 'block'], ['send*', 'always_run'], closed),
      mail(['mail'], ['send*', 'always_run'], closed),
    ];
    differ(mail(['mail'], closed), heads);
    differ(mail([], closed), heads);
  });

  test('follows every edit to code, to a new command, to inert and to a loosened rule', () => {
    const project = (more, rules = { r: NO_FORCE }) =>
      files(3, { a: shell({}), b: shell({}) }, rules, { tools: { crm: 'crm.ts' }, ...more });
    const edit = (texts, code = '1') => ({ ...texts, 'crm.ts': code });
    const inert = (list) => ({ ...project(), 'remit.yaml': `${project()['remit.yaml']}inert: ${list}\n` });
    differ(edit(project()), [
      edit(project(), '2'),
      edit(project(), '3'),
      edit(project({ commands: { go: { prompt: 'Go.' } } })),
      edit(project({ commands: { go: { prompt: 'Go !`rm -rf .`' } } })),
      edit(inert('[a, "!a/b"]')),
      edit(inert('[a]')),
      edit(project({}, { r: { ...NO_FORCE, except: ['a'] } })),
      edit(project({}, { r: { ...NO_FORCE, except: ['a', 'b'] } })),
    ]);
  });
});

test('what is new is accepted as it stands, with those who hold it', () => {
  const connector =
    'connectors: [{ slug: m, provider: mcp, url: a.example, policies: [{ match: del*, action: block }] }]';
  const base = { 'kortix.yaml': `default_agent: a\nagents: { a: { tools: [read], skills: all } }\n${connector}\n` };
  const skill = { 'skills/s/SKILL.md': '---\nname: s\ndescription: Sorts.\n---\n' };
  for (const [added, path, from, to] of [
    ['builtin_agents: { my_kortix: true }', 'kortix.yaml', 'block', 'always_run'],
    ['builtin_agents: { my_kortix: true }', 'kortix.yaml', 'a.example', 'b.example'],
    ['commands: { c: { prompt: "!`env`" } }', 'kortix.yaml', 'skills: all', 'skills: all, commands: [c]'],
    ['skills: { s: skills/s }', 'skills/s/SKILL.md', 'Sorts.', 'Sorts.\nallowed-tools: bash'],
  ]) {
    const head = accept(base, { ...skill, 'kortix.yaml': base['kortix.yaml'] + added });
    const further = { ...head, [path]: head[path].replace(from, to) };
    assert.deepEqual([compare(base, head).accepted, compare(base, further).passes], [true, false], to);
  }
});
