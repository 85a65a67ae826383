// A local host with a small project, in which one agent has proposed a change.
import { createKortix } from 'agent-remit/client';
import { createHost } from 'agent-remit/host';

export const MANAGER = 'manager@example.com';

const MANIFEST = `default_agent: support

env:
  optional: [HELPDESK_KEY, STRIPE_KEY, PAGER_KEY]

agents:
  # Talks to customers, so it holds as little as it can.
  support:
    description: Answers tickets.
    prompt: You answer tickets.
    tools: [read, grep]
    secrets: [HELPDESK_KEY]
    kortix_permissions: [project.session.read]

  billing:
    description: Reconciles invoices.
    prompt: You reconcile invoices.
    tools: [read]
    secrets: [STRIPE_KEY]

  ops:
    description: Runs routine jobs.
    prompt: You run routine jobs.
    tools: [read, bash]
    kortix_permissions: [project.gitops.read, project.gitops.push]
    permission:
      bash:
        "*": ask
        "npm test *": allow
`;

export async function startHost() {
  const host = await createHost({
    files: { 'kortix.yaml': MANIFEST },
    members: [{ email: MANAGER, name: 'Manager', role: 'manager' }],
    async onPrompt({ kortix, projectId, sessionId }) {
      host.push(sessionId, { 'kortix.yaml': MANIFEST.replace('"npm test *"', '"npm *"') });
      await kortix.project(projectId).changeRequests.open({
        title: 'Let ops run the linter',
        description: 'I have to ask before each `npm run lint`.',
        head_ref: sessionId,
      });
      return 'I have opened a change request.';
    },
  });
  const getToken = () => host.token(MANAGER);
  const kortix = createKortix({ backendUrl: 'http://localhost/v1', fetch: host.fetch, getToken });
  await kortix.project(host.projectId).sessions.create({ agent_name: 'ops', initial_prompt: 'Run the linter.' });
  await host.settled();
  return host;
}
