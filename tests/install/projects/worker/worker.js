import * as remit from 'agent-remit';
import { createKortix } from 'agent-remit/client';
import { createGate } from 'agent-remit/gate';
import { createHost } from 'agent-remit/host';
import wasm from 'agent-remit/remit.wasm';
import * as slim from 'agent-remit/slim';
import { validate } from 'agent-remit/validate';
import { ask, askServices } from './ask.js';

// A worker may use it as it starts, before any request.
const main = ask(remit);

export default {
  async fetch() {
    await slim.load(wasm);
    const services = await askServices({ createGate, createHost, createKortix });
    const light = ask({ ...remit, validate });
    return Response.json({
      main,
      light,
      slim: ask(slim),
      services,
      oneErrorClass: slim.RemitError === remit.RemitError,
    });
  },
};
