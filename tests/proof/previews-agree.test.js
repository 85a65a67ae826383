import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openProject, permissions } from 'agent-remit';
import { filesOf } from './documents.js';
import { mutated } from './mutations.js';
import { agentIn, BY_NAME, inputsOf, isHeld } from './questions.js';
import { seeded } from './random.js';
import { APPS, CONNECTORS, FORMATS, randomDocuments, SECRETS } from './random-project.js';
import { checkSeeds, listing, seeds } from './seeds.js';

const SESSIONS = ['pi', 'opencode'].flatMap((harness) => ['declared', 'today'].map((kortix) => ({ harness, kortix })));
const runs = (action) => action === 'allow' || action === 'ask';

/** Each way in which what `access()` lists differs from what the single questions answer. */
function* authorityFaults(project, agent) {
  const access = agent.access();
  for (const { name } of permissions(project.format)) {
    const { allowed } = agent.can(name);
    const isListed = access.effective.includes(name) && !access.blocked.includes(name);
    if (allowed !== isListed) yield `can(${name}) is ${allowed}, against access()`;
    if (allowed && access.unusable.some(({ permission }) => permission === name)) yield `${name} is not unusable`;
  }
  for (const secret of SECRETS) {
    const { allowed } = agent.receivesSecret(secret, { egressEnforced: false });
    const granted = access.secrets === 'all' ? 'all' : access.secrets.map((name) => name.toUpperCase());
    if (allowed !== isHeld(granted, secret)) yield `receivesSecret(${secret}) is ${allowed}, against access()`;
  }
  for (const app of APPS) {
    const granted = access.apps === 'all' ? 'all' : access.apps.map((name) => name.toLowerCase());
    if (agent.canOpenApp(app).allowed && !isHeld(granted, app)) yield `it opens ${app}, which access() lacks`;
  }
  for (const connector of CONNECTORS) {
    const { action } = agent.explainConnector({ connector, tool: 'send', risk: 'read' });
    if (runs(action) && !isHeld(access.connectors, connector)) yield `it calls ${connector}, which access() lacks`;
  }
}

/** Likewise for `toolbox()`, `decide`, `explain` and the grants of tools, skills and subagents. */
function* toolFaults(agent) {
  const [access, toolbox] = [agent.access(), agent.toolbox()];
  for (const { name, action, varies } of toolbox.tools.filter((tool) => !BY_NAME.includes(tool.name))) {
    for (const input of inputsOf(name)) {
      const [verdict, explained] = [agent.decide(name, input), agent.explain(name, input)];
      if (verdict !== explained.action)
        yield `${name} ${input}: decide gives ${verdict}, and explain ${explained.action}`;
      // A path outside the workspace has a check of its own, and a shell line may hold no command.
      const isPlain = !/(^| )\/|"/.test(input);
      if (!varies && isPlain && verdict !== action)
        yield `${name} ${input}: decide gives ${verdict}, and toolbox ${action}`;
      // On OpenCode one name in a grant can stand for several tools.
      if (toolbox.harness !== 'pi' || !explained.certain || !access.certain) continue;
      const isRefused = explained.checks.some(({ origin }) => origin === 'tools-grant');
      const isGranted = isHeld(access.tools, name) || (name === 'agent' && isHeld(access.tools, 'task'));
      if (isRefused === isGranted) yield `${name}: decide and access() differ on whether it is granted`;
    }
  }
  for (const { name, action } of toolbox.skills) {
    const { action: verdict, checks, certain } = agent.explain('skill', name);
    if (verdict !== action) yield `skill ${name}: decide gives ${verdict}, and toolbox ${action}`;
    if (!access.skills || !certain || !access.certain) continue;
    const mayBePattern = Array.isArray(access.skills) && access.skills.some((entry) => /[*?]/.test(entry));
    const isByGrant = checks.some(({ origin }) => origin === 'skills-grant');
    if (isByGrant && !mayBePattern && runs(verdict) !== isHeld(access.skills, name)) {
      yield `skill ${name}: decide gives ${verdict}, against access()`;
    }
  }
  const starter = toolbox.tools.find(({ name }) => name === 'task' || name === 'agent')?.name;
  for (const { name, action } of starter ? toolbox.subagents : []) {
    const verdict = agent.decide(starter, name);
    if (verdict !== action) yield `subagent ${name}: decide gives ${verdict}, and toolbox ${action}`;
    if (runs(verdict) && access.subagents && !isHeld(access.subagents, name))
      yield `it starts ${name}, which access() lacks`;
  }
}

test('access(), toolbox(), decide and can agree', () => {
  let asked = 0;
  checkSeeds(150, (seed) => {
    const random = seeded(seed);
    const format = FORMATS[seed % FORMATS.length];
    const [valid, donor] = [randomDocuments(random, format), randomDocuments(random, format)];
    const files = filesOf(mutated(random, mutated(random, valid, donor), donor));
    const project = openProject(files);
    for (const { name } of project.agents()) {
      for (const session of SESSIONS) {
        const agent = agentIn(project, name, session);
        if (agent?.access().standing !== 'governed') continue;
        const [fault] = [...toolFaults(agent), ...(session.harness === 'pi' ? authorityFaults(project, agent) : [])];
        if (fault) return `${format}, ${name} on ${session.harness} as ${session.kortix}: ${fault}\n${listing(files)}`;
        asked += 1;
      }
    }
    project.dispose();
  });
  assert.ok(asked >= seeds(150).length - 1);
});
