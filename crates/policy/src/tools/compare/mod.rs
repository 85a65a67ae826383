//! What a change does to one agent's tool calls, over all inputs.
//!
//! A verdict is the strictest of some lookups, and which lookups a call makes does not depend on the rules. So if no
//! lookup answers differently for any subject, no verdict does. Where one does, a call is made from the subject and put
//! to the evaluator on both sides.

mod lanes;
mod record;
mod subagent;
mod tool_names;

use std::rc::Rc;

use remit_manifest::{File, Location, ManifestState};
use serde::Serialize;
use tsify::Tsify;

use self::record::Record;
use super::{
    Harness,
    compile::{Obstacle, Rules, Setup},
};
use crate::{
    Action, Workspace,
    pattern::{Budget, Spent},
};

/// The most steps of search for one agent.
const BUDGET: usize = 5_000_000;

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
    /// Absent if no call confirms it, or if one side has no verdicts. A narrowing that no call confirms is still
    /// `Narrower`, since it is proved not to widen.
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

/// Something in the base, and the same in the head.
type Sides<T> = [T; 2];

/// One agent's rules on both sides, in one role.
#[derive(Clone, Copy)]
struct Role<'a> {
    rules: Sides<&'a Rules>,
    /// The agent that started it.
    parent: Option<Sides<&'a Rules>>,
}

struct Comparison<'a> {
    workspaces: Sides<&'a Workspace>,
    agent: &'a str,
    budget: Budget,
    records: Vec<Record>,
}

fn undecided(message: String) -> Vec<Difference> {
    vec![Difference { shift: Shift::Unknown, tools: Vec::new(), message, location: None, example: None }]
}

/// Every difference between an agent's verdicts in two projects that both declare it. An empty result is a proof that
/// no call's verdict changes, and one with only [`Shift::Narrower`] that none becomes more lenient. For a session from
/// Slack, only the second holds.
pub fn compare(base: &Workspace, head: &Workspace, agent: &str, harness: Harness) -> Vec<Difference> {
    let mut comparison = Comparison { workspaces: [base, head], agent, budget: Budget(BUDGET), records: Vec::new() };
    let [before, after] = comparison.rules(agent, Setup { harness, ..Setup::default() });
    let faults = [base, head].map(|side| side.tools.fault_for_all(&side.project));
    match (&before.obstacle, &after.obstacle) {
        (Some(Obstacle::Unreadable(_)), Some(Obstacle::Unreadable(_)))
            if faults[0] == faults[1] && comparison.has_same_sources(after.is_pi()) =>
        {
            return Vec::new();
        }
        (Some(Obstacle::Unreadable(reason)), _) | (_, Some(Obstacle::Unreadable(reason))) => {
            return undecided(["Its tool rules cannot be compared. ", reason].concat());
        }
        (Some(Obstacle::Program), Some(Obstacle::Program)) => return Vec::new(),
        (Some(Obstacle::Program), _) | (_, Some(Obstacle::Program)) => {
            return undecided("It runs a program on one side, which no tool rule binds.".into());
        }
        _ if before.setup != after.setup => return undecided("It moves to another harness.".into()),
        _ => {}
    }
    if let [None, Some(path)] = faults {
        return undecided(format!("`{path}` is no longer valid, so Kortix would compile no agent's rules."));
    }
    let role = Role { rules: [&before, &after], parent: None };
    let outcome = comparison.compare_role(role).and_then(|()| comparison.compare_subagents(role));
    let mut differences = comparison.differences(role);
    if !after.is_pi() {
        differences.extend(comparison.compare_in_slack(role));
    }
    if outcome.is_err() {
        differences.extend(undecided("Its tool rules are too intricate to compare within 5 million steps.".into()));
    }
    differences
}

impl Role<'_> {
    fn is_unchanged(self) -> bool {
        let [before, after] = self.rules;
        let (old, new) = (&before.list.keys, &after.list.keys);
        let tools = |rules: &Rules| rules.project_tools.clone().unwrap_or_else(|| remit_syntax::Node::string(""));
        before.format == after.format
            && before.is_built_in == after.is_built_in
            && before.access.entries == after.access.entries
            && before.mcp_tools == after.mcp_tools
            && (after.mcp_tools.is_empty() || tools(before).same_value(&tools(after)))
            && self.has_same_guard()
            && old.len() == new.len()
            && old.iter().zip(new).all(|(old, new)| old.acts_as(new))
    }

    fn has_same_guard(self) -> bool {
        match self.rules.map(|rules| rules.terminal_guard.as_ref()) {
            [Some(old), Some(new)] => old.is_map == new.is_map && old.acts_as(new),
            [old, new] => old.is_none() && new.is_none(),
        }
    }
}

impl Comparison<'_> {
    fn rules(&self, agent: &str, setup: Setup) -> Sides<Rc<Rules>> {
        self.workspaces.map(|workspace| workspace.tools.rules(&workspace.project, agent, setup.clone()))
    }

    /// Whether all that its rules are compiled from is at hand and unchanged, so that even broken ones act alike.
    fn has_same_sources(&self, is_pi: bool) -> bool {
        let projects = self.workspaces.map(|side| &side.project);
        let [Some(old), Some(new)] = projects.map(|project| project.agent(self.agent)) else { return false };
        let [old_config, config] = projects.map(|project| project.opencode_config().map(File::text));
        projects.iter().all(|project| project.manifest().state == ManifestState::Complete)
            && old.format == new.format
            && old.block.same_value(&new.block)
            && old.fields().zip(new.fields()).is_some_and(|(old, new)| old.same_value(new))
            && (is_pi || (old_config == config && config != Some(None)))
    }

    /// In a session from Slack, Kortix denies OpenCode's `question` unless a rule outranks that.
    fn compare_in_slack(&self, role: Role) -> Option<Difference> {
        let opens = |rules: Sides<&Rules>| {
            rules.map(|rules| rules.closure(rules.profile("question")).is_some()) == [true, false]
        };
        let [old, new] = self.rules(self.agent, Setup { is_slack: true, ..role.rules[1].setup.clone() });
        let message = "In a session from Slack, `question` goes from deny to allow.".into();
        let difference =
            Difference { shift: Shift::Wider, tools: vec!["question".into()], message, location: None, example: None };
        (opens([&old, &new]) && !opens(role.rules)).then_some(difference)
    }

    fn compare_role(&mut self, role: Role) -> Result<(), Spent> {
        if !role.is_unchanged() {
            for tool in self.tool_names(role)? {
                self.compare_tool(role, &tool)?;
            }
        }
        Ok(())
    }
}
