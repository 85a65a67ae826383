//! An agent grants only what it holds.

use remit_model::{Agent, Grant, GrantKind, Names, Opaque, Project, Runs, Span, Stop};
use remit_policy::{
    Sure,
    authority::{
        Authority, PermissionSet, SERVER_GRANTS, Verdict,
        permissions::{AGENT_WRITE, CONNECTOR_WRITE, GIT_READ},
        verdict::ESCALATION,
    },
};

use crate::Sides;

/// An agent as a merge sees it, which reads no file but the manifest. One that does not run is granted nothing.
fn granted<'a>(project: &'a Project, name: &str) -> Option<&'a Agent> {
    project.agent(name).filter(|agent| matches!(agent.runs, Runs::Yes | Runs::No(Stop::MissingPrompt, _)))
}

fn permissions(project: &Project, name: &str) -> PermissionSet {
    let catalog = project.conventions().catalog;
    granted(project, name).map_or(PermissionSet::NONE, |agent| PermissionSet::granted_to(agent, catalog))
}

/// The first thing that the change gives an agent and the writer lacks.
pub(super) fn first(writer: &Authority, [base, head]: Sides<&Project>, sure: &mut Sure) -> Option<Verdict> {
    let alphabetical: Names =
        head.agents().map(|agent| &*agent.name).filter(|name| granted(head, name).is_some()).collect();
    let gone = base.agents().map(|agent| &*agent.name).filter(|name| !alphabetical.contains(name));
    for name in alphabetical.iter().copied().chain(gone) {
        if let Some((what, action, span)) = excess(writer, [base, head], name, sure) {
            let message = format!("The change gives `{name}` {what}, which `{}` may not grant.", writer.name);
            return Some(Verdict::refuse(ESCALATION, message).about(action).at(head, span));
        }
        let [had, has] = [base, head].map(|side| permissions(side.today().unwrap_or(side), name));
        let is_listed = granted(head, name).is_some_and(|agent| *agent.grant(GrantKind::Permissions) != Grant::All);
        if is_listed
            && !has
                .without(had)
                .without(permissions(head, name))
                .without(writer.effective())
                .without(PermissionSet::of(&[GIT_READ]))
                .is_empty()
        {
            sure.doubt("The change adds a permission that only today's Kortix knows.");
        }
    }
    None
}

/// What is given, the permission that Kortix names, and where.
type Excess = (String, &'static str, Option<Span>);

fn excess(writer: &Authority, [base, head]: Sides<&Project>, name: &str, sure: &mut Sure) -> Option<Excess> {
    const NOTHING: &Grant = &Grant::NONE;
    let (before, after) = (granted(base, name), granted(head, name));
    let grants = |kind| [before, after].map(|agent| agent.map_or(NOTHING, |agent| agent.grant(kind)));
    let span = |kind| after.map(|agent| agent.grant_span(kind));
    let mut lacks = |action: &str| {
        let verdict = writer.holds(action);
        sure.include(&verdict.sure);
        !verdict.allowed
    };
    let added: Vec<_> = match grants(GrantKind::Permissions) {
        [Grant::All, _] => Vec::new(),
        [_, Grant::All] => PermissionSet::grantable(head.conventions().catalog)
            .iter()
            .map(|permission| (permission, span(GrantKind::Permissions)))
            .collect(),
        _ => {
            let (listed, had) = (after.iter().flat_map(|agent| &agent.permissions), permissions(base, name));
            listed
                .filter(|(permission, _)| !had.contains(*permission))
                .map(|(permission, span)| (*permission, Some(*span)))
                .collect()
        }
    };
    if let Some((permission, span)) = added.into_iter().find(|(permission, _)| lacks(permission.name())) {
        return Some((format!("`{}`", permission.name()), permission.name(), span));
    }
    for kind in SERVER_GRANTS {
        let ([had, has], key) = (grants(kind), head.conventions().key_of(kind));
        let added = has.beyond(kind, had).beyond(kind, writer.grant(kind));
        match added.names().first() {
            Some(name) => return Some((format!("`{name}` in `{key}`"), AGENT_WRITE, Some(name.span))),
            None if added.is_empty() => {}
            None => return Some((format!("all `{key}`"), AGENT_WRITE, span(kind))),
        }
    }
    let [had, has] =
        [before, after].map(|agent| agent.map_or(Opaque::default(), |agent| agent.policy_sets.written.clone()));
    (had != has && lacks(CONNECTOR_WRITE))
        .then(|| ("other `policy_sets`".into(), CONNECTOR_WRITE, after.and_then(|agent| agent.policy_sets.span)))
}
