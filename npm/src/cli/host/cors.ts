type Handler = (request: Request) => Promise<Response>;

const LOCAL_ORIGIN = /^https?:\/\/(([a-z0-9-]+\.)*localhost|127(\.\d{1,3}){3}|\[::1\])(:\d+)?$/;

/** The same lists as Kortix's, so that a header that would fail there fails here. */
const PREFLIGHT = {
  'access-control-allow-methods': 'GET, POST, PUT, PATCH, DELETE, OPTIONS',
  'access-control-allow-headers':
    'Content-Type, Authorization, Accept, X-Request-Id, X-Kortix-Client, X-Kortix-Client-Version',
  'access-control-max-age': '600',
};

/** Lets pages that are served from this machine call `handle`, and no others. */
export function allowLocalPages(handle: Handler): Handler {
  return async (request) => {
    const origin = request.headers.get('origin') ?? '';
    const isLocal = LOCAL_ORIGIN.test(origin);
    const response =
      request.method === 'OPTIONS'
        ? new Response(null, { status: 204, headers: isLocal ? PREFLIGHT : {} })
        : await handle(request);
    response.headers.set('vary', 'Origin');
    if (isLocal) {
      response.headers.set('access-control-allow-origin', origin);
      response.headers.set('access-control-allow-credentials', 'true');
      response.headers.set('access-control-expose-headers', 'X-Next-Cursor, Retry-After');
    }
    return response;
  };
}
