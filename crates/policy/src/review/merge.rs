//! Whether a change request may merge: the permissions that it needs, and Kortix's checks in their order.

use remit_manifest::{Format, ManifestState, Project};
use remit_syntax::Node;

use super::{by_slug, differing, escalation, is_blank};
use crate::{
    Sure,
    authority::{
        Caller, Standing, Verdict,
        governance::{Governance, schema_errors},
        permissions::*,
        quoted,
        verdict::{MANIFEST_INVALID, NOT_GRANTED, SELF_MERGE, UNVERIFIED},
    },
};

fn is_readable(project: &Project) -> bool {
    matches!(project.manifest().state, ManifestState::Complete | ManifestState::Missing)
}

/// Whether the change is judged by the current format's rules. A blank or broken side says little of its format.
fn is_current(base: &Project, head: &Project) -> bool {
    let telling = |project: &Project| (is_readable(project) && !is_blank(project)).then(|| project.format());
    match [telling(base), telling(head)] {
        [None, None] => base.format() == Format::Current && head.format() == Format::Current,
        formats => formats.contains(&Some(Format::Current)),
    }
}

/// The permissions that merging needs besides `project.gitops.merge`, in the order that Kortix asks for them. If a
/// manifest cannot be read, all that it could need.
pub fn required_permissions(base: &Project, head: &Project) -> Vec<&'static str> {
    required(base, head, is_current(base, head))
}

fn required(base: &Project, head: &Project, is_current: bool) -> Vec<&'static str> {
    let mut required = governing(is_current).to_vec();
    if !is_readable(base) || !is_readable(head) {
        return required;
    }
    let (base, head) = (&base.manifest().root, &head.manifest().root);
    let mut needed = Vec::new();
    for section in differing(Some(base), Some(head), &[]) {
        let entries = || differing(section.before, section.after, &[]);
        match section.key {
            "triggers" => {
                let [before, after] =
                    [base, head].map(|root| by_slug(&mut root.items_of("triggers").iter().enumerate()));
                needed.extend(differing(Some(&before), Some(&after), &[]).iter().map(|trigger| match trigger.before {
                    None => TRIGGER_CREATE,
                    Some(_) if trigger.after.is_some() => TRIGGER_UPDATE,
                    Some(_) => TRIGGER_DELETE,
                }));
            }
            "agents" | "default_agent" => needed.push(AGENT_WRITE),
            _ if !is_current => {}
            key => needed.push(guard_of(key)),
        }
        let changes_sets = |before: Option<&Node>, after: Option<&Node>| {
            differing(before, after, &[]).iter().any(|field| field.key == "policy_sets")
        };
        match section.key {
            "agents" if entries().iter().any(|agent| changes_sets(agent.before, agent.after)) => {
                needed.push(CONNECTOR_WRITE);
            }
            "skills" if is_current && entries().iter().any(|skill| skill.after.is_none()) => needed.push(AGENT_WRITE),
            _ => {}
        }
    }
    required.retain(|permission| needed.contains(permission));
    required
}

/// The permission that guards a top-level key in the current format.
fn guard_of(key: &str) -> &'static str {
    match key {
        "builtin_agents" | "tools" | "extensions" | "evals" => AGENT_WRITE,
        "trigger_session_readers" => TRIGGER_UPDATE,
        "connectors" | "policies" | "policy" | "approvals" => CONNECTOR_WRITE,
        "apps" => "project.app.write",
        "skills" => SKILL_WRITE,
        "commands" => "project.command.write",
        "sandbox" | "sandboxes" => "project.sandbox.write",
        "env" => "project.secret.write",
        _ => "project.settings.write",
    }
}

/// Whether `actor` may merge an open change request that has no conflict. A session is taken to have opened it.
pub fn merge_verdict(base: &Project, head: &Project, actor: Caller) -> Verdict {
    let mut sure = Sure::default();
    let verdict = first_refusal(base, head, actor, &mut sure);
    let verdict = verdict.unwrap_or_else(|| {
        let mut stricter = required(base, head, true);
        stricter.retain(|permission| !actor.check(permission).allowed);
        if !stricter.is_empty() {
            sure.note(&format!("Today's Kortix is stricter, and would also ask for {}.", quoted(&stricter)));
        }
        if let Some(finding) = head.manifest_findings().iter().find(|finding| finding.code.0 == "checker-disagrees") {
            sure.doubt(&format!("Kortix documents what `{}` has, but its checker may refuse it.", finding.path));
        }
        if Governance::of(head).is_ungoverned() && !Governance::of(base).is_ungoverned() {
            sure.note("Kortix does not count it as a grant, but the change lifts the limits on every agent.");
        }
        Verdict::allow("Everything that the merge needs is held.".into())
    });
    verdict.resting_on(&sure)
}

fn first_refusal(base: &Project, head: &Project, actor: Caller, sure: &mut Sure) -> Option<Verdict> {
    let session = if let Caller::Session { agent, .. } = actor { Some(agent) } else { None };
    let import_fails = |project: &Project| project.manifest().state == ManifestState::ImportsFailed;
    let unverified = || Verdict::refuse(UNVERIFIED, "An import cannot be resolved.".into()).about(GIT_MERGE);
    if let Some(agent) = session.filter(|agent| agent.standing == Standing::Unknown) {
        let verdict = match agent.project.manifest().state {
            ManifestState::Unparsable => Verdict::refuse(NOT_GRANTED, agent.unknown().message).about(GIT_MERGE),
            ManifestState::ImportsFailed => unverified(),
            _ => agent.unknown(),
        };
        return Some(verdict.resting_on(&agent.sure));
    }
    if let Some(refusal) = lacking(actor, &[READ, GIT_MERGE], sure) {
        return Some(refusal);
    }
    if session.is_some_and(|agent| agent.standing == Standing::Ungoverned) {
        let verdict = Verdict::refuse(SELF_MERGE, "An ungoverned session may not merge its own change request.".into());
        return Some(verdict.doubting("It may merge one that it did not open, as the person who started it could."));
    }
    if session.is_some() && (import_fails(base) || import_fails(head)) {
        return Some(unverified());
    }
    for side in [base, head] {
        match (side.manifest().state, Governance::of(side).unreadable()) {
            (ManifestState::Missing | ManifestState::Unparsable, _) | (_, None) => {}
            (ManifestState::ImportsFailed, Some(_)) if import_fails(head) => return invalid(head),
            (ManifestState::ImportsFailed, Some(reason)) => sure.doubt(reason),
            (_, Some(reason)) => return Some(Verdict::unknown(reason)),
        }
    }
    let writer = session.filter(|agent| agent.standing == Standing::Governed);
    lacking(actor, &required_permissions(base, head), sure)
        .or_else(|| escalation::first(writer?, base, head, sure))
        .or_else(|| invalid(head))
}

fn lacking(actor: Caller, permissions: &[&str], sure: &mut Sure) -> Option<Verdict> {
    for permission in permissions {
        let verdict = actor.check(permission);
        if !verdict.allowed {
            return Some(verdict);
        }
        sure.include(&verdict.sure);
    }
    None
}

fn invalid(head: &Project) -> Option<Verdict> {
    let error = schema_errors(head).next().filter(|_| !is_blank(head))?;
    let message = format!("The manifest has an error at `{}`. {}", error.path, error.message);
    Some(Verdict::refuse(MANIFEST_INVALID, message).at(head, Some(error.span)))
}
