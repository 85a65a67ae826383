//! An agent grants only what it holds.

use remit_manifest::{Agent, Grant, GrantKind, Project, suggest::Names};
use remit_syntax::Span;

use super::differing;
use crate::{
    Sure,
    authority::{
        Authority, Ceiling, PermissionSet, Verdict,
        access::{SERVER_GRANTS, beyond},
        connector::route::policy_sets,
        governance::Governance,
        permissions::{AGENT_WRITE, CONNECTOR_WRITE, granted_by},
        verdict::ESCALATION,
    },
};

/// The first thing that the change gives an agent and the writer lacks.
pub(super) fn first(writer: &Authority, base: &Project, head: &Project, sure: &mut Sure) -> Option<Verdict> {
    let (base, head) = (Governance::of_manifest_alone(base), Governance::of_manifest_alone(head));
    let names = |side: &Governance<'_>| -> Vec<_> { side.running().iter().map(|agent| agent.name.clone()).collect() };
    let (base_names, head_names) = (names(&base), names(&head));
    let alphabetical: Names = head_names.iter().map(|name| &**name).collect();
    let gone = base_names.iter().map(|name| &**name).filter(|name| !alphabetical.contains(name));
    for name in alphabetical.iter().copied().chain(gone) {
        let [before, after] = [&base, &head].map(|side| Authority::within(side, name, Ceiling::Default));
        if let Some((what, action, span)) = excess(writer, &before, &after, sure) {
            let message = format!("The change gives `{name}` {what}, which `{}` may not grant.", writer.name);
            return Some(Verdict::refuse(ESCALATION, message).about(action).at(head.project, span));
        }
    }
    None
}

/// What is given, the permission that Kortix names, and where.
type Excess = (String, &'static str, Option<Span>);

fn excess(writer: &Authority, before: &Authority, after: &Authority, sure: &mut Sure) -> Option<Excess> {
    let mut lacks = |action: &str| {
        let verdict = writer.holds(action);
        sure.include(&verdict.sure);
        !verdict.allowed
    };
    let added = match grant(GrantKind::Permissions, after.agent) {
        _ if before.has_all => Vec::new(),
        Grant::All => PermissionSet::grantable(after.format).iter().collect(),
        Grant::Names(names) => {
            let listed = names.iter().flat_map(|name| granted_by(name.text, after.format));
            listed.filter(|&permission| !before.granted.contains(permission)).collect()
        }
    };
    if let Some(action) = added.iter().map(|permission| permission.name()).find(|action| lacks(action)) {
        return Some((format!("`{action}`"), action, after.entry_for(action)));
    }
    for kind in SERVER_GRANTS {
        let added = beyond(kind, &grant(kind, after.agent), &grant(kind, before.agent));
        let key = kind.key(after.format);
        match beyond(kind, &added, &writer.grant(kind)) {
            Grant::All => return Some((format!("all `{key}`"), AGENT_WRITE, after.grant_span(kind))),
            Grant::Names(names) => {
                if let Some(name) = names.first() {
                    return Some((format!("`{}` in `{key}`", name.text), AGENT_WRITE, Some(name.span)));
                }
            }
        }
    }
    let sets = policy_sets(after.agent);
    if !differing(policy_sets(before.agent), sets, &[]).is_empty() && lacks(CONNECTOR_WRITE) {
        return Some(("other `policy_sets`".into(), CONNECTOR_WRITE, sets.map(|sets| sets.span)));
    }
    if !before.has_all && !after.later.without(before.later.or(before.granted)).is_empty() {
        sure.doubt("The change adds a newer permission name, which only today's Kortix counts as a grant.");
    }
    None
}

/// An agent that does not run is granted nothing, and that goes for the sessions of an ungoverned side too.
fn grant(kind: GrantKind, agent: Option<&Agent>) -> Grant<'_> {
    agent.map_or(Grant::read(None), |agent| agent.grant(kind))
}
