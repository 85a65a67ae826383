//! An agent's `workspace`: the repository switch up to version 3, and its clones and set-up in the current format.

use remit_syntax::Node;

use super::values::{NON_BLANK, SLUG, is_filled, is_list_of};
use crate::{
    Code, Format, Grant,
    agent::workspace_switch,
    checker::{
        Checker, Place,
        shape::{Compare, Object, Others, Shape, V3, Vocabulary, described, key},
    },
    codes::{CONFLICTING_KEYS, DUPLICATE_NAME},
    names,
    suggest::Names,
};

/// `workspace.repos` clones the repository with the agent's own access.
const REPOS_NEED_PERMISSION: Code = Code("repos-need-permission");

const WORKSPACE_ROOT: &str = "/workspace";

const MODES: Shape = Shape::Choice(&["branch", "read", "runtime"], Compare::Trimmed);
pub(super) const SWITCH: Shape = described(&Shape::Object(&SWITCH_MAP));

const SWITCH_MAP: Object = Object {
    noun: "`workspace`",
    others: Others::Refused,
    keys: &[&[
        key(
            "project_repository",
            Shape::Bool,
            "Gives its sessions the repository. The default is on in version 2, and off in version 3.",
        ),
        key("sandbox", Shape::Any, "").only(V3),
        key("repos", Shape::Any, "").only(V3),
        key("setup", Shape::Any, "").only(V3),
    ]],
};

/// Kortix reports only the first fault among the switch's spellings.
pub(super) fn check_switch(checker: &mut Checker, agent: &Place) {
    if checker.format == Format::Current {
        return;
    }
    let old = agent.get("repository_access").filter(|_| checker.format == Format::V2);
    if old.as_ref().is_some_and(|old| !checker.check(old, &Shape::Bool)) {
        return;
    }
    let Some(workspace) = agent.get("workspace") else { return };
    if let Some(unknown) = workspace.entries().find(|entry| SWITCH_MAP.key(entry.name(), checker.format).is_none()) {
        return checker.unknown_key(&unknown, &SWITCH_MAP);
    }
    checker.check(&workspace, &if workspace.node.as_str().is_some() { MODES } else { Shape::Object(&SWITCH_MAP) });
    if let Some((old, (is_on, span))) = old.zip(workspace_switch(agent.node))
        && old.node.as_bool() != Some(is_on)
    {
        let message = "`repository_access` and `workspace` disagree about the repository. Keep only `workspace`.";
        checker.error(CONFLICTING_KEYS, &old, message.into()).see(span, "The other setting.");
    }
}

pub(super) const SETUP: Shape = Shape::Object(&Object {
    noun: "`workspace`",
    others: Others::Refused,
    keys: &[&[
        key("sandbox", Shape::Then(&SLUG, check_sandbox), "The sandbox template that it runs on.")
            .naming(Vocabulary::Templates),
        key(
            "repos",
            Shape::Then(&Shape::List(&Shape::Object(&REPO)), check_repos),
            "Clones to make when a session starts.",
        ),
        key(
            "setup",
            Shape::List(&Shape::OrMap(&NON_BLANK, &Shape::Object(&STEP))),
            "Commands to run when a session starts.",
        ),
    ]],
});

const REPO: Object = Object {
    noun: "a repository",
    others: Others::Refused,
    keys: &[&[
        key(
            "path",
            Shape::Rule("`/workspace` or a path below it", |node| workspace_path(node).is_some()),
            "Where to clone it.",
        ),
        key(
            "sparse",
            Shape::Rule("a list of relative paths, with no `..`", is_sparse_list),
            "Checks out only these paths.",
        ),
    ]],
};

const STEP: Object = Object {
    noun: "a set-up step",
    others: Others::Refused,
    keys: &[&[
        key("run", NON_BLANK, "The command.").required(),
        key("cwd", Shape::Rule("a folder inside `/workspace`, with no `..`", is_folder), "The folder to run it in."),
    ]],
};

fn workspace_path(node: &Node) -> Option<&str> {
    let path = names::clean_path(node.as_str()?);
    let below = path.strip_prefix(WORKSPACE_ROOT)?;
    ((below.is_empty() || below.starts_with('/')) && below.split('/').all(|segment| !matches!(segment, "." | "..")))
        .then_some(path)
}

fn is_sparse_list(node: &Node) -> bool {
    !node.items().is_empty()
        && is_list_of(node, |path| is_filled(path) && !path.starts_with('/') && !path.contains(".."))
}

fn is_folder(node: &Node) -> bool {
    workspace_path(node).is_some() || node.as_str().is_some_and(names::is_loose_path)
}

fn check_sandbox(checker: &mut Checker, place: &Place) {
    let own = place.parent().and_then(|workspace| workspace.holder().get("sandbox"));
    if let Some(own) = own.filter(|own| own.as_str().is_some() && own.trimmed() != place.node.trimmed()) {
        checker
            .error(CONFLICTING_KEYS, place, "This differs from the agent's own `sandbox`. Keep one.".into())
            .see(own.span, "The other.");
    }
}

fn check_repos(checker: &mut Checker, repos: &Place) {
    let mut seen = Names::new();
    for repo in repos.items().filter(|repo| repo.node.is_map()) {
        if let Some(path) =
            repo.node.get("path").map_or(Some(WORKSPACE_ROOT), workspace_path).filter(|path| !seen.insert(path))
        {
            checker.error(
                DUPLICATE_NAME,
                &repo.key("path"),
                format!("Another repository is already cloned to `{path}`."),
            );
        }
    }
    let grant = Grant::read(repos.parent().and_then(|workspace| workspace.holder().get("kortix_permissions")));
    if !seen.is_empty() && !grant.covers("workspace.gitops.read") && !grant.covers("project.gitops.read") {
        let message = "Nothing can be cloned unless the agent's `kortix_permissions` has `workspace.gitops.read`.";
        checker.risk(REPOS_NEED_PERMISSION, repos, message.into());
    }
}
