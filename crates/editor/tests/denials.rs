//! Kortix's refusals, and the edits that cure them.
#![cfg(test)]

use remit_editor::explain_denial;
use remit_model::{
    Workspace,
    testing::{self, edited, json, workspace as project},
};
use remit_policy::{
    InvalidQuery,
    authority::{Ceiling, Verdict},
};

fn one_agent(version: u8, entry: &str) -> Workspace {
    project(&testing::one_agent(version, entry))
}

const SCOPE: &str =
    r#"{"error": true, "status": 403, "code": "agent_scope_insufficient", "action": "project.secret.read"}"#;
const NO_CODE: &str = r#"{"error": true, "status": 403, "message": "Forbidden"}"#;
const NOT_ASSIGNED: &str =
    r#"{"status": "denied", "reason": "connector_not_assigned", "connector": "mail", "agent": "a"}"#;

fn explain(project: &Workspace, body: &str) -> Result<Verdict, InvalidQuery> {
    explain_denial(project, &json(body), Some("a"), Ceiling::Default)
}

#[test]
fn the_smallest_edit_is_offered() {
    let cases = [
        (2, "kortix_permissions: [project.read]", SCOPE, "{kortix_permissions: [project.read, project.secret.read]}"),
        (2, "kortix_cli: none", SCOPE, "{kortix_cli: [project.secret.read]}"),
        (0, "tools: none", SCOPE, "{tools: none, kortix_permissions: [workspace.secret.read]}"),
        (2, "connectors: []", NOT_ASSIGNED, "{connectors: [mail]}"),
        (2, "workspace: runtime", NO_CODE, "{workspace: branch}"),
        (2, "repository_access: false", NO_CODE, "{repository_access: true}"),
        (3, "workspace: {project_repository: false}", NO_CODE, "{workspace: {project_repository: true}}"),
        (0, "kortix_permissions: []", NO_CODE, "{kortix_permissions: [workspace.gitops.read]}"),
        (2, "enabled: false", r#"{"error": "No.", "code": "AGENT_NOT_DECLARED"}"#, "{enabled: true}"),
    ];
    for (version, entry, body, expected) in cases {
        let project = one_agent(version, entry);
        let verdict = explain(&project, body).unwrap();
        let text = edited(&project, &verdict.fix.expect(entry).edits);
        assert!(text.ends_with(&format!("a: {expected}\n")) && verdict.remedy.is_some(), "{text}");
    }
}

#[test]
fn connectors_are_enabled_and_missing_sets_dropped() {
    let text = "kortix_version: 2\nagents:\n  a:\n    connectors: all\n    policy_sets: {crm: gone, x: y}\n\
                connectors:\n  - slug: mail\n    enabled: false # for now\n  - slug: crm\n";
    let project = project(text);
    let cure = |reason, slug| {
        let verdict = explain(&project, &format!(r#"{{"reason": "{reason}", "connector": "{slug}"}}"#)).unwrap();
        edited(&project, &verdict.fix.unwrap().edits)
    };
    assert_eq!(cure("connector_disabled", "mail"), text.replace("false", "true"));
    assert_eq!(cure("policy_set_missing", "crm"), text.replace("crm: gone, ", ""));
}

#[test]
fn no_edit_is_offered_where_it_would_not_cure_or_would_reach_further() {
    let shared =
        "kortix_version: 2\nagents:\n  a: {kortix_permissions: &p [project.read]}\n  b: {kortix_permissions: *p}\n";
    let cases = [
        (one_agent(2, "kortix_permissions: all"), SCOPE),
        (one_agent(2, "enabled: false"), SCOPE),
        (project(shared), SCOPE),
        (project(&shared.replace("a:", "c:").replace("b:", "a:")), SCOPE),
        (project("agents: ["), SCOPE),
        (one_agent(2, ""), NO_CODE),
        (one_agent(2, ""), r#"{"code": "agent_ceiling_insufficient", "action": "project.delete"}"#),
        (one_agent(2, ""), r#"{"reason": "policy_block"}"#),
    ];
    for (at, (project, body)) in cases.iter().enumerate() {
        let verdict = explain(project, body).unwrap();
        assert!(verdict.fix.is_none() && verdict.remedy.is_some(), "case {at}");
    }
    let verdict = explain_denial(&one_agent(2, ""), &json(SCOPE), Some("a"), Ceiling::Member).unwrap();
    assert!(verdict.fix.is_none() && verdict.remedy.unwrap().contains("admin"));
}

#[test]
fn other_bodies_are_unknown_or_invalid() {
    let project = one_agent(2, "");
    let unknown = explain(&project, r#"{"code": "sso_required"}"#).unwrap();
    assert!(!unknown.allowed && !unknown.sure.certain);
    for body in ["null", "{}", r#"{"status": 500, "message": "Oops"}"#] {
        assert_eq!(explain(&project, body).unwrap_err().code, "invalid-denial");
    }
}
