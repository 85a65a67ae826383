// Usage: npm run pack:vscode [-- FOLDER]
// Packs the VS Code extension, with the present build of the language server inside, as `remit.vsix`.
import { cpSync, existsSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { build } from 'vite';
import { fail, root, runInstalled, runNpm, say } from './shell.js';

const extension = join(root, 'editors/vscode');
const vsix = resolve(process.argv[2] ?? root, 'remit.vsix');
if (!existsSync(join(root, 'npm/dist'))) fail('there is nothing to pack; run `npm run build` first');

runNpm('ci', '--prefix', extension, '--ignore-scripts', '--no-audit', '--no-fund', '--prefer-offline');
runInstalled('typescript/bin/tsc', '--project', extension);

/** @param {string} source @param {string} entryFileNames @param {'cjs' | 'esm'} format */
function bundle(source, entryFileNames, format) {
  const rolldownOptions = { external: ['vscode'], output: { entryFileNames, format } };
  const options = { ssr: source, emptyOutDir: false, rolldownOptions };
  return build({ root: extension, configFile: false, logLevel: 'warn', ssr: { noExternal: true }, build: options });
}

rmSync(join(extension, 'dist'), { recursive: true, force: true });
await bundle('extension.ts', 'extension.cjs', 'cjs');
await bundle('server.ts', 'server.mjs', 'esm');
cpSync(join(root, 'LICENSE'), join(extension, 'LICENSE'));
runNpm('run', '--silent', '--prefix', extension, 'package', '--', '--out', vsix);
say(`install it with: code --install-extension ${vsix}`);
