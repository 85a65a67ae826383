import { openProject } from 'agent-remit';
import { createKortix } from 'agent-remit/client';
import { createHost } from 'agent-remit/host';

const OWNER = 'owner@example.com';

/** The local host and its owner's client. `intercept(request, forward)` may answer in the host's place. */
export async function start(files, { intercept = (_, forward) => forward(), members = [] } = {}) {
  const host = await createHost({ files, members: [{ email: OWNER, role: 'owner' }, ...members] });
  const requests = [];
  const fetch = async (url, init) => {
    const { pathname, searchParams } = new URL(url);
    const route = pathname.split('/').at(-1);
    const request = {
      method: init.method,
      route,
      ...Object.fromEntries(searchParams),
      ...JSON.parse(init.body ?? '{}'),
    };
    requests.push(request);
    return intercept(request, () => host.fetch(url, init));
  };
  const clientOf = (token) => createKortix({ backendUrl: 'http://localhost/v1', fetch, getToken: () => token });
  const kortix = clientOf(host.token(OWNER));
  const project = kortix.project(host.projectId);
  return {
    host,
    kortix,
    project,
    requests,
    as: (token) => clientOf(token).project(host.projectId),
    text: async (path, ref) => (await project.files.read(path, ref)).content,
    async filled(options) {
      const filled = openProject({});
      await project.fill(filled, options);
      return filled;
    },
  };
}
