// A real `Project`, filled from a host that shows all of a repository, or only part of it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openProject } from 'agent-remit';
import { reply, scripted } from '../../npm/test/client/support.js';
import { start } from './support.js';

const manifest = (block = '{ tools: all }') => `kortix_version: 2\ndefault_agent: ops\nagents:\n  ops: ${block}\n`;
const NO_SHELL = '---\npermission:\n  bash: deny\n---\nYou run jobs.\n';
const REPOSITORY = { 'README.md': 'Hello', 'agents/ops.md': NO_SHELL, 'kortix.yaml': manifest() };
const COMPLETE = { complete: true, unreadable: [] };

/** `files` is the default branch, and `branches` the others. `answer` may take over any request. */
function hostOf(files, { role = 'manager', manifestPath = 'kortix.yaml', branches, answer } = {}) {
  const reads = [];
  const { project } = scripted(async ({ url }) => {
    const { pathname, searchParams } = new URL(url, 'http://localhost');
    const [route, path, ref] = [pathname.split('/').at(-1), searchParams.get('path'), searchParams.get('ref')];
    const tree = ref ? (branches?.[ref] ?? {}) : files;
    const taken = await answer?.(route, ref);
    if (taken) return taken;
    if (route === 'detail') return { config: { manifest_raw: files[manifestPath], agents: [] } };
    if (route === 'files') {
      const under = Object.keys(tree).filter((name) => !path || name.startsWith(`${path}/`));
      return under
        .sort()
        .slice(0, 1000)
        .map((name) => ({ path: name }));
    }
    if (route !== 'content')
      return { default_branch: 'main', manifest_path: manifestPath, effective_project_role: role };
    reads.push(path);
    return path in tree ? { content: tree[path] } : reply(404, {});
  });
  return { host: project, reads };
}

async function fill(files, options, fillOptions) {
  const { host, reads } = hostOf(files, options);
  const project = openProject({});
  const result = await host.fill(project, fillOptions);
  return { project, result, reads, shell: project.agent('ops').decide('bash', 'ls') };
}

const refuseFiles = (route) => ['files', 'content'].includes(route) && reply(403, {});

test('it reads what the project needs, and nothing else', async () => {
  const { project, result, reads, shell } = await fill(REPOSITORY);
  assert.deepEqual([result, reads, shell], [COMPLETE, ['kortix.yaml', 'agents/ops.md'], 'deny']);
  assert.deepEqual(project.files(), { ...REPOSITORY, 'README.md': null });
});

test('a viewer who may not read files gets the manifest, and unknown for the rest', async () => {
  for (const answer of [refuseFiles, (route) => route === 'files' && []]) {
    const { project, result, reads, shell } = await fill(REPOSITORY, { role: 'member', answer });
    assert.deepEqual([result, reads, shell], [{ complete: false, unreadable: ['agents/ops.md'] }, [], 'unknown']);
    assert.equal(project.get('kortix.yaml'), manifest());
  }
  const answer = (route) => refuseFiles(route) || (route === 'detail' && { config: { manifest_raw: null } });
  const { result, shell } = await fill(REPOSITORY, { answer });
  assert.deepEqual([result.unreadable, shell], [['kortix.yaml'], 'unknown']);
});

test('an agent file that is not listed is missing for a manager, and unreadable for anyone else', async () => {
  for (const text of [manifest(), 'kortix_version: 1\nagents:\n  - name: ops\n']) {
    const files = { 'kortix.yaml': text };
    const [manager, member] = [await fill(files), await fill(files, { role: 'member' })];
    assert.deepEqual([manager.result, manager.project.files()], [COMPLETE, files]);
    assert.deepEqual([member.result.unreadable, member.shell], [['agents/ops.md'], 'unknown']);
  }
});

test('files beyond the end of a listing are still found', async () => {
  const assets = Object.fromEntries(Array.from({ length: 1000 }, (_, index) => [`a/${index}.png`, '']));
  const files = {
    ...assets,
    'kortix.yaml': manifest('{ tools: all, file: team/ops.md }'),
    'skills/triage/SKILL.md': '',
  };
  const found = await fill({ ...files, 'team/ops.md': NO_SHELL });
  assert.deepEqual([found.result, found.shell], [{ complete: false, unreadable: [] }, 'deny']);
  assert.equal(found.project.get('skills/triage/SKILL.md'), '');
  assert.equal((await fill(files)).project.get('team/ops.md'), undefined);
});

test('where the host can list one folder, a cut listing is completed', async () => {
  const many = (folder) => Array.from({ length: 1001 }, (_, index) => [`${folder}/${index}.png`, null]);
  const files = { ...Object.fromEntries([...many('a/b'), ...many('z')]), ...REPOSITORY };
  const project = openProject({});
  assert.deepEqual(await (await start(files)).project.fill(project), COMPLETE);
  assert.deepEqual(project.files(), { ...files, 'README.md': null });
});

test('a file that is too large is unreadable, and a hidden repository is named as the cause', async () => {
  const answer = (route) => route === 'content' && reply(413, {});
  assert.deepEqual((await fill(REPOSITORY, { answer })).result, { complete: false, unreadable: ['kortix.yaml'] });
  await assert.rejects(fill(REPOSITORY, { manifestPath: '' }), { code: 'NO_REPOSITORY_ACCESS' });
});

test("the manifest's folder is the project's root, whatever the manifest is called", async () => {
  const files = {
    'ops/team.yaml': manifest(),
    'ops/kortix.yml': 'unused',
    'ops/agents/ops.md': NO_SHELL,
    'other.md': '',
  };
  const { project, result } = await fill(files, { manifestPath: 'ops/team.yaml' });
  assert.deepEqual([result, project.files()], [COMPLETE, { 'kortix.yaml': manifest(), 'agents/ops.md': NO_SHELL }]);
});

test('a manifest that names an impossible path is loaded all the same', async () => {
  const files = { 'kortix.yaml': manifest('{ file: ../ops.md }') };
  assert.deepEqual((await fill(files, { role: 'member' })).project.files(), files);
});

test('the default branch never stands in for another', async () => {
  await assert.rejects(fill(REPOSITORY, { answer: refuseFiles }, { ref: 'draft' }), { status: 403 });
  const { result, shell } = await fill(REPOSITORY, {}, { ref: 'no-such-branch' });
  assert.deepEqual([result, shell], [{ complete: false, unreadable: ['kortix.yaml'] }, 'unknown']);
});

test('filling again replaces the earlier files, even while that fill is under way', async () => {
  const draft = { 'kortix.yaml': manifest('{}') };
  const project = openProject({});
  let second;
  const { host } = hostOf(REPOSITORY, {
    branches: { draft },
    async answer(route, ref) {
      if (route !== 'content' || ref) return;
      second = await host.fill(project, { ref: 'draft' });
    },
  });
  await assert.rejects(host.fill(project), { code: 'ABORTED' });
  assert.deepEqual([second, project.files()], [COMPLETE, draft]);
});

test('a failure that is not a refusal rejects', async () => {
  await assert.rejects(fill(REPOSITORY, { answer: (route) => route === 'content' && reply(500, {}) }), { status: 500 });
});
