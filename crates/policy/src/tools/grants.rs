//! The `tools`, `skills` and `subagents` grants, as the tool rules see them.

use std::rc::Rc;

use remit_manifest::{Agent, Format, Grant, Mode, Name, Project, builtin};
use remit_syntax::{Node, Span};

use super::block::{Key, Origin, Rule};
use crate::Action;

/// Which tools the `tools` grant leaves to `permission`. With no entries, all of them.
#[derive(Clone, Debug, Default)]
pub(super) struct Access {
    /// Exact names, or `*` for every other.
    pub entries: Vec<(Rc<str>, bool)>,
    pub span: Option<Span>,
}

impl Access {
    /// Nothing if the grant is malformed.
    pub(super) fn read(agent: &Agent) -> Option<Self> {
        let Some(value) = agent.block.get("tools").filter(|_| agent.format != Format::V1) else {
            return Some(Self::default());
        };
        let is_inline = agent.format.is_inline();
        let mut entries: Vec<(Rc<str>, bool)> = Vec::new();
        let mut add = |list: &[Node], is_granted| {
            for item in list {
                let name = if is_inline { item.non_blank() } else { item.non_blank().and(item.as_str()) };
                entries.push((name?.into(), is_granted));
            }
            Some(())
        };
        let excluded = value.get("exclude").filter(|_| value.entries().len() == 1).and_then(Node::as_list);
        match (value.as_str(), value.as_list(), excluded) {
            (Some("all"), ..) => {}
            (Some("none"), ..) => entries.push(("*".into(), false)),
            (Some(_), ..) => (is_inline && value.folds_to(&["all", "*"])).then_some(())?,
            (_, Some(list), _) => {
                add(list, true)?;
                if entries.iter().any(|(name, _)| &**name == "*") {
                    entries.clear();
                } else {
                    entries.push(("*".into(), false));
                }
            }
            (.., Some(excluded)) => add(excluded, false)?,
            _ => {
                for entry in value.as_map().filter(|_| !is_inline)?.entries() {
                    entries.push((entry.key.clone(), entry.value.as_bool()?));
                }
            }
        }
        Some(Self { entries, span: Some(value.span) })
    }

    fn entry(&self, tool: &str) -> Option<bool> {
        self.entries.iter().find(|(name, _)| **name == *tool).map(|(_, is_granted)| *is_granted)
    }

    pub(super) fn grants(&self, tool: &str) -> bool {
        self.entry(tool).or_else(|| self.entry("*")).unwrap_or(true)
    }

    /// Whether it leaves out every tool that it does not name.
    pub(super) fn is_list(&self) -> bool {
        self.entry("*") == Some(false)
    }
}

/// `{"*": others}`, with the opposite action for each name.
fn listing(key: &str, origin: Origin, span: Span, others: Action, names: &[Name]) -> Key {
    if names.is_empty() {
        return Key::bare(key, others, origin.at(span));
    }
    let named = if others == Action::Deny { Action::Allow } else { Action::Deny };
    let mut rules: Vec<Rule> = names.iter().map(|name| Rule::new(name.text, named, origin.at(name.span))).collect();
    rules.push(Rule::new("*", others, origin.at(span)));
    Key::map(key, rules, origin.at(span))
}

/// The `skill` key that the `skills` grant compiles to. Nothing if the grant is malformed.
pub(super) fn skill_key(project: &Project, agent: &Agent, is_rough: bool) -> Option<Key> {
    let value = agent.block.get("skills");
    let span = value.map_or(agent.name_span, |value| value.span);
    let key = |others, names: &[Name]| Some(listing("skill", Origin::SkillsGrant, span, others, names));
    let is_inline = agent.format.is_inline();
    if let Some(map) = value.filter(|value| is_inline && value.entries().len() == 1) {
        let list = map.get("exclude").filter(|list| list.is_list() && Grant::is_well_formed(list))?;
        return key(Action::Allow, &Name::all_in(list).collect::<Vec<_>>());
    }
    if value.is_some_and(|value| !Grant::is_well_formed(value) || (value.is_null() && !is_inline)) {
        return None;
    }
    match Grant::read(value) {
        Grant::Names(names) => key(Action::Deny, &names),
        Grant::All if is_inline && is_rough => key(Action::Allow, &[]),
        Grant::All if is_inline => {
            let registered = project.manifest().root.entries_of("skills").iter().map(|entry| &*entry.key);
            let mut names: Vec<Name> = registered.map(|text| Name { text, span }).collect();
            for text in builtin::managed_skills(agent.format) {
                names.push(Name { text, span });
            }
            key(Action::Deny, &names)
        }
        // Version 2 validates `ALL`, and then compiles it to a rule that no skill matches.
        Grant::All if matches!(value?.as_str(), None | Some("all" | "*")) => key(Action::Allow, &[]),
        Grant::All => key(Action::Deny, &[]),
    }
}

/// The `task` key that the `subagents` grant compiles to. Nothing if the grant is malformed.
pub(super) fn task_key(project: &Project, agent: &Agent, is_rough: bool) -> Option<Key> {
    let value = agent.block.get("subagents");
    let span = value.map_or(agent.name_span, |value| value.span);
    let names = match Grant::read(value) {
        _ if value.is_some_and(|value| !Grant::is_well_formed(value)) => return None,
        Grant::Names(names) => names,
        Grant::All if is_rough => return Some(Key::bare("task", Action::Allow, Origin::SubagentsGrant.at(span))),
        Grant::All => {
            let qualifies =
                |other: &&Agent| other.name != agent.name && other.is_enabled() && other.mode() != Some(Mode::Primary);
            project.agents().iter().filter(qualifies).map(|other| Name { text: &other.name, span }).collect()
        }
    };
    Some(listing("task", Origin::SubagentsGrant, span, Action::Deny, &names))
}
