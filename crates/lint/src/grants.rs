//! Advice on grants that do not do what they seem to.

use remit_manifest::{AgentEntry, Code, Documents, Finding, Severity};
use remit_model::{Agent, Grant, GrantKind, Name, Permission, Repository, Workspace};
use remit_policy::{
    authority::{
        Authority, Ceiling, PermissionSet,
        permissions::{APP_READ, GIT_READ, NEED_REPOSITORY},
    },
    quoted,
};

use crate::grant_edits::{add_to_grant, spelling, turn_on_repository};

/// A session that runs no declared agent has no limits of its own. New projects refuse such sessions.
const UNGOVERNED_SESSIONS: Code = Code("ungoverned-sessions");
/// A restricted App needs both `apps` and the permission, which also opens every App shared with the whole project.
const APPS_WITHOUT_PERMISSION: Code = Code("apps-without-permission");
/// File and Git permissions need repository access. Where that is unconfirmed, this is a hint.
const BLOCKED_PERMISSION: Code = Code("blocked-permission");

pub(crate) fn advise(workspace: &Workspace, findings: &mut Vec<Finding>) {
    let (documents, project) = (workspace.documents(), workspace.project());
    findings.extend(ungoverned_sessions(workspace));
    for agent in project.running() {
        let has_repository = matches!(agent.repository, Repository::Switch(switch) if switch.value);
        // Most agents have neither to be wrong about, and this runs on every keystroke.
        let may_be_wrong =
            !agent.grant(GrantKind::Apps).is_empty() || (!agent.permissions.is_empty() && !has_repository);
        if let Some(entry) = documents.agent(&agent.name).filter(|_| may_be_wrong) {
            let authority = Authority::new(project, &agent.name, Ceiling::Default);
            findings.extend(apps_without_permission(documents, &authority, entry, agent));
            findings.extend(blocked_permission(documents, &authority, entry, agent));
        }
    }
}

fn ungoverned_sessions(workspace: &Workspace) -> Option<Finding> {
    let (root, project) = (&workspace.documents().manifest().root, workspace.project());
    let is_lenient = project.conventions().drops_faulty_entries;
    let (path, message) = match root.get_set("agents") {
        // Having no agents or no default is an error of its own, as is an `agents` of the wrong type.
        _ if !is_lenient && !project.conventions().agents_are_optional => return None,
        Some(agents) if is_lenient && !agents.is_map() => return None,
        _ if project.is_ungoverned() && !project.has_built_in_agent() => (
            "agents",
            "With no agents declared, a session is refused or, in an older project, acts as whoever starts it, with every connector and secret. Declare an agent.",
        ),
        _ if is_lenient && project.default_agent().is_none() && root.get_set("default_agent").is_none() => (
            "default_agent",
            "With no `default_agent`, a session that names no agent is refused or, in an older project, acts as whoever starts it, with every connector and secret. Set `default_agent`.",
        ),
        _ => return None,
    };
    let key = root.entry("agents").or(root.entries().first());
    let span = key.map_or(root.span.with(0..0), |entry| entry.key_span);
    Some(Finding::new(Severity::Hint, UNGOVERNED_SESSIONS, path.into(), span, message.into()))
}

fn offer_permission(finding: &mut Finding, documents: &Documents, agent: &AgentEntry, name: &str) -> Option<()> {
    let name = spelling(agent, Permission::named(name)?);
    finding.fix(&format!("Grant `{name}`"), add_to_grant(documents, agent, GrantKind::Permissions, &name));
    Some(())
}

fn apps_without_permission(
    documents: &Documents,
    authority: &Authority,
    entry: &AgentEntry,
    agent: &Agent,
) -> Option<Finding> {
    // A newer spelling grants nothing in an older format, and does on today's Kortix.
    let is_named = |name: &Name| Permission::spelled(name).is_some_and(|permission| permission.name() == APP_READ);
    if agent.grant(GrantKind::Apps).is_empty()
        || authority.has_all
        || agent.grant(GrantKind::Permissions).names().iter().any(is_named)
    {
        return None;
    }
    let message = format!("`apps` opens nothing unless `{}` also has the permission `{APP_READ}`.", agent.name);
    let (path, span) = (format!("{}.apps", entry.path), agent.grant_span(GrantKind::Apps));
    let mut finding = Finding::new(Severity::Risk, APPS_WITHOUT_PERMISSION, path, span, message);
    offer_permission(&mut finding, documents, entry, APP_READ);
    Some(finding)
}

fn blocked_permission(
    documents: &Documents,
    authority: &Authority,
    entry: &AgentEntry,
    agent: &Agent,
) -> Option<Finding> {
    let (switch, blocked) = (authority.repository(), authority.granted.and(PermissionSet::of(NEED_REPOSITORY)));
    if switch.value || blocked.is_empty() || *agent.grant(GrantKind::Permissions) == Grant::All {
        return None;
    }
    let is_certain = authority.repository_doubt().is_none();
    let message = format!(
        "`{}` has no repository access, so Kortix {} it {}.",
        agent.name,
        if is_certain { "refuses" } else { "is likely to refuse" },
        quoted(&blocked.names())
    );
    let severity = if is_certain { Severity::Risk } else { Severity::Hint };
    let (path, span) =
        (format!("{}.kortix_permissions", entry.path), authority.entry_for(blocked.iter().next()?.name())?);
    let mut finding = Finding::new(severity, BLOCKED_PERMISSION, path, span, message);
    if agent.repository == Repository::ByPermission {
        offer_permission(finding.add("Access comes with `workspace.gitops.read`."), documents, entry, GIT_READ);
    } else {
        finding.add("Set `workspace.project_repository: true`, or drop what it cannot use.");
        finding.fix("Turn on repository access", turn_on_repository(documents, entry));
    }
    Some(finding)
}
