//! The project and its flags.

use serde_json::{Value, json};

use super::call::Call;
use super::{account, files};
use crate::body::{Fields, Object};
use crate::git::DEFAULT_BRANCH;
use crate::host::Host;
use crate::http::{Reply, ok, plain};
use crate::permission::{FILE_READ, PROJECT_READ};
use crate::settings::Flag;
use crate::world::iso_time;

pub(super) fn list(host: &Host, call: Call<'_>) -> Reply {
    let readable = host.authorize(call.caller, PROJECT_READ).ok().map(|()| view(host, call)).transpose()?;
    ok(&readable.into_iter().collect())
}

pub(super) fn get(host: &Host, call: Call<'_>, project: &str) -> Reply {
    call.enter_project(host, project, PROJECT_READ)?;
    ok(&view(host, call)?)
}

pub(super) fn set_feature(host: &mut Host, call: Call<'_>, project: &str) -> Reply {
    call.enter_project(host, project, "project.settings.write")?;
    let mut fields = Fields::parse(call.body)?;
    let feature = fields.take_raw("feature").unwrap_or_default();
    let Some(flag) = Flag::ALL.into_iter().find(|flag| feature == flag.key()) else {
        return Err(plain(400, &format!("`feature` is one of: {}.", Flag::ALL.map(Flag::key).join(", "))));
    };
    let choice = match fields.take_raw("enabled") {
        Some(Value::Bool(enabled)) => Some(enabled),
        Some(Value::Null) => None,
        _ => return Err(plain(400, "`enabled` is true, false, or null for the default.")),
    };
    let project = host.state.project_mut();
    *project.features.choice_mut(flag) = choice;
    project.updated_at = host.world.now;
    ok(&view(host, call)?)
}

pub(super) fn detail(host: &Host, call: Call<'_>, project: &str) -> Reply {
    call.enter_project(host, project, PROJECT_READ)?;
    let may = |permission: &str| host.authorize(call.caller, permission).is_ok();
    let session = call.caller.session.and_then(|id| host.state.session(id));
    let config = host.governance.config(session.is_none_or(|session| session.sandbox.repository_access), may);
    let repository = host.state.repository();
    let tree = if may(FILE_READ) { repository.tree(repository.main()) } else { Default::default() };
    ok(&json!({
        "project": view(host, call)?,
        "config": config,
        "git_connection": null,
        "file_count": tree.len(),
        "files": tree.into_keys().take(files::MAX_LISTED).map(|path| files::entry(path, "file")).collect::<Value>(),
    }))
}

fn view(host: &Host, call: Call<'_>) -> Reply<Value> {
    let project = host.state.project();
    let (project_role, effective_role) = account::project_roles(host.user(call.caller)?);
    let features = Flag::ALL.map(|flag| {
        let (name, stability, description) = match flag {
            Flag::HumanMessaging => {
                ("Human Messaging", "experimental", "Agents ask people and message other sessions.")
            }
            Flag::PiHarness => ("pi Harness", "stable", "New sessions run on pi, not on OpenCode."),
        };
        json!({
            "key": flag.key(),
            "name": name,
            "description": description,
            "stability": stability,
            "available": true,
            "enabled": host.is_on(flag),
            "overridden": project.features.choice(flag).is_some(),
        })
    });
    Ok(json!({
        "project_id": project.id,
        "account_id": project.account_id,
        "name": host.governance.project_name().unwrap_or("Local project"),
        "repo_url": "",
        "default_branch": DEFAULT_BRANCH,
        "manifest_path": host.governance.manifest_path(),
        "status": "active",
        "metadata": { "experimental": project.features },
        "project_role": project_role,
        "effective_project_role": effective_role,
        "experimental": Object::from_iter(Flag::ALL.map(|flag| (flag.key().to_owned(), host.is_on(flag).into()))),
        "experimental_features": features,
        "last_opened_at": null,
        "created_at": iso_time(project.created_at),
        "updated_at": iso_time(project.updated_at),
    }))
}
