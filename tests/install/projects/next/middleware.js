// Middleware runs in the edge runtime.
export { GET as middleware } from './answer.js';

export const config = { matcher: '/api/edge' };
