// Change requests of the local host, loaded, reviewed and merged.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openProject, review } from 'agent-remit';
import { start } from './support.js';

const MANIFEST = `default_agent: ops
env:
  optional: [PAGER_KEY]
agents:
  ops:
    prompt: You run jobs.
    tools: [read]
    secrets: []
  lead:
    prompt: You lead.
    tools: [read]
    kortix_permissions: [project.gitops.read, project.gitops.merge, project.agent.write]
  merger:
    prompt: You merge.
    tools: [read]
    kortix_permissions: [project.gitops.read, project.gitops.merge]
`;
const FILES = { 'kortix.yaml': MANIFEST, 'README.md': 'Hello', 'site/index.html': '<p>' };
const WIDER = MANIFEST.replace('secrets: []', 'secrets: [PAGER_KEY]');

async function propose(changes, { files = FILES, ...options } = {}) {
  const world = await start(files, options);
  world.host.push('draft', changes);
  await world.project.changeRequests.open({ title: 'Draft', head_ref: 'draft' });
  const load = async (reviewOptions) => {
    const loaded = await world.project.changeRequests.load(1, openProject);
    return { ...loaded, ...review(loaded.base, loaded.head, reviewOptions) };
  };
  return { ...world, load };
}

const agentsOf = ({ changes }) => changes.map(({ agent, direction }) => `${agent} ${direction}`);

test('both sides are loaded by commit, with only the files that a review needs', async () => {
  const { load, requests, project, text } = await propose({ 'kortix.yaml': WIDER, 'site/index.html': null });
  const loaded = await load();
  const reads = requests.filter(({ route }) => route === 'content').map(({ path, ref }) => [path, ref]);
  assert.deepEqual(reads, [
    ['kortix.yaml', loaded.diff.base_sha],
    ['kortix.yaml', loaded.diff.head_sha],
  ]);
  assert.deepEqual([agentsOf(loaded), loaded.complete, loaded.outdated], [['ops wider'], true, false]);
  assert.deepEqual(loaded.head.files(), { 'kortix.yaml': WIDER, 'README.md': null });
  assert.equal((await project.changeRequests.mergeReviewed(loaded)).asReviewed, true);
  assert.equal(await text('kortix.yaml'), WIDER);
  assert.deepEqual(agentsOf(await load()), ['ops wider']);
});

test("the team's rules are loaded on both sides", async () => {
  const files = { ...FILES, 'remit.yaml': 'rules:\n  no-pager:\n    secret: PAGER_KEY\n' };
  const { base, head } = await (await propose({ 'kortix.yaml': WIDER }, { files })).load();
  assert.deepEqual([base.check().holds, head.check().rules[0].status], [true, 'broken']);
});

test('a head that has moved since the review is not merged', async () => {
  const { host, load, project, text } = await propose({ 'README.md': 'Harmless.' });
  const loaded = await load();
  host.push('draft', { 'kortix.yaml': WIDER });
  await assert.rejects(project.changeRequests.mergeReviewed(loaded), { code: 'CR_HEAD_MOVED' });
  assert.deepEqual([loaded.wider, await text('README.md')], [false, 'Hello']);
});

test('what is reviewed is the merge: two changes that are harmless apart can be wider together', async () => {
  const declaring = MANIFEST.replace('[PAGER_KEY]', '[PAGER_KEY, STRIPE_KEY]');
  const { host, load, project, text } = await propose({ 'kortix.yaml': declaring });
  assert.equal((await load()).wider, false);
  host.push('main', { 'kortix.yaml': MANIFEST.replace('secrets: []', 'secrets: all') });
  const loaded = await load();
  assert.deepEqual([agentsOf(loaded), loaded.outdated], [['ops wider'], false]);
  await project.changeRequests.mergeReviewed(loaded);
  assert.equal(await text('kortix.yaml'), loaded.head.get('kortix.yaml'));
});

test("after a conflict, the branch's own change is reviewed, and it says so", async () => {
  const { host, load } = await propose({ 'kortix.yaml': WIDER });
  host.push('main', { 'kortix.yaml': MANIFEST.replace('secrets: []', 'secrets: all') });
  const loaded = await load();
  assert.deepEqual(
    [agentsOf(loaded), loaded.outdated, loaded.base.get('kortix.yaml')],
    [['ops wider'], true, MANIFEST],
  );
});

test('a diff that git failed to make, or a file that is withheld, never passes for no change', async () => {
  const emptied = async (forward) => Response.json({ ...(await (await forward()).json()), files: [] });
  for (const [route, answer, complete] of [
    ['diff', emptied, true],
    ['files', () => Response.json([]), false],
    ...[403, 404, 413].map((status) => ['content', () => Response.json({}, { status }), false]),
  ]) {
    const intercept = (request, forward) => (request.route === route ? answer(forward) : forward());
    const loaded = await (await propose({ 'kortix.yaml': WIDER }, { intercept })).load();
    assert.deepEqual([loaded.wider, loaded.complete], [true, complete], route);
  }
});

test('where sessions run code, a changed file counts without being read, and an unchanged one does not', async () => {
  const files = {
    ...FILES,
    'kortix.yaml': `${MANIFEST}  job:\n    run: node jobs/main.js\n`,
    'jobs/main.js': '',
    'jobs/data.csv': 'a',
  };
  for (const [changes, wider] of [
    [{ 'jobs/data.csv': 'b' }, true],
    [{ 'README.md': 'Hi' }, false],
  ]) {
    const { load, requests } = await propose(changes, { files });
    assert.deepEqual([(await load()).wider, requests.some(({ path }) => path === 'jobs/data.csv')], [wider, false]);
  }
});

test('changed code has the digest that it has in git', async () => {
  const files = { 'kortix.yaml': `${MANIFEST}  job:\n    run: node main.js\n`, 'main.js': 'old()' };
  const { load, project } = await propose({ 'main.js': 'run()' }, { files });
  const head = openProject(files);
  head.set('main.js', 'run()', { id: (await project.files.read('main.js', 'draft')).revision });
  const { wider, digest } = await load();
  assert.deepEqual([wider, digest], [true, review(openProject(files), head).digest]);
});

test('the host answers a merge as the review predicts', async () => {
  const codes = new Set();
  for (const text of [
    `# A comment.\n${MANIFEST}`,
    WIDER,
    MANIFEST.replace('[read]', '[read, bash]'),
    MANIFEST.replace('[PAGER_KEY]', '[]'),
    MANIFEST.replace('[read]', '7'),
    'agents: [',
  ]) {
    for (const actor of [{ role: 'owner' }, { agent: 'ops' }, { agent: 'lead' }, { agent: 'merger' }]) {
      const { host, project, load, as } = await propose({ 'kortix.yaml': text });
      const session = actor.agent && (await project.sessions.create({ agent_name: actor.agent }));
      const loaded = await load({ actor });
      const merger = session ? as(host.sessionToken(session.session_id)) : project;
      const refusal = await merger.changeRequests.merge(1).then(
        () => undefined,
        (error) => error,
      );
      const { allowed, status, code } = loaded.merge;
      assert.deepEqual(
        [!refusal, refusal?.status, refusal?.data.code],
        [allowed, status, code],
        JSON.stringify([actor, text]),
      );
      codes.add(code);
    }
  }
  assert.deepEqual([...codes].sort(), [
    'MANIFEST_INVALID',
    'agent_grant_escalation',
    'agent_scope_insufficient',
    undefined,
  ]);
});
