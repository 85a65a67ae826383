//! What a call asks of the rules, and which rules can answer, for those who write rules from calls.

use super::{
    AgentTools, Call,
    evaluate::{MOST_STEPS, Trace, verdict},
};
use crate::{Action, pattern::Pattern};

impl AgentTools {
    /// The key and the subject of each check that a call makes. Nothing if they are too many to list.
    pub fn lookups(&self, call: &Call) -> Option<Vec<(String, Option<String>)>> {
        let mut trace = Trace::default();
        verdict(&self.own, None, call, Some(&mut trace));
        let is_whole = trace.steps.len() < MOST_STEPS;
        let steps = trace.steps.into_iter().map(|step| {
            let [key, _] = step.names;
            (key, step.subject)
        });
        is_whole.then(|| steps.collect())
    }

    /// The patterns that can decide a lookup for this tool, whoever wrote them, from the highest rank down to the first `*`.
    pub fn patterns(&self, tool: &str) -> Vec<(&Pattern, Action)> {
        let (list, names) = (&self.own.list, self.own.profile(tool).names);
        let mut patterns = Vec::new();
        let places = std::iter::successors(list.next_key(names, 0), |at| list.next_key(names, at + 1));
        for rule in places.filter_map(|at| list.keys.get(at)).flat_map(|key| key.rules.iter()) {
            patterns.push((&rule.pattern, rule.action));
            if rule.pattern.is_star() {
                break;
            }
        }
        patterns
    }
}
