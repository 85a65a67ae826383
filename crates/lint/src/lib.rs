//! Advice on what a project says and does not do, with its fixes.
//!
//! Invariants: it judges by the model and the evaluator, and turns to the documents only to point and to edit; a call
//! that it shows has been through the evaluator; its work for an agent is kept for as long as that agent's model is.

mod connector_rules;
pub mod grant_edits;
mod grants;
mod misplaced;
pub mod team;
mod tools;
mod version;
mod widening;

use remit_manifest::{CheckOptions, Finding, Fixed, Report};
use remit_model::Workspace;
pub use widening::mark_widening_fixes;

/// Kortix's own verdict, and all advice.
pub fn findings(workspace: &Workspace, options: &CheckOptions) -> Vec<Finding> {
    let mut findings = findings_without_team_rules(workspace, options);
    team::advise(workspace, &mut findings);
    findings
}

fn findings_without_team_rules(workspace: &Workspace, options: &CheckOptions) -> Vec<Finding> {
    let mut findings = workspace.documents().findings(options);
    findings.extend(version::finding(workspace, &findings));
    tools::advise(workspace, &mut findings);
    if workspace.project().unreadable().is_none() {
        grants::advise(workspace, &mut findings);
        connector_rules::advise(workspace, &mut findings);
        misplaced::advise(workspace, &mut findings);
    }
    remit_manifest::drop_follow_ons(&mut findings);
    findings
}

/// The report on one file alone, which has no team rules, and where no review can tell what a fix does.
/// `agent-remit/validate` is light because this reaches neither.
pub fn validate_file(workspace: &Workspace, options: &CheckOptions) -> Report {
    workspace.documents().report(findings_without_team_rules(workspace, options))
}

pub fn validate(workspace: &Workspace, options: &CheckOptions) -> Report {
    let mut findings = findings(workspace, options);
    mark_widening_fixes(workspace, &mut findings);
    workspace.documents().report(findings)
}

/// The edits that apply every safe fix or, without `safe_only`, every fix.
pub fn fix_all(workspace: &Workspace, options: &CheckOptions, safe_only: bool) -> Fixed {
    remit_manifest::fix_all(workspace.documents(), safe_only, &|documents| {
        findings(&Workspace::new(documents.clone()), options)
    })
}
