use remit_policy::authority::{Authority, Caller, Ceiling, Person, Role, Verdict};

use remit_proof::review::{merge_verdict, required_permissions};

use super::*;

fn requires(base: &str, head: &str) -> String {
    required_permissions(&project(base), &project(head)).join(" ").replace("project.", "")
}

/// `allow`, or the code and the permission that it names; and a `?` if it is uncertain.
fn outcome(verdict: &Verdict) -> String {
    let words = [verdict.code.or(verdict.allowed.then_some("allow")), verdict.action.as_deref()];
    Vec::from_iter(words.into_iter().flatten()).join(" ") + if verdict.sure.certain { "" } else { "?" }
}

fn merged_by_lead(base: &str, head: &str, ceiling: Ceiling) -> String {
    let base = project(base);
    let agent = &Authority::new(base.project(), "lead", ceiling);
    outcome(&merge_verdict(&base, &project(head), Caller::Session { agent, behind: None }))
}

#[test]
fn versions_govern_agents_and_triggers_as_they_are_written() {
    let cases = [
        ("agents: {a: {x: 1, y: 2}, b: {}}", "agents: {b: {}, a: {y: 2.0, x: 1}} # A comment", ""),
        ("agents: {a: {secrets: [A, B]}}", "agents: {a: {secrets: [B, A]}}", "agent.write"),
        ("agents: {a: {}}", "agents: {a: {secrets: }}", "agent.write"),
        ("", "default_agent:", ""),
        ("triggers: [{slug: a}, {slug: b}]", "triggers: [{slug: b}, {slug: a}]", ""),
        ("triggers: [{slug: a}]", "triggers: [{slug: b}]", "trigger.create trigger.delete"),
        ("triggers: [{slug: a}, {x: 1}]", "triggers: [{slug: a}, {x: 2}]", "trigger.update"),
        ("", "policies: []\nenv: {}", ""),
        ("", "broken: [", "agent.write trigger.create trigger.update trigger.delete"),
    ];
    for (base, head, expected) in cases {
        let [base, head] = [base, head].map(|text| format!("kortix_version: 2\n{text}\n"));
        assert_eq!(requires(&base, &head), expected, "{head}");
    }
    assert_eq!(requires("kortix_version: 2\nagents: {a: {}}\n", "=== README.md\n"), "agent.write");
}

#[test]
fn the_current_format_governs_every_key_after_its_rewrites() {
    let cases = [
        ("agents: {a: {env: [A]}}", "agents: {a: {secrets: [A], tools: '*'}}", ""),
        ("agents: {a: {secrets: all}}", "agents: {a: {secrets: '*'}}", "agent.write"),
        ("agents: {a: {policy_sets: {m: ro}}}", "agents: {}", "agent.write connector.write"),
        ("skills: {}", "skills: {s: s}", "skill.write"),
        ("skills: {s: s}", "skills: {}", "agent.write skill.write"),
        ("", "trigger_session_readers: {}\nevals: {}", "agent.write trigger.update"),
        ("", "env: {}\nsandbox: {}\ncommands: {}\napps: {}", "app.write command.write sandbox.write secret.write"),
        ("", "approvals: {}\nanything: 1", "connector.write settings.write"),
        ("kortix_version: 3", "project: {}", "settings.write"),
    ];
    for (base, head, expected) in cases {
        assert_eq!(requires(&format!("{base}\n"), &format!("{head}\n")), expected, "{head}");
    }
    assert_eq!(requires("project: {}\n", "broken: [\n").split(' ').count(), 11);
}

#[test]
fn an_agent_grants_only_what_it_holds() {
    const LIST: &str =
        "kortix_permissions: [project.cr.merge, project.agent.write], secrets: [KEY], connectors: [slack]";
    const ALL: &str = "kortix_permissions: all, secrets: all";
    const NAMES: &str = "agent_grant_escalation project.agent.write";
    let cases = [
        ("kortix_permissions: none", "", "", "agent_scope_insufficient project.gitops.merge"),
        ("kortix_permissions: all, workspace: runtime", "", "", "project.gitops.merge"),
        (
            "kortix_permissions: [project.gitops.merge]",
            "secrets: all",
            "",
            "agent_scope_insufficient project.agent.write",
        ),
        (LIST, "", "secrets: [key], connectors: [kortix_slack], kortix_permissions: [project.write]", "allow"),
        (LIST, "", "secrets: [OTHER]", NAMES),
        (LIST, "", "secrets: all", NAMES),
        (LIST, "secrets: all", "secrets: [OTHER]", "allow"),
        (LIST, "apps: [x]", "apps: [x], skills: all", "allow"),
        (LIST, "", "enabled: false, secrets: all", "allow"),
        (LIST, "enabled: false, secrets: all", "secrets: all", NAMES),
        (
            LIST,
            "",
            "secrets: [OTHER], kortix_permissions: [project.usage.read, project.delete]",
            "agent_grant_escalation project.usage.read",
        ),
        (LIST, "", "kortix_permissions: all", "agent_grant_escalation project.delete"),
        (LIST, "", "kortix_permissions: [nonsense]", "MANIFEST_INVALID"),
        (LIST, "", "kortix_permissions: [workspace.delete]", "allow?"),
        (LIST, "policy_sets: {x: ro}", "enabled: false", "agent_grant_escalation project.connector.write"),
        (ALL, "", ALL, "allow"),
        (
            ALL,
            "",
            "kortix_permissions: [project.credentials.issue]",
            "agent_grant_escalation project.credentials.issue",
        ),
    ];
    let manifest = |lead: &str, other: &str| {
        format!("kortix_version: 2\ndefault_agent: lead\nagents: {{lead: {{{lead}}}, b: {{{other}}}}}\n")
    };
    for (lead, before, after, expected) in cases {
        assert_eq!(
            merged_by_lead(&manifest(lead, before), &manifest(lead, after), Ceiling::Default),
            expected,
            "{after}"
        );
    }
    let ceiling = Ceiling::custom(&["project.gitops.merge".into(), "project.agent.write".into()]).unwrap();
    assert_eq!(
        merged_by_lead(&manifest(ALL, ""), &manifest(ALL, ALL), ceiling),
        "agent_grant_escalation project.write"
    );
}

#[test]
fn the_current_format_counts_what_a_rewrite_adds_and_reads_no_other_file() {
    let manifest = |other| format!("agents: {{lead: {{kortix_permissions: '*'}}, b: {{{other}}}}}\n");
    let ceiling = Ceiling::custom(&["project.gitops.merge".into(), "project.agent.write".into()]).unwrap();
    let refusal = merged_by_lead(&manifest(""), &manifest("workspace: branch"), ceiling);
    assert_eq!(refusal, "agent_grant_escalation project.gitops.read?");
    let without_its_prompt = manifest("prompt_file: later.md, secrets: all");
    assert_eq!(
        merged_by_lead(&manifest(""), &without_its_prompt, ceiling),
        "agent_grant_escalation project.agent.write?"
    );
}

#[test]
fn manifests_that_are_missing_or_cannot_be_read() {
    const GOOD: &str = "kortix_version: 2\ndefault_agent: lead\nagents: {lead: {kortix_permissions: all}}\n";
    let (import_fails, ungoverned) = (format!("{GOOD}imports: [gone.yaml]\n"), "kortix_version: 1\n");
    let cases = [
        (GOOD, "=== README.md\n", "allow", "allow"),
        (GOOD, "agents: [\n", "MANIFEST_INVALID", "MANIFEST_INVALID"),
        (GOOD, &import_fails, "CR_GOVERNANCE_UNVERIFIED project.gitops.merge", "MANIFEST_INVALID"),
        (GOOD, "=== kortix.yaml (not loaded)\n", "?", "?"),
        ("agents: [\n", GOOD, "agent_scope_insufficient project.gitops.merge?", "allow"),
        (ungoverned, ungoverned, "CR_SELF_MERGE_REFUSED?", "allow"),
    ];
    let manager = Person { role: Some(Role::Manager), ..Person::default() };
    for (base, head, by_agent, by_manager) in cases {
        assert_eq!(merged_by_lead(base, head, Ceiling::Default), by_agent, "{head}");
        assert_eq!(outcome(&merge_verdict(&project(base), &project(head), Caller::Person(&manager))), by_manager);
    }
    let merger = Person { role: Some(Role::Member), permissions: vec!["project.gitops.merge".into()], ..manager };
    let verdict = merge_verdict(&project(GOOD), &project(&GOOD.replace("all", "none")), Caller::Person(&merger));
    assert_eq!(outcome(&verdict), "project_role_insufficient project.agent.write");
}
