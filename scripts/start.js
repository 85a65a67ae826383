// Sets up, then serves the playground on loopback.
import { setUp } from './setup.js';
import { runInstalled, say } from './shell.js';

setUp();
say('starting the playground');
runInstalled('vite/bin/vite.js', 'web-demo', '--host', '127.0.0.1', ...process.argv.slice(2));
