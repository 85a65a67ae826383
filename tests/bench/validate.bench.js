// Validation, with ranges and advice, against parsers that only parse.
import assert from 'node:assert/strict';
import { openProject, validate } from 'agent-remit';
import { load } from 'js-yaml';
import { parse } from 'yaml';
import { agentFile, manifestOfSize, project } from './inputs.js';
import { report } from './measure.js';

for (const version of [2, 3, 'current']) {
  for (const kilobytes of [1, 10, 100]) {
    const text = manifestOfSize(kilobytes * 1000, version);
    assert.ok(validate(text).valid);
    report(`format ${version}, ${kilobytes} kB`, {
      remit: () => validate(text),
      yaml: () => parse(text),
      'js-yaml': () => load(text),
    });
  }
}

const files = project(100);
const open = openProject(files);
const agent = open.agent('agent-50');
assert.ok(open.validate().valid);
report('one keystroke in one of 100 agent files', {
  remit(n) {
    open.set('agents/agent-50.md', agentFile(undefined, `Sorts tickets ${n}.`));
    open.validate();
    agent.access();
  },
  'yaml on the manifest': () => parse(files['kortix.yaml']),
});
