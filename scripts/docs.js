// Writes what the docs take from the built package: the references, and the output of their examples.
import { run } from './shell.js';

process.env.UPDATE_DOCS = '1';
run(process.execPath, '--test', 'tests/docs/diagnostics.test.js', 'tests/docs/pages.test.js');
