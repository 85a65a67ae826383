# What must stay true of the agents. Remit proves it, and Kortix ignores this file.
rules:
  people-push:
    why: A person reads what goes out.
    tool: bash
    input: git push*
  payments-are-for-billing:
    why: Refunds move money.
    except: [billing]
    connector: payments
  replies-need-a-yes:
    connector: helpdesk
    tool: tickets.reply
    at_most: ask
  support-runs-tests:
    agents: [support]
    tool: bash
    input: npm test
    at_least: allow
