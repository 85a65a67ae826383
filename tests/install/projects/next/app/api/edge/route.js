export { GET } from '../answer.js';

export const runtime = 'edge';
