import { answerOf, ask, askServices, show } from './ask.js';
import { createKortix } from './node_modules/agent-remit/npm/dist/client/index.js';
import { createGate } from './node_modules/agent-remit/npm/dist/gate/index.js';
import { createHost } from './node_modules/agent-remit/npm/dist/host/index.js';
import * as remit from './node_modules/agent-remit/npm/dist/index.js';
import * as slim from './node_modules/agent-remit/npm/dist/slim.js';

show('main', () => ask(remit));
show('worker', () => answerOf(new Worker('./worker.js', { type: 'module' })));
show('slim', () => slim.load(fetch('./node_modules/agent-remit/npm/dist/remit.wasm')).then(() => ask(slim)));
show('services', () => askServices({ createGate, createHost, createKortix }));
