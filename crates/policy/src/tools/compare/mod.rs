//! What a change does to one agent's tool calls, over all inputs.

use remit_manifest::Location;
use serde::Serialize;
use tsify::Tsify;

use super::Harness;
use crate::{Action, Workspace};

/// Which way a change moves what an agent may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shift {
    Wider,
    Narrower,
    /// It could not be decided, so it counts as wider.
    Unknown,
}

/// One way in which an agent's calls are judged differently.
#[derive(Clone, Debug)]
pub struct Difference {
    pub shift: Shift,
    /// The tools that it concerns. Empty if the rules could not be read.
    pub tools: Vec<String>,
    /// Whole sentences, which do not name the agent.
    pub message: String,
    /// The text in the head that now decides, if there is any.
    pub location: Option<Location>,
    /// Absent if no call confirms it, or if one side has no verdicts.
    pub example: Option<CallExample>,
}

/// A call, and the verdict that `decide` gives it on each side.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Tsify)]
pub struct CallExample {
    pub tool: String,
    pub input: String,
    pub before: Action,
    pub after: Action,
    /// The call's `directory`, if it needs one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub directory: Option<String>,
    /// The call is made as a subagent of this agent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent: Option<String>,
    /// The call is made by this built-in subagent, which the agent starts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subagent: Option<String>,
}

/// Every difference between an agent's verdicts in two projects that both declare it. An empty result is a proof that
/// no call's verdict changes, and one with only [`Shift::Narrower`] that none becomes more lenient.
pub fn compare(_base: &Workspace, _head: &Workspace, _agent: &str, _harness: Harness) -> Vec<Difference> {
    let message = "Its tool rules were not compared.".into();
    vec![Difference { shift: Shift::Unknown, tools: Vec::new(), message, location: None, example: None }]
}
