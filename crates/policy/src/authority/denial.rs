//! Reading a refusal that Kortix sent, and finding the smallest edit that cures it.

use remit_manifest::{Agent, Change, Format, GrantKind, Project, catalog::Permission};
use remit_syntax::{Node, TextEdit, Value};

use super::{
    Authority, Ceiling, Standing, Verdict,
    connector::route::{Connectors, DISABLED, NOT_ASSIGNED, NOT_FOUND, POLICY_BLOCK, SET_MISSING, policy_sets},
    governance::Governance,
    permissions::GIT_READ,
    verdict::*,
};
use crate::InvalidQuery;

/// Each refusal that Remit models, and what it means.
const MEANINGS: &[(Refusal, &str)] = &[
    (OUT_OF_SCOPE, "The action concerns the account or another project"),
    (HUMAN_ONLY, "No agent may hold this permission"),
    (NOT_GRANTED, "The agent is not granted the permission"),
    (ABOVE_CEILING, "The role bound to the agent lacks the permission"),
    (ESCALATION, "The agent tried to grant something that it does not hold"),
    (ROLE_TOO_LOW, "The person's roles lack the permission"),
    (NOT_A_MEMBER, "The person has no role on the project"),
    (ACCOUNT_ROLE_TOO_LOW, "The person's account role lacks the permission"),
    (NOT_ACCESSIBLE, "The caller may not run that agent"),
    (NO_AGENT_ACCESS, "The person may run neither that agent nor any assigned one"),
    (NO_REPOSITORY, "A refusal with no code usually means that the session has no repository access"),
    (NOT_DECLARED, "The agent is not declared and enabled on the default branch"),
    (SELF_MERGE, "An ungoverned session may not merge its own change request"),
    (UNVERIFIED, "Kortix could not read both manifests"),
    (MANIFEST_INVALID, "The manifest of the change has errors"),
    (refusal("CR_BASE_NOT_SESSION_BASE", 400, "A person can open it."), "The session started from another branch"),
    (NOT_ASSIGNED, "The agent is not granted the connector"),
    (NOT_FOUND, "The connector is not declared"),
    (refusal("action_not_found", 404, "Check the tool's path."), "The connector has no such tool"),
    (DISABLED, "The connector is disabled"),
    (POLICY_BLOCK, "A rule blocks the call"),
    (SET_MISSING, "The agent names a policy set that the connector lacks"),
    (
        refusal("app_auth_required", 401, "The agent needs `project.app.read` and, if the App is restricted, `apps`."),
        "The App did not admit the caller",
    ),
];

/// Explains the JSON body of a refusal. `agent` is the one whose session was refused, if the body does not name it.
/// [`Verdict::fix`] is given only after the project, with that edit applied, has been seen to lift the refusal.
pub fn explain_denial(
    project: &Project,
    body: &Node,
    agent: Option<&str>,
    ceiling: Ceiling,
) -> Result<Verdict, InvalidQuery> {
    let text = |key| body.get(key)?.non_blank();
    let code = text("code").or(text("reason"));
    let is_forbidden = body.get("status").and_then(Node::as_number).is_none_or(|status| status == 403.0);
    if code.is_none() && !(is_forbidden && text("message").or(text("error")).is_some()) {
        let message = "This is not a refusal from Kortix: it has no `code` or `reason`, and is no 403.".into();
        return Err(InvalidQuery { code: "invalid-denial", message });
    }
    let Some(&(refusal, meaning)) = MEANINGS.iter().find(|(refusal, _)| refusal.code == code.unwrap_or_default())
    else {
        return Ok(Verdict::unknown(&format!("Remit does not model the refusal `{}`.", code.unwrap_or_default())));
    };
    let subject = text("connector").or(text("action"));
    let message = subject.map_or_else(|| format!("{meaning}."), |subject| format!("{meaning} (`{subject}`)."));
    let mut verdict = Verdict::refuse(refusal, message);
    verdict.action = text("action").map(String::from);
    verdict.agent = text("agent").or(agent).map(String::from);
    verdict.accessible_agents = body
        .get("accessible_agents")
        .map(|names| names.items().iter().filter_map(Node::as_str).map(String::from).collect());
    if refusal == NO_REPOSITORY {
        verdict.sure.doubt("Other checks may refuse without a code too.");
    }
    let cause = Cause { refusal, subject: subject.unwrap_or_default(), agent: text("agent").or(agent), ceiling };
    cause.trace(project, &mut verdict);
    Ok(verdict)
}

struct Cause<'a> {
    refusal: Refusal,
    /// The permission or the connector.
    subject: &'a str,
    agent: Option<&'a str>,
    ceiling: Ceiling,
}

impl Cause<'_> {
    fn authority<'a>(&'a self, project: &'a Project) -> Authority<'a> {
        Authority::new(project, self.agent.unwrap_or_default(), self.ceiling)
    }

    /// Whether this project would refuse in the same way. Nothing if its text cannot tell.
    fn persists(&self, project: &Project) -> Option<bool> {
        let authority = self.authority(project);
        let stops_with = |refusal| {
            let route = Connectors::of(&Governance::of(project)).route(authority.agent, self.subject);
            route.err().and_then(|stop| stop.refusal) == Some(refusal)
        };
        Some(match self.refusal {
            _ if authority.standing == Standing::Unknown => return None,
            DISABLED | NOT_FOUND => stops_with(self.refusal),
            _ if self.agent.is_none() => return None,
            NOT_GRANTED => authority.holds(Permission::spelled(self.subject)?.name()).code == Some(NOT_GRANTED.code),
            NOT_ASSIGNED => !authority.covers(GrantKind::Connectors, self.subject),
            SET_MISSING => authority.agent.is_none() || stops_with(SET_MISSING),
            NO_REPOSITORY => authority.agent.is_none() || !authority.repository().is_on,
            NOT_DECLARED => authority.agent.is_none(),
            _ => return None,
        })
    }

    fn trace(&self, project: &Project, verdict: &mut Verdict) {
        let authority = self.authority(project);
        if self.agent.is_some() || authority.standing == Standing::Unknown {
            verdict.sure.include(&authority.sure);
        } else if matches!(self.refusal, NOT_GRANTED | NOT_ASSIGNED | NO_REPOSITORY | NOT_DECLARED | SET_MISSING) {
            verdict.sure.note("Name the agent to be offered an edit.");
        }
        match self.persists(project) {
            None => return,
            Some(false) => {
                return verdict.sure.note("This text would not be refused so. Kortix reads the default branch's.");
            }
            Some(true) => {}
        }
        let Some((title, edit)) = self.cure(project, &authority) else { return };
        verdict.source = Some(project.locate(edit.span));
        let Some(cured) = edited(project, &edit).filter(|cured| self.persists(cured) == Some(false)) else { return };
        let next = match (self.refusal, Permission::spelled(self.subject)) {
            (NOT_GRANTED, Some(permission)) => Some(self.authority(&cured).check(permission.name())),
            _ => None,
        };
        let next_stop = Connectors::of(&Governance::of(&cured)).route(None, self.subject).err();
        match (next.filter(|next| !next.allowed), next_stop.filter(|_| self.refusal == NOT_ASSIGNED)) {
            (Some(next), _) if next.code.is_some() => {
                verdict.remedy = next.remedy;
                return verdict.sure.note(&next.message);
            }
            (Some(Verdict { message, .. }), _) | (_, Some(super::connector::route::Stop { message, .. })) => {
                verdict.sure.note(&format!("The edit is not enough. {message}"));
            }
            _ => {}
        }
        verdict.fix = Some(project.fix(Change::needs_review(title, vec![edit])));
    }

    fn cure(&self, project: &Project, authority: &Authority) -> Option<(String, TextEdit)> {
        let (fixer, subject, on) = (project.fixer(), self.subject, Node::made(Value::Bool(true)));
        if self.refusal == DISABLED {
            let (_, entry) = Connectors::of(&Governance::of(project)).entry(subject)?;
            return Some((format!("Enable `{subject}`"), fixer.set(entry, &["enabled"], &on)?));
        }
        // Through an anchor, an edit would reach other agents too.
        let agent = project.agent(authority.name).filter(|agent| !is_shared(project, &agent.block, &[]))?;
        let grant = |kind, name: &str| Some((format!("Grant `{name}`"), add_to_grant(project, agent, kind, name)?));
        match self.refusal {
            NOT_GRANTED => grant(GrantKind::Permissions, &spelling(agent, Permission::spelled(subject)?)),
            NOT_ASSIGNED => grant(GrantKind::Connectors, subject),
            NO_REPOSITORY if agent.format == Format::Current => {
                grant(GrantKind::Permissions, &spelling(agent, Permission::named(GIT_READ)?))
            }
            NO_REPOSITORY => Some(("Turn on repository access".into(), turn_on_repository(project, agent)?)),
            NOT_DECLARED => Some((format!("Enable `{}`", agent.name), fixer.set(&agent.block, &["enabled"], &on)?)),
            SET_MISSING if !is_shared(project, &agent.block, &["policy_sets"]) => {
                Some(("Use the connector's own rules".into(), fixer.remove(policy_sets(Some(agent))?, subject)?))
            }
            _ => None,
        }
    }
}

/// Whether a node on the way down `path` carries a YAML anchor.
fn is_shared(project: &Project, block: &Node, path: &[&str]) -> bool {
    let written = project.fixer().written(block).map(|(_, written)| written);
    let mut keys = path.iter();
    std::iter::successors(written, |node| node.get(keys.next()?)).any(|node| node.anchored)
}

/// A permission as this agent's author would write it.
pub(super) fn spelling(agent: &Agent, permission: Permission) -> String {
    let listed = agent.grant_value(GrantKind::Permissions).map(Node::items).unwrap_or_default();
    let is_old = |item: &Node| item.trimmed().is_some_and(|name| name.starts_with("project."));
    match agent.format == Format::Current && !listed.iter().any(is_old) {
        true => permission.workspace_name(),
        false => permission.name().into(),
    }
}

/// Adds one name to a grant of this agent alone.
pub(super) fn add_to_grant(project: &Project, agent: &Agent, kind: GrantKind, name: &str) -> Option<TextEdit> {
    let (fixer, item) = (project.fixer(), Node::string(name));
    let (_, block) = fixer.written(&agent.block)?;
    let is_old = kind == GrantKind::Permissions && block.get_set("kortix_cli").is_some();
    let key = if is_old { "kortix_cli" } else { kind.key(agent.format) };
    match block.get(key) {
        _ if is_shared(project, block, &[key]) || (is_old && block.has(kind.key(agent.format))) => None,
        Some(list) if list.is_list() => fixer.append(list, &item),
        _ => fixer.set(block, &[key], &Node::list(vec![item])),
    }
}

pub(super) fn turn_on_repository(project: &Project, agent: &Agent) -> Option<TextEdit> {
    let (block, on) = (&agent.block, Node::made(Value::Bool(true)));
    let (path, value): (&[&str], _) = match block.get("workspace") {
        Some(word) if word.as_str().is_some() => (&["workspace"], Node::string("branch")),
        None if agent.format == Format::V2 && block.has("repository_access") => (&["repository_access"], on),
        _ => (&["workspace", "project_repository"], on),
    };
    project.fixer().set(block, path, &value).filter(|_| !is_shared(project, block, path))
}

fn edited(project: &Project, edit: &TextEdit) -> Option<Project> {
    let file = project.files().by_id(edit.span.file)?;
    let mut edited = project.clone();
    edited.set(&file.path, Some(TextEdit::apply(file.text()?, std::slice::from_ref(edit))));
    Some(edited)
}
