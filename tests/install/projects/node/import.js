import assert from 'node:assert/strict';
import * as remit from 'agent-remit';
import { validate } from 'agent-remit/validate';
import { ask } from './ask.js';

assert.equal(ask({ ...remit, validate }), ask(remit));
console.log(ask(remit));
