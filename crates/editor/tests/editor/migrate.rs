use remit_editor::migrate::{MigrationReport, migrate, migrated};
use remit_manifest::{CheckOptions, Documents, Severity};
use remit_model::{Workspace, testing::workspace};

fn text<'a>(documents: &'a Documents, path: &str) -> Option<&'a str> {
    documents.files().get(path)?.text()
}

/// The result, which has no error or warning and is its own migration, and the proof.
fn run(fixture: &str) -> (Documents, MigrationReport) {
    let old = workspace(fixture);
    let new = migrated(&old).unwrap_or_else(|refusal| panic!("{}", refusal.message));
    let findings = new.findings(&CheckOptions::default());
    assert!(findings.iter().all(|finding| finding.severity > Severity::Warning), "{findings:?}");
    let again = migrate(&Workspace::new(new.clone())).unwrap();
    assert!(again.edits.is_empty() && again.equal, "{again:?}");
    (new, migrate(&old).unwrap())
}

fn manifest(fixture: &str) -> String {
    text(&run(fixture).0, "kortix.yaml").unwrap().into()
}

fn messages(fixture: &str) -> Vec<String> {
    run(fixture).1.differences.into_iter().map(|change| change.message).collect()
}

/// Version 2, with one agent that has no repository and starts no subagents, so that all of its access can be kept.
fn v2(entry: &str, frontmatter: &str, rest: &str) -> String {
    format!(
        "kortix_version: 2\ndefault_agent: a\nagents:\n  a: {{workspace: runtime, {entry}}}\n{rest}\
         === agents/a.md\n---\npermission: {{task: deny, {frontmatter}}}\n---\nHelp.\n"
    )
}

#[test]
fn frontmatter_moves_into_the_entry_with_its_comments() {
    let (new, report) = run("\
# The desk.
kortix_version: 2
default_agent: support

agents:
    # Answers customers.
    support:
        file: team/support.md  # moved in May
        kortix_cli:
        - project.cr.open # for fixes
        - project.gitops.read
        tools: { bash: true, read: true, '*': false }
=== team/support.md
---
# Shown in the picker.
description: >
  Answers
  customers.
permission:
  skill: { '*': allow, refunds: deny }
  bash:
    '*': ask   # by default
    # Reading is fine.
    git log *: allow
# The end.
---

Be kind.
=== skills/refunds/SKILL.md
---
name: refunds
description: Refunds
---
");
    let expected = "\
# The desk.
default_agent: support

agents:
    # Answers customers.
    support:
        prompt_file: team/support.md  # moved in May
        kortix_permissions:
        - project.gitops.push # for fixes
        - project.gitops.read
        tools: [bash, read]
        # Shown in the picker.
        description: >
          Answers
          customers.
        permission:
          bash:
            '*': ask   # by default
            # Reading is fine.
            git log *: allow
        mode: primary
        skills:
          exclude: [refunds]
        workspace:
          repos:
            - path: /workspace
        # The end.

skills:
  refunds: skills/refunds
";
    assert_eq!(text(&new, "kortix.yaml").unwrap(), expected);
    assert_eq!(text(&new, "team/support.md"), Some("Be kind.\n"));
    assert!(report.equal, "{:?}", report.differences);
    assert!(report.unmigrated.iter().any(|change| change.message.contains("`skill`")), "{:?}", report.unmigrated);
}

#[test]
fn toml_becomes_yaml_and_each_default_that_moved_is_written_out() {
    let (new, report) = run(r##"=== kortix.toml
# The desk.
kortix_version = 1

# Runs at night.
[[agents]]
name = "night" # the only one

[[triggers]]
slug = "rounds"
type = "cron"
cron = "0 0 3 * * *"
agent = "night"
prompt = """
Do the rounds.
# Not a comment.
"""
=== .kortix/opencode/agents/night.md
---
maxSteps: 9
---
"##);
    let expected = r#"# The desk.

# Runs at night.
agents:
  night: # the only one
    secrets: all
    steps: 9
    mode: primary
    skills: "*"
    tools: "*"
    workspace:
      repos:
        - path: /workspace
    kortix_permissions: [workspace.gitops.read]

triggers:
  - slug: rounds
    type: cron
    cron: "0 0 3 * * *"
    agent: night
    prompt: |
      Do the rounds.
      # Not a comment.
"#;
    assert_eq!(text(&new, "kortix.yaml").unwrap(), expected);
    assert_eq!(report.deleted.len(), 2);
    assert!(report.unmigrated.iter().any(|change| change.message.contains("all connectors")));
}

#[test]
fn what_can_be_kept_is_proved_equal() {
    let skill = "=== skills/triage/SKILL.md\n---\nname: triage\ndescription: x\n---\n";
    let v3 = "kortix_version: 3\ndefault_agent: a\nagents:\n";
    let cases = [
        format!("{v3}  a: {{}}\n"),
        format!("{v3}  a: {{permission: deny, kortix_permissions: [project.file.read, project.gitops.read]}}\n"),
        format!("{v3}  a: {{subagents: [b]}}\n  b: {{mode: subagent, permission: {{'*': deny, edit: allow}}}}\n"),
        v2("", "", skill),
        v2("skills: all", "edit: ask", skill),
        v2("", "", "").replace("---\nperm", "---\nname: a\nperm"),
        v2("", "skill: {'*': deny, 'tri*': allow}", skill),
        v2("tools: {exclude: [mine]}", "", ""),
        v2("", "", "tools: {show: 'kortix:show'}\n"),
        v2("harnesses: {pi: {codemode: 'off'}}", "", "x-notes: hello\n"),
        v2("", "", "=== harnesses/pi/prompts/report.md\n---\ndescription: x\n---\nReport.\n"),
        v2("", "", "=== harnesses/pi/extensions/guard.ts\nexport {};\n"),
        v2(
            "harnesses: {pi: {exclude: [one]}}",
            "",
            "harnesses: {pi: {packages: ['npm:one@1.0.0', 'npm:two@1.0.0']}}\n",
        ),
        v2(
            "",
            "",
            "imports: [more.yaml]\n=== more.yaml\nnotes: x\nagents: {b: {tools: none, workspace: read}}\n=== agents/b.md\nHi.\n",
        ),
    ];
    for fixture in cases {
        let (new, report) = run(&fixture);
        assert!(report.equal, "{fixture}\n{}\n{:#?}", text(&new, "kortix.yaml").unwrap(), report.differences);
    }
}

#[test]
fn what_cannot_be_kept_is_listed() {
    let closed = "kortix_version: 2\ndefault_agent: a\nagents:\n  a: {tools: [read]}\n=== agents/a.md\nHi.\n";
    assert_eq!(messages(closed), ["It gains `project.gitops.read`."]);
    let cases = [
        (v2("kortix_permissions: all", "", ""), "loses `project.delete`"),
        (v2("tools: [memory]", "", ""), "`memory` is no longer loaded"),
        (v2("", "", "").replace("task: deny, ", ""), "`task` with `general` goes from allow"),
        (v2("", "", "=== skills/kortix-own/SKILL.md\nHi.\n"), "`kortix-own`"),
        (v2("subagents: all", "", ""), "`subagents` is removed"),
    ];
    for (fixture, part) in cases {
        let (_, report) = run(&fixture);
        assert!(!report.equal && report.differences.iter().any(|change| change.message.contains(part)), "{report:#?}");
        assert!(report.differences.iter().all(|change| change.direction != remit_proof::review::Direction::Wider));
    }
}

#[test]
fn a_file_that_is_not_loaded_is_known_to_stay() {
    let mut project = workspace(&v2("", "", "=== harnesses/pi/extensions/guard.ts\nexport {};\n"));
    project.documents_mut().set("data.bin", None);
    assert!(migrate(&project).unwrap().equal);
}

#[test]
fn a_one_word_permission_still_covers_every_tool() {
    let fixture = v2("", "", "").replace("{task: deny, }", "deny");
    assert!(manifest(&fixture).contains("permission:\n      \"*\": deny\n"));
    assert!(run(&fixture).1.equal);
}

#[test]
fn the_projects_opencode_rules_move_to_each_agent() {
    let settings = "=== harnesses/opencode/opencode.jsonc\n{\"permission\": {\"bash\": {\"rm *\": \"deny\"}}}\n";
    let fixture = v2("", "bash: {'git *': ask}", settings);
    assert!(
        manifest(&fixture).contains("bash:\n        \"git *\": ask\n        \"rm *\": deny\n"),
        "{}",
        manifest(&fixture)
    );
    let differences = run(&fixture).1.differences;
    let moved = |input: &str| {
        differences.iter().any(|change| change.example.as_ref().is_some_and(|call| call.input.contains(input)))
    };
    assert!(moved("rm") && moved(".env"), "{differences:#?}");
}

#[test]
fn a_current_project_has_its_old_spellings_saved_in_place() {
    let old = "agents:\n  a:\n    env: none # on purpose\n    workspace: branch\n    disable: false\n    tools: [read, memory]\n";
    let new = "agents:\n  a:\n    secrets: none # on purpose\n    kortix_permissions: [workspace.gitops.read]\n    enabled: true\n    tools: [read]\n";
    assert_eq!(manifest(old), new);
    assert!(run(old).1.equal);
    assert_eq!(
        manifest("sandbox:\n  # Pinned.\n  image: node:24\n"),
        "sandbox:\n  # Pinned.\n  templates:\n    - image: node:24\n      slug: project\n  default: project\n"
    );
}

#[test]
fn anchors_stay_where_they_can_and_line_ends_stay() {
    let v3 = "kortix_version: 3\ndefault_agent: a\nagents:\n";
    let kept = manifest(&format!("{v3}  a:\n    permission: &rules {{bash: ask}}\n  b:\n    permission: *rules\n"));
    assert!(kept.contains("*rules"), "{kept}");
    let spelt_out = manifest(&format!("{v3}  a: &both\n    permission: ask\n  b: *both\n"));
    assert_eq!(spelt_out.matches("permission: ask").count(), 2, "{spelt_out}");

    let plain = format!("# Top.\n{v3}  a:\n    prompt: |\n      One.\n\n      Two.\n");
    let mut windows = workspace(&plain);
    windows.documents_mut().set("kortix.yaml", Some(format!("\u{feff}{}", plain.replace('\n', "\r\n"))));
    let expected = format!("\u{feff}{}", manifest(&plain).replace('\n', "\r\n"));
    assert_eq!(text(&migrated(&windows).unwrap(), "kortix.yaml").unwrap(), expected);
}

#[test]
fn agents_that_have_only_a_file_are_declared() {
    let fixture =
        "kortix_version: 1\n=== .kortix/opencode/agents/kortix.md\nHi.\n=== .kortix/opencode/agents/README.md\nHi.\n";
    let (new, report) = run(fixture);
    assert_eq!((new.default_agent(), new.agents().len(), report.equal), (Some("kortix"), 1, false));
}

#[test]
fn a_refusal_names_its_causes() {
    let cases = [
        (v2("connectors: [nope]", "", ""), "`kortix.yaml:4`"),
        (v2("", "*: deny", ""), "`agents/a.md:2`"),
        ("kortix_version: 1\nagents: [{name: meta}]\n".into(), "`agents.meta`"),
        ("kortix_version: 4\n".into(), "`kortix_version`"),
        ("=== README.md\nHi.\n".into(), "does not exist"),
    ];
    for (fixture, part) in cases {
        let refusal = migrate(&workspace(&fixture)).unwrap_err();
        assert!(refusal.code == "cannot-migrate" && refusal.message.contains(part), "{refusal:?}");
    }
    let mut unloaded = workspace(&v2("", "", ""));
    unloaded.documents_mut().set("agents/a.md", None);
    assert_eq!(migrate(&unloaded).unwrap_err().code, "not-loaded");
}
