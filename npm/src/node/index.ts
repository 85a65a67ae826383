export { type ReadOptions, readProject } from './read-project.js';
