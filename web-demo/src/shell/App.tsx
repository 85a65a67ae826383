import type { Library } from '../state/library';
import { useObserved } from '../state/observable';
import { WorkspaceContext } from '../state/workspace';
import { NoticeBar } from './NoticeBar';
import { ProjectMenu } from './ProjectMenu';
import { ViewNav, Views } from './Views';

export function App({ library }: { library: Library }) {
  const { current, notice } = useObserved(library);
  return (
    <WorkspaceContext value={current}>
      <header className="masthead">
        <div className="brand">
          <h1>Remit</h1>
          <p>Know what your Kortix agents may do, before they run.</p>
        </div>
        <ProjectMenu library={library} />
        <ViewNav />
      </header>
      <main>
        <NoticeBar notice={notice} onDismiss={() => library.tell(undefined)} />
        <Views key={current.key} />
      </main>
      <footer>
        Everything runs in this page, and nothing leaves your browser. Remit is independent, and not a Kortix product.
      </footer>
    </WorkspaceContext>
  );
}
