import * as remit from 'agent-remit';
import { ask } from './ask.js';

console.log(ask(remit));
