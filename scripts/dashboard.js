// Sets up, then serves examples/dashboard on loopback.
import { setUp } from './setup.js';
import { run } from './shell.js';

setUp();
run(process.execPath, 'examples/dashboard/start.js', ...process.argv.slice(2));
