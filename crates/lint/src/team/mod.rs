//! Team rules as findings, and the check that comes with fixes.

mod mend;
mod steps;

use remit_manifest::{Code, Finding, Severity};
use remit_model::{
    Action, Workspace,
    team::{Flaw, TeamRule, TeamRules},
    yaml_string,
};
use remit_proof::team::{Prover, TeamCheck, TeamOptions, Violation, describe};
use remit_syntax::TextEdit;

use self::mend::Mender;

/// An agent may do what a rule of `remit.yaml` forbids, or lacks what it needs. The fix has been tried on a copy.
const BROKEN_TEAM_RULE: Code = Code("broken-team-rule");
/// Remit can neither prove a rule of `remit.yaml` nor refute it. Mend the cause, or name the agent under `except`.
const UNPROVED_TEAM_RULE: Code = Code("unproved-team-rule");
/// A rule of `remit.yaml` would hold by accident: it has a misspelt name, matches no call or binds no agent.
const INVALID_TEAM_RULE: Code = Code("invalid-team-rule");

/// Whether each rule of `remit.yaml` holds.
pub fn check(workspace: &Workspace, options: TeamOptions) -> TeamCheck {
    let (documents, mender) = (workspace.documents(), Mender::new(workspace, options));
    let mend = |rule: &TeamRule, violation: &Violation| Some(documents.fix(mender.fix(rule, violation)?));
    Prover::new(workspace.project(), options).check(&TeamRules::of(documents), &mend)
}

pub(crate) fn advise(workspace: &Workspace, findings: &mut Vec<Finding>) {
    let documents = workspace.documents();
    let Some(file) = documents.team_rules_file().filter(|file| file.text().is_some()) else { return };
    let (team, options) = (TeamRules::of(documents), TeamOptions::default());
    let (prover, mender) = (Prover::new(workspace.project(), options), Mender::new(workspace, options));
    findings.extend(documents.team_rules_findings());
    findings.extend(team.fault.iter().filter_map(|fault| flawed(fault, &file.path)));
    for rule in &team.rules {
        let (outcome, path) = (prover.prove(rule), format!("{}#rules.{}", file.path, rule.name));
        findings.extend(outcome.flaws.iter().filter_map(|flaw| flawed(flaw, &path)));
        // To mend the agent at the end of a path mends all who get there.
        let is_told = |violation: &Violation| {
            violation
                .via
                .last()
                .is_some_and(|last| outcome.violations.iter().any(|other| other.agent == *last && other.via.is_empty()))
        };
        for violation in outcome.violations.iter().filter(|violation| !is_told(violation)) {
            findings.extend(violated(rule, violation, &path).map(|mut finding| {
                finding.offer(mender.fix(rule, violation));
                finding
            }));
        }
    }
}

fn flawed(flaw: &Flaw, path: &str) -> Option<Finding> {
    let Flaw { span, message, meant, is_of_form } = flaw;
    let mut finding = Finding::new(Severity::Risk, INVALID_TEAM_RULE, path.into(), *span, message.clone());
    finding.add("Until this is mended, `remit check` fails.");
    if let Some(meant) = meant {
        finding.fix(&format!("Write `{meant}`"), Some(TextEdit::new(*span, yaml_string(meant))));
    }
    (!is_of_form).then_some(finding)
}

fn violated(rule: &TeamRule, violation: &Violation, path: &str) -> Option<Finding> {
    let (code, verdict) = match violation.action() {
        Action::Unknown => (UNPROVED_TEAM_RULE, "cannot be proved"),
        Action::Allow | Action::Ask | Action::Deny => (BROKEN_TEAM_RULE, "is broken"),
    };
    let message = format!(
        "The team rule `{}` {verdict}: {}",
        rule.name,
        describe(violation, &rule.demand.as_ref().ok()?.question)
    );
    let mut finding =
        Finding::new(Severity::Risk, code, path.into(), violation.span.unwrap_or(rule.name.span), message);
    finding.add(rule.why.as_deref().unwrap_or_default());
    if violation.span.is_some() {
        finding.see(rule.name.span, "The rule is written here.");
    }
    Some(finding)
}
