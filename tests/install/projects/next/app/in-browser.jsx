'use client';

import * as remit from 'agent-remit';
import { useValidation } from 'agent-remit/react';
import { ask, MANIFEST } from '../ask.js';

/** `ask` runs on the server and again in hydration, which fails if the answers differ. The hook waits for the browser. */
export function InBrowser() {
  return (
    <>
      <output id="client">{ask(remit)}</output>
      <output id="hook">{useValidation(MANIFEST).value?.valid.toString()}</output>
    </>
  );
}
