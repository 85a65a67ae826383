//! Compiled rules, which JavaScript knows by number until they expire.

use remit_policy::tools::AgentTools;

/// Nothing tells the module that JavaScript has dropped an agent, so a project keeps only so many.
const MOST_TICKETS: usize = 1024;

/// The rules that one project has given tickets for.
#[derive(Default)]
pub(crate) struct Compiled {
    first_ticket: usize,
    rules: Vec<AgentTools>,
}

impl Compiled {
    pub(crate) fn expire(&mut self) {
        self.first_ticket = self.first_ticket.wrapping_add(self.rules.len());
        self.rules.clear();
    }

    pub(crate) fn issue(&mut self, rules: AgentTools) -> usize {
        if self.rules.len() == MOST_TICKETS {
            self.expire();
        }
        self.rules.push(rules);
        self.first_ticket.wrapping_add(self.rules.len() - 1)
    }

    pub(crate) fn get(&self, ticket: usize) -> Option<&AgentTools> {
        self.rules.get(ticket.wrapping_sub(self.first_ticket))
    }
}
