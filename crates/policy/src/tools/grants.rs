//! The `tools`, `skills` and `subagents` grants, as the tool rules see them.

use std::rc::Rc;

use remit_model::{Agent, Grant, GrantKind, Name, Project, Span};

use super::block::{Key, Origin, Rule};
use crate::{Action, pattern::Pattern};

/// Which tools the `tools` grant leaves to `permission`. With no entries, all of them.
#[derive(Clone, Debug, Default)]
pub struct Access {
    /// Exact names, or `*` for every other.
    pub entries: Vec<(Rc<str>, bool)>,
    pub span: Option<Span>,
}

impl Access {
    pub(super) fn of(agent: &Agent) -> Self {
        let grant = agent.grants.of(GrantKind::Tools);
        let is_list = matches!(grant.value, Grant::Only(_));
        let named = grant.value.names().iter().map(|name| (name.text.clone(), is_list));
        Self { entries: named.chain(is_list.then(|| ("*".into(), false))).collect(), span: grant.span }
    }

    fn entry(&self, tool: &str) -> Option<bool> {
        self.entries.iter().find(|(name, _)| **name == *tool).map(|(_, is_granted)| *is_granted)
    }

    pub fn grants(&self, tool: &str) -> bool {
        self.entry(tool).or_else(|| self.entry("*")).unwrap_or(true)
    }

    /// Whether it leaves out every tool that it does not name.
    pub fn is_list(&self) -> bool {
        self.entry("*") == Some(false)
    }
}

/// `{"*": others}`, with the opposite action for each name.
fn listing(key: &str, origin: Origin, span: Span, others: Action, names: &[Name]) -> Key {
    if names.is_empty() {
        return Key::bare(key, others, origin.at(span));
    }
    let named = if others == Action::Deny { Action::Allow } else { Action::Deny };
    let mut rules: Vec<Rule> = names.iter().map(|name| Rule::new(name, named, origin.at(name.span))).collect();
    rules.push(Rule::new("*", others, origin.at(span)));
    Key::map(key, rules, origin.at(span))
}

/// The `skill` key that the `skills` grant compiles to, if there is such a grant.
pub(super) fn skill_key(project: &Project, agent: &Agent, is_rough: bool) -> Option<Key> {
    let span = agent.grant_span(GrantKind::Skills);
    let key = |others, names: &[Name]| Some(listing("skill", Origin::SkillsGrant, span, others, names));
    match agent.grant(GrantKind::Skills) {
        Grant::Open => None,
        Grant::Only(names) => key(Action::Deny, names),
        Grant::Except(names) => key(Action::Allow, names),
        Grant::All if is_rough || !project.conventions().registers => key(Action::Allow, &[]),
        Grant::All => {
            let registered = project.declarations().skills.iter().map(|skill| &*skill.name);
            let managed = project.conventions().managed_skills().map(|name| name as &str);
            key(Action::Deny, &registered.chain(managed).map(|name| Name::new(name, span)).collect::<Vec<_>>())
        }
    }
}

/// The `task` key that the `subagents` grant compiles to, if there is such a grant.
pub(super) fn task_key(project: &Project, agent: &Agent, is_rough: bool) -> Option<Key> {
    let span = agent.grant_span(GrantKind::Subagents);
    let key = |others, names: &[Name]| Some(listing("task", Origin::SubagentsGrant, span, others, names));
    match agent.grant(GrantKind::Subagents) {
        Grant::Open => None,
        Grant::Only(names) => key(Action::Deny, names),
        Grant::All if is_rough => key(Action::Allow, &[]),
        grant @ (Grant::All | Grant::Except(_)) => {
            let excluded: Vec<Pattern> = grant.names().iter().map(|name| Pattern::new(name.text.clone())).collect();
            let qualifies = |other: &&Agent| {
                other.name.text != agent.name.text
                    && other.can_be_subagent()
                    && !excluded.iter().any(|pattern| pattern.matches(&other.name))
            };
            let names = project.agents().filter(qualifies).map(|other| Name { span, ..other.name.clone() });
            key(Action::Deny, &names.collect::<Vec<_>>())
        }
    }
}
