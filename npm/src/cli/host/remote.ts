import { createKortix, featureDisabledKey, type Kortix } from '../../client/index.js';
import { RemitError } from '../../error.js';
import { print, printable } from '../project/terminal.js';

/** As in Kortix's own command: no login, no project, or an error from the host or the network. */
export const EXIT_FAILED = 1;

export interface RemoteOptions {
  project?: string | undefined;
  host?: string | undefined;
  json?: boolean | undefined;
}

/** The host that the options and the environment name. */
export interface Remote {
  kortix: Kortix;
  /** With `/v1`. */
  apiUrl: string;
  token: string;
  projectId: string | undefined;
}

/** Runs `use` against the host. Its failure becomes a `RemitError` that says what to do. */
export async function askRemote<T>(options: RemoteOptions, use: (remote: Remote) => Promise<T>): Promise<T> {
  let remote: Remote | undefined;
  try {
    remote = connect(options);
    return await use(remote);
  } catch (cause) {
    if (!(cause instanceof Error)) throw cause;
    throw new RemitError('host-failed', explain(cause, remote), { cause });
  }
}

/** The same for one of Kortix's own commands, which report a failure with their own exit code. */
export async function withRemote(options: RemoteOptions, use: (remote: Remote) => Promise<void>): Promise<void> {
  try {
    await askRemote(options, use);
  } catch (error) {
    if (!(error instanceof RemitError)) throw error;
    console.error(`remit: ${printable(error.message)}`);
    process.exitCode = EXIT_FAILED;
  }
}

/** Indented, as Kortix's command prints it. */
export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2).split('\n'));
}

export function requireProject({ projectId }: Remote): string {
  if (projectId === undefined) throw new Error('No project is chosen. Set KORTIX_PROJECT_ID, or pass --project.');
  return projectId;
}

/** Where the dashboard of the host at `apiUrl` is. */
export function webBase(apiUrl: string): string {
  const given = variable('KORTIX_FRONTEND_URL') ?? variable('KORTIX_DASHBOARD_URL');
  if (given) return given.replace(/\/+$/, '');
  const url = new URL(apiUrl);
  const rewrites: [RegExp, string][] = [
    [/^api(-prod|-production)?\./, ''],
    [/^api-(?=[^.]+\.)/, ''],
    [/-api\./, '.'],
  ];
  const rewrite = rewrites.find(([pattern]) => pattern.test(url.hostname));
  if (url.hostname === 'localhost' || url.hostname === '127.0.0.1') url.port = '3000';
  else if (rewrite) url.hostname = url.hostname.replace(...rewrite);
  return url.origin;
}

function connect(options: RemoteOptions): Remote {
  const host = options.host ?? variable('KORTIX_API_URL');
  const token = variable('KORTIX_CLI_TOKEN') ?? variable('KORTIX_TOKEN');
  if (host === undefined || token === undefined) {
    throw new Error(`${host ? 'KORTIX_TOKEN' : 'KORTIX_API_URL'} is not set. \`remit serve\` prints what to export.`);
  }
  if (!/^https?:\/\//i.test(host) || !URL.canParse(host)) {
    throw new Error(`The host must be a URL, such as http://127.0.0.1:8008, and "${host}" is not one.`);
  }
  const apiUrl = `${host.replace(/\/+$/, '').replace(/\/v1$/, '')}/v1`;
  const kortix = createKortix({ backendUrl: apiUrl, getToken: async () => token, clientSource: 'cli' });
  return { kortix, apiUrl, token, projectId: options.project ?? variable('KORTIX_PROJECT_ID') };
}

function variable(name: string): string | undefined {
  return process.env[name]?.trim() || undefined;
}

function explain(error: Error, remote: Remote | undefined): string {
  const feature = featureDisabledKey(error);
  if (feature) return `${error.message} Turn it on with: remit projects features enable ${feature}`;
  if (remote && error.name === 'TypeError') return `Cannot reach ${remote.apiUrl}: ${error.message}`;
  const { status, code } = error as { status?: number; code?: string };
  if (status === undefined) return error.message;
  return `${error.message} (${code === undefined || code === String(status) ? status : `${status} ${code}`})`;
}
