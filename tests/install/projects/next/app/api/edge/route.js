export { GET } from '../verdict/route.js';

export const runtime = 'edge';
