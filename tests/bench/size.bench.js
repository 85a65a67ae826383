// What each entry and each module weighs, gzipped.
import { MODULES } from '../../scripts/modules.js';
import { ENTRIES, entrySize, moduleSize } from '../weight/sizes.js';

const print = (name, bytes) => console.log(`  ${name}: ${(bytes / 1000).toFixed(0)} kB`);

for (const entry of ENTRIES) print(entry, await entrySize(entry));
for (const module of Object.keys(MODULES)) print(`the ${module} module, as a file`, moduleSize(module));
