//! What the author should know of a migration's choices.

use remit_model::{Agent, Grant, GrantKind, Harness, Loaded, Project, Repository, Role, Workspace};
use remit_policy::{authority::permissions::GIT_READ, quoted};

fn agents_that<'a>(project: &'a Project, test: &dyn Fn(&Agent) -> bool) -> Vec<&'a str> {
    project.agents().filter(|agent| test(agent)).map(|agent| &*agent.name).collect()
}

pub(super) fn add_notes(old: &Workspace, new: &Workspace, notes: &mut Vec<String>) {
    let (before, after) = (old.project(), new.project());
    let has_all = |agent: &Agent| *agent.grant(GrantKind::Permissions) == Grant::All;
    let gains_read = |agent: &Agent| {
        matches!(agent.repository, Repository::Switch(switch) if switch.value)
            && !has_all(agent)
            && agent.permissions.iter().all(|(permission, _)| permission.name() != GIT_READ)
    };
    let loaded = Loaded::read(old.documents(), &[Harness::Pi]);
    let is_left = |path: &str| after.agents().all(|agent| agent.file.path.as_deref() != Some(path));
    let strays = loaded.files().filter(|(file, role)| *role == Role::StrayAgent && is_left(&file.path));
    let settings = before.declarations().opencode.iter().map(|settings| &*settings.path);
    let lists = [
        (
            "Repository access now comes with the permission `workspace.gitops.read`. To keep it, that is granted to ",
            agents_that(before, &gains_read),
            ". Remove it, and `workspace.repos`, from an agent that needs no repository.",
        ),
        (
            "`all` permissions now include managing the account's members and roles, so the old ones are listed for ",
            agents_that(before, &has_all),
            ". Only an agent with `all` can push the default branch.",
        ),
        (
            "OpenCode's settings are no longer read. Once you have what you need from them, delete ",
            settings.collect(),
            ".",
        ),
        (
            "No agent is declared for ",
            strays.map(|(file, _)| &*file.path).filter(|path| new.documents().files().get(path).is_some()).collect(),
            ". To keep one, add it under `agents`, with its file as `prompt_file`.",
        ),
    ];
    for (lead, names, rest) in lists.into_iter().filter(|(_, names, _)| !names.is_empty()) {
        notes.push([lead, &quoted(&names), rest].concat());
    }
    if after.default_agent().is_none() && !after.is_ungoverned() {
        notes.push("Version 1 kept the default agent outside the manifest. Name it under `default_agent`.".into());
    }
}
