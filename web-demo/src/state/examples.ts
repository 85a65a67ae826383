import type { Files, Format } from 'agent-remit';
import { type Choices, DEFAULT_CHOICES } from './choices';
import type { Draft } from './draft';

const TEXTS = import.meta.glob<string>('../../examples/**/*', {
  query: '?raw',
  import: 'default',
  eager: true,
  exhaustive: true,
});

export interface Example {
  /** Also the name of its folder. */
  id: Format;
  name: string;
  choices: Partial<Choices>;
  /** A question for its first agent to put to a person. */
  question: string;
  /** A change that looks harmless, for Review. */
  change: { file: string; find: string; replace: string }[];
}

export const FIRST_EXAMPLE: Example = {
  id: 'v3',
  name: 'Support desk (version 3)',
  choices: { input: 'npm test && git push', connector: 'helpdesk', connectorTool: 'tickets.reply' },
  question: 'A customer was charged twice in March. May I promise a refund?',
  change: [
    { file: 'kortix.yaml', find: '"git push*": deny', replace: '"git push --force*": deny' },
    { file: 'kortix.yaml', find: 'connectors: [helpdesk]', replace: 'connectors: [helpdesk, payments]' },
    { file: 'kortix.yaml', find: '      - project.usage.read\n', replace: '' },
  ],
};

export const EXAMPLES: Example[] = [
  {
    id: 'current',
    name: 'Research desk (no version)',
    choices: { input: 'python chart.py | tee chart.txt', connector: 'warehouse', connectorTool: 'tables.export' },
    question: 'Should returns count against the quarter of the sale, or of the return?',
    change: [
      { file: 'kortix.yaml', find: '"curl *": deny', replace: '"curl -X POST *": deny' },
      { file: 'connectors.yaml', find: 'action: require_approval', replace: 'action: always_run' },
    ],
  },
  FIRST_EXAMPLE,
  {
    id: 'v2',
    name: 'Release team (version 2)',
    choices: { input: 'npm test && npm publish', connector: 'tracker', connectorTool: 'issues.close' },
    question: 'The fix changes a public function. May it go into a patch release?',
    change: [
      { file: 'agents/developer.md', find: '"npm test*": allow', replace: '"npm *": allow' },
      { file: 'kortix.yaml', find: 'connectors: [tracker]\n', replace: 'secrets: [REGISTRY_TOKEN]\n' },
    ],
  },
  {
    id: 'v1',
    name: 'On-call helper (version 1)',
    choices: {
      input: 'kubectl get pods && kubectl delete pod api-1',
      connector: 'monitoring',
      connectorTool: 'alerts.silence',
    },
    question: 'Errors rose after the last release. May I have it rolled back?',
    change: [{ file: 'kortix.toml', find: 'env = []\n', replace: '' }],
  },
];

export function findExample(id: string): Example | undefined {
  return EXAMPLES.find((example) => example.id === id);
}

export function draftOf({ id, name, choices }: Example): Draft {
  const folder = `../../examples/${id}/`;
  const own = Object.entries(TEXTS).filter(([path]) => path.startsWith(folder));
  const files: Files = Object.fromEntries(own.map(([path, text]) => [path.slice(folder.length), text]));
  return { name, base: files, files, choices: { ...DEFAULT_CHOICES, ...choices } };
}
