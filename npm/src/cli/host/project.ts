import { count, print, table } from '../project/terminal.js';
import { printJson, type RemoteOptions, requireProject, withRemote } from './remote.js';

export function listAccess(options: RemoteOptions): Promise<void> {
  return withRemote(options, async (remote) => {
    const access = await remote.kortix.project(requireProject(remote)).access.list();
    if (options.json) return printJson(access);
    const rows = access.members.map((member) => [
      member.email ?? member.user_id,
      member.account_role ?? '-',
      member.effective_project_role ?? '-',
    ]);
    print([...table([['MEMBER', 'ACCOUNT ROLE', 'PROJECT ROLE'], ...rows]), '', `${count(rows.length, 'member')}.`]);
  });
}

export function setFeature(feature: string, enabled: boolean, options: RemoteOptions): Promise<void> {
  return withRemote(options, async (remote) => {
    const project = await remote.kortix.project(requireProject(remote)).updateFeatureFlag(feature, enabled);
    if (options.json) return printJson(project);
    print([`${feature} is ${project.experimental?.[feature] === true ? 'on' : 'off'}.`]);
  });
}
