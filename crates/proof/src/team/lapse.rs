//! How an agent falls outside a rule's bound, as facts. `words` says them.

use std::rc::Rc;

use remit_model::{Action, Argument, Harness, Span};
use remit_policy::authority::Risk;
use serde::Serialize;
use tsify::Tsify;

/// A verdict of one agent's that breaks a bound, or the reason that it has none.
#[derive(Clone, Debug)]
pub struct Lapse {
    pub action: Action,
    pub example: Example,
    /// The rule or the grant that decides.
    pub span: Option<Span>,
}

#[derive(Clone, Debug)]
pub enum Example {
    Tool {
        call: HolderExample,
        /// The key and the pattern of the agent's own `permission` that decide, if such do.
        rule: Option<[Rc<str>; 2]>,
    },
    Connector(HolderCall),
    /// What is held, or is not.
    Name(Rc<str>),
    /// A sentence on why there is nothing to show.
    Reason(String),
}

/// A tool call that gets the holder's `action` from `decide`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Tsify)]
pub struct HolderExample {
    pub tool: String,
    pub input: String,
}

/// A connector call that gets the holder's `action` from `explainConnector`.
#[derive(Clone, Debug, Serialize, Tsify)]
pub struct HolderCall {
    pub connector: String,
    /// Made to fit the rules. The connector need not have a tool of this name.
    pub tool: String,
    pub risk: Risk,
    #[tsify(type = "Record<string, unknown>")]
    pub args: Argument,
}

impl Lapse {
    pub(super) fn unknown(reason: &str, span: Option<Span>) -> Self {
        Self { action: Action::Unknown, example: Example::Reason(reason.into()), span }
    }

    pub(super) fn too_intricate() -> Self {
        Self::unknown("The patterns are too many or too intricate for Remit to search. Simplify them.", None)
    }

    pub(super) fn is_shown(&self) -> bool {
        self.action != Action::Unknown
    }
}

/// An agent's first step towards the verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    Own,
    Subagent,
    /// It puts another agent to work, by this permission.
    Reach(&'static str),
}

#[derive(Clone, Debug)]
pub struct Violation {
    pub agent: Rc<str>,
    pub way: Way,
    /// The last of them is the one with the lapse.
    pub via: Vec<Rc<str>>,
    pub lapse: Lapse,
    /// The text to point at.
    pub span: Option<Span>,
    pub harness: Option<Harness>,
    /// It shows only in what today's Kortix makes of an older format.
    pub is_only_today: bool,
}

impl Violation {
    pub(super) fn own(agent: &str, lapse: Lapse) -> Self {
        let span = lapse.span;
        Self { agent: agent.into(), way: Way::Own, via: Vec::new(), lapse, span, harness: None, is_only_today: false }
    }

    /// The same lapse, for an agent that gets to this one.
    pub(super) fn behind(&self, agent: &str, way: Way, span: Option<Span>) -> Self {
        let via = [self.agent.clone()].into_iter().chain(self.via.iter().cloned()).collect();
        Self { agent: agent.into(), way, via, span, ..self.clone() }
    }

    /// How Kortix converts an older format is not certain enough to call a rule broken.
    pub fn action(&self) -> Action {
        if self.is_only_today { Action::Unknown } else { self.lapse.action }
    }
}

/// The first that has an example, or else the first.
pub(super) fn clearest(candidates: &mut dyn Iterator<Item = Violation>) -> Option<Violation> {
    let mut undecided = None;
    for candidate in candidates {
        if candidate.lapse.is_shown() {
            return Some(candidate);
        }
        undecided.get_or_insert(candidate);
    }
    undecided
}
