import { applyEdits, type Call, readCalls } from 'agent-remit';
import { type DragEvent, useMemo, useState } from 'react';
import { attempt } from '../attempt';
import { FileLines } from '../review/EditedLines';
import { changedPaths } from '../state/draft';
import { useWorkspace } from '../state/workspace';
import { Fault } from '../ui/Fault';
import { FilePicker } from '../ui/FilePicker';
import { Notes } from '../ui/Notes';
import { Panel } from '../ui/Panel';

const MOST_LINES = 400;

/** The calls stay in this component: they are never stored, shared or sent. */
export function SessionTrial({ agent }: { agent: string }) {
  const [session, setSession] = useState<{ calls?: Call[]; error?: unknown }>({});

  async function read(files: File[]) {
    try {
      const texts = await Promise.all(files.map((file) => file.text()));
      setSession({ calls: texts.flatMap((text) => readCalls(text)) });
    } catch (error) {
      setSession({ error });
    }
  }

  function drop(event: DragEvent) {
    event.preventDefault();
    if (event.dataTransfer.files.length > 0) read([...event.dataTransfer.files]);
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the button does the same from the keyboard.
    <div onDragOver={(event) => event.preventDefault()} onDrop={drop}>
      <Panel title="Learn from a session" aside={<FilePicker onPick={read}>Open a session</FilePicker>}>
        <Fault error={session.error} />
        {session.calls ? (
          <Proposal agent={agent} calls={session.calls} />
        ) : (
          <p className="quiet">
            Drop an exported Kortix, OpenCode or pi session here, and get rules that allow what the agent did. The file
            never leaves this page.
          </p>
        )}
      </Panel>
    </div>
  );
}

function Proposal({ agent, calls }: { agent: string; calls: Call[] }) {
  const { project, choices } = useWorkspace();
  const before = project.files();
  const text = JSON.stringify(before);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the project is one object, whose text changes.
  const { value, error } = useMemo(
    () =>
      attempt(() => {
        const session = project.agent(agent, { harness: choices.harness });
        return { actions: session.replay(calls).map(({ action }) => action), ...session.tighten(calls) };
      }),
    [project, text, agent, calls, choices.harness],
  );
  if (!value) return <Fault error={error} />;

  const after = applyEdits(before, value.edits);
  const total = (wanted: string) => value.actions.filter((action) => action === wanted).length;
  return (
    <>
      <p role="status">
        With the present rules: {total('allow')} allowed, {total('ask')} asked, {total('deny')} refused
        {total('unknown') > 0 && `, ${total('unknown')} unknown`}.
      </p>
      {changedPaths(before, after).map((path) => (
        <FileLines key={path} path={path} before={before[path]} after={after[path]} most={MOST_LINES} />
      ))}
      <Notes of={{ certain: true, notes: value.notes }} />
      {value.edits.length > 0 ? (
        <p>
          <button type="button" className="primary" onClick={() => project.apply(value.edits)}>
            Use these rules
          </button>
        </p>
      ) : (
        <p className="quiet">There is nothing to change.</p>
      )}
    </>
  );
}
