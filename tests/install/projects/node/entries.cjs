const assert = require('node:assert/strict');
const { exports: entries } = require('agent-remit/package.json');

for (const entry of Object.keys(entries).filter((entry) => entries[entry].types)) {
  const name = entry.replace('.', 'agent-remit');
  const required = Object.entries(require(name)).filter(([key]) => key !== '__esModule');
  assert.notEqual(required.length, 0, name);
  import(name).then((imported) => assert.deepEqual(Object.entries(imported), required, name));
}
