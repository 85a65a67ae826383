import * as remit from 'agent-remit';
import { createKortix } from 'agent-remit/client';
import { createGate } from 'agent-remit/gate';
import { createHost } from 'agent-remit/host';
import { useValidation } from 'agent-remit/react';
import wasmUrl from 'agent-remit/remit.wasm?url';
import * as slim from 'agent-remit/slim';
import { createElement } from 'react';
import { createRoot } from 'react-dom/client';
import { answerOf, ask, askServices, MANIFEST, show } from './ask.js';

show('main', () => ask(remit));
show('worker', () => answerOf(new Worker(new URL('./worker.js', import.meta.url), { type: 'module' })));
show('slim', () => slim.load(fetch(wasmUrl)).then(() => ask(slim)));
show('services', () => askServices({ createGate, createHost, createKortix }));

const Validity = () => createElement('output', { id: 'hook' }, useValidation(MANIFEST).value?.valid.toString());
createRoot(document.body.appendChild(document.createElement('div'))).render(createElement(Validity));
