//! What a dashboard reads of a project's files.

use remit_manifest::Name;
use remit_model::{Agent, Grant, GrantKind, Workspace};
use serde_json::{Value, json};

use super::Governance;

impl Governance {
    pub(crate) fn project_name(&self) -> Option<&str> {
        self.workspace.documents().manifest().root.get("project")?.get("name")?.non_blank()
    }

    pub(crate) fn manifest_path(&self) -> &str {
        self.workspace.documents().manifest_path()
    }

    /// The parts that `may` refuses are empty.
    pub(crate) fn config(&self, sees_manifest: bool, may: impl Fn(&str) -> bool) -> Value {
        summary(&self.workspace, sees_manifest, may)
    }
}

fn summary(workspace: &Workspace, sees_manifest: bool, may: impl Fn(&str) -> bool) -> Value {
    let project = workspace.documents();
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
        "agents": if_may("project.agent.read", workspace.project().agents().map(agent).collect()),
        "skills": if_may("project.skill.read", skills.collect()),
        "commands": if_may("project.command.read", commands.collect()),
        "env": { "required": secrets("required"), "optional": secrets("optional") },
    })
}

fn agent(agent: &Agent) -> Value {
    let instructions = &agent.behavior.instructions;
    let grant = |kind| match agent.grant(kind) {
        Grant::All => json!("all"),
        listed => listed.names().iter().map(|name| &**name).collect(),
    };
    json!({
        "name": &*agent.name,
        "path": agent.file.path.as_deref(),
    "description": instructions.description.as_deref(),
        "mode": agent.mode(),
        "enabled": agent.is_enabled(),
        "model": instructions.model.as_deref(),
        "scope": {
            "env": grant(GrantKind::Secrets),
            "connectors": grant(GrantKind::Connectors),
            "kortix_permissions": grant(GrantKind::Permissions),
            "kortix_cli": grant(GrantKind::Permissions),
            "apps": grant(GrantKind::Apps),
        },
    })
}
