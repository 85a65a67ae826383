// An invented session: an agent adds a feature to a TypeScript service in ten rounds, and opens a pull request.
const bash = (input) => ({ tool: 'bash', input });
const on = (tool) => (input) => ({ tool, input });
const [read, edit, write, grep] = ['read', 'edit', 'write', 'grep'].map(on);

const PARTS = ['invoice', 'refund', 'tax', 'currency', 'ledger', 'webhook', 'customer', 'coupon', 'export', 'report'];

const round = (part, at) => [
  grep('src'),
  { tool: 'glob' },
  bash(`grep -rn "${part}Total" src --include=*.ts | head -20`),
  bash(`ls -la src/${part}`),
  read(`/workspace/src/${part}/index.ts`),
  read(`src/${part}/types.ts`),
  read(`tests/${part}.test.ts`),
  bash(`git log --oneline -${at + 3} -- src/${part}`),
  bash(`cat src/${part}/schema.json | jq '.properties'`),
  bash(`wc -l src/${part}/*.ts`),
  edit(`src/${part}/index.ts`),
  edit(`src/${part}/types.ts`),
  write(`tests/${part}.rounding.test.ts`),
  bash('npx tsc --noEmit'),
  bash(`npm test -- tests/${part}.rounding.test.ts 2>&1 | tail -${20 + at}`),
  read(`src/${part}/index.ts`),
  edit(`src/${part}/index.ts`),
  grep('tests'),
  edit(`tests/${part}.test.ts`),
  bash(`cd /workspace && npm test -- -t "${part}"`),
  bash('npm run lint -- --fix'),
  read('docs/billing.md'),
  edit('docs/billing.md'),
  bash('git status --short'),
  bash(`git diff src/${part}`),
  bash(`git add src/${part} tests docs && git commit -m "Round ${part} amounts to the cent"`),
  bash('git log -1 --stat'),
  bash('git diff --stat HEAD~1'),
  read('package.json'),
];

export const SECRET = '3f9a'.repeat(8);

export const SESSION = [
  read('/workspace/skills/changelog/SKILL.md'),
  bash('git checkout -b round-amounts'),
  bash('npm ci'),
  ...PARTS.flatMap(round),
  bash('rm -rf dist'),
  bash('npm run build'),
  bash(`./scripts/smoke.sh ${SECRET}`),
  edit('CHANGELOG.md'),
  bash('git push -u origin round-amounts'),
  bash('gh pr create --fill'),
  { tool: 'web_search' },
];

const skill = (name) => `---\nname: ${name}\ndescription: How to do it.\n---\nSteps.\n`;

export const OPEN_PROJECT = {
  'kortix.yaml': 'kortix_version: 2\ndefault_agent: dev\nagents:\n  dev:\n    skills: all\n',
  'agents/dev.md': '---\ndescription: Writes code.\npermission: allow\n---\nWrite code.\n',
  'skills/changelog/SKILL.md': skill('changelog'),
  'skills/deploy/SKILL.md': skill('deploy'),
};
