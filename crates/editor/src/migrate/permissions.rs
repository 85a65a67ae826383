//! An agent's Kortix permissions, and its repository access, which is now one of them.

use remit_manifest::{Format, GrantKind, catalog, suggest::Names};
use remit_model::{Agent, Catalog, Class, Grant, Permission, Repository};
use remit_policy::authority::{
    PermissionSet,
    permissions::{GIT_READ, NEED_REPOSITORY},
};
use remit_syntax::Node;

use super::table::Table;

const KEY: &str = "kortix_permissions";

pub(super) fn convert(agent: &Agent, entry: &mut Table) {
    let has_repository = matches!(agent.repository, Repository::Switch(switch) if switch.value);
    keep_clone(has_repository, entry);
    entry.rename("kortix_cli", KEY);

    // Without repository access five permissions were of no use, and one of them would now give it.
    let is_usable = |permission: Permission| {
        !permission.is_human_only(Format::Current) && (has_repository || !NEED_REPOSITORY.contains(&permission.name()))
    };
    let grant = agent.grant(GrantKind::Permissions);
    let written = entry.get(KEY).map(Node::items).unwrap_or_default();
    let mut items: Vec<Node> = Vec::new();
    // `all` now covers the account's members, roles and billing too.
    if *grant == Grant::All {
        let held = PermissionSet::grantable(Catalog::PROJECT).iter().filter(|permission| is_usable(*permission));
        items.extend(held.map(|permission| Node::string(&permission.workspace_name())));
    }
    for item in written.iter().filter(|_| *grant != Grant::All) {
        match catalog::classify(item.trimmed().unwrap_or_default(), Format::Current) {
            Class::Known(permission) if is_usable(permission) => items.push(item.clone()),
            Class::Renamed(new) => {
                let usable = new.iter().filter(|new| Permission::named(new).is_some_and(is_usable));
                items.extend(usable.map(|new| Node::string(new).at(item.span)));
            }
            _ => {}
        }
    }
    let names = || items.iter().filter_map(Node::trimmed);
    if has_repository && !names().filter_map(Permission::spelled).any(|permission| permission.name() == GIT_READ) {
        let has_first_spelling = names().any(|name| name.starts_with("project."));
        items.push(Node::string(if has_first_spelling { GIT_READ } else { "workspace.gitops.read" }));
    }
    if !items.is_empty() || !grant.is_empty() {
        let mut seen = Names::new();
        let distinct = items.iter().filter(|item| seen.insert(item.trimmed().unwrap_or_default()));
        entry.set(KEY, Node::list(distinct.cloned().collect()));
    }
}

/// A session used to start in a clone of the repository, and now must ask for one.
fn keep_clone(has_repository: bool, entry: &mut Table) {
    entry.rename("repository_access", "workspace");
    let written = entry.get("workspace").cloned().unwrap_or_else(|| Node::bool(false));
    let mut workspace = Table::of(&written);
    workspace.remove("project_repository");
    if has_repository && workspace.get("repos").is_none() {
        workspace.set("repos", Node::list(vec![Node::pair("path", Node::string("/workspace"))]));
    }
    entry.set_filled("workspace", workspace.finish());
}
