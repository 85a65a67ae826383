import * as remit from 'agent-remit';
import { ask } from './ask.js';

postMessage(ask(remit));
