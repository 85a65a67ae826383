//! An agent's `permission`, so that pi judges each call as it did.

use remit_model::{Action, Agent, Grant, GrantKind, Project, ToolRules};
use remit_policy::{pattern::Pattern, tools::EXPANDED_KEYS};
use remit_syntax::{Entry, Node};

use super::table::Table;

const KEY: &str = "permission";
/// The `skills` and `subagents` grants take their place.
const REPLACED: [&str; 2] = ["skill", "task"];

/// Whether the project's OpenCode settings restrict an agent. pi never read them, but dropping them would widen it.
pub(super) fn inherits(project: &Project, agent: &Agent) -> bool {
    let shared = project.declarations().opencode.as_ref().and_then(|settings| settings.rules.as_ref().ok());
    shared.is_some_and(|rules| rules.actions().iter().any(|action| *action != Action::Allow))
        && !matches!(agent.grant(GrantKind::Tools), Grant::Only(_))
        && !matches!(agent.behavior.rules, Ok(ToolRules::Bare(..)))
}

fn as_map(rule: &Node) -> Node {
    if rule.is_map() { rule.clone() } else { Node::pair("*", Node::string(rule.as_str().unwrap_or("allow"))) }
}

/// Adds the rules of the project that decided where the agent's own had no match.
fn inherit(own: &Node, shared: &Node, rules: &mut Table) {
    let is_allow = |rule: &Entry| rule.value.as_str() == Some("allow");
    for Entry { key, value, .. } in as_map(shared).entries() {
        let covers = |own: &Entry| own.key != *key && Pattern::of(&own.key).matches(key);
        match own.get(key) {
            _ if own.entries().iter().any(covers) => {}
            None => rules.set(key, value.clone()),
            Some(patterns) if patterns.is_map() && !patterns.has("*") => {
                // On pi a longer `allow` of the project's would outrank the agent's own limits.
                let has_limits = !patterns.entries().iter().all(is_allow);
                let mut merged = Table::of(patterns);
                for rule in as_map(value).entries().iter().filter(|rule| !patterns.has(&rule.key)) {
                    if !(has_limits && is_allow(rule)) {
                        merged.set(&rule.key, rule.value.clone());
                    }
                }
                rules.set(key, merged.finish());
            }
            Some(_) => {}
        }
    }
}

/// `shared` is the project's `permission`, if the agent inherits it.
pub(super) fn convert(agent: &Agent, shared: Option<&Node>, entry: &mut Table) {
    let mut written = entry.get(KEY).cloned().unwrap_or_else(|| Node::string("allow"));
    // Without a grant of skills a bare action covered every tool. Now it never does.
    if matches!(written.as_str(), Some("ask" | "deny")) && *agent.grant(GrantKind::Skills) == Grant::Open {
        written = as_map(&written);
    } else if !written.is_map() && shared.is_none() {
        return;
    }
    let mut rules = Table::of(&written);
    shared.into_iter().for_each(|shared| inherit(&written, shared, &mut rules));
    rules.retain(&mut |rule| !REPLACED.contains(&&*rule.key));
    entry.set_filled(KEY, rules.finish());
}

/// Gives a tool a rule of its own.
pub(super) fn set(entry: &mut Table, tool: &str, action: Action) {
    let written = entry.get(KEY).cloned().unwrap_or_else(|| Node::string("allow"));
    let mut rules = Table::of(&written);
    if let Some(bare) = written.as_str().filter(|bare| *bare != "allow") {
        EXPANDED_KEYS.iter().filter(|key| !REPLACED.contains(key)).for_each(|key| rules.set(key, Node::string(bare)));
    }
    rules.set(tool, Node::string(action.word()));
    entry.set(KEY, rules.finish());
}

/// The most lenient action that a key of these rules names, if they have that key.
pub(super) fn mildest(entry: &Table, key: &str) -> Option<Action> {
    let rule = as_map(entry.get(KEY)?.get(key)?);
    let names = |action: &Action| rule.entries().iter().any(|pattern| pattern.value.as_str() == Some(action.word()));
    [Action::Allow, Action::Ask, Action::Deny].into_iter().find(names)
}
