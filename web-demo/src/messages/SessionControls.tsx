import { useQuery } from '@tanstack/react-query';
import { useRuntimeSupports } from 'agent-remit/client/react';
import { useId, useState } from 'react';
import { Fault } from '../ui/Fault';
import { harnessName } from '../ui/words';
import type { SessionProps } from './Thread';

const CONTROLS = {
  'session.compact': 'Summarise',
  'session.fork': 'Fork',
  'session.rewind': 'Rewind',
  'session.shell': 'Run a command',
};

/** The controls that a dashboard would offer, each shown only if the session's harness has the feature. */
export function SessionControls({ client, projectId, sessionId }: SessionProps) {
  const [pressed, setPressed] = useState<string>();
  // The probe tells `useRuntimeSupports` of this session, and is made again whenever the session is opened.
  const probe = useQuery({
    queryKey: ['health', useId()],
    staleTime: 'static',
    async queryFn() {
      const session = client.session(projectId, sessionId);
      await session.ensureReady();
      const harness = (await session.health()).health?.harness;
      return typeof harness === 'object' ? harness.id : null;
    },
  });
  if (!probe.data) return <Fault error={probe.error} />;

  return (
    <fieldset className="field controls">
      <legend>Controls that {harnessName(probe.data)} supports</legend>
      <div className="row">
        {Object.entries(CONTROLS).map(([capability, label]) => (
          <Control key={capability} capability={capability} label={label} onPress={() => setPressed(capability)} />
        ))}
      </div>
      <p className="quiet" role="status">
        {pressed && (
          <>
            This is offered because the session reports <code>{pressed}</code>. No harness runs here to carry it out.
          </>
        )}
      </p>
    </fieldset>
  );
}

function Control({ capability, label, onPress }: { capability: string; label: string; onPress(): void }) {
  if (!useRuntimeSupports(capability)) return null;
  return (
    <button type="button" onClick={onPress}>
      {label}
    </button>
  );
}
