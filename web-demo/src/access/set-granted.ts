import { openProject, type Project } from 'agent-remit';
import { type GrantKey, grantRows } from './grant-rows';

/** Adds one name to an agent's grant or takes it away, and keeps the other entries as their author wrote them. */
export function setGranted(project: Project, agent: string, key: GrantKey, name: string, isGranted: boolean): void {
  const value = project.agentBlock(agent)[key];
  const written: string[] = Array.isArray(value) ? value : [];
  const entries = isGranted ? [...written, name] : without(name, written, project, agent, key);
  project.apply(project.edits.setGrant(agent, key, entries));
}

/** An entry may be another spelling of the name, or stand for several as `*` does, so each is tried on a copy. */
function without(name: string, written: string[], project: Project, agent: string, key: GrantKey): string[] {
  const copy = openProject(project.files());
  const granted = () =>
    grantRows(copy, {})
      .rows.filter((row) => row.key === key && row.cells.some((cell) => cell.agent === agent && cell.isGranted))
      .map((row) => row.name);
  const grantedBy = (entries: string[]) => {
    copy.apply(copy.edits.setGrant(agent, key, entries));
    return granted();
  };

  try {
    const wanted = granted().filter((other) => other !== name);
    const kept = written.filter((entry) => !grantedBy([entry]).includes(name));
    const covered = grantedBy(kept);
    return [...kept, ...wanted.filter((other) => !covered.includes(other))];
  } finally {
    copy.dispose();
  }
}
