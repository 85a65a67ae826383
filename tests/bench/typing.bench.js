// One keystroke in an open project: the new text, then `validate`, which reviews each fix that is not safe.
import { openProject } from 'agent-remit';
import { agentFile, project } from './inputs.js';
import { duration, race } from './measure.js';
import { realisticManifest } from './realistic.js';

function typeIn(title, files) {
  const open = openProject(files);
  const keystroke = (path) => (n) => {
    open.set(path, `${files[path]}# ${n}\n`);
    open.validate();
  };
  const fixes = open.validate().diagnostics.flatMap(({ fixes }) => fixes.filter(({ safe }) => !safe));
  const times = race({ 'the manifest': keystroke('kortix.yaml'), 'an agent file': keystroke('agents/agent-0.md') });
  const each = times.map(({ name, ms }) => `${duration(ms)} in ${name}`);
  console.log(`  ${title}, ${fixes.length} fixes that are not safe: ${each.join(', ')}`);
}

const MISSPELT = agentFile().replace('edit:', 'eidt:');

for (const agents of [5, 20, 100]) {
  const files = project(agents);
  typeIn(`${agents} agents`, files);
  typeIn(`${agents} agents with slips`, { ...files, 'kortix.yaml': realisticManifest(agents, 2) });
}
const faulty = Object.entries(project(20)).map(([path, text]) => [path, path.endsWith('.md') ? MISSPELT : text]);
typeIn('20 agents with a slip in the rules of each', Object.fromEntries(faulty));
