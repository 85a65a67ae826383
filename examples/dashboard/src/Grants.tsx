import { useMutation } from '@tanstack/react-query';
import { applyEdits, type Edit, openProject, type Project, review } from 'agent-remit';
import { SaveError } from 'agent-remit/client';
import { useMemo, useState } from 'react';
import { Changes } from './Changes';
import { project } from './kortix';

interface Props {
  /** The project as the host has it. */
  saved: Project;
  agent: string;
  reload(): unknown;
}

/** A form for an agent's secrets, with what a choice would newly allow. */
export function Grants({ saved, agent, reload }: Props) {
  const [chosen, setChosen] = useState<string[]>();
  const declared = saved.resources().secrets.map(({ name }) => name);
  const held = saved.agent(agent).access().secrets;
  const shown = chosen ?? (held === 'all' ? declared : held);

  const draft = useMemo(() => {
    if (!chosen) return undefined;
    const edits = saved.edits.setGrant(agent, 'secrets', chosen);
    const { changes } = review(saved, openProject(applyEdits(saved.files(), edits)));
    return changes.length > 0 ? { edits, changes } : undefined;
  }, [saved, agent, chosen]);

  const save = useMutation({
    mutationFn: (edits: Edit[]) => project.save(saved, edits),
    onSuccess: () => setChosen(undefined),
  });
  const choose = (secrets: string[] | undefined) => {
    save.reset();
    setChosen(secrets);
  };

  return (
    <>
      <fieldset disabled={save.isPending}>
        <legend>Secrets</legend>
        {declared.map((name) => (
          <label key={name}>
            <input
              type="checkbox"
              checked={shown.includes(name)}
              onChange={({ target }) => choose(target.checked ? [...shown, name] : shown.filter((it) => it !== name))}
            />{' '}
            <code>{name}</code>
          </label>
        ))}
      </fieldset>
      {draft && <Changes changes={draft.changes} />}
      <p>
        <button type="button" disabled={!draft || save.isPending} onClick={() => draft && save.mutate(draft.edits)}>
          Save
        </button>{' '}
        <span role="status">{save.isSuccess && 'Saved.'}</span>
      </p>
      {save.error && <p role="alert">{save.error.message}</p>}
      {save.error instanceof SaveError && save.error.code === 'stale' && (
        <button
          type="button"
          onClick={() => {
            choose(undefined);
            reload();
          }}
        >
          Load it again
        </button>
      )}
    </>
  );
}
