// Usage: npm run build [-- --dev] [core|validate|client|host|gate|ts ...]
// `--dev` skips the optimisers. Naming parts rebuilds only those, and the TypeScript.
import { parseArgs } from 'node:util';
import { build, MODULES } from './modules.js';
import { fail } from './shell.js';

const { values, positionals } = parseArgs({ allowPositionals: true, options: { dev: { type: 'boolean' } } });
const parts = [...Object.keys(MODULES), 'ts'];
const unknown = positionals.find((part) => !parts.includes(part));
if (unknown) fail(`there is no part called ${unknown}; there are: ${parts.join(', ')}`);

build({ dev: values.dev ?? false, only: positionals.length > 0 ? positionals : parts });
