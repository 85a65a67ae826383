import { Activity, type ComponentType, lazy, Suspense, useState } from 'react';
import { AccessView } from '../access/AccessView';
import { EditView } from '../edit/EditView';
import { ReviewView } from '../review/ReviewView';
import { type Choices, OPTIONS } from '../state/choices';
import { useWorkspace } from '../state/workspace';
import { FaultBoundary } from './FaultBoundary';

interface View {
  label: string;
  question: string;
  lede: string;
  Body: ComponentType;
  /** It holds conversations or records, which must outlast a visit to another view. */
  isKept?: boolean;
}

const VIEWS: Record<Choices['view'], View> = {
  edit: {
    label: 'Edit',
    question: 'Is the project valid?',
    lede: 'Misspell a permission, or change a rule. Every answer on this page follows as you type.',
    Body: EditView,
  },
  access: {
    label: 'Access',
    question: 'What may each agent do, and why?',
    lede: 'An agent holds what the manifest grants and its ceiling allows. It may reach more through other agents.',
    Body: AccessView,
  },
  review: {
    label: 'Review',
    question: 'What does this change newly allow?',
    lede: 'Your edits, compared with the project as you opened it: by their effect, not by their text.',
    Body: ReviewView,
  },
  // These two are fetched when they are first opened, with the WebAssembly modules that only they need.
  messages: {
    label: 'Messages',
    question: 'How does an agent ask a person?',
    lede: 'The SDK talks to a stand-in for Kortix inside this page. Your project governs it, and a script plays the agents.',
    Body: lazy(() => import('../messages/MessagesView')),
    isKept: true,
  },
  actions: {
    label: 'Actions',
    question: 'What must wait for a yes?',
    lede: 'The gate runs, holds or refuses what an agent proposes. Its executors are simulated here, so nothing is sent.',
    Body: lazy(() => import('../actions/ActionsView')),
    isKept: true,
  },
};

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
