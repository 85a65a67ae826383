import { openProject, type Project } from 'agent-remit';
import { type GrantKey, grantRows } from './grant-rows';

/** Adds one name to an agent's grant or takes it away, and keeps the other entries as their author wrote them. */
export function setGranted(project: Project, agent: string, key: GrantKey, name: string, isGranted: boolean): void {
  const grantedIn = (side: Project) =>
    grantRows(side, {})
      .rows.filter((row) => row.key === key && row.cells.some((cell) => cell.agent === agent && cell.isGranted))
      .map((row) => row.name);

  // An entry may be another spelling of a name, or stand for several as `*` does, so entries are tried on a copy.
  function grantedBy(entries: string[]): string[] {
    if (entries.length === 0) return [];
    const copy = openProject(project.files());
    try {
      copy.apply(copy.edits.setGrant(agent, key, entries));
      return grantedIn(copy);
    } finally {
      copy.dispose();
    }
  }

  const written = project.agentBlock(agent)[key];
  let kept: string[] = Array.isArray(written) ? written.filter((entry) => entry !== name) : [];
  if (grantedBy(kept).includes(name)) kept = kept.filter((entry) => !grantedBy([entry]).includes(name));
  const covered = [name, ...grantedBy(kept)];
  const spelledOut = grantedIn(project).filter((other) => !covered.includes(other));
  project.apply(project.edits.setGrant(agent, key, [...kept, ...spelledOut, ...(isGranted ? [name] : [])]));
}
