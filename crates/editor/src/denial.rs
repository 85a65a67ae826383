//! Reading a refusal that Kortix sent, and finding the smallest edit that cures it.

use remit_lint::grant_edits::{add_to_grant, is_shared, spelling, turn_on_repository};
use remit_manifest::Change;
use remit_model::{GrantKind, Permission, Project, Repository, Workspace};
use remit_policy::{
    InvalidQuery,
    authority::{
        Authority, Ceiling, Standing,
        connector::route::{DISABLED, NOT_ASSIGNED, NOT_FOUND, POLICY_BLOCK, Route, SET_MISSING, Stop, loaded},
        permissions::GIT_READ,
        verdict::*,
    },
};
use remit_syntax::{Node, TextEdit, Value};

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
    (SELF_MERGE, "A session with no declared agent may not merge its own change request"),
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
    workspace: &Workspace,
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
    cause.trace(workspace, &mut verdict);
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
            let route = Route::of(project, authority.agent, self.subject);
            route.err().and_then(|stop| stop.refusal) == Some(refusal)
        };
        Some(match self.refusal {
            _ if authority.standing == Standing::Unknown => return None,
            DISABLED | NOT_FOUND => stops_with(self.refusal),
            _ if self.agent.is_none() => return None,
            NOT_GRANTED => authority.holds(Permission::spelled(self.subject)?.name()).code == Some(NOT_GRANTED.code),
            NOT_ASSIGNED => !authority.covers(GrantKind::Connectors, self.subject),
            SET_MISSING => authority.agent.is_none() || stops_with(SET_MISSING),
            NO_REPOSITORY => authority.agent.is_none() || !authority.repository().value,
            NOT_DECLARED => authority.agent.is_none(),
            _ => return None,
        })
    }

    fn trace(&self, workspace: &Workspace, verdict: &mut Verdict) {
        let project = workspace.project();
        let authority = self.authority(project);
        if self.agent.is_some() || authority.standing == Standing::Unknown {
            verdict.sure.include(&authority.sure);
        } else if matches!(self.refusal, NOT_GRANTED | NOT_ASSIGNED | NO_REPOSITORY | NOT_DECLARED | SET_MISSING) {
            verdict.sure.note("Name the agent to be offered an edit.");
        }
        match self.persists(project) {
            None => return,
            Some(false) => {
                return verdict
                    .sure
                    .note("These files would not cause this refusal. Kortix reads those on the default branch.");
            }
            Some(true) => {}
        }
        let Some((title, edit)) = self.cure(workspace, &authority) else { return };
        verdict.source = Some(project.locate(edit.span));
        let Some(cured) = edited(workspace, &edit).filter(|cured| self.persists(cured.project()) == Some(false)) else {
            return;
        };
        let next = match (self.refusal, Permission::spelled(self.subject)) {
            (NOT_GRANTED, Some(permission)) => Some(self.authority(cured.project()).check(permission.name())),
            _ => None,
        };
        let next_stop = Route::of(cured.project(), None, self.subject).err();
        match (next.filter(|next| !next.allowed), next_stop.filter(|_| self.refusal == NOT_ASSIGNED)) {
            (Some(next), _) if next.code.is_some() => {
                verdict.remedy = next.remedy;
                return verdict.sure.note(&next.message);
            }
            (Some(Verdict { message, .. }), _) | (_, Some(Stop { message, .. })) => {
                verdict.sure.note(&format!("The edit is not enough. {message}"));
            }
            _ => {}
        }
        verdict.fix = Some(workspace.documents().fix(Change::needs_review(title, vec![edit])));
    }

    fn cure(&self, workspace: &Workspace, authority: &Authority) -> Option<(String, TextEdit)> {
        let (documents, project) = (workspace.documents(), workspace.project());
        let (fixer, subject, on) = (documents.fixer(), self.subject, Node::made(Value::Bool(true)));
        if self.refusal == DISABLED {
            let span = loaded(project, subject)?.slug.span;
            let entry = documents.manifest().root.items_of("connectors").iter().find(|entry| entry.span == span)?;
            return Some((format!("Enable `{subject}`"), fixer.set(entry, &["enabled"], &on)?));
        }
        // Through an anchor, an edit would reach other agents too.
        let agent = documents.agent(authority.name).filter(|agent| !is_shared(documents, &agent.block, &[]))?;
        let grant = |kind, name: &str| Some((format!("Grant `{name}`"), add_to_grant(documents, agent, kind, name)?));
        match self.refusal {
            NOT_GRANTED => grant(GrantKind::Permissions, &spelling(agent, Permission::spelled(subject)?)),
            NOT_ASSIGNED => grant(GrantKind::Connectors, subject),
            NO_REPOSITORY if project.agent(authority.name)?.repository == Repository::ByPermission => {
                grant(GrantKind::Permissions, &spelling(agent, Permission::named(GIT_READ)?))
            }
            NO_REPOSITORY => Some(("Turn on repository access".into(), turn_on_repository(documents, agent)?)),
            NOT_DECLARED => Some((format!("Enable `{}`", agent.name), fixer.set(&agent.block, &["enabled"], &on)?)),
            SET_MISSING if !is_shared(documents, &agent.block, &["policy_sets"]) => {
                Some(("Use the connector's own rules".into(), fixer.remove(agent.block.get("policy_sets")?, subject)?))
            }
            _ => None,
        }
    }
}

fn edited(workspace: &Workspace, edit: &TextEdit) -> Option<Workspace> {
    let file = workspace.documents().files().by_id(edit.span.file)?;
    let mut edited = workspace.clone();
    edited.documents_mut().set(&file.path, Some(TextEdit::apply(file.text()?, std::slice::from_ref(edit))));
    Some(edited)
}
