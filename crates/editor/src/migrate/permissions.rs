//! An agent's Kortix permissions, and its repository access, which is now one of them.

use remit_manifest::{Format, GrantKind, catalog, suggest::Names};
use remit_model::{Agent, Catalog, Class, Grant, Permission, Repository};
use remit_policy::authority::{
    PermissionSet,
    permissions::{GIT_READ, NEED_REPOSITORY},
};
use remit_syntax::Node;

use super::table::{Table, relisted};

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
    let mut names: Vec<String> = Vec::new();
    // `all` now covers the account's members, roles and billing too.
    if *grant == Grant::All {
        let held = PermissionSet::grantable(Catalog::PROJECT);
        names.extend(held.iter().filter(|permission| is_usable(*permission)).map(Permission::workspace_name));
    }
    for name in grant.names() {
        match catalog::classify(name, Format::Current) {
            Class::Known(permission) if is_usable(permission) => names.push(name.to_string()),
            Class::Renamed(new) => {
                names.extend(
                    new.iter()
                        .filter(|new| Permission::named(new).is_some_and(is_usable))
                        .map(|new| String::from(*new)),
                );
            }
            _ => {}
        }
    }
    let reads = |name: &String| Permission::spelled(name).is_some_and(|permission| permission.name() == GIT_READ);
    if has_repository && !names.iter().any(reads) {
        let has_first_spelling = names.iter().any(|name| name.starts_with("project."));
        names.push(if has_first_spelling { GIT_READ } else { "workspace.gitops.read" }.into());
    }
    let mut seen = Names::new();
    let names: Vec<&str> = names.iter().map(String::as_str).filter(|name| seen.insert(name)).collect();
    if !names.is_empty() || !grant.is_empty() {
        entry.set(KEY, relisted(entry.get(KEY), &names));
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
