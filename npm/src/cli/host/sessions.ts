import { count, print, table } from '../project/terminal.js';
import { printJson, type RemoteOptions, requireProject, withRemote } from './remote.js';

export interface ListOptions extends RemoteOptions {
  asked?: boolean;
  mine?: boolean;
  shared?: boolean;
  automated?: boolean;
  children?: string;
  search?: string;
  label?: string[];
}

export function listSessions(options: ListOptions): Promise<void> {
  return withRemote(options, async (remote) => {
    const startedBy = options.mine ? 'me' : options.shared ? 'others' : options.automated ? 'automated' : undefined;
    const page = await remote.kortix.project(requireProject(remote)).sessions.listPage({
      participant: options.asked ? 'me' : undefined,
      parent: startedBy ? 'root' : options.children,
      startedBy,
      q: options.search,
      labels: options.label,
    });
    if (options.json) return printJson(page.items);
    const more = page.next_cursor === null ? '' : ' on the first page; there may be more';
    if (page.items.length === 0) return print([`No sessions${more}.`]);

    const rows = page.items.map((session) =>
      [
        session.name || session.session_id.slice(0, 8),
        session.status,
        session.initiator?.label ?? session.owner_name ?? session.owner_email,
        session.branch_name,
        session.updated_at,
      ].map((cell) => cell ?? '-'),
    );
    print([
      ...table([['NAME', 'STATUS', 'STARTED BY', 'BRANCH', 'UPDATED'], ...rows]),
      '',
      `${count(rows.length, 'session')}${more}.`,
    ]);
  });
}
