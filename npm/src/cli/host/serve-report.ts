import { paragraphs, section, type Text, table } from '../project/terminal.js';

export interface SessionLogin {
  id: string;
  title: string;
  agent: string;
  token: string;
}

interface Start {
  url: string;
  project_id: string;
  members: { email: string; role: string; token: string }[];
  session: SessionLogin | null;
}

/** What `serve` prints once it listens: enough to try the whole story from another shell. */
export function describeStart({ url, project_id, members, session }: Start): Text[] {
  const [first] = members;
  const asked = members[1] ?? first;
  const sender = session ? `the agent ${session.agent} of the first session, ${session.id}` : first?.email;
  return paragraphs([
    [`A local Kortix host, for development only, is listening on ${url}`],
    section('Members and their tokens:', table(members.map(({ email, role, token }) => [email, role, token]))),
    section(`To act as ${sender}:`, [
      `export KORTIX_API_URL=${url}/v1`,
      `export KORTIX_PROJECT_ID=${project_id}`,
      `export KORTIX_TOKEN=${session?.token ?? first?.token}`,
    ]),
    section('Then ask, and see the question arrive:', [
      `remit send ${shellWord(asked?.email ?? '')} 'May I go ahead?'`,
      `KORTIX_TOKEN=${asked?.token} remit sessions ls --asked`,
    ]),
  ]);
}

export function describeSession({ id, title, agent, token }: SessionLogin): Text[] {
  return ['', ...section(`New session ${id} "${title}". To act as its agent, ${agent}:`, [`KORTIX_TOKEN=${token}`])];
}

function shellWord(text: string): string {
  return /^[\w@.+-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
