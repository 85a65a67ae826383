import * as remit from 'agent-remit';
import { createKortix } from 'agent-remit/client';
import { createGate } from 'agent-remit/gate';
import { createHost } from 'agent-remit/host';
import { ask, askServices } from './ask.js';

export async function GET() {
  return Response.json([ask(remit), await askServices({ createGate, createHost, createKortix })]);
}
