//! Who the caller is, who can reach the project, and the roles that make an agent's ceiling.

use serde_json::{Value, json};
use uuid::Uuid;

use super::call::Call;
use crate::governance::role_permissions;
use crate::host::{Host, Member};
use crate::http::{Reply, ok, plain, unknown_route};
use crate::permission::PROJECT_READ;
use crate::settings::{BoundRole, HostMemberRole};
use crate::world::{iso_time, parse_uuid};

const ASSIGNMENT_FILTERS: [&str; 7] =
    ["principal_type", "principal_id", "scope_type", "scope_id", "object_type", "object_id", "role_id"];

pub(super) fn me(host: &Host, call: Call<'_>) -> Reply {
    let (user, project) = (host.user(call.caller)?, host.state.project());
    let session = call.caller.session.and_then(|id| host.state.session(id));
    ok(&json!({
        "user_id": user.identity.id,
        "email": user.email(),
        "accounts": [{ "account_id": project.account_id, "slug": "local", "name": "Local", "role": account_role(user) }],
        "token_context": {
            "auth_type": "pat",
            "project_id": session.map(|_| project.id),
            "session_id": call.caller.session,
            "agent": session.and_then(|session| session.acting_agent.as_ref()),
        },
    }))
}

pub(super) fn access(host: &Host, call: Call<'_>, project: &str) -> Reply {
    call.enter_project(host, project, "project.members.read")?;
    let members = host.members.iter().map(|member| {
        let (project_role, effective_role) = project_roles(member);
        json!({
            "user_id": member.identity.id,
            "email": member.email(),
            "account_role": account_role(member),
            "project_role": project_role,
            "effective_project_role": effective_role,
            "has_implicit_access": member.settings.role == HostMemberRole::Owner,
            "joined_at": iso_time(member.identity.joined_at),
        })
    });
    ok(&json!({
        "project_id": host.state.project().id,
        "account_id": host.state.project().account_id,
        "can_manage": host.authorize(call.caller, "project.members.manage").is_ok(),
        "viewer_user_id": call.caller.user,
        "members": members.collect::<Value>(),
    }))
}

pub(super) fn project_identities(host: &Host, call: Call<'_>, project: &str) -> Reply {
    call.enter_project(host, project, PROJECT_READ)?;
    ok(&identities(host))
}

pub(super) fn iam(host: &Host, call: Call<'_>, account: &str, path: &[&str]) -> Reply {
    if parse_uuid(account) != Some(host.state.project().account_id) {
        return Err(plain(404, "There is no such account."));
    }
    host.authorize(call.caller, "policy.read")?;
    match path {
        ["agent-identities"] => ok(&identities(host)),
        ["assignments"] => {
            let is_wanted = |assignment: &Value| {
                let fits = |field: &str, wanted: &str| assignment.get(field).is_some_and(|value| value == wanted);
                ASSIGNMENT_FILTERS
                    .iter()
                    .all(|field| call.request.param(field).is_none_or(|wanted| fits(field, wanted)))
            };
            ok(&json!({ "assignments": assignments(host).filter(is_wanted).collect::<Value>() }))
        }
        ["roles"] => ok(&json!({ "roles": roles(host).map(|role| role.view(host)).collect::<Value>() })),
        ["roles", id, "permissions"] => {
            // The colon is the only character of a role's id that a client may have escaped.
            let id = id.replace("%3A", ":");
            let role = roles(host).find(|role| role.id == id).ok_or_else(|| plain(404, "There is no such role."))?;
            ok(&json!({ "role_id": role.id, "key": role.key, "actions": role_permissions(role.bound) }))
        }
        _ => Err(unknown_route()),
    }
}

/// The role that a person was given on the project, and the one that they have.
pub(super) fn project_roles(member: &Member) -> (Option<&'static str>, Option<&'static str>) {
    match member.settings.role {
        HostMemberRole::Owner => (None, Some("manager")),
        HostMemberRole::Manager => (Some("manager"), Some("manager")),
        HostMemberRole::Member => (Some("member"), Some("member")),
        HostMemberRole::None => (None, None),
    }
}

fn account_role(member: &Member) -> &'static str {
    if member.settings.role == HostMemberRole::Owner { "owner" } else { "member" }
}

fn service_account(host: &Host, agent: &str) -> Uuid {
    host.derived_id(&json!(["service_account", agent]))
}

fn identities(host: &Host) -> Value {
    let agents = host.governance.agent_names().into_iter().map(|agent| {
        let id = service_account(host, &agent);
        json!({ "service_account_id": id, "name": agent, "project_id": host.state.project().id, "agent_name": agent })
    });
    json!({ "agents": agents.collect::<Value>() })
}

struct Role<'a> {
    id: String,
    key: String,
    bound: &'a BoundRole,
}

impl<'a> Role<'a> {
    /// A list of permissions in the settings shows as a custom role made for that one agent.
    fn of(host: &Host, agent: &str, bound: &'a BoundRole) -> Self {
        let (id, key) = match bound {
            BoundRole::Manager => ("builtin:manager".to_owned(), "manager".to_owned()),
            BoundRole::Member => ("builtin:user".to_owned(), "member".to_owned()),
            BoundRole::Custom(_) => {
                let id = host.derived_id(&json!(["role", agent]));
                (id.to_string(), format!("ceiling_{}", id.simple()))
            }
        };
        Self { id, key, bound }
    }

    fn is_system(&self) -> bool {
        !matches!(self.bound, BoundRole::Custom(_))
    }

    fn view(&self, host: &Host) -> Value {
        json!({
            "role_id": self.id,
            "key": self.key,
            "name": self.key,
            "description": null,
            "resource_type": "project",
            "is_system": self.is_system(),
            "account_id": (!self.is_system()).then_some(host.state.project().account_id),
        })
    }
}

fn roles(host: &Host) -> impl Iterator<Item = Role<'_>> {
    static BUILT_IN: [BoundRole; 2] = [BoundRole::Manager, BoundRole::Member];
    let bound = host.governance.ceilings().iter().map(|(agent, bound)| Role::of(host, agent, bound));
    BUILT_IN.iter().map(|bound| Role::of(host, "", bound)).chain(bound.filter(|role| !role.is_system()))
}

fn assignments(host: &Host) -> impl Iterator<Item = Value> {
    let project = host.state.project();
    host.governance.ceilings().iter().map(|(agent, bound)| {
        let role = Role::of(host, agent, bound);
        // On Kortix, an assignment names a system role by an id that the list of roles does not have.
        let role_id = if role.is_system() { host.derived_id(&json!(role.id)).to_string() } else { role.id.clone() };
        json!({
            "assignment_id": host.derived_id(&json!(["assignment", agent])),
            "account_id": project.account_id,
            "principal_type": "service_account",
            "principal_id": service_account(host, agent),
            "role_id": role_id,
            "role_key": role.key,
            "role_is_system": role.is_system(),
            "scope_type": "project",
            "scope_id": project.id,
            "object_type": null,
            "object_id": null,
            "expires_at": null,
            "granted_by": null,
            "source": "manual",
            "created_at": iso_time(project.created_at),
            "updated_at": iso_time(project.created_at),
        })
    })
}
