import assert from 'node:assert/strict';
import { createKortix } from 'agent-remit/client';
import { createGate } from 'agent-remit/gate';
import { createHost } from 'agent-remit/host';
import { openGateStore, readProject } from 'agent-remit/node';
import { askServices, MANIFEST } from './ask.js';

assert.equal(await askServices({ createGate, createHost, createKortix }), 'completed 0');
assert.equal((await readProject('.'))['kortix.yaml'], MANIFEST);
assert.throws(() => openGateStore('gate.db'), { name: 'RemitError', message: /better-sqlite3/ });
