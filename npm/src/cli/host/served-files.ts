import type { Files } from '../../host/engine.js';
import { listProject } from '../../node/read-project.js';

/**
 * The files that a host serves: those that the rules read, and those that a review of a change request does.
 * No other file is opened, since closing the host's own SQLite file would release this process's lock on it.
 */
export async function readServedFiles(dir: string): Promise<Files> {
  const { project, load } = await listProject(dir, {});
  try {
    // With an id, a file is needed only if a review looks into it. The host keeps no id, so any will do.
    for (const path of Object.keys(project.files())) project.set(path, null, { id: 'unread' });
    await load({ review: true });
    return { ...project.files() };
  } finally {
    project.dispose();
  }
}
