// The in-page host, its people, and the script that plays its agents.
import type { Files, Harness } from 'agent-remit';
import { createKortix, type Kortix, parseMessageHeader } from 'agent-remit/client';
import { createHost, type Host, type HostMember, type HostTurn } from 'agent-remit/host';

const OWNER = 'owner@example.com';

export const MEMBERS = [
  { email: 'reviewer@example.com', name: 'Reviewer', role: 'member', agents: 'all' },
  { email: 'lead@example.com', name: 'Team lead', role: 'manager', agents: 'all' },
  { email: OWNER, name: 'Owner', role: 'owner' },
] as const satisfies HostMember[];

export interface Question {
  agent: string;
  harness: Harness;
  to: string[];
  text: string;
}

/** A question that was put, with the session that put it and the conversation that it opened. */
export interface Asked extends Question {
  sessionId: string;
  conversationId: string;
}

export class Stage {
  readonly host: Host;
  readonly #clients = new Map<string, Kortix>();
  /** Follows the asking sessions. It is a client apart, since a client has one active session. */
  readonly starter: Kortix;

  static async open(files: Files): Promise<Stage> {
    const features = { human_messaging: true };
    return new Stage(await createHost({ files, members: [...MEMBERS], features, onPrompt: playAgent }));
  }

  private constructor(host: Host) {
    this.host = host;
    this.starter = this.#connect(() => host.token(OWNER));
  }

  clientOf(email: string): Kortix {
    const client = this.#clients.get(email) ?? this.#connect(() => this.host.token(email));
    this.#clients.set(email, client);
    return client;
  }

  /** The owner starts a session of the agent, and the agent asks with that session's token. */
  async ask(question: Question): Promise<Asked> {
    const { agent, harness, to, text } = question;
    const { projectId } = this.host;
    const project = this.starter.project(projectId);
    await project.updateFeatureFlag('pi_harness', harness === 'pi');
    const { session_id } = await project.sessions.create({ agent_name: agent, name: `The ${agent} agent's task` });
    const asAgent = this.#connect(() => this.host.sessionToken(session_id)).project(projectId);
    const conversation = await asAgent.sessions.create({ agent_name: agent, participants: to, initial_prompt: text });
    return { ...question, sessionId: session_id, conversationId: conversation.session_id };
  }

  #connect(getToken: () => string): Kortix {
    return createKortix({ backendUrl: '/v1', fetch: this.host.fetch, getToken }, { global: false });
  }
}

/** A conversation's agent passes each answer back to the session that asked. */
async function playAgent({ kortix, projectId, parentSessionId, author, text }: HostTurn): Promise<string> {
  if (!parentSessionId) return 'I have my answer, and will carry on.';
  const answer = parseMessageHeader(text)?.body ?? text;
  try {
    await kortix.session(projectId, parentSessionId).message(`${author?.name} answered: ${answer}`);
  } catch (cause) {
    throw new Error(`The answer did not reach the agent that asked. ${(cause as Error).message}`, { cause });
  }
  return 'Thank you. I have passed that on.';
}
