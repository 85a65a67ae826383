import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { createKortix } from '../../client/index.js';
import { RemitError } from '../../error.js';
import type { HostEvent, HostMember, HostSettings } from '../../generated/host.js';
import { type Host, openHost } from '../../host/host.js';
import { openHostStore } from '../../node/index.js';
import { describeThrown } from '../../to-text.js';
import { hostModule } from '../../wasm/host.js';
import { print, printable, type Text } from '../project/terminal.js';
import { allowLocalPages } from './cors.js';
import { followProject } from './follow.js';
import { describeSession, describeStart, type SessionLogin } from './serve-report.js';
import { readServedFiles } from './served-files.js';

export interface ServeOptions {
  port: number;
  host: string;
  settings?: string;
  data?: string;
  json?: boolean;
}

const EXAMPLE_MEMBERS: HostMember[] = [
  { email: 'owner@example.com', name: 'Owner', role: 'owner' },
  { email: 'reviewer@example.com', name: 'Reviewer', role: 'member', agents: 'all' },
  { email: 'approver@example.com', name: 'Approver', role: 'member', agents: 'all' },
];
/** Finds the first session again when the data is kept. */
const FIRST_SESSION_LABEL = 'remit-serve';

export async function serve(dir: string, options: ServeOptions): Promise<void> {
  const settings = options.settings ? await readSettings(options.settings) : { features: { human_messaging: true } };
  const members = settings.members?.length ? settings.members : EXAMPLE_MEMBERS;
  const files = await readServedFiles(dir);
  const store = options.data ? openHostStore(options.data) : undefined;

  const http = createServer();
  const report = (data: object, lines: Text[]) => print(options.json ? [JSON.stringify(data)] : lines);
  // Nobody plays the agents here, so whoever watches gets each session's token and can.
  const announce = (event: HostEvent) => {
    if (event.type !== 'sessionCreated' || !http.listening) return;
    const { type: _, ...session } = event;
    report({ session }, describeSession(session));
  };
  const { host, engine } = openHost({ ...settings, members, files, store }, announce);
  const inspect = () => {
    const inspection = engine.run((core) => core.inspect());
    for (const warning of inspection.warnings) warn(warning);
    return inspection;
  };

  try {
    const session = await firstSession(host, members, inspect().agent);
    const handle = allowLocalPages(host.fetch);
    http.on(
      'request',
      getRequestListener((request) => handle(request), { overrideGlobalObjects: false }),
    );
    const url = await listen(http, options);
    const logins = members.map(({ email, role }) => ({ email, role, token: host.token(email) }));
    const start = { url, project_id: host.projectId, members: logins, session };
    report(start, describeStart(start));
  } catch (error) {
    host.close();
    throw error;
  }

  const reload = (latest: typeof files) => {
    engine.giveFiles(latest, 'followFiles');
    console.error("remit: Reloaded the project's files.");
    inspect();
  };
  void followProject(dir, files, reload, (problem) => warn(`${problem} The files that were last read still apply.`));
  for (const signal of ['SIGINT', 'SIGTERM']) {
    process.once(signal, () => {
      http.close();
      http.closeAllConnections();
      host.close();
    });
  }
}

async function readSettings(path: string): Promise<HostSettings> {
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(await readFile(path));
    return hostModule.call((glue) => glue.readHostSettings(text));
  } catch (cause) {
    throw new RemitError('invalid-settings', `${path}: ${describeThrown(cause)}`, { cause });
  }
}

/** A session of `agent` for the first member who may start one, so that there is an agent to ask as. */
async function firstSession(host: Host, members: HostMember[], agent?: string): Promise<SessionLogin | null> {
  let refusal: unknown;
  for (const { email } of members) {
    const getToken = async () => host.token(email);
    const { sessions } = createKortix({ backendUrl: 'http://localhost/v1', fetch: host.fetch, getToken }).project(
      host.projectId,
    );
    try {
      const earlier = await sessions.list({ labels: [FIRST_SESSION_LABEL], startedBy: 'me' });
      const session =
        earlier.find((session) => session.agent_name === (agent ?? 'default')) ??
        (await sessions.create({ name: 'First session', agent_name: agent, labels: [FIRST_SESSION_LABEL] }));
      const id = session.session_id;
      return { id, title: session.name ?? id, agent: session.agent_name ?? 'default', token: host.sessionToken(id) };
    } catch (error) {
      refusal ??= error;
    }
  }
  warn(`No first session could be started. ${describeThrown(refusal)}`);
  return null;
}

/** Gives the URL to call. */
async function listen(http: Server, { port, host }: ServeOptions): Promise<string> {
  try {
    await once(http.listen(port, host), 'listening');
  } catch (cause) {
    const message = `Cannot listen on port ${port} of ${host} (${describeThrown(cause)}). Choose with --port and --host.`;
    throw new RemitError('cannot-listen', message, { cause });
  }
  const { address, family, port: chosenPort } = http.address() as AddressInfo;
  if (!address.startsWith('127.') && address !== '::1') warn('Other machines can reach this host, and it has no TLS.');
  return `http://${family === 'IPv6' ? `[${address}]` : address}:${chosenPort}`;
}

function warn(message: string): void {
  console.error(`remit: warning: ${printable(message)}`);
}
