# A support desk, run by three agents. Edit anything.
kortix_version: 3
default_agent: support

agents:
  support:
    description: Answers customers and fixes the help pages.
    prompt_file: agents/support.md
    kortix_permissions:
      - project.session.start
      - project.file.read
      - project.gitops.push
    connectors: [helpdesk]
    skills: [tone-of-voice]
    tools: all
    workspace:
      project_repository: true
    permission:
      bash:
        "*": ask
        "git status*": allow
        "npm test*": allow
        "git push*": deny
      edit:
        "*": ask
        "help/*": allow

  billing:
    description: Looks into charges and prepares refunds.
    prompt_file: agents/billing.md
    kortix_permissions:
      - project.review.submit
    connectors: [helpdesk, payments]
    secrets: [LEDGER_KEY]
    tools: [read, grep, glob]

  reporter:
    description: Writes the weekly summary.
    prompt: Summarise last week's sessions in ten lines.
    kortix_permissions:
      - project.session.read
      - project.usage.read
    secrets: [METRICS_TOKEN]
    tools: [read, write]

skills:
  tone-of-voice: skills/tone-of-voice

env:
  required: [LEDGER_KEY, METRICS_TOKEN]

connectors:
  - slug: helpdesk
    provider: mcp
    url: https://helpdesk.example.com/mcp
    policies:
      - match: tickets.delete
        action: block
      - match: tickets.reply
        action: require_approval
  - slug: payments
    provider: http
    base_url: https://payments.example.com
    policies:
      - match: refunds.*
        action: require_approval

triggers:
  - slug: weekly-summary
    type: cron
    cron: "0 0 8 * * mon"
    agent: reporter
    prompt: Write the summary for last week.
