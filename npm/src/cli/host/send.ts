import { ApiError, mintWireMessageId, type Session } from '../../client/index.js';
import { print, printable } from '../project/terminal.js';
import { EXIT_FAILED, printJson, type Remote, requireProject, webBase, withRemote } from './remote.js';
import { parseSendArguments, type SendArguments, UsageError } from './send-arguments.js';

const EXIT_USAGE = 2;

export async function send(words: string[], usage: string): Promise<void> {
  const features = process.env.KORTIX_FEATURES;
  if (features && !features.split(',').some((feature) => feature.trim() === 'human_messaging')) {
    console.error('remit: Human messaging is off for this project, going by KORTIX_FEATURES.');
    process.exitCode = EXIT_FAILED;
    return;
  }
  if (words.includes('-h') || words.includes('--help')) return console.log(usage.trimEnd());

  let args: SendArguments;
  try {
    args = parseSendArguments(words);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    console.error(`remit: ${printable(error.message)}\n\n${usage.trimEnd()}`);
    process.exitCode = EXIT_USAGE;
    return;
  }
  const { to } = args;
  await withRemote(args, (remote) => (Array.isArray(to) ? ask(remote, to, args) : message(remote, to, args)));
}

async function ask(remote: Remote, to: string[], { text, name, json }: SendArguments): Promise<void> {
  const projectId = requireProject(remote);
  const input = { participants: to, initial_prompt: text, ...(name ? { name } : {}) };
  const { session_id } = await remote.kortix.project(projectId).sessions.create(input);
  if (!session_id) throw new Error('The host is still opening this conversation. Run the same command again shortly.');
  const url = `${webBase(remote.apiUrl)}/projects/${projectId}/sessions/${session_id}`;
  if (json) printJson({ kind: 'people', session_id, project_id: projectId, to, url });
  else print([`Asked ${to.join(', ')}: ${url}`]);
}

async function message(remote: Remote, sessionId: string, { text, json }: SendArguments): Promise<void> {
  const { message_id } = await post(remote, sessionId, text);
  if (json) printJson({ kind: 'session', session_id: sessionId, message_id, queued: true });
  else print([`The message to session ${sessionId} is queued.`]);
}

/** Posts without reading the session first, since an agent may write to a parent that it cannot read. */
async function post(remote: Remote, sessionId: string, text: string) {
  const prompt = {
    clientMessageId: crypto.randomUUID(),
    messageId: mintWireMessageId(),
    parts: [{ type: 'text' as const, text }],
    clientSentAtMs: Date.now(),
    remintOnDelivery: true,
  };
  if (remote.projectId !== undefined) {
    try {
      return await remote.kortix.session(remote.projectId, sessionId).prompts.create(prompt);
    } catch (error) {
      if (!(error instanceof ApiError && error.status === 404)) throw error;
    }
  }
  for (const projectId of await otherProjects(remote)) {
    const handle = remote.kortix.session(projectId, sessionId);
    const session = await handle.get().catch(() => undefined);
    if (session) return handle.prompts.create({ ...prompt, ...ownAgentAndModel(session) });
  }
  const reason = remote.projectId
    ? 'It does not exist, or this token may not write to it.'
    : 'Name its project with KORTIX_PROJECT_ID or --project.';
  throw new Error(`Session ${sessionId} was not found. ${reason}`);
}

async function otherProjects({ kortix, apiUrl, token, projectId }: Remote): Promise<string[]> {
  if (projectId === undefined) {
    // Nothing has been sent yet, so a bad token would pass for a missing session.
    const check = await kortix.validateToken();
    if (!check.valid) throw check.error;
  }
  // The client has no call for this list. A host may keep it from a session's token, which is no failure.
  const headers = { authorization: `Bearer ${token}` };
  const response = await fetch(`${apiUrl}/projects`, { headers, signal: AbortSignal.timeout(30_000) });
  const projects: unknown = await response.json().catch(() => []);
  const ids = Array.isArray(projects) ? projects.map((project) => project?.project_id) : [];
  return ids.filter((id) => typeof id === 'string' && id !== projectId);
}

function ownAgentAndModel(session: Session) {
  const agent = session.agent_name?.trim();
  // Where the host keeps the conversation's `model`, the older key is stale.
  const pinned = session.model === undefined ? session.metadata?.opencode_model : undefined;
  const [, providerID, modelID] = /^([^/]+)\/(.+)$/.exec(String(pinned ?? '')) ?? [];
  const overrides = {
    ...(agent ? { agent } : {}),
    ...(providerID && modelID ? { model: { providerID, modelID } } : {}),
  };
  return Object.keys(overrides).length > 0 ? { overrides } : {};
}
