//! Advice on rules, and its fixes.

#![cfg(test)]

use std::rc::Rc;

use remit_manifest::{CheckOptions, Diagnostic, Documents, Severity, testing::NativePlatform};
use remit_model::{
    Workspace,
    testing::{scout as fixture, workspace as open},
};
use remit_policy::{
    Action,
    tools::{AgentTools, ToolOptions},
};

fn advice(workspace: &Workspace) -> Vec<Diagnostic> {
    let mut diagnostics = remit_lint::validate(workspace, &CheckOptions::default()).diagnostics;
    diagnostics.retain(|diagnostic| diagnostic.path.contains("permission") || diagnostic.path.ends_with(".tools"));
    diagnostics
}

#[test]
fn ordinary_rules_get_no_advice() {
    for permission in [
        "allow",
        "{ bash: { '*': ask, 'git log *': allow, 'git push *': deny, 'git push --dry-run *': allow, 'npm run test:*': allow } }",
        "{ bash: { '*': deny, 'git status': allow, 'git diff': allow }, edit: deny, webfetch: deny }",
        "{ edit: { '*': deny, 'app/[id]/*': allow, 'docs/**': allow }, external_directory: { '/tmp/*': allow } }",
        "{ bash: ask, grep: ask, read: { '*.env.*': deny, '*.env.example': allow }, 'crm_*': ask, crm_export: deny }",
    ] {
        assert!(
            advice(&open(&fixture("", permission))).is_empty(),
            "{permission}: {:#?}",
            advice(&open(&fixture("", permission)))
        );
    }
}

/// Each row is a grant, a rule, the code of its one risk, and a call that the fix then denies.
#[test]
fn a_fix_makes_the_rule_do_what_it_seemed_to() {
    for (block, permission, code, tool, input) in [
        (
            "",
            "{ bash: { '*': ask, '*--force*': deny, 'git push origin *': allow } }",
            "overridden-deny",
            "bash",
            "git push origin --force",
        ),
        ("", "{ edit: { '*.env': deny, 'config/*': allow } }", "overridden-deny", "edit", "config/.env"),
        ("", "{ bash: { '*': ask, 'rm *': deny, '* --help': allow } }", "overridden-deny", "bash", "rm a --help"),
        ("", "{ edit: { 'lib/**/*': deny } }", "partial-path", "edit", "lib/index.ts"),
        ("", "{ edit: { .git: deny } }", "partial-path", "edit", ".git/config"),
        ("", "{ bash: { 'git push:*release': deny } }", "foreign-pattern", "bash", "git push origin release"),
        ("", "{ bash: { 'rm\u{a0}*': deny } }", "unmatchable-pattern", "bash", "rm x"),
        ("", "{ bash: { 'git push \u{2013}force*': deny } }", "unmatchable-pattern", "bash", "git push --force"),
        ("", "{ 'bash\u{200b}': deny }", "unknown-rule-key", "bash", "ls"),
        ("", "\n  'pip*': deny", "unknown-rule-key", "bash", "pip install a"),
        ("", "\n  bash:\n    'ls *': ask\n  curl: deny", "unknown-rule-key", "bash", "curl a"),
        ("", "{ 'mcp__tracker__*': deny }", "unknown-rule-key", "tracker_close", ""),
        (
            "",
            "\n  edit: deny\n  bash:\n    '*': deny\n    'ls *': allow\n    'git status *': allow",
            "leaking-allow",
            "bash",
            "git status > a",
        ),
        ("", "{ bash: { pnpm: deny } }", "bare-command", "bash", "pnpm add left-pad"),
        ("", "{ bash: { '*': ask, 'npm publish:*': deny } }", "foreign-pattern", "bash", "npm publish"),
        ("", "{ bash: { '*': ask, “rm *”: deny } }", "foreign-pattern", "bash", "rm a"),
        ("", "{ read: { '**/id_rsa': deny } }", "partial-path", "read", "id_rsa"),
        ("", "{ read: { '/workspace/src/*': deny } }", "unmatchable-pattern", "read", "src/a.ts"),
        ("", "{ read: { './src/': deny } }", "unmatchable-pattern", "read", "src/a.ts"),
        ("", "{ external_directory: { /etc: deny } }", "unmatchable-pattern", "read", "/etc/hosts"),
        ("", "{ bash: { 'Bash(rm:*)': deny } }", "foreign-pattern", "bash", "rm a"),
        ("", r"{ read: { '.*\.pem$': deny } }", "foreign-pattern", "read", "key.pem"),
        ("", "{ bash: { 'rm  -rf *': deny } }", "unmatchable-pattern", "bash", "rm -rf a"),
        ("", "{ bash: { '*': deny, 'env *': allow } }", "leaking-allow", "bash", "env id"),
        ("", "{ bsah: deny }", "unknown-rule-key", "bash", "ls"),
        ("", "{ Bash: deny }", "unknown-rule-key", "bash", "ls"),
        ("", "{ skill: ask }", "ask-never-prompts", "skill", "kortix-cli"),
        ("skills: all", "deny", "bare-action-gap", "codemode", ""),
        ("tools: { exclude: [edit] }", "", "half-of-editing", "write", "a"),
    ] {
        let mut workspace = open(&fixture(block, permission));
        let risks = |workspace: &Workspace| {
            advice(workspace).into_iter().filter(|found| found.severity == Severity::Risk).collect::<Vec<_>>()
        };
        let found = risks(&workspace);
        assert_eq!(found.iter().map(|risk| risk.code).collect::<Vec<_>>(), [code], "{permission}");
        assert_ne!(
            AgentTools::of(workspace.project(), "scout", &ToolOptions::default()).decide(tool, input),
            Action::Deny,
            "{permission}"
        );

        let edit = &found[0].fixes[0].edits[0];
        let mut units: Vec<_> =
            workspace.documents().files().get(&edit.file).unwrap().text().unwrap().encode_utf16().collect();
        units.splice(edit.start..edit.end, edit.text.encode_utf16());
        workspace.documents_mut().set(&edit.file, Some(String::from_utf16(&units).unwrap()));
        assert_eq!(
            AgentTools::of(workspace.project(), "scout", &ToolOptions::default()).decide(tool, input),
            Action::Deny,
            "{permission}"
        );
        assert!(risks(&workspace).is_empty(), "{permission}: {:#?}", risks(&workspace));
    }
}

#[test]
fn a_rule_that_never_wins_is_found_exactly() {
    let codes = |permission| advice(&open(&fixture("", permission))).iter().map(|found| found.code).collect::<Vec<_>>();
    assert_eq!(codes("{ bash: { make: deny, 'make *': allow } }"), ["rule-never-wins"]);
    assert_eq!(codes("{ edit: { 'a*': ask, 'a?*': allow, 'a *': allow } }"), ["rule-never-wins"]);
    assert_eq!(codes("{ edit: { 'a*': ask, 'a?*': allow } }"), [""; 0]);
}

#[test]
fn an_agent_file_alone_is_advised_on() {
    let text = "---\npermission:\n  bash:\n    pnpm: deny\n  lookup: deny\n---\n";
    let found =
        advice(&Workspace::new(Documents::of_one_file(Rc::new(NativePlatform), "agents/scout.md", text.into())));
    let risk = found.iter().find(|found| found.severity == Severity::Risk).unwrap();
    assert_eq!((risk.path.as_str(), risk.range.start.line), ("agents/scout.md#permission.bash.pnpm", 4));
    assert!(found.iter().all(|found| found.code != "unknown-rule-key"));
}

#[test]
fn advice_on_one_agent_is_bounded() {
    let rules: String = (0..3000).map(|at| format!("\n    '*{at}*x': {}", ["allow", "deny"][at % 2])).collect();
    assert!((1..=100).contains(&advice(&open(&fixture("", &format!("\n  bash:{rules}")))).len()));
}

#[test]
fn a_leak_is_shown_by_a_command_that_gets_through() {
    for (permission, expected) in [
        ("{ bash: { '*': ask, 'find *': allow } }", Some("find . -exec id")),
        ("{ bash: { '*': ask, 'xargs *': allow, 'rm *': deny } }", Some("`xargs rm`")),
        ("{ bash: { '*': deny, 'python3 *': allow } }", Some("python3 -c")),
        ("{ read: { '*.env': deny }, bash: { '*': ask, 'cat *': allow } }", Some("`cat .env`")),
        ("{ edit: { 'infra/*': deny }, memory: allow, bash: { '*': ask, 'tee *': allow } }", Some("`tee infra/x`")),
        ("{ bash: { '*': ask, 'cat *': allow, 'npm test *': allow, 'git fetch *': allow } }", None),
        ("{ bash: { '*': deny, '/usr/bin/env *': allow } }", Some("`/usr/bin/env id`")),
        ("{ bash: { '*': deny, 'python3.12 *': allow } }", Some("python3.12 -c")),
        ("{ bash: { '*': deny, 'git -C *': allow } }", Some("git -C . -c alias")),
        ("{ bash: { '*': deny, 'find src -name *': allow } }", Some("find src -name . -exec id")),
        ("{ bash: { '*': deny, 'python3 -m pytest *': allow } }", None),
        ("{ bash: { '*': allow, 'git push origin :*': deny } }", None),
        ("{ bash: { '*': ask, 'rg *': allow } }", None),
        ("{ bash: { '*': allow, 'find *': allow, 'rm *': deny }, edit: deny }", None),
        ("{ bash: { '*': ask, 'find *': allow, 'find *-exec*': ask } }", None),
    ] {
        let mut risks = advice(&open(&fixture("", permission)));
        risks.retain(|found| found.severity == Severity::Risk);
        assert_eq!(
            Vec::from_iter(risks.iter().map(|found| found.code)),
            Vec::from_iter(expected.map(|_| "leaking-allow")),
            "{permission}"
        );
        assert!(risks.iter().zip(expected).all(|(found, call)| found.message.contains(call)), "{risks:?}");
    }
}

#[test]
fn rules_in_another_layout_are_converted() {
    for (frontmatter, expected) in [
        (
            "permission:\n  allow: ['Bash(ls:*)', Read]\n  deny: ['Bash(rm:*)']",
            [Action::Allow, Action::Deny, Action::Ask],
        ),
        ("permissions:\n  deny: ['Bash(rm:*)']", [Action::Allow, Action::Deny, Action::Allow]),
        ("permissions:\n  - { action: shell, resource: '*', effect: deny }", [Action::Deny; 3]),
        ("tools: { bash: true, write: false }", [Action::Allow; 3]),
    ] {
        let mut workspace = open(&fixture("", "RULES").replace("permission: RULES", frontmatter));
        let found = remit_lint::validate(&workspace, &CheckOptions::default()).diagnostics;
        let slip = found.into_iter().find(|found| found.path.starts_with("agents/scout.md")).unwrap();
        for edit in slip.fixes[0].edits.iter().rev() {
            let mut text = workspace.documents().files().get(&edit.file).unwrap().text().unwrap().to_owned();
            text.replace_range(edit.start..edit.end, &edit.text);
            assert!(!text.contains("kortix_permissions") && !text.contains("bash: allow"), "{text}");
            workspace.documents_mut().set(&edit.file, Some(text));
        }
        let tools = AgentTools::of(workspace.project(), "scout", &ToolOptions::default());
        assert_eq!(["ls a", "rm a", "curl a"].map(|line| tools.decide("bash", line)), expected, "{frontmatter}");
    }
}

#[test]
fn a_fix_that_widens_access_says_so() {
    let titles = |block, permission| {
        let report = remit_lint::validate(&open(&fixture(block, permission)), &CheckOptions::default());
        Vec::from_iter(
            report
                .diagnostics
                .into_iter()
                .flat_map(|found| found.fixes)
                .filter(|fix| fix.title.starts_with("Write"))
                .map(|fix| fix.title),
        )
    };
    assert_eq!(
        titles("kortix_permissions: [project.secret.raed]", "ask"),
        ["Write `project.secret.read` (widens access)"]
    );
    assert_eq!(titles("", "{ bsah: deny }"), ["Write `bash`"]);
    assert_eq!(titles("", "{ bash: { 'npm publish:*': deny } }"), ["Write `npm publish *`"]);
    assert_eq!(titles("", "{ bash: { '*': ask, 'git log:*': allow } }"), ["Write `git log *` (widens access)"]);
}

#[test]
fn a_limit_under_another_programs_name_is_a_risk() {
    let settings = "=== harnesses/opencode/opencode.jsonc\n{\"mcp\": {\"my-tracker\": {\"type\": \"remote\"}}}";
    for (frontmatter, expected) in [
        ("permission: { 'my_tracker_*': deny }", Some("`my-tracker_*`")),
        ("permission: { mcp: deny }", Some("`<server>_*`")),
        ("disallowedTools: [Bash]", Some("`permission`")),
        ("permission: { 'my-tracker_*': deny }", None),
    ] {
        let workspace = open(&(fixture("", "RULES").replace("permission: RULES", frontmatter) + settings));
        let mut risks = remit_lint::validate(&workspace, &CheckOptions::default()).diagnostics;
        risks.retain(|found| found.severity == Severity::Risk);
        assert_eq!(risks.len(), expected.iter().count(), "{risks:?}");
        assert!(risks.iter().zip(expected).all(|(found, text)| found.message.contains(text)), "{risks:?}");
    }
}
