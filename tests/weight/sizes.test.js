// No download may grow unnoticed. `npm run bench -- size` prints the present sizes.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { MODULES } from '../../scripts/modules.js';
import { ENTRIES, entrySize, moduleSize, wasmOf } from './sizes.js';

const MOST_KILOBYTES = {
  'agent-remit': 726,
  'agent-remit/slim': 12,
  'agent-remit/validate': 350,
  'agent-remit/react': 730,
  'agent-remit/codemirror': 5,
  'agent-remit/client': 100,
  'agent-remit/client/react': 820,
  'agent-remit/host': 650,
  'agent-remit/gate': 146,
};
/** What `agent-remit/slim` and the edge runtimes load. */
const MOST_KILOBYTES_AS_A_FILE = { core: 840, validate: 385, client: 90, host: 635, gate: 147 };

// Only the optimiser removes the names of functions.
const hasNames = (module) => WebAssembly.Module.customSections(new WebAssembly.Module(wasmOf(module)), 'name').length;
const skip = !process.env.CI && Object.keys(MODULES).some(hasNames) && 'this is a --dev build';

const assertAtMost = (bytes, kilobytes) => assert.ok(bytes <= kilobytes * 1000, `${bytes} bytes, past ${kilobytes} kB`);

describe('gzipped', { skip }, () => {
  for (const entry of ENTRIES) {
    test(`${entry}, bundled`, async () => assertAtMost(await entrySize(entry), MOST_KILOBYTES[entry]));
  }
  for (const module of Object.keys(MODULES)) {
    test(`the ${module} module`, () => assertAtMost(moduleSize(module), MOST_KILOBYTES_AS_A_FILE[module]));
  }
});
