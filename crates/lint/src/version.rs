//! `versioned-format`: today's Kortix converts an older project before it runs it, and its agents' access can move.
//!
//! This runs on every keystroke, so it only sets the two readings' grants side by side. The search is the migration's.

use remit_manifest::{Code, Finding, Part, Severity};
use remit_model::{Action, Agent, Grant, GrantKind, Names, Project, Repository, Span, ToolRules, Workspace};
use remit_policy::{
    authority::{PermissionSet, permissions::GIT_READ},
    quoted,
};

/// A converted agent may get more than its files say, and then this is a risk. `--fix` never applies the migration.
const VERSIONED_FORMAT: Code = Code("versioned-format");

/// How many agents the message names, and how many places of each kind the finding points at.
const MOST_NAMED: usize = 3;
const MOST_PLACES: usize = 8;

/// Whether an agent's rule for `tool` has this action anywhere.
fn has_rule(agent: &Agent, tool: &str, action: Action) -> bool {
    let Ok(ToolRules::Keys(keys)) = &agent.behavior.rules else { return false };
    keys.iter().any(|key| *key.name == *tool && key.actions.contains(&action))
}

/// What today's Kortix gives an agent beyond what its files say, in words that follow "gets".
fn gains(declared: Option<&Agent>, today: &Agent, project: &Project) -> Vec<&'static str> {
    let becomes_all =
        |kind| *today.grant(kind) == Grant::All && declared.is_none_or(|old| *old.grant(kind) != Grant::All);
    let mut gains = vec![
        (becomes_all(GrantKind::Permissions), "every Kortix permission"),
        (becomes_all(GrantKind::Connectors) && !project.is_ungoverned(), "every connector"),
    ];
    if declared.is_none() && !gains.iter().any(|(applies, _)| *applies) {
        return vec!["to run, though it is not declared"];
    }
    if let Some(old) = declared {
        let is_turned_off =
            matches!(old.repository, Repository::Switch(switch) if !switch.value && switch.span.is_some());
        let has_subagents = !today.grant(GrantKind::Subagents).is_empty() && project.agents().len() > 1;
        gains.extend([
            (
                is_turned_off && PermissionSet::granted_to(today, project.conventions().catalog).has(GIT_READ),
                "repository access",
            ),
            (becomes_all(GrantKind::Skills) && has_rule(old, "skill", Action::Deny), "the skills that its rules deny"),
            (
                *old.grant(GrantKind::Subagents) == Grant::Open && has_subagents && has_rule(old, "task", Action::Ask),
                "its subagents without asking",
            ),
        ]);
    }
    gains.into_iter().filter(|(applies, _)| *applies).map(|(_, gain)| gain).collect()
}

/// `findings` are Kortix's own. The fix is the migration, which the layer above adds.
pub(crate) fn finding(workspace: &Workspace, findings: &[Finding]) -> Option<Finding> {
    let (documents, project) = (workspace.documents(), workspace.project());
    let version = documents.manifest().root.get("kortix_version")?;
    if !matches!(version.as_integer(), Some(1.0 | 2.0 | 3.0)) || !documents.manifest().is_checkable() {
        return None;
    }
    let today = project.today()?;
    let gainers = today.running().filter_map(|agent| {
        let gains = gains(project.agent(&agent.name), agent, project);
        (!gains.is_empty()).then(|| (agent.name.span, format!("`{}` gets {}", agent.name, gains.join(" and "))))
    });
    let gainers: Vec<(Span, String)> = gainers.collect();
    let named: Vec<&str> = gainers.iter().take(MOST_NAMED).map(|(_, gain)| gain.as_str()).collect();
    let (severity, outcome) = match gainers.len() - named.len() {
        _ if named.is_empty() => (Severity::Hint, "which can change what agents may do".into()),
        0 => (Severity::Risk, format!("and then {}", named.join("; "))),
        more => (Severity::Risk, format!("and then {}; and {more} more agents gain too", named.join("; "))),
    };
    let message = format!("Today's Kortix converts {} before it runs it, {outcome}.", project.conventions().label());
    let mut finding = Finding::new(severity, VERSIONED_FORMAT, "kortix_version".into(), version.span, message);
    finding.part = Part::Section("kortix_version".into());
    for (span, gain) in gainers.iter().take(MOST_PLACES) {
        finding.see(*span, &format!("On today's Kortix, {gain}."));
    }

    let refused = documents.refused_today(findings);
    let paths: Names = refused.iter().map(|objection| objection.path.as_str()).collect();
    if !paths.is_empty() {
        finding.add(&format!("It would refuse {}.", quoted(&paths.into_iter().collect::<Vec<_>>())));
    }
    for objection in refused.iter().take(MOST_PLACES) {
        finding.see(objection.span, format!("Today's Kortix would refuse this. {}", objection.why).trim_end());
    }
    finding.add("Run `remit migrate` to keep their access as written.");
    Some(finding)
}
