// What every project asks of the installed package. It imports nothing, so that each can load the package its own way.

export const MANIFEST = 'kortix_version: 2\ndefault_agent: support\nagents:\n  support: {}\n';
const FILES = { 'kortix.yaml': MANIFEST, 'agents/support.md': '---\npermission: { bash: { "rm *": deny } }\n---\n' };

export function ask({ validate, openProject }) {
  const { diagnostics } = validate(MANIFEST.replace('{}', '{ kortix_permissions: [project.sesion.read] }'));
  const error = diagnostics.find(({ severity }) => severity === 'error');
  return `${error.code} ${openProject(FILES).agent('support').decide('bash', 'ls && rm x')}`;
}

/** Uses the two other modules: an action's state at the gate, and the number of sessions on a new host. */
export async function askServices({ createGate, createHost, createKortix }) {
  const email = 'owner@example.com';
  const gate = createGate({
    modes: { nobody_else: 'allow', others_affected: 'allow', irreversible: 'ask', money: 'never' },
    executors: { 'ticket.create': { run: async () => ({}), undo: async () => {} } },
  });
  const { state } = await gate.act({
    person: { id: 'user-1', addresses: [email] },
    conversation: { id: 'chat-1', readOutsideContent: false, givenAddresses: [] },
    key: 'call-1',
    action: 'ticket.create',
    args: { subject: 'Printer', description: 'It is out of toner.' },
  });
  const host = await createHost({ files: FILES, members: [{ email, role: 'owner' }] });
  const getToken = async () => host.token(email);
  const kortix = createKortix({ backendUrl: 'http://localhost/v1', fetch: host.fetch, getToken });
  return `${state} ${(await kortix.project(host.projectId).sessions.list()).length}`;
}

/** Adds an `<output>` to the page with what `question` gives or throws. */
export async function show(id, question) {
  const textContent = await settle(question);
  document.body.append(Object.assign(document.createElement('output'), { id, textContent }));
}

export async function settle(question) {
  try {
    return await question();
  } catch (error) {
    return `${error.name} ${error.code} ${error.message}`;
  }
}

export function answerOf(worker) {
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = reject;
  });
}
