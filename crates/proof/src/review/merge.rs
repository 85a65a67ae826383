//! Whether a change request may merge: the permissions that it needs, and Kortix's checks in their order.
//!
//! Kortix asks for permissions by what differs as it is written, whatever it means, so this compares documents.

use remit_model::{ManifestState, Project, Workspace};
use remit_policy::{
    Sure,
    authority::{
        Authority, Caller, Standing, Verdict,
        permissions::*,
        verdict::{MANIFEST_INVALID, NOT_GRANTED, SELF_MERGE, UNVERIFIED},
    },
    quoted,
};
use remit_syntax::{Entry, Map, Node};

use super::escalation;

/// A key of either of two maps whose values differ, and the two values. Null counts as absent.
struct Differing<'a> {
    key: &'a str,
    before: Option<&'a Node>,
    after: Option<&'a Node>,
}

fn differing<'a>(base: Option<&'a Node>, head: Option<&'a Node>) -> Vec<Differing<'a>> {
    let entries = |map: Option<&'a Node>| map.map(Node::entries).unwrap_or_default();
    let dropped = entries(base).iter().filter(|entry| !head.is_some_and(|head| head.has(&entry.key)));
    let pairs = entries(head).iter().chain(dropped).map(|Entry { key, .. }| Differing {
        key,
        before: base.and_then(|map| map.get_set(key)),
        after: head.and_then(|map| map.get_set(key)),
    });
    pairs
        .filter(|pair| {
            pair.before.zip(pair.after).map_or(pair.before.or(pair.after).is_some(), |(a, b)| !a.same_value(b))
        })
        .collect()
}

/// A list of entries as a map by their slugs. One with no slug goes by its position, and a repeat by both.
fn by_slug(entries: &[Node]) -> Node {
    let mut map = Map::default();
    for (at, entry) in entries.iter().enumerate() {
        let key = match entry.get("slug").and_then(Node::as_str) {
            Some(slug) if map.entry(slug).is_none() => slug.into(),
            slug => format!("{}[{at}]", slug.unwrap_or_default()),
        };
        map.insert(Entry::made(&key, entry.clone()));
    }
    Node::map(map)
}

fn is_readable(project: &Project) -> bool {
    matches!(project.state(), ManifestState::Complete | ManifestState::Missing)
}

/// Whether each section that changes needs its permission. A blank or broken side says little of its format.
fn guards_every_section(base: &Project, head: &Project) -> bool {
    let guards = |project: &Project| project.conventions().guards_every_section;
    let telling = |project: &Project| (is_readable(project) && !project.is_blank()).then(|| guards(project));
    match [telling(base), telling(head)] {
        [None, None] => guards(base) && guards(head),
        sides => sides.contains(&Some(true)),
    }
}

/// The permissions that merging needs besides `project.gitops.merge`, in the order that Kortix asks for them. If a
/// manifest cannot be read, all that it could need.
pub fn required_permissions(base: &Workspace, head: &Workspace) -> Vec<&'static str> {
    required(base, head, guards_every_section(base.project(), head.project()))
}

fn required(base: &Workspace, head: &Workspace, guards_every_section: bool) -> Vec<&'static str> {
    let mut required = governing(guards_every_section).to_vec();
    if !is_readable(base.project()) || !is_readable(head.project()) {
        return required;
    }
    let (base, head) = (&base.documents().manifest().root, &head.documents().manifest().root);
    let mut needed = Vec::new();
    for section in differing(Some(base), Some(head)) {
        let entries = || differing(section.before, section.after);
        match section.key {
            "triggers" => {
                let [before, after] = [base, head].map(|root| by_slug(root.items_of("triggers")));
                needed.extend(differing(Some(&before), Some(&after)).iter().map(|trigger| match trigger.before {
                    None => TRIGGER_CREATE,
                    Some(_) if trigger.after.is_some() => TRIGGER_UPDATE,
                    Some(_) => TRIGGER_DELETE,
                }));
            }
            "agents" | "default_agent" => needed.push(AGENT_WRITE),
            _ if !guards_every_section => {}
            key => needed.push(guard_of(key)),
        }
        let changes_sets = |before: Option<&Node>, after: Option<&Node>| {
            differing(before, after).iter().any(|field| field.key == "policy_sets")
        };
        match section.key {
            "agents" if entries().iter().any(|agent| changes_sets(agent.before, agent.after)) => {
                needed.push(CONNECTOR_WRITE);
            }
            "skills" if guards_every_section && entries().iter().any(|skill| skill.after.is_none()) => {
                needed.push(AGENT_WRITE)
            }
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
pub fn merge_verdict(base: &Workspace, head: &Workspace, actor: Caller) -> Verdict {
    let mut sure = Sure::default();
    let verdict = first_refusal(base.project(), head.project(), actor, &required_permissions(base, head), &mut sure);
    let verdict = verdict.unwrap_or_else(|| {
        let mut stricter = required(base, head, true);
        stricter.retain(|permission| !actor.check(permission).allowed);
        if !stricter.is_empty() {
            sure.note(&format!("Today's Kortix is stricter, and would also ask for {}.", quoted(&stricter)));
        }
        if let Some(finding) = head.project().disputed() {
            sure.doubt(&format!("Kortix documents what `{}` has, but its checker may refuse it.", finding.path));
        }
        if head.project().is_ungoverned() && !base.project().is_ungoverned() {
            sure.note("Kortix does not check this, but the change lifts the limits on every agent.");
        }
        Verdict::allow("Nothing stands in the way of the merge.".into())
    });
    verdict.resting_on(&sure)
}

/// The refusal, if any, of a change that `writer` saves without a merge: a governed agent grants only what it holds.
pub fn escalation_verdict(writer: &Authority, base: &Project, head: &Project) -> Option<Verdict> {
    let writer = Some(writer).filter(|writer| writer.standing == Standing::Governed)?;
    escalation::first(writer, [base, head], &mut Sure::default())
}

fn first_refusal(base: &Project, head: &Project, actor: Caller, required: &[&str], sure: &mut Sure) -> Option<Verdict> {
    let session = if let Caller::Session { agent, .. } = actor { Some(agent) } else { None };
    let import_fails = |project: &Project| project.state() == ManifestState::ImportsFailed;
    let unverified = || Verdict::refuse(UNVERIFIED, "An import cannot be resolved.".into()).about(GIT_MERGE);
    if let Some(agent) = session.filter(|agent| agent.standing == Standing::Unknown) {
        let verdict = match agent.project.state() {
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
        let verdict = Verdict::refuse(
            SELF_MERGE,
            "A session with no declared agent may not merge its own change request.".into(),
        );
        return Some(verdict.doubting("It may merge one that it did not open, as the person who started it could."));
    }
    if session.is_some() && (import_fails(base) || import_fails(head)) {
        return Some(unverified());
    }
    for side in [base, head] {
        match (side.state(), side.unreadable()) {
            (ManifestState::Missing | ManifestState::Unparsable, _) | (_, None) => {}
            (ManifestState::ImportsFailed, Some(_)) if import_fails(head) => return invalid(head),
            (ManifestState::ImportsFailed, Some(reason)) => sure.doubt(reason),
            (_, Some(reason)) => return Some(Verdict::unknown(reason)),
        }
    }
    let writer = session.filter(|agent| agent.standing == Standing::Governed);
    lacking(actor, required, sure).or_else(|| escalation::first(writer?, [base, head], sure)).or_else(|| invalid(head))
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
    let error = head.schema_error().filter(|_| !head.is_blank())?;
    let message = match head.state() {
        ManifestState::Unparsable => ["The manifest cannot be read. ", &error.message].concat(),
        _ => format!("The manifest has an error at `{}`. {}", error.path, error.message),
    };
    Some(Verdict::refuse(MANIFEST_INVALID, message).at(head, Some(error.span)))
}
