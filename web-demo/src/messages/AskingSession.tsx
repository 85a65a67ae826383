import { KortixProvider } from 'agent-remit/client/react';
import { Select } from '../ui/fields';
import { Panel } from '../ui/Panel';
import type { Asked, Stage } from './stage';
import { Thread } from './Thread';

interface Props {
  stage: Stage;
  all: Asked[];
  /** The conversation whose asker is shown. */
  chosen: string | undefined;
  onChoose(conversationId: string): void;
}

/** Each question comes from a session of its own, to which its answer returns. */
export function AskingSession({ stage, all, chosen, onChoose }: Props) {
  const questions = new Map(all.map((asked) => [asked.conversationId, asked]));
  const shown = chosen === undefined ? undefined : questions.get(chosen);
  if (!shown) return null;
  return (
    <KortixProvider client={stage.starter}>
      <Panel title="The asking agent's session">
        {all.length > 1 && (
          <Select
            label="The session that asked"
            value={shown.conversationId}
            options={[...questions.keys()]}
            labelOf={(id) => `${questions.get(id)?.agent}: ${questions.get(id)?.text}`}
            onChange={onChoose}
          />
        )}
        <Thread
          key={shown.sessionId}
          client={stage.starter}
          projectId={stage.host.projectId}
          sessionId={shown.sessionId}
        >
          No answer has reached the agent yet. One that is given under “Asked you” returns here.
        </Thread>
      </Panel>
    </KortixProvider>
  );
}
