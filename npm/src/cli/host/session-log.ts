import type { RemoteOptions } from './remote.js';

export { addHostFlags } from './flags.js';

export type HostFlags = Pick<RemoteOptions, 'project' | 'host'>;

export async function readSessionLog(sessionId: string, flags: HostFlags): Promise<string> {
  const { askRemote, requireProject } = await import('./remote.js');
  const log = await askRemote(flags, (remote) => remote.kortix.session(requireProject(remote), sessionId).exportLog());
  return JSON.stringify(log);
}
