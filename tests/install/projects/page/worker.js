import { ask, settle } from './ask.js';
import * as remit from './node_modules/agent-remit/npm/dist/index.js';

settle(() => ask(remit)).then((answer) => postMessage(answer));
