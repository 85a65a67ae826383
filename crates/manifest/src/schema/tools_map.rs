//! The fix for an agent file's old `tools:` map of booleans, which says the same as `permission` with `allow` and `deny`.

use remit_syntax::{Entry, Map, Node, TextEdit};

use crate::{Change, Fixer, fixer::disjoint};

const TITLE: &str = "Write it as `permission`";
const MOST_TOOLS: usize = 256;

pub(super) fn convert_tools_map(fixer: Fixer, fields: &Node, tools: &Node) -> Option<Change> {
    let is_switches = tools.is_map() && tools.entries().iter().all(|tool| tool.value.as_bool().is_some());
    if !is_switches || tools.entries().len() > MOST_TOOLS {
        return None;
    }
    let edits = match fields.get("permission") {
        None if needed(tools).next().is_none() && fields.entries().len() > 1 => {
            return Some(Change::needs_review(
                "Remove it, since it turns no tool off",
                vec![fixer.remove(fields, "tools")?],
            ));
        }
        None if needed(tools).count() < tools.entries().len() => convert_the_needed(fixer, fields, tools),
        None => convert_in_place(fixer, fields, tools, true).or_else(|| convert_in_place(fixer, fields, tools, false)),
        Some(permission) => merge_into(fixer, fields, permission, tools),
    };
    Some(Change::needs_review(TITLE, edits?))
}

fn is_editing(name: &str) -> bool {
    matches!(name, "edit" | "write" | "patch" | "apply_patch" | "multiedit")
}

fn action(tool: &Entry) -> Node {
    Node::string(if tool.value.as_bool() == Some(true) { "allow" } else { "deny" })
}

/// The key of `permission` for a tool, or nothing if another entry says the same. Every way of changing a file
/// answers to `edit`, and a tool keeps its own key only to differ from that.
fn rule_key<'a>(tools: &Node, tool: &'a Entry) -> Option<&'a str> {
    if !is_editing(&tool.key) {
        return Some(&tool.key);
    }
    let leader = tools.entry("edit").or_else(|| tools.entries().iter().find(|other| is_editing(&other.key)))?;
    if leader.key == tool.key { Some("edit") } else { (!leader.value.same_value(&tool.value)).then_some(&tool.key) }
}

/// `true` only offers a tool, while `allow` would also cancel the project's own rules for it. So such an entry becomes a
/// rule only where another turns it off.
fn needed(tools: &Node) -> impl Iterator<Item = &Entry> {
    let is_off = |tool: &Entry| tool.value.as_bool() == Some(false);
    let closes_the_rest = tools.entries().iter().any(|tool| tool.key.contains('*') && is_off(tool));
    let closes_editing = tools.entries().iter().any(|tool| is_editing(&tool.key) && is_off(tool));
    tools
        .entries()
        .iter()
        .filter(move |tool| closes_the_rest || is_off(tool) || (closes_editing && is_editing(&tool.key)))
}

fn convert_the_needed(fixer: Fixer, fields: &Node, tools: &Node) -> Option<Vec<TextEdit>> {
    let rules: Map = needed(tools).filter_map(|tool| Some(Entry::made(rule_key(tools, tool)?, action(tool)))).collect();
    fixer.replace_entry(fields, "tools", &Entry::made("permission", Node::map(rules)))
}

/// With `drops_repeats`, fails where removing them would make edits meet.
fn convert_in_place(fixer: Fixer, fields: &Node, tools: &Node, drops_repeats: bool) -> Option<Vec<TextEdit>> {
    let mut edits = vec![fixer.rename(fields, "tools", "permission")?];
    for tool in tools.entries() {
        match rule_key(tools, tool) {
            None if drops_repeats => edits.push(fixer.remove(tools, &tool.key)?),
            key => {
                if let Some(key) = key.filter(|key| **key != *tool.key) {
                    edits.push(fixer.rename(tools, &tool.key, key)?);
                }
                edits.push(fixer.replace(&tool.value, &action(tool))?);
            }
        }
    }
    disjoint(edits)
}

/// A rule that `permission` already has stays.
fn merge_into(fixer: Fixer, fields: &Node, permission: &Node, tools: &Node) -> Option<Vec<TextEdit>> {
    let rules = needed(tools)
        .filter_map(|tool| Some(Entry::made(rule_key(tools, tool).filter(|key| !permission.has(key))?, action(tool))));
    let mut edits = vec![fixer.remove(fields, "tools")?];
    if permission.entries().is_empty() {
        let fallback = permission.as_str().map(|_| Entry::made("*", permission.clone()));
        let all: Map = fallback.into_iter().chain(rules).collect();
        edits.push(fixer.set(fields, &["permission"], &Node::map(all))?);
    } else {
        for rule in rules {
            edits.push(fixer.set(permission, &[&rule.key], &rule.value)?);
        }
    }
    disjoint(edits)
}
