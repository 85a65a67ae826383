// A small, correct project that the tests change.
export const MANIFEST = `kortix_version: 2
default_agent: support
env:
  required: [STRIPE_KEY]
agents:
  support:
    kortix_permissions: [project.session.start, project.trigger.fire]
    secrets: [STRIPE_KEY]
  billing: {}
`;

export const SUPPORT = `---
description: Answers tickets
permission:
  bash:
    "*": ask
    "git *": allow
    "git push *": deny
---
You answer tickets.
`;

export const FILES = {
  'kortix.yaml': MANIFEST,
  'agents/support.md': SUPPORT,
  'agents/billing.md': '---\nmode: subagent\npermission:\n  edit: ask\n---\nYou check invoices.\n',
};

/** The same with no risk, since `git *` can run any command. */
export const RISKLESS_FILES = { ...FILES, 'agents/support.md': SUPPORT.replace('git *', 'git status *') };

export const BROKEN_MANIFEST = MANIFEST.replace('trigger.fire]', 'trigger.fire');
