import { Activity, Suspense, useState } from 'react';
import { OPTIONS } from '../state/choices';
import { useWorkspace } from '../state/workspace';
import { FaultBoundary } from './FaultBoundary';
import { VIEWS } from './view-table';

export function ViewNav() {
  const workspace = useWorkspace();
  const edited = workspace.changedPaths().length;
  return (
    <nav className="views" aria-label="Views">
      {OPTIONS.view.map((view) => (
        <button
          key={view}
          type="button"
          aria-current={view === workspace.choices.view ? 'page' : undefined}
          onClick={() => workspace.choose({ view })}
        >
          {VIEWS[view].label}
          {view === 'review' && edited > 0 && (
            <span className="count">
              {edited}
              <span className="unseen"> edited</span>
            </span>
          )}
        </button>
      ))}
    </nav>
  );
}

export function Views() {
  const { view: shown } = useWorkspace().choices;
  const [visited, setVisited] = useState([shown]);
  if (!visited.includes(shown)) setVisited([...visited, shown]);

  return visited.map((view) => {
    const { question, lede, Body, isKept } = VIEWS[view];
    if (view !== shown && !isKept) return null;
    return (
      <Activity key={view} mode={view === shown ? 'visible' : 'hidden'}>
        <div className="view">
          <div className="view-heading">
            <h2>{question}</h2>
            <p>{lede}</p>
          </div>
          <FaultBoundary>
            <Suspense fallback={<p className="loading">Loading…</p>}>
              <Body />
            </Suspense>
          </FaultBoundary>
        </div>
      </Activity>
    );
  });
}
