//! The current format's rewrites of one agent, in the order that Kortix makes them.

use remit_syntax::{Entry, Node, TextEdit};

use super::rewriter::{Rewriter, remade};
use crate::{
    Change, Code, Finding, Fixer, Format, builtin,
    catalog::{self, Class},
    codes::{OLD_SPELLING, RETIRED_NAME},
    respell::{RENAMED_PERMISSION, has_both_keys, respell_permission},
    suggest::Names,
};

/// In the current format, Kortix wants an agent's `tools` written out.
const IMPLICIT_TOOLS: Code = Code("implicit-tools");

const PERMISSIONS: &str = "kortix_permissions";
const READ_REPOSITORY: &str = "workspace.gitops.read";

pub(super) fn rewrite(fixer: Fixer, root: &Node, agent: &Entry, findings: &mut Vec<Finding>) -> Entry {
    let Some(map) = agent.value.as_map() else { return agent.clone() };
    let mut rewriter = Rewriter { fixer, written: &agent.value, map: map.clone(), agent: Some(&agent.key), findings };
    spell_out_tools(&mut rewriter, agent);
    rename(&mut rewriter, "disable", "enabled", |old| Node::bool(old.as_bool() != Some(true)).at(old.span));
    rename(&mut rewriter, "env", "secrets", Node::clone);
    rename(&mut rewriter, "kortix_cli", PERMISSIONS, Node::clone);
    rename(&mut rewriter, "connectors_personal", "connectors_required", Node::clone);
    replace_repository_switch(&mut rewriter);
    rewriter.drop_unused("runtime");
    rewriter.drop_unused("agent");
    replace_renamed_permissions(&mut rewriter);
    drop_retired_tools(&mut rewriter, root);
    Entry { value: remade(&agent.value, rewriter.map), ..agent.clone() }
}

fn spell_out_tools(rewriter: &mut Rewriter, agent: &Entry) {
    if !agent.value.has("tools") && !agent.value.has("run") {
        let everything = Node::string("*").at(agent.key_span);
        let edit = rewriter.fixer.set(rewriter.written, &["tools"], &everything);
        let message =
            format!("`{}` has no `tools`, so it gets every tool. Say so with `tools: \"*\"`, or list them.", agent.key);
        rewriter.warn(IMPLICIT_TOOLS, "tools", agent.key_span, message).safe_fix("Add `tools: \"*\"`", edit);
        rewriter.map.insert(Entry::made("tools", everything));
    }
}

fn rename(rewriter: &mut Rewriter, old_key: &str, key: &str, convert: fn(&Node) -> Node) -> Option<()> {
    let old = rewriter.map.entry(old_key)?;
    let new = Entry { key: key.into(), key_span: old.key_span, value: convert(&old.value) };
    let (fixer, written) = (rewriter.fixer, rewriter.written);
    let edits = match rewriter.value(key) {
        Some(present) if !present.same_value(&new.value) => return None,
        Some(_) => fixer.remove(written, old_key).map(|edit| vec![edit]),
        None if new.value.same_value(&old.value) => fixer.rename(written, old_key, key).map(|edit| vec![edit]),
        None => fixer.replace_entry(written, old_key, &new),
    };
    let fix = edits.map(|edits| Change::safe(format!("Use `{key}`"), edits));
    rewriter.warn(OLD_SPELLING, old_key, new.key_span, format!("`{old_key}` is an old key. Use `{key}`.")).offer(fix);
    rewriter.map.remove(old_key);
    if rewriter.value(key).is_none() {
        rewriter.map.insert(new);
    }
    Some(())
}

/// Repository access used to be a switch of its own, and is now the permission to read the repository.
fn replace_repository_switch(rewriter: &mut Rewriter) {
    let access = rewriter.map.remove("repository_access");
    let workspace = rewriter
        .map
        .entry("workspace")
        .filter(|old| old.value.as_str().is_some() || old.value.has("project_repository"))
        .cloned();
    let Some(at) = workspace.as_ref().or(access.as_ref()).map(|old| old.key_span) else { return };
    let is_on = match (&workspace, &access) {
        (Some(old), _) => {
            old.value.as_str() == Some("branch")
                || old.value.get("project_repository").and_then(Node::as_bool) == Some(true)
        }
        (None, access) => access.as_ref().and_then(|old| old.value.as_bool()) == Some(true),
    };
    let addition = Node::string(READ_REPOSITORY).at(at);
    let permissions = is_on.then(|| with_repository_read(rewriter.value(PERMISSIONS), addition)).flatten();
    let fix = save_repository_switch(rewriter, workspace.as_ref(), permissions.as_ref())
        .map(|edits| Change::safe("Use the permission", edits));

    // Kortix turns a lone `repository_access` into a `workspace` first, and so warns at both keys.
    let is_converted =
        rewriter.value("workspace").is_none() && access.as_ref().is_some_and(|old| old.value.as_bool().is_some());
    let warned = [
        ("repository_access", access.map(|old| old.key_span)),
        ("workspace", (workspace.is_some() || is_converted).then_some(at)),
    ];
    for (key, span) in warned.into_iter().filter_map(|(key, span)| Some((key, span?))) {
        let message = format!("`{key}` no longer sets repository access. Use the permission `{READ_REPOSITORY}`.");
        rewriter.warn(OLD_SPELLING, key, span, message).offer(fix.clone());
    }
    if let Some(old) = workspace {
        let mut rest = old.value.as_map().cloned().unwrap_or_default();
        rest.remove("project_repository");
        if rest.entries().is_empty() {
            rewriter.map.remove("workspace");
        } else {
            rewriter.map.insert(Entry { value: remade(&old.value, rest), ..old });
        }
    }
    if let Some(value) = permissions {
        let key_span = rewriter.map.entry(PERMISSIONS).map_or(at, |old| old.key_span);
        rewriter.map.insert(Entry { key: PERMISSIONS.into(), key_span, value });
    }
}

/// The grant with the permission added, unless it needs no change.
fn with_repository_read(grant: Option<&Node>, addition: Node) -> Option<Node> {
    let span = grant.filter(|grant| grant.is_list()).unwrap_or(&addition).span;
    let items = grant.map(Node::items).unwrap_or_default();
    let has_it = items.iter().any(|item| matches!(item.trimmed(), Some(READ_REPOSITORY | "project.gitops.read")));
    let is_keyword = grant.and_then(Node::trimmed).is_some_and(|word| word != "none");
    (!has_it && !is_keyword).then(|| Node::list(items.iter().cloned().chain([addition]).collect()).at(span))
}

fn save_repository_switch(
    rewriter: &Rewriter,
    workspace: Option<&Entry>,
    permissions: Option<&Node>,
) -> Option<Vec<TextEdit>> {
    let (fixer, written) = (rewriter.fixer, rewriter.written);
    // With both switches, or the grant under its old key, the edits would meet. Kortix's own `--fix` can save those.
    if (workspace.is_some() && written.has("repository_access")) || written.has("kortix_cli") {
        return None;
    }
    let (holder, key) = match workspace {
        Some(old) if old.value.entries().len() > 1 => (&old.value, "project_repository"),
        Some(_) => (written, "workspace"),
        None => (written, "repository_access"),
    };
    let grant = match (permissions, written.get(PERMISSIONS)) {
        (None, _) => None,
        (Some(_), Some(list)) if list.is_list() => Some(fixer.append(list, &Node::string(READ_REPOSITORY))?),
        (Some(new), None) if key != "project_repository" => {
            return fixer.replace_entry(written, key, &Entry::made(PERMISSIONS, new.clone()));
        }
        (Some(new), _) => Some(fixer.set(written, &[PERMISSIONS], new)?),
    };
    crate::fixer::disjoint([fixer.remove(holder, key)?].into_iter().chain(grant).collect())
}

fn replace_renamed_permissions(rewriter: &mut Rewriter) -> Option<()> {
    let grant = rewriter.map.entry(PERMISSIONS)?.clone();
    let replacements = |item: &Node| match item
        .trimmed()
        .filter(|name| name.starts_with("project.c"))
        .map(|name| catalog::classify(name, Format::Current))
    {
        Some(Class::Renamed(names)) => Some(names),
        _ => None,
    };
    grant.value.items().iter().find_map(replacements)?;
    let (mut items, mut seen) = (Vec::new(), Names::new());
    for item in grant.value.items() {
        if let Some(names) = replacements(item) {
            let (message, fix) = respell_permission(rewriter.fixer, &grant.value, item, names);
            let fix = fix.filter(|_| !has_both_keys(rewriter.fixer, rewriter.written));
            rewriter.warn(RENAMED_PERMISSION, PERMISSIONS, item.span, message).offer(fix);
            items.extend(names.iter().filter(|name| seen.insert(name)).map(|name| Node::string(name).at(item.span)));
        } else if item.as_str().is_none_or(|name| seen.insert(name)) {
            items.push(item.clone());
        }
    }
    rewriter.map.insert(Entry { value: Node::list(items).at(grant.value.span), ..grant.clone() });
    Some(())
}

fn drop_retired_tools(rewriter: &mut Rewriter, root: &Node) -> Option<()> {
    let is_retired = |item: &&Node| {
        let is_own = |name| root.get("tools").is_some_and(|tools| tools.has(name));
        item.trimmed().is_some_and(|name| builtin::is_retired_tool(name, Format::Current) && !is_own(name))
    };
    let grant = rewriter.map.entry("tools")?.clone();
    let list = grant.value.get("exclude").unwrap_or(&grant.value);
    list.items().iter().find(is_retired)?;
    for item in list.items().iter().filter(is_retired) {
        let edit = rewriter.fixer.remove_item(list, item.span);
        let message = format!("Kortix no longer has the tool `{}`. Remove it.", item.trimmed()?);
        rewriter.warn(RETIRED_NAME, "tools", item.span, message).safe_fix("Remove it", edit);
    }
    let mut value = Node::list(list.items().iter().filter(|item| !is_retired(item)).cloned().collect()).at(list.span);
    if let Some(mut map) = grant.value.as_map().cloned() {
        map.insert(Entry::made("exclude", value));
        value = remade(&grant.value, map);
    }
    rewriter.map.insert(Entry { value, ..grant.clone() });
    Some(())
}
