//! The smallest edits that give one agent something, in its author's own spelling.

use remit_manifest::{AgentEntry, Documents, Format, GrantKind, catalog::Permission};
use remit_syntax::{Node, TextEdit, Value};

/// Whether a node on the way down `path` carries a YAML anchor.
pub fn is_shared(documents: &Documents, block: &Node, path: &[&str]) -> bool {
    let written = documents.fixer().written(block).map(|(_, written)| written);
    let mut keys = path.iter();
    std::iter::successors(written, |node| node.get(keys.next()?)).any(|node| node.anchored)
}

/// A permission as this agent's author would write it.
pub fn spelling(agent: &AgentEntry, permission: Permission) -> String {
    let listed = agent.grant_value(GrantKind::Permissions).map(Node::items).unwrap_or_default();
    let is_old = |item: &Node| item.trimmed().is_some_and(|name| name.starts_with("project."));
    match agent.format == Format::Current && !listed.iter().any(is_old) {
        true => permission.workspace_name(),
        false => permission.name().into(),
    }
}

/// Adds one name to a grant of this agent alone.
pub fn add_to_grant(documents: &Documents, agent: &AgentEntry, kind: GrantKind, name: &str) -> Option<TextEdit> {
    let (fixer, item) = (documents.fixer(), Node::string(name));
    let (_, block) = fixer.written(&agent.block)?;
    let is_old = kind == GrantKind::Permissions && block.get_set("kortix_cli").is_some();
    let key = if is_old { "kortix_cli" } else { kind.key(agent.format) };
    match block.get(key) {
        _ if is_shared(documents, block, &[key]) || (is_old && block.has(kind.key(agent.format))) => None,
        Some(list) if list.is_list() => fixer.append(list, &item),
        _ => fixer.set(block, &[key], &Node::list(vec![item])),
    }
}

pub fn turn_on_repository(documents: &Documents, agent: &AgentEntry) -> Option<TextEdit> {
    let (block, on) = (&agent.block, Node::made(Value::Bool(true)));
    let (path, value): (&[&str], _) = match block.get("workspace") {
        Some(word) if word.as_str().is_some() => (&["workspace"], Node::string("branch")),
        None if agent.format == Format::V2 && block.has("repository_access") => (&["repository_access"], on),
        _ => (&["workspace", "project_repository"], on),
    };
    documents.fixer().set(block, path, &value).filter(|_| !is_shared(documents, block, path))
}
