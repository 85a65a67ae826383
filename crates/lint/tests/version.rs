//! The one finding at `kortix_version`.
#![cfg(test)]

use remit_manifest::{CheckOptions, Finding, Severity};
use remit_model::testing::{one_agent, scout, workspace};

fn found(fixture: &str) -> Vec<Finding> {
    let findings = remit_lint::findings(&workspace(fixture), &CheckOptions::default());
    findings.into_iter().filter(|finding| finding.path == "kortix_version").collect()
}

#[test]
fn it_is_a_risk_that_names_the_agent_and_its_gain() {
    let cases = [
        (one_agent(1, ""), "`a` gets every Kortix permission and every connector."),
        (one_agent(1, "kortix_permissions: none"), "`a` gets every connector."),
        (one_agent(3, "kortix_permissions: all, workspace: {project_repository: false}"), "`a` gets repository access"),
        (one_agent(1, "") + "=== agents/a.md\n---\npermission: {skill: deny}\n---\n", "the skills that its rules deny"),
        (scout("", "allow") + "=== .kortix/opencode/agents/old.md\nHi.\n", "`old` gets to run"),
    ];
    for (fixture, part) in cases {
        let found = found(&fixture);
        assert!(
            matches!(&found[..], [one] if one.severity == Severity::Risk && one.message.contains(part)),
            "{found:?}"
        );
    }
}

#[test]
fn with_no_gain_it_is_a_hint_that_names_what_would_be_refused() {
    let quiet = [one_agent(1, "kortix_permissions: all, connectors: none"), scout("", "{bash: ask}"), one_agent(3, "")];
    for fixture in quiet {
        assert!(matches!(&found(&fixture)[..], [one] if one.severity == Severity::Hint), "{fixture}");
    }
    assert!(found(&scout("notes: x", "allow"))[0].message.contains("It would refuse `agents.scout.notes`."));
    assert!(found(&one_agent(0, "tools: all")).is_empty());
}
