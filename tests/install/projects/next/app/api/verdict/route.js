export { GET } from '../../../answer.js';
