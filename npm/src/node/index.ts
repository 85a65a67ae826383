export { openGateStore, type SqliteGateStore } from './gate-store.js';
export { openHostStore } from './host-store.js';
export { type ReadOptions, readProject } from './read-project.js';
