//! What a dashboard reads of a project's files.

use remit_manifest::{Agent, Grant, GrantKind, Name, Project};
use serde_json::{Value, json};

use super::Governance;

impl Governance {
    pub(crate) fn project_name(&self) -> Option<&str> {
        self.project.manifest().root.get("project")?.get("name")?.non_blank()
    }

    pub(crate) fn manifest_path(&self) -> &str {
        self.project.manifest_path()
    }

    /// The file at `path`, or those at any depth below it. The root is the empty path.
    pub(crate) fn paths(&self, path: &str) -> impl Iterator<Item = &str> {
        let files = self.project.files();
        files.get(path).into_iter().chain(files.below(path)).map(|file| &*file.path)
    }

    /// `Some(None)` for a file whose text was not loaded.
    pub(crate) fn file(&self, path: &str) -> Option<Option<&str>> {
        self.project.files().get(path).map(|file| file.text())
    }

    /// The parts that `may` refuses are empty.
    pub(crate) fn config(&self, sees_manifest: bool, may: impl Fn(&str) -> bool) -> Value {
        summary(&self.project, sees_manifest, may)
    }
}

fn summary(project: &Project, sees_manifest: bool, may: impl Fn(&str) -> bool) -> Value {
    let root = &project.manifest().root;
    let if_may = |permission: &str, items: Vec<Value>| if may(permission) { items } else { Vec::new() };
    let skills = project.skills().into_iter().map(|skill| {
        let description = skill.file.and_then(|file| file.tree()?.root.get("description")?.as_str());
        json!({ "name": skill.name, "path": skill.file.map(|file| &*file.path), "description": description })
    });
    let commands = root.entries_of("commands").iter().filter(|_| project.format().is_inline()).map(|entry| {
        let text = |key| entry.value.get(key).and_then(|value| value.as_str());
        json!({ "name": &*entry.key, "path": text("prompt_file"), "description": text("description") })
    });
    let secrets = |key| {
        let names = root.get("env").and_then(|env| env.get(key)).into_iter().flat_map(Name::all_in);
        if_may("project.secret.read", names.map(|name| name.text.into()).collect())
    };
    json!({
        "is_kortix_repo": project.manifest_file().is_some(),
        "manifest_raw": project.manifest_file().filter(|_| sees_manifest).and_then(|file| file.text()),
        "default_agent": project.default_agent(),
        "agents": if_may("project.agent.read", project.agents().iter().map(agent).collect()),
        "skills": if_may("project.skill.read", skills.collect()),
        "commands": if_may("project.command.read", commands.collect()),
        "env": { "required": secrets("required"), "optional": secrets("optional") },
    })
}

fn agent(agent: &Agent) -> Value {
    let text = |key| agent.fields().and_then(|fields| fields.get(key)?.as_str());
    let grant = |kind| match agent.grant(kind) {
        Grant::All => json!("all"),
        Grant::Names(names) => names.iter().map(|name| name.text).collect(),
    };
    json!({
        "name": &*agent.name,
        "path": agent.file.as_deref(),
        "description": text("description"),
        "mode": agent.mode(),
        "enabled": agent.is_enabled(),
        "model": text("model"),
        "scope": {
            "env": grant(GrantKind::Secrets),
            "connectors": grant(GrantKind::Connectors),
            "kortix_permissions": grant(GrantKind::Permissions),
            "kortix_cli": grant(GrantKind::Permissions),
            "apps": grant(GrantKind::Apps),
        },
    })
}
