// Formatters, linters and type checks. The types of the generated bindings come from a build, so build first.
import { run, runInstalled } from './shell.js';
import { ensureToolchain } from './toolchain.js';

ensureToolchain();
run('cargo', 'fmt', '--all', '--check');
run('cargo', 'clippy', '--quiet', '--workspace', '--all-targets', '--', '--deny', 'warnings');
runInstalled('@biomejs/biome/bin/biome', 'check', '--error-on-warnings');
for (const project of ['npm', 'scripts', 'web-demo', 'examples/dashboard'])
  runInstalled('typescript/bin/tsc', '--project', project, '--noEmit');
