import { QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { KortixProvider } from 'agent-remit/client/react';
import { use, useEffect, useState } from 'react';
import { useWorkspace, type Workspace } from '../state/workspace';
import { Segments } from '../ui/fields';
import { Panel } from '../ui/Panel';
import { AskedYou } from './AskedYou';
import { AskForm } from './AskForm';
import { AskingSession } from './AskingSession';
import { type Asked, MEMBERS, Stage } from './stage';

const stages = new WeakMap<Workspace, Promise<Stage>>();

function useStage(): Stage {
  const workspace = useWorkspace();
  const opening = stages.get(workspace) ?? Stage.open(workspace.project.files());
  stages.set(workspace, opening);
  return use(opening);
}

export default function MessagesView() {
  const { project } = useWorkspace();
  const stage = useStage();
  const { host } = stage;
  // The host is in the page, so its queries must run when the browser is offline too.
  const [queries] = useState(
    () =>
      new QueryClient({ defaultOptions: { queries: { networkMode: 'always' }, mutations: { networkMode: 'always' } } }),
  );
  const [questions, setQuestions] = useState<Asked[]>([]);
  const [chosen, setChosen] = useState<string>();
  const [viewer, setViewer] = useState<string>(MEMBERS[0].email);

  useEffect(() => host.subscribe(() => queries.invalidateQueries()), [host, queries]);
  useEffect(() => {
    const follow = () => host.setFiles(project.files());
    follow();
    return project.subscribe(follow);
  }, [host, project]);

  function show(asked: Asked) {
    setQuestions((earlier) => [...earlier, asked]);
    setChosen(asked.conversationId);
    // Otherwise the question would seem to have gone nowhere.
    setViewer((present) => (asked.to.includes(present) ? present : (asked.to[0] as string)));
  }

  const viewerPicker = (
    <Segments
      label="Signed in as"
      value={viewer}
      options={MEMBERS.map(({ email }) => email)}
      labelOf={(email) => MEMBERS.find((member) => member.email === email)?.name ?? email}
      onChange={setViewer}
    />
  );
  return (
    <QueryClientProvider client={queries}>
      <div className="halves">
        <div className="stack">
          <AskForm stage={stage} onAsked={show} />
          <AskingSession stage={stage} all={questions} chosen={chosen} onChoose={setChosen} />
        </div>
        <KortixProvider client={stage.clientOf(viewer)}>
          <Panel title="Asked you" aside={viewerPicker}>
            <AskedYou
              key={viewer}
              client={stage.clientOf(viewer)}
              projectId={host.projectId}
              chosen={chosen}
              onChoose={setChosen}
            />
          </Panel>
        </KortixProvider>
      </div>
    </QueryClientProvider>
  );
}
