//! One agent on both sides, and the differences found so far.

use std::rc::Rc;

use remit_model::{Action, Harness, Project};
use remit_policy::tools::{
    block::Rule,
    cache,
    compile::{Rules, Setup},
};

use super::difference::Moved;
use crate::{Sides, search::Budget};

/// One agent's rules on both sides, in one role.
#[derive(Clone, Copy)]
pub(super) struct Role<'a> {
    pub rules: Sides<&'a Rules>,
    /// The agent that started it.
    pub parent: Option<Sides<&'a Rules>>,
}

impl Role<'_> {
    pub(super) fn is_unchanged(self) -> bool {
        let [before, after] = self.rules;
        let (old, new) = (&before.list.keys, &after.list.keys);
        before.conventions == after.conventions
            && before.setup == after.setup
            && before.is_built_in == after.is_built_in
            && before.access.entries == after.access.entries
            && before.mcp_tools == after.mcp_tools
            && (after.mcp_tools.is_empty() || before.project_tool_names().eq(after.project_tool_names()))
            && self.has_same_guard()
            && old.len() == new.len()
            && old.iter().zip(new).all(|(old, new)| old.acts_as(new))
    }

    /// Whether the terminal's patterns only gain ones that refuse, which opens nothing however they are matched.
    pub(super) fn has_no_looser_guard(self) -> bool {
        let [Some(old), Some(new)] = self.rules.map(|rules| rules.terminal_guard.as_ref()) else {
            return self.has_same_guard();
        };
        let mut kept = old.rules.iter().peekable();
        let is_harmless = |rule: &Rule| kept.next_if(|old| old.acts_as(rule)).is_some() || rule.action != Action::Allow;
        old.is_map == new.is_map && new.rules.iter().all(is_harmless) && kept.next().is_none()
    }

    fn has_same_guard(self) -> bool {
        match self.rules.map(|rules| rules.terminal_guard.as_ref()) {
            [Some(old), Some(new)] => old.is_map == new.is_map && old.acts_as(new),
            [old, new] => old.is_none() && new.is_none(),
        }
    }
}

pub(super) struct Comparison<'a> {
    pub projects: Sides<&'a Project>,
    /// Its name on each side.
    pub agent: Sides<&'a str>,
    pub harness: Sides<Harness>,
    pub budget: Budget,
    pub moved: Vec<Moved>,
    /// If they are wanted, the sets of calls that become more lenient.
    pub regions: Option<Vec<String>>,
}

impl Comparison<'_> {
    /// `setup` is the same on both sides, but for its harness.
    pub(super) fn rules(&self, [old_name, name]: Sides<&str>, setup: &Setup) -> Sides<Rc<Rules>> {
        let ([base, head], [old_harness, harness]) = (self.projects, self.harness);
        [(base, old_name, old_harness), (head, name, harness)]
            .map(|(project, name, harness)| cache::rules(project, name, Setup { harness, ..setup.clone() }))
    }
}
