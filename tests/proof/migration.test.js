import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openProject } from 'agent-remit';
import { filesOf } from './documents.js';
import { mutated } from './mutations.js';
import { answersOf, firstGain, projectToAsk } from './questions.js';
import { seeded } from './random.js';
import { FORMATS, randomDocuments } from './random-project.js';
import { checkSeeds, listing, seeds } from './seeds.js';

const SEEDS = 100;
/** Kortix itself added or retired these tools and skills, for every project. */
const KORTIX_OWN = /^(as \S+: )?(memory|image_gen) |^skill kortix-(?!cli$)/;

/** Takes from a project what no migration can keep, so that older versions are proved equal too. */
function keepable(documents) {
  for (const [path, { data }] of Object.entries(documents)) {
    if (path.endsWith('opencode.jsonc')) delete documents[path];
    if (/^(team|.*agents)\/\w+\.md$/.test(path) && data) {
      data.permission = { ...(typeof data.permission === 'object' && data.permission), task: 'deny' };
    }
    for (const agent of Object.values(data?.agents ?? {})) {
      const listed = Array.isArray(agent.kortix_permissions) ? agent.kortix_permissions : [];
      agent.kortix_permissions = [...listed, 'project.gitops.read'];
    }
  }
  return documents;
}

/** A numbered comment above, or beside, some lines of each manifest and each agent's frontmatter. */
function commented(files, random) {
  let count = 0;
  const comment = (line) => {
    if (!/^\s*[\w"'[-].*[:=[]/.test(line) || !random.chance(0.3)) return line;
    count += 1;
    return random.chance(0.5) ? `# note ${count}.\n${line}` : `${line} # note ${count}.`;
  };
  const takesComments = (path) => /\.(yaml|toml)$|^(team|.*agents)\//.test(path);
  const entries = Object.entries(files).map(([path, text]) => [
    path,
    takesComments(path) ? text.replace(/.+/g, comment) : text,
  ]);
  return Object.fromEntries(entries);
}

function answers(files) {
  const project = projectToAsk(files);
  const all = answersOf(project, { harness: 'pi', kortix: 'declared' });
  // These are asked about as subagents too, which is the only way that they run.
  for (const { name, mode } of project.agents()) if (mode === 'subagent') all.get(name)?.delete('codemode ');
  project.dispose();
  for (const own of all.values()) {
    // Commands and extensions had no names before version 3.
    for (const question of own.keys())
      if (KORTIX_OWN.test(question) || /^(commands|extensions) /.test(question)) own.delete(question);
  }
  return all;
}

function faultOf(before, { files, equal, differences }) {
  const migrated = openProject(files);
  // A policy set for a connector that is not granted is for its author to mend.
  const isAvoidable = ({ severity, path }) =>
    severity === 'error' || (severity === 'warning' && !path.includes('.policy_sets.'));
  const finding = migrated.validate().diagnostics.find(isAvoidable);
  if (migrated.format !== 'current' || finding) return `the result has ${finding?.message}`;
  if (listing(migrated.migrate().files) !== listing(files)) return 'a second migration changes it';
  const notes = (side) => listing(side).match(/# note \d+\./g) ?? [];
  const lost = notes(before).find((note) => !notes(files).includes(note));
  if (lost) return `it loses ${lost}`;

  const gains = differences.filter(({ direction, harness }) => direction !== 'narrower' && harness !== 'opencode');
  if (gains.some(({ message }) => message !== 'It gains `project.gitops.read`.')) return;
  const [old, next] = [before, files].map(answers);
  for (const { agent } of gains) next.get(agent).delete('can project.gitops.read');
  const [gain, loss] = [firstGain(old, next), equal && firstGain(next, old)];
  return gain ? `it gains, unlisted, ${gain}` : loss ? `it is called equal, and loses ${loss}` : undefined;
}

test('a migration is valid and final, keeps comments, and moves no answer that it does not list', () => {
  const equal = Object.fromEntries(FORMATS.map((format) => [format, 0]));
  checkSeeds(SEEDS, (seed) => {
    const [random, format] = [seeded(seed), FORMATS[seed % FORMATS.length]];
    const documents = randomDocuments(random, format);
    const files = commented(filesOf(seed % 2 === 0 ? keepable(documents) : documents), random);
    const project = openProject(files);
    const migration = project.migrate();
    equal[format] += Number(migration.equal);
    const fault = faultOf(files, migration);
    return fault && `${format}: ${fault}\n${listing(files)}\n${listing(migration.files)}`;
  });
  if (seeds(SEEDS).length >= SEEDS) assert.ok(Math.min(...Object.values(equal)) >= 3, JSON.stringify(equal));
});

test('a damaged project is refused with its causes, or migrated to a valid one', () => {
  checkSeeds(SEEDS, (seed) => {
    const [random, format] = [seeded(seed), FORMATS[seed % FORMATS.length]];
    const project = openProject(
      filesOf(mutated(random, randomDocuments(random, format), randomDocuments(random, format))),
    );
    try {
      const migrated = openProject(project.migrate().files);
      return migrated.validate().valid ? undefined : `the result has errors\n${listing(project.files())}`;
    } catch (error) {
      return error.code === 'cannot-migrate' && error.message.includes('\n- ')
        ? undefined
        : `${error.message}\n${listing(project.files())}`;
    }
  });
});
