//! Writing a permission's new name for its old one, which both the rewrites and the schema offer.

use remit_syntax::Node;

use crate::{Change, Code, Fixer};

/// Kortix reads an old name as its replacement. `project.customize.write` stands for five, so check that the agent
/// needs them all.
pub(crate) const RENAMED_PERMISSION: Code = Code("renamed-permission");

/// The message for an old name, and the fix that writes what it stands for.
pub(crate) fn respell_permission(fixer: Fixer, list: &Node, item: &Node, names: &[&str]) -> (String, Option<Change>) {
    let message = format!("`{}` is an old name. Write `{}`.", item.trimmed().unwrap_or_default(), names.join("`, `"));
    // Looking through a very long list for each old name would take quadratic time, and a repeat does no harm.
    let is_listed = |name: &str| list.items().iter().take(256).any(|other| other.as_str() == Some(name));
    let missing: Vec<&str> = names.iter().copied().filter(|name| !is_listed(name)).collect();
    let edit =
        if missing.is_empty() { fixer.remove_item(list, item.span) } else { fixer.expand_item(list, item, &missing) };
    (message, edit.map(|edit| Change::safe("Use the new name", vec![edit])))
}

/// The old key and the new must agree, so a fix may not change just one.
pub(crate) fn has_both_keys(fixer: Fixer, agent: &Node) -> bool {
    let has_both = |(_, written): (_, &Node)| written.has("kortix_cli") && written.has("kortix_permissions");
    fixer.written(agent).is_some_and(has_both)
}
