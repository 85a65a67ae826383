// To add a view: name it in `OPTIONS.view`, which also gives its place in the row of tabs, and describe it here.
import { type ComponentType, lazy } from 'react';
import { AccessView } from '../access/AccessView';
import { EditView } from '../edit/EditView';
import { MigrateView } from '../migrate/MigrateView';
import { ReviewView } from '../review/ReviewView';
import { RulesView } from '../rules/RulesView';
import type { Choices } from '../state/choices';

interface View {
  label: string;
  question: string;
  lede: string;
  Body: ComponentType;
  /** It holds conversations or records, which must outlast a visit to another view. */
  isKept?: boolean;
}

export const VIEWS: Record<Choices['view'], View> = {
  edit: {
    label: 'Edit',
    question: 'Is the project valid?',
    lede: 'Misspell a permission, or change a rule. Every answer on this page follows as you type.',
    Body: EditView,
  },
  access: {
    label: 'Access',
    question: 'What may each agent do, and why?',
    lede: 'An agent holds what the manifest grants, as far as its role allows. It may reach more through other agents.',
    Body: AccessView,
  },
  rules: {
    label: 'Rules',
    question: 'Who can do this, and what must stay true?',
    lede: 'Each answer is proved over every matching call, on every harness. A rule that is broken shows a call that breaks it.',
    Body: RulesView,
  },
  review: {
    label: 'Review',
    question: 'What does this change newly allow?',
    lede: 'Your edits, compared with the project before them: by their effect, not by their text.',
    Body: ReviewView,
  },
  migrate: {
    label: 'Migrate',
    question: "Does access stay the same in today's format?",
    lede: "Today's Kortix converts an older project before it runs it. Remit converts it too, and proves what that does.",
    Body: MigrateView,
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
