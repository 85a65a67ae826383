//! Advice on grants and connector rules.
#![cfg(test)]

use remit_manifest::{CheckOptions, Diagnostic, Severity};
use remit_model::{
    Workspace,
    testing::{self, edited, workspace as project},
};
use remit_policy::authority::{Authority, Ceiling};

fn one_agent(version: u8, entry: &str) -> Workspace {
    project(&testing::one_agent(version, entry))
}

fn agent(workspace: &Workspace) -> Authority<'_> {
    Authority::new(workspace.project(), "a", Ceiling::Default)
}

const CODES: [&str; 5] = [
    "ungoverned-sessions",
    "apps-without-permission",
    "blocked-permission",
    "unmatchable-connector-rule",
    "shadowed-connector-rule",
];

fn advice(project: &Workspace) -> Vec<Diagnostic> {
    let mut diagnostics = remit_lint::validate(project, &CheckOptions::default()).diagnostics;
    diagnostics.retain(|diagnostic| CODES.contains(&diagnostic.code));
    diagnostics
}

/// Checks that there is at most this one piece of advice, and that each of its fixes ends it.
fn check(workspace: &Workspace, expected: Option<(&str, Severity)>) {
    let (found, text) = (advice(workspace), edited(workspace, &[]));
    assert_eq!(Vec::from_iter(found.iter().map(|it| (it.code, it.severity))), Vec::from_iter(expected), "{text}");
    for fix in found.iter().flat_map(|diagnostic| &diagnostic.fixes) {
        let fixed = project(&edited(workspace, &fix.edits));
        assert!(
            advice(&fixed).is_empty() && agent(&fixed).access().standing == agent(workspace).access().standing,
            "{text}"
        );
    }
}

#[test]
fn grants_that_open_nothing() {
    let cases = [
        (2, "apps: [site]", Some(("apps-without-permission", Severity::Risk))),
        (2, "apps: [site], kortix_permissions: all", None),
        (2, "apps: none", None),
        (2, "apps: all, enabled: false", None),
        (2, "kortix_permissions: [project.cr.open], workspace: runtime", Some(("blocked-permission", Severity::Risk))),
        (2, "kortix_permissions: all, workspace: runtime", None),
        (3, "kortix_permissions: [project.file.read]", Some(("blocked-permission", Severity::Hint))),
        (0, "kortix_permissions: [workspace.gitops.push]", Some(("blocked-permission", Severity::Hint))),
        (0, "kortix_permissions: [workspace.gitops.push, workspace.gitops.read]", None),
    ];
    for (version, entry, expected) in cases {
        check(&one_agent(version, entry), expected);
    }
}

#[test]
fn sessions_that_nothing_governs() {
    for fixture in ["kortix_version: 1\n", "project: {name: x}\n", "agents: {a: {}}\n"] {
        check(&project(fixture), Some(("ungoverned-sessions", Severity::Hint)));
    }
    for fixture in ["builtin_agents: {my_kortix: true}\n", "agents: [\n", "kortix_version: 1\nagents: [{name: a}]\n"] {
        check(&project(fixture), None);
    }
}

fn with_rules(top: &[(&str, &str)], own: &[(&str, &str)]) -> Workspace {
    let list = |rules: &[(&str, &str)], indent: &str| -> String {
        rules
            .iter()
            .map(|(pattern, action)| format!("\n{indent}- match: '{pattern}'\n{indent}  action: {action}"))
            .collect()
    };
    let (top, own) = (list(top, "  "), list(own, "      "));
    project(&format!(
        "kortix_version: 2\nagents: {{a: {{}}}}\npolicies:{top}\nconnectors:\n  - slug: gmail\n    policies:{own}\n"
    ))
}

#[test]
fn rules_that_never_decide() {
    const NEVER: &str = "unmatchable-connector-rule";
    const HIDDEN: &str = "shadowed-connector-rule";
    type Rules<'a> = &'a [(&'a str, &'a str)];
    let cases: [(Rules, Rules, _); 16] = [
        (&[("send_email", "block")], &[], Some((NEVER, Severity::Risk))),
        (&[("gmail", "block")], &[], Some((NEVER, Severity::Risk))),
        (&[("gmial.send", "block")], &[], Some((NEVER, Severity::Risk))),
        (&[("stripe.*", "block")], &[], Some((NEVER, Severity::Hint))),
        (&[("/(/", "block")], &[], Some((NEVER, Severity::Risk))),
        (&[], &[("Gmail.send_*", "block")], Some((NEVER, Severity::Risk))),
        (&[], &[("{send,draft}_*", "block")], Some((NEVER, Severity::Risk))),
        (&[("g*", "block"), ("*delete*", "block"), ("kortix.*", "block"), ("slack.*", "block")], &[], None),
        (&[("*", "always_run"), ("gmail.send*", "block")], &[], Some((HIDDEN, Severity::Risk))),
        (&[], &[("*_email", "always_run"), ("SEND_*_email", "block")], Some((HIDDEN, Severity::Risk))),
        (&[], &[("send*", "block"), ("send_email", "block")], Some((HIDDEN, Severity::Hint))),
        (&[("gmail.*", "always_run")], &[("/^send/", "block")], Some((HIDDEN, Severity::Risk))),
        (&[("gmail.*", "block")], &[("list", "always_run")], Some((HIDDEN, Severity::Hint))),
        (&[("*", "always_run"), ("kortix.secrets.*", "block")], &[], None),
        (&[], &[("send_email", "always_run"), ("send*", "block"), ("*", "always_run")], None),
        (&[], &[("*", "block\n        conditions: [{arg: to, match: x}]"), ("send", "always_run")], None),
    ];
    for (top, own, expected) in cases {
        check(&with_rules(top, own), expected);
    }
}

#[test]
fn a_hidden_rule_can_be_moved_ahead() {
    let rules = [("*", "always_run"), ("gmail.list", "always_run"), ("gmail.send", "block")];
    let project = with_rules(&rules, &[]);
    let found = advice(&project);
    assert_eq!(found[1].path, "policies[2].match");
    assert_eq!(
        edited(&project, &found[1].fixes[0].edits),
        edited(&with_rules(&[rules[2], rules[0], rules[1]], &[]), &[])
    );
}

#[test]
fn a_block_that_an_earlier_rule_beats_in_part_is_a_risk() {
    let rules = |first, second| {
        project(&format!(
            "default_agent: a\nagents: {{a: {{tools: all}}}}\nconnectors: [{{slug: repo, provider: mcp, url: u}}]\npolicies:\n  - {{match: '{first}', action: always_run}}\n  - {{match: '{second}', action: block}}\n"
        ))
    };
    let codes = |first, second| {
        Vec::from_iter(
            remit_lint::findings(&rules(first, second), &CheckOptions::default()).iter().map(|found| found.code.0),
        )
    };
    assert_eq!(codes("repo.*", "*.delete_*"), ["overridden-block"]);
    assert_eq!(codes("repo.issues_*", "*_delete"), ["overridden-block"]);
    for (first, second) in
        [("repo.delete_draft", "*.delete_*"), ("*.list_*", "*.delete_*"), ("repo.get_*", "*delete*"), ("repo.*", "*")]
    {
        assert!(!codes(first, second).contains(&"overridden-block"), "{first} above {second}");
    }
}

#[test]
fn a_safe_fix_removes_a_hidden_rule_only_if_it_repeats_the_one_that_hides_it() {
    let workspace = with_rules(&[("*", "block"), ("gmail.send", "always_run"), ("gmail.delete", "block")], &[]);
    let fixed = edited(&workspace, &remit_lint::fix_all(&workspace, &CheckOptions::default(), true).edits);
    assert!(fixed.contains("mail.send") && !fixed.contains("mail.delete"), "{fixed}");
}

#[test]
fn a_rule_that_is_moved_takes_its_comments_along() {
    let [run, block] = [
        "  # Routine.\n  - { match: repo.*, action: always_run } # all\n",
        "  # Never.\n  - match: '*.delete_*'\n    action: block # here\n",
    ];
    let start = "agents: {a: {}}\nconnectors: [{slug: repo, provider: mcp, url: u}]\npolicies:\n";
    let workspace = project(&[start, run, "\n", block, "# End.\n"].concat());
    let found = remit_lint::validate(&workspace, &CheckOptions::default()).diagnostics;
    let fix = &found.iter().find(|found| found.code == "overridden-block").unwrap().fixes[0];
    assert_eq!(edited(&workspace, &fix.edits), [start, block, run, "# End.\n"].concat());
}
