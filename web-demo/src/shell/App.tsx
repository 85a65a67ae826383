import { type Library, LibraryContext } from '../state/library';
import { useObserved } from '../state/observable';
import { WorkspaceContext } from '../state/workspace';
import { keepFocus } from './keep-focus';
import { NoticeBar } from './NoticeBar';
import { ProjectMenu } from './ProjectMenu';
import { dropRepeatedClick } from './single-clicks';
import { ViewNav, Views } from './Views';

export function App({ library }: { library: Library }) {
  const { current, notice } = useObserved(library);
  return (
    <LibraryContext value={library}>
      <WorkspaceContext value={current}>
        <header className="masthead" onClickCapture={dropRepeatedClick}>
          <div className="brand">
            <h1>Remit</h1>
            <p>Know what your Kortix agents may do, before they run.</p>
          </div>
          <ProjectMenu />
          <ViewNav />
        </header>
        <main ref={keepFocus} onClickCapture={dropRepeatedClick}>
          <NoticeBar notice={notice} onDismiss={() => library.tell(undefined)} />
          <Views key={current.key} />
        </main>
        <footer>
          Everything runs in this page, and nothing leaves your browser. Remit is independent, and not a Kortix product.
        </footer>
      </WorkspaceContext>
    </LibraryContext>
  );
}
