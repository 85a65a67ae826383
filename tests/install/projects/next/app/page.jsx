import * as remit from 'agent-remit';
import { ask } from '../ask.js';
import { InBrowser } from './in-browser.jsx';

export const dynamic = 'force-dynamic';

export default function Page() {
  return (
    <>
      <output id="server">{ask(remit)}</output>
      <InBrowser />
    </>
  );
}
