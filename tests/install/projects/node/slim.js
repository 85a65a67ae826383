import { readFile } from 'node:fs/promises';
import * as slim from 'agent-remit/slim';
import { ask } from './ask.js';

await slim.load(readFile(new URL(import.meta.resolve('agent-remit/remit.wasm'))));
console.log(ask(slim));
