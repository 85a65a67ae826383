//! The rules as they are, on every harness and in every reading, since a new rule must be no wider on any.

use std::rc::Rc;

use remit_model::{Action, Agent, Harness, Project, Reading, ToolKey, ToolRules};
use remit_policy::{
    pattern::Pattern,
    tools::{AgentTools, ToolOptions, evaluate::strictness},
};

pub(super) type Rules = Vec<(Pattern, Action)>;

pub(super) struct Present<'a> {
    pub project: &'a Project,
    pub agent: &'a Agent,
    pub written: &'a [Rc<ToolKey>],
    /// The rules of the session that made the calls.
    pub session: AgentTools,
    views: Vec<AgentTools>,
}

pub(super) fn stricter(a: Action, b: Action) -> Action {
    if strictness(a) < strictness(b) { b } else { a }
}

impl<'a> Present<'a> {
    pub(super) fn of(project: &'a Project, agent: &'a Agent, options: &ToolOptions) -> Option<Self> {
        let written = match agent.behavior.rules.as_ref().ok()? {
            ToolRules::Keys(keys) => keys.as_slice(),
            ToolRules::Absent | ToolRules::Bare(..) => &[],
        };
        let view = |harness, reading| {
            AgentTools::of(project, &agent.name, &ToolOptions { harness, kortix: Some(reading), ..Default::default() })
        };
        let mut views: Vec<_> = project.conventions().harnesses.iter().map(|on| view(*on, Reading::Declared)).collect();
        views.extend(project.today().map(|_| view(Harness::Pi, Reading::Today)));
        let session = AgentTools::of(project, &agent.name, options);
        (session.decide("read", "") != Action::Unknown).then_some(Self { project, agent, written, session, views })
    }

    /// The key to write a lookup's rule under. pi lets `edit` stand for `write`.
    pub(super) fn key<'k>(&self, name: &'k str) -> &'k str {
        if name == "write" && !self.written.iter().any(|key| *key.name == *name) { "edit" } else { name }
    }

    /// Every pattern that decides for a key somewhere, with its strictest action. The first is `*`.
    pub(super) fn rules(&self, key: &str) -> Rules {
        let mut merged = vec![(Pattern::star(), Action::Allow)];
        // Where the tool is shut altogether, the review says whether a rule for it opens anything.
        let is_shut = |rules: &[(&Pattern, Action)]| matches!(rules, [(only, Action::Deny)] if only.is_star());
        let others = self.views.iter().map(|view| view.patterns(key)).filter(|rules| !is_shut(rules));
        for rules in [self.session.patterns(key)].into_iter().chain(others) {
            for (pattern, action) in rules.into_iter().rev() {
                match merged.iter_mut().find(|(known, _)| known.text() == pattern.text()) {
                    Some((_, known)) => *known = stricter(*known, action),
                    None => merged.push((Pattern::of(pattern.text()), action)),
                }
            }
        }
        merged
    }

    pub(super) fn denies_some(&self, key: &str) -> bool {
        self.rules(key).iter().any(|(_, action)| *action == Action::Deny)
    }
}

/// Whether `rules` seem to allow all that a new pattern would. The review has the last word.
pub(super) fn has_room(rules: &Rules, pattern: &Pattern) -> bool {
    let sample = pattern.filled("\u{1}");
    let winner = rules.iter().filter(|(rule, _)| rule.matches(&sample)).max_by(|a, b| a.0.rank(&b.0));
    let Some((winner, Action::Allow)) = winner else { return false };
    let would_lose = |rule: &Pattern| rule.rank(winner).is_gt() && rule.rank(pattern).is_le();
    !rules.iter().any(|(rule, action)| *action != Action::Allow && would_lose(rule) && rule.may_overlap(pattern))
}
