//! An account's roles and who holds them, and from those the ceiling on an agent's permissions.

use js_sys::Set;
use wasm_bindgen::prelude::*;

use crate::fault::{Fault, Outcome};
use crate::http::rest::Call;
use crate::js::{Loose, Record};
use crate::options::Options;
use crate::state::{Connection, ProjectRef};
use crate::task::{promise, result};
use crate::url::{Query, segment};

fn read(connection: Connection, account: &JsValue, tail: &str, options: &JsValue) -> Outcome<Call> {
    let endpoint = format!("/accounts/{}/iam/{tail}", segment("account id", account)?);
    Ok(Call::get(connection, endpoint, &Options::common(options)?).quiet())
}

/// A promise of the list under `key` in the reply.
fn inner_list(call: Call, key: &'static str) -> Outcome {
    Ok(promise(async move {
        let list = call.body().await?.at(key);
        if list.is_array() { Ok(list) } else { Err(Fault::unexpected(&format!("a list of {key}"))) }
    }))
}

#[wasm_bindgen(js_name = listAgentIdentities)]
pub fn agent_identities(connection: Connection, account: &JsValue, options: &JsValue) -> Outcome {
    inner_list(read(connection, account, "agent-identities", options)?, "agents")
}

#[wasm_bindgen(js_name = listProjectAgentIdentities)]
pub fn project_agent_identities(project: &ProjectRef, options: &JsValue) -> Outcome {
    inner_list(
        Call::get(project.connection(), project.project_path("/agent-identities")?, &Options::common(options)?).quiet(),
        "agents",
    )
}

#[wasm_bindgen(js_name = listAssignments)]
pub fn assignments(connection: Connection, account: &JsValue, filter: &JsValue, options: &JsValue) -> Outcome {
    const NAMES: &[&str] =
        &["principalType", "principalId", "scopeType", "scopeId", "objectType", "objectId", "roleId"];
    let filter = Options::take(filter, &[NAMES, &["includeExpired"]].concat())?;
    let query = Query::new().with_options(&filter, NAMES);
    let query = query.with("include_expired", filter.at("includeExpired").is_truthy().then_some(true).into());
    inner_list(read(connection, account, &query.after("assignments"), options)?, "assignments")
}

#[wasm_bindgen(js_name = listRoles)]
pub fn roles(connection: Connection, account: &JsValue, options: &JsValue) -> Outcome {
    inner_list(read(connection, account, "roles", options)?, "roles")
}

#[wasm_bindgen(js_name = getRolePermissions)]
pub fn role_permissions(connection: Connection, account: &JsValue, role: &JsValue, options: &JsValue) -> Outcome {
    read_role(connection, account, role, options)?.promise()
}

fn read_role(connection: Connection, account: &JsValue, role: &JsValue, options: &JsValue) -> Outcome<Call> {
    read(connection, account, &format!("roles/{}/permissions", segment("role id", role)?), options)
}

/// The permissions of the roles bound to an agent; `undefined` if none is; `"unknown"` if any read fails.
#[wasm_bindgen(js_name = agentCeiling)]
pub async fn agent_ceiling(project: &ProjectRef, agent: &JsValue, options: &JsValue) -> Outcome {
    project.project_path("")?;
    if !agent.is_string() {
        return Err(Fault::invalid("The agent's name must be a string."));
    }
    match read_ceiling(project, agent, options).await {
        Err(fault) if !fault.is_callers() => Ok("unknown".into()),
        outcome => outcome,
    }
}

async fn read_ceiling(project: &ProjectRef, agent: &JsValue, options: &JsValue) -> Outcome {
    let connection = || project.connection();
    let stored = Call::get(connection(), project.project_path("")?, &Options::common(options)?).quiet().body().await?;
    let account = id_in(&stored, "account_id")?;
    // The host's spelling, since it accepts a UUID in either case.
    let project_id = stored.at("project_id").present().unwrap_or_else(|| project.project_id());

    let identities = rows(agent_identities(connection(), &account, options)?).await?;
    let is_the_agent =
        |identity: &&JsValue| identity.at("project_id") == project_id && identity.at("agent_name") == *agent;
    let Some(identity) = identities.iter().find(is_the_agent) else { return Ok(JsValue::UNDEFINED) };
    let principal = id_in(identity, "service_account_id")?;

    let on_project = Record::new().with("scopeType", "project").with("scopeId", &project_id);
    let mut bound = Vec::new();
    for scope in [on_project, Record::new().with("scopeType", "account")] {
        bound.extend(rows(assignments(connection(), &account, &scope.into(), options)?).await?);
    }
    // An assignment on an object shares that object with the agent, and is no ceiling.
    bound.retain(|assignment| {
        assignment.at("principal_type") == "service_account"
            && assignment.at("principal_id") == principal
            && assignment.at("object_type").is_null_or_undefined()
    });
    if bound.is_empty() {
        return Ok(JsValue::UNDEFINED);
    }

    let any_system = bound.iter().any(|assignment| assignment.at("role_is_system").is_truthy());
    let listed = if any_system { rows(roles(connection(), &account, options)?).await? } else { Vec::new() };
    let (roles_read, actions) = (Set::default(), Set::default());
    for assignment in &bound {
        let role = readable_role_id(assignment, &listed)?;
        if !roles_read.has(&role) {
            roles_read.add(&role);
            for action in rows(inner_list(read_role(connection(), &account, &role, options)?, "actions")?).await? {
                actions.add(&action);
            }
        }
    }
    Ok(js_sys::Array::from(&actions).into())
}

/// A system role's permissions are not served under the id in its assignments, but under the one in the list of roles.
fn readable_role_id(assignment: &JsValue, listed: &[JsValue]) -> Outcome {
    if !assignment.at("role_is_system").is_truthy() {
        return id_in(assignment, "role_id");
    }
    let role = listed.iter().find(|role| {
        role.at("is_system").is_truthy()
            && role.at("key") == assignment.at("role_key")
            && role.at("resource_type") == assignment.at("scope_type")
    });
    id_in(role.unwrap_or(&JsValue::UNDEFINED), "role_id")
}

/// An id from a reply. A bad one is the host's fault, and not a wrong argument.
fn id_in(row: &JsValue, key: &str) -> Outcome {
    Some(row.at(key)).filter(|id| segment(key, id).is_ok()).ok_or_else(|| Fault::unexpected(key))
}

async fn rows(list: JsValue) -> Outcome<Vec<JsValue>> {
    Ok(result(list).await?.items().unwrap_or_default())
}
