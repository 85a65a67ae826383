//! What the calls show: which keys the agent needs, and for which subjects.

use std::collections::BTreeMap;

use remit_model::{Action, Harness, last_segment, parent_folder};
use remit_policy::tools::{Call, holds_secret, profile::MEMORY_VIEW};

use super::{
    patterns::{Generaliser, exact, is_itemised},
    present::Present,
};

/// For each key. Kortix's own limit is higher, but nobody reads more.
const MOST_EXACT_RULES: usize = 300;

/// A key, and a subject that is looked up under it.
type Need = (String, String);

#[derive(Default)]
pub(super) struct Usage<'a> {
    /// The keys of the calls that run or ask, in the order of first use.
    pub keys: Vec<String>,
    /// Their tools, as the `tools` grant names them.
    pub tools: Vec<&'a str>,
    /// Each distinct call that must go on running, and what it needs of the itemised keys.
    pub kept: Vec<(Call<'a>, Vec<Need>)>,
    with_secret: usize,
    unmatchable: usize,
    past_limit: usize,
}

impl<'a> Usage<'a> {
    pub(super) fn of(present: &Present, calls: &[Call<'a>]) -> Self {
        let (mut usage, mut seen) = (Self::default(), BTreeMap::new());
        let skills = present.session.toolbox(present.project).skills;
        for call in calls {
            if seen.insert([call.tool, "\0", call.input].concat(), 0_usize).is_some() {
                continue;
            }
            usage.add(present, *call);
            // pi has no tool for skills: an agent reads the file.
            if call.tool == "read" && last_segment(call.input) == "SKILL.md" {
                let name = last_segment(parent_folder(call.input));
                if skills.iter().any(|skill| skill.name == name) {
                    usage.add(present, Call::new("skill", name));
                }
            }
        }
        usage
    }

    fn uses(&mut self, key: &str) {
        if !self.keys.iter().any(|known| known == key) {
            self.keys.push(key.into());
        }
    }

    fn add(&mut self, present: &Present, call: Call<'a>) {
        let action = present.session.decide_call(&call);
        if action == Action::Deny || call.tool.contains(['*', '?']) || holds_secret(call.tool) {
            return;
        }
        self.uses(present.key(present.session.governing(call.tool).0));
        let tool = if call.tool == MEMORY_VIEW { "memory" } else { call.tool };
        self.tools.extend((!self.tools.contains(&tool)).then_some(tool));
        if action != Action::Allow {
            return;
        }
        let Some(lookups) = present.session.lookups(&call) else { return self.unmatchable += 1 };
        let (mut needs, mut is_matchable) = (Vec::new(), true);
        for (name, subject) in lookups {
            let key = present.key(&name);
            self.uses(key);
            match subject {
                Some(subject) if is_itemised(key) => needs.push((key.into(), subject)),
                // On OpenCode a line with no command to check runs whatever the rules are.
                None if is_itemised(key) => is_matchable &= present.session.harness() != Harness::Pi,
                _ => {}
            }
        }
        if !needs.is_empty() && holds_secret(call.input) {
            self.with_secret += 1;
        } else if is_matchable {
            self.kept.push((call, needs));
        } else {
            self.unmatchable += 1;
        }
    }

    /// Gives up the calls that no pattern fits, and those that need a rule of their own when there are too many.
    pub(super) fn limit(&mut self, present: &Present) {
        for key in self.keys.iter().filter(|key| is_itemised(key)) {
            let (generaliser, mut rules) = (Generaliser::new(present, key), BTreeMap::new());
            self.kept.retain(|(_, needs)| {
                let own = needs.iter().filter(|(other, subject)| other == key && generaliser.kind(subject).is_none());
                let Some(mut new) = own.map(|(_, subject)| exact(key, subject)).collect::<Option<Vec<_>>>() else {
                    self.unmatchable += 1;
                    return false;
                };
                new.retain(|pattern| !rules.contains_key(pattern));
                let fits = rules.len() + new.len() <= MOST_EXACT_RULES;
                self.past_limit += usize::from(!fits);
                new.into_iter().filter(|_| fits).for_each(|pattern| _ = rules.insert(pattern, 0_usize));
                fits
            });
        }
    }

    pub(super) fn subjects(&self, key: &str) -> impl Iterator<Item = &str> {
        self.kept.iter().flat_map(|(_, needs)| needs).filter(move |need| need.0 == key).map(|need| &*need.1)
    }

    pub(super) fn notes(&self, otherwise: Action) -> Vec<String> {
        let fate = if otherwise == Action::Deny { "refused" } else { "left to ask" };
        let causes = [
            (self.with_secret, "what looks like a secret, such as a token or a password"),
            (
                self.unmatchable,
                "a line that cannot be split, is very long, or has a bare `*` that no rule can match safely",
            ),
            (self.past_limit, "a need for yet another exact rule, after 300"),
        ];
        let note = |(count, cause): (usize, &str)| {
            let (calls, they) = if count == 1 { ("call", "it is") } else { ("calls", "they are") };
            format!("No rule is made from {count} {calls} with {cause}. Unless another rule fits, {they} {fate}.")
        };
        causes.into_iter().filter(|(count, _)| *count > 0).map(note).collect()
    }
}
