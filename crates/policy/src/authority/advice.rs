//! Advice on grants that do not do what they seem to.

use remit_manifest::{Agent, Code, Finding, Format, Grant, GrantKind, Project, Severity, catalog::Permission};

use super::{
    Authority, Ceiling, PermissionSet,
    denial::{add_to_grant, spelling, turn_on_repository},
    governance::Governance,
    permissions::{APP_READ, GIT_READ, NEED_REPOSITORY},
    quoted, rule_advice,
};

const UNGOVERNED_SESSIONS: Code = Code("ungoverned-sessions");
const APPS_WITHOUT_PERMISSION: Code = Code("apps-without-permission");
const BLOCKED_PERMISSION: Code = Code("blocked-permission");

pub(crate) fn advise(project: &Project, findings: &mut Vec<Finding>) {
    let governance = Governance::of(project);
    if governance.unreadable().is_some() {
        return;
    }
    findings.extend(ungoverned_sessions(&governance));
    for agent in governance.running() {
        let has = |kind| agent.grant_value(kind).is_some();
        // Most agents have neither to be wrong about, and this runs on every keystroke.
        if has(GrantKind::Apps) || (has(GrantKind::Permissions) && !agent.repository_switch().is_on) {
            let authority = Authority::within(&governance, &agent.name, Ceiling::Default);
            findings.extend(apps_without_permission(&authority, agent));
            findings.extend(blocked_permission(&authority, agent));
        }
    }
    rule_advice::advise(&governance, findings);
}

fn ungoverned_sessions(governance: &Governance) -> Option<Finding> {
    let root = governance.root;
    let (path, message) = match governance.format {
        Format::V2 | Format::V3 => return None,
        // An `agents` of the wrong type has its own error.
        Format::Current if root.get_set("agents").is_some_and(|agents| !agents.is_map()) => return None,
        _ if governance.is_ungoverned() && !governance.has_built_in_agent() => (
            "agents",
            "No agents are declared, so a session acts as the person who starts it, with every connector and secret; \
             or, in a project that requires declared agents, does not start. Declare an agent to set limits.",
        ),
        Format::Current if governance.default_agent().is_none() && root.get_set("default_agent").is_none() => (
            "default_agent",
            "With no `default_agent`, a session that names no agent is refused or, in an older project, acts as the \
             person who starts it, with every connector and secret. Set `default_agent`.",
        ),
        _ => return None,
    };
    let key = root.entry("agents").or(root.entries().first());
    let span = key.map_or(root.span.with(0..0), |entry| entry.key_span);
    Some(Finding::new(Severity::Hint, UNGOVERNED_SESSIONS, path.into(), span, message.into()))
}

fn offer_permission(finding: &mut Finding, project: &Project, agent: &Agent, name: &str) -> Option<()> {
    let name = spelling(agent, Permission::named(name)?);
    finding.fix(&format!("Grant `{name}`"), add_to_grant(project, agent, GrantKind::Permissions, &name));
    Some(())
}

fn apps_without_permission(authority: &Authority, agent: &Agent) -> Option<Finding> {
    if agent.grant(GrantKind::Apps).is_empty() || authority.granted.or(authority.later).has(APP_READ) {
        return None;
    }
    let message = format!("`apps` opens nothing unless `{}` also has the permission `{APP_READ}`.", agent.name);
    let (path, span) = (format!("{}.apps", agent.path), agent.grant_value(GrantKind::Apps)?.span);
    let mut finding = Finding::new(Severity::Risk, APPS_WITHOUT_PERMISSION, path, span, message);
    offer_permission(&mut finding, authority.project, agent, APP_READ);
    Some(finding)
}

fn blocked_permission(authority: &Authority, agent: &Agent) -> Option<Finding> {
    let (switch, blocked) = (authority.repository(), authority.granted.and(PermissionSet::of(NEED_REPOSITORY)));
    if switch.is_on || blocked.is_empty() || agent.grant(GrantKind::Permissions) == Grant::All {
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
        (format!("{}.kortix_permissions", agent.path), authority.entry_for(blocked.iter().next()?.name())?);
    let mut finding = Finding::new(severity, BLOCKED_PERMISSION, path, span, message);
    if agent.format == Format::Current {
        offer_permission(finding.add("Access comes with `workspace.gitops.read`."), authority.project, agent, GIT_READ);
    } else {
        finding.add("Set `workspace.project_repository: true`, or drop what it cannot use.");
        finding.fix("Turn on repository access", turn_on_repository(authority.project, agent));
    }
    Some(finding)
}
