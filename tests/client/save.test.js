// A real `Project`, saved to the local host.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { SaveError } from 'agent-remit/client';
import { rejection } from '../../npm/test/client/support.js';
import { start } from './support.js';

const MANIFEST = `\ufeffkortix_version: 2\r
default_agent: ops\r
env: { optional: [KEY] }\r
agents:\r
  ops: { tools: [read] }\r
  # Retired in June. 🙂\r
  old:\r
    enabled: false\r
    tools: [read]\r
`;
const FILES = { 'kortix.yaml': MANIFEST, 'agents/ops.md': 'You run jobs.\n', 'agents/old.md': 'You rest.\n' };
const PATHS = ['kortix.yaml', 'agents/ops.md', 'agents/old.md'];
const append = (project, file, text) => ({
  file,
  start: project.get(file).length,
  end: project.get(file).length,
  text,
});
const touchAll = (project) => PATHS.map((path) => append(project, path, '# More.\n'));
const writes = (requests) => requests.filter(({ method }) => method === 'PUT');
const outcome = ({ code, saved, uncertain, unsaved }) => [code, saved.map(({ path }) => path), uncertain, unsaved];

test('a grant is saved as the one line that it changes, and can be saved over again', async () => {
  const { project, filled, text, requests } = await start(FILES);
  const loaded = await filled();
  const { revision } = await project.files.read('kortix.yaml');
  const { saved } = await project.save(loaded, loaded.edits.setGrant('old', 'secrets', ['KEY']));
  const content = `${MANIFEST}    secrets: [KEY]\r\n`;
  assert.deepEqual(writes(requests), [
    { method: 'PUT', route: 'content', path: 'kortix.yaml', ref: 'main', content, expected_revision: revision },
  ]);
  assert.deepEqual([loaded.get('kortix.yaml'), await text('kortix.yaml', saved[0].commit_sha)], [content, content]);

  await project.save(loaded, loaded.edits.setGrant('old', 'secrets', undefined));
  assert.equal(await text('kortix.yaml'), MANIFEST);
  assert.deepEqual([await project.save(loaded, []), writes(requests).length], [{ saved: [] }, 2]);
});

test('it saves to the branch that the project was filled from', async () => {
  const { host, project, filled, text } = await start(FILES);
  host.push('draft', { 'notes.md': '' });
  const loaded = await filled({ ref: 'draft' });
  await project.save(loaded, loaded.edits.setBehavior('ops', 'prompt', 'Draft.'));
  assert.deepEqual(
    [await text('agents/ops.md', 'draft'), await text('agents/ops.md')],
    ['Draft.', FILES['agents/ops.md']],
  );
});

test('an edit that adds an error is not sent, and one that leaves an old error is', async () => {
  const { project, filled, requests } = await start({ ...FILES, 'kortix.yaml': `${MANIFEST}  odd: 7\n` });
  const loaded = await filled();
  const before = loaded.files();
  const error = await rejection(project.save(loaded, [append(loaded, 'kortix.yaml', '  odder: 8\n')]));
  assert.ok(error instanceof SaveError);
  assert.deepEqual([error.code, error.diagnostics.map(({ path }) => path)], ['invalid', ['agents.odder']]);
  assert.deepEqual([writes(requests), loaded.files()], [[], before]);
  assert.equal((await project.save(loaded, touchAll(loaded))).saved.length, 3);
});

test('a file that an edit brings in is read, and validated too', async () => {
  const { project, filled } = await start({ ...FILES, 'more.yaml': 'agents: { odd: 7 }' });
  const loaded = await filled();
  const error = await rejection(project.save(loaded, [append(loaded, 'kortix.yaml', 'imports: [more.yaml]\n')]));
  assert.deepEqual([error.code, error.diagnostics[0].file], ['invalid', 'more.yaml']);
});

test('if any file is stale, new or on a host that cannot save, none is written', async () => {
  let isOld = false;
  const intercept = async (_, forward) =>
    isOld ? Response.json({ ...(await (await forward()).json()), revision: undefined }) : forward();
  const { host, project, filled, requests } = await start(FILES, { intercept });
  const loaded = await filled();
  await assert.rejects(project.save(loaded, loaded.edits.addAgent('scout')), {
    code: 'unsupported',
    message: /scout.md is a new file/,
  });
  host.push('main', { 'agents/old.md': 'Theirs.' });
  assert.deepEqual(outcome(await rejection(project.save(loaded, touchAll(loaded)))), ['stale', [], undefined, PATHS]);
  isOld = true;
  await assert.rejects(project.save(loaded, touchAll(loaded)), { code: 'unsupported' });
  assert.deepEqual(writes(requests), []);
});

test('when a later file fails, it says what was saved', async () => {
  const [first, second, third] = PATHS;
  const lost = () => Promise.reject(new TypeError('fetch failed'));
  for (const [fail, expected] of [
    [
      (forward, host) => host.push('main', { [second]: 'Theirs.' }) && forward(),
      ['stale', [first], undefined, [second, third]],
    ],
    [() => Response.json({ error: 'No.' }, { status: 403 }), ['failed', [first], undefined, [second, third]]],
    [() => Response.json({}, { status: 504 }), ['failed', [first], second, [third]]],
    [lost, ['failed', [first], second, [third]]],
    [(forward) => forward().then(lost), undefined],
  ]) {
    const intercept = ({ method, path }, forward) =>
      method === 'PUT' && path === second ? fail(forward, world.host) : forward();
    const world = await start(FILES, { intercept });
    const loaded = await world.filled();
    const result = await world.project.save(loaded, touchAll(loaded)).catch((error) => error);
    if (expected) assert.deepEqual([outcome(result), result.message.includes(`Saved: ${first}.`)], [expected, true]);
    else
      assert.deepEqual(
        result.saved.map(({ commit_sha }) => commit_sha === null),
        [false, true, false],
      );
    for (const path of PATHS) {
      const isSaved = result.saved.some((file) => file.path === path);
      assert.deepEqual(
        [await world.text(path), loaded.get(path)].map((text) => text.includes('# More.')),
        [isSaved, isSaved],
      );
    }
  }
});
