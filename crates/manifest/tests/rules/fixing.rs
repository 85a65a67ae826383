//! Which fixes are safe, and applying all of them.

use std::cell::Cell;

use remit_manifest::{CheckOptions, Documents, fix_all, testing::project};

use crate::table::{BARE, PROJECT};

#[test]
fn a_fix_that_may_give_an_agent_something_is_not_safe() {
    let secret = |rest: &str, trust: &str| {
        let manifest =
            format!("default_agent: a↵agents: {{a: {{tools: all, secrets: [KEY]}}{rest}↵env: {{required: [A");
        PROJECT.check(&format!("c | {manifest}]}} | E agents.a.secrets[0] | {trust} {manifest}, KEY]}}"));
    };
    secret(", b: {tools: all, secrets: [A]}}", "safe");
    secret(", b: {tools: all, secrets: ALL}}", "review");
    secret(", b: {tools: all, secrets: ['*']}}", "review");
    secret("}↵builtin_agents: {my_kortix: true}", "review");
    PROJECT.check("
        c | triggers: [{slug: t, type: webhook, prompt: p, secret_env: KEY}]↵env: {required: [A]} | E triggers[0].secret_env | review triggers: [{slug: t, type: webhook, prompt: p, secret_env: KEY}]↵env: {required: [A, KEY]}
        2 | default_agent: a↵agents: {a: {options: {x: 1}}}↵=== agents/a.md↵---↵steps: 1↵--- | E agents.a.options | review default_agent: a↵agents: {a: {}}↵=== agents/a.md↵---↵steps: 1↵options:↵  x: 1↵---
    ");
    // Left out, a grant of version 1 becomes everything, so its key stays.
    BARE.check("
        1 | agents: [{name: a, kortix_permissions: [project.session.exec]}] | W agents[0].kortix_permissions[0] | review agents: [{name: a, kortix_permissions: []}]
        1 | agents:↵- name: a↵  kortix_permissions:↵  - project.credentials.issue | R agents[0].kortix_permissions[0] | safe agents:↵- name: a↵  kortix_permissions: []
    ");
}

/// The manifest after every fix, and how often it was checked on the way.
fn fixed(manifest: &str) -> (String, usize) {
    let checks = Cell::new(0);
    let find = |documents: &Documents| {
        checks.set(checks.get() + 1);
        documents.findings(&CheckOptions::default())
    };
    let mut text = manifest.to_string();
    for edit in fix_all(&project(manifest), false, &find).edits {
        text.replace_range(edit.start..edit.end, &edit.text);
    }
    (text, checks.get())
}

#[test]
fn fixes_that_add_to_one_list_are_made_together() {
    let agents: String =
        (0..150).map(|n| format!("  a{n}: {{ tools: all, secrets: [K{:0>5x}] }}\n", n / 2 * 0x1111)).collect();
    let lists =
        ["", "env: { required: [] }\n", "env:\n  required:\n    - A\n", "env:\n  required: [\n    A, # first\n  ]\n"];
    for list in lists {
        let declare = |documents: &Documents| {
            let mut findings = documents.findings(&CheckOptions::default());
            findings.iter_mut().for_each(|finding| finding.fixes.retain(|fix| fix.title.starts_with("Declare")));
            findings
        };
        assert_eq!(fix_all(&project(&format!("agents:\n{agents}{list}")), false, &declare).count, 75, "{list}");
        let (text, checks) = fixed(&format!("agents:\n{agents}{list}"));
        assert_eq!(project(&text).errors().count(), 0, "{list}");
        assert!(checks <= 4, "{checks} checks with {list}");
    }
}

#[test]
fn fixes_that_clash_in_pairs_do_not_hold_up_the_rest() {
    let agents: String =
        (0..150).map(|n| format!("  a{n}: {{ tools: all, secrest: none, secerts: none }}\n")).collect();
    let (text, checks) = fixed(&format!("agents:\n{agents}"));
    assert_eq!((text.matches("secrets").count(), checks), (150, 2));
}
