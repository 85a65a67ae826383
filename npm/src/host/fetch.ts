import type { HostResponse } from '../generated/host.js';
import { describeThrown } from '../to-text.js';
import type { Engine } from './engine.js';

const MAX_BODY_BYTES = 16 * 1024 * 1024;
const RPC_INTERNAL_ERROR = -32603;

/** A standard `fetch` that answers from `engine`. Only the path of a URL matters. */
export function fetchFrom(engine: Engine): typeof fetch {
  return async (input, init) => {
    const request = input instanceof Request && init === undefined ? input : new Request(input, init);
    const body = await readBody(request);
    request.signal.throwIfAborted();
    const response = body ? answer(engine, request, body) : failure(413, 'A request may be at most 16 MiB.');
    return new Response(response.body, response);
  };
}

function answer(engine: Engine, { method, url, headers }: Request, body: Uint8Array): HostResponse {
  const { origin, pathname, searchParams } = new URL(url);
  const request = { method, origin, path: pathname, query: [...searchParams], headers: [...headers] };
  try {
    return engine.run((core, now) => core.handle(request, body, now));
  } catch (error) {
    return pathname === '/v1/mcp' ? rpcFailure(body, describeThrown(error)) : failure(500, describeThrown(error));
  }
}

/** The body, or `undefined` as soon as it is known to be too long. */
async function readBody(request: Request): Promise<Uint8Array | undefined> {
  if (Number(request.headers.get('content-length')) > MAX_BODY_BYTES) return undefined;
  // Firefox has no `request.body`.
  const reader = (request.body ?? (await request.blob()).stream()).getReader();
  const chunks = [];
  let length = 0;
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    length += chunk.value.length;
    if (length > MAX_BODY_BYTES) return undefined;
    chunks.push(chunk.value);
  }
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}

function failure(status: number, message: string): HostResponse {
  return json(status, { error: true, message, status });
}

/** MCP reports an internal failure inside a 200, under the id of the request. */
function rpcFailure(request: Uint8Array, message: string): HostResponse {
  try {
    const { id = null } = JSON.parse(new TextDecoder().decode(request));
    return json(200, { jsonrpc: '2.0', id, error: { code: RPC_INTERNAL_ERROR, message } });
  } catch {
    return failure(500, message);
  }
}

function json(status: number, value: object): HostResponse {
  const body = JSON.stringify(value);
  return { status, headers: [['content-type', 'application/json']], body };
}
