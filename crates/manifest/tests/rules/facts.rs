//! What a finding says of itself beside its words, and what `Documents` knows of its files.

use remit_manifest::{Documents, Finding, Format, Part, Severity, testing::project};

fn errors(documents: &Documents) -> Vec<Finding> {
    documents.errors().cloned().collect()
}

#[test]
fn an_error_knows_the_entry_that_it_is_in() {
    let named = |section, name: &str| Part::Named { section, name: name.into() };
    let cases = [
        ("agents: {a: {tools: 1}}", named("agents", "a")),
        ("agents: {a.b: {tools: all}}", named("agents", "a.b")),
        ("agents: []", Part::Section("agents".into())),
        ("triggers: [1]", Part::Listed { section: "triggers", at: 0 }),
        ("sandbox: {templates: [{slug: a, image: 'b:1'}, 1]}", Part::Listed { section: "templates", at: 1 }),
        ("sandbox: {default: 1}", Part::Section("sandbox".into())),
        ("policies: [1]", Part::Section("policies".into())),
        ("imports: [gone.yaml]", Part::Section("imports".into())),
        ("a: [", Part::Section("".into())),
        ("kortix_version: 1\nagents: [{}]", Part::Listed { section: "agents", at: 0 }),
        (
            "kortix_version: 2\ndefault_agent: a\nagents: {a: {}}\n=== agents/a.md\n---\nmode: x\n---\n",
            Part::Frontmatter,
        ),
    ];
    for (fixture, part) in cases {
        assert_eq!(errors(&project(fixture)).first().map(|error| &error.part), Some(&part), "{fixture}");
    }
}

#[test]
fn only_a_new_key_of_the_root_or_of_some_entries_is_overlooked() {
    let cases = [
        ("zzz: 1", true),
        ("agents.a: 1", true),
        ("agents: {a: {tools: all, zzz: 1}}", true),
        ("agents: {a: {tools: all, workspace: {zzz: 1}}}", false),
        ("agents: {a: {tools: all, file: a.md}}", false),
        ("builtin_agents: {zzz: true}", false),
        ("channels: []", false),
    ];
    for (fixture, is_overlooked) in cases {
        let found: Vec<bool> = errors(&project(fixture)).iter().map(|error| error.is_overlooked).collect();
        assert_eq!(found, [is_overlooked], "{fixture}");
    }
}

#[test]
fn a_missing_file_is_named() {
    let documents = project("skills: {s: skills/s}");
    let report = documents.report(errors(&documents));
    assert_eq!(report.diagnostics[0].missing.as_deref(), Some("skills/s/SKILL.md"));
}

#[test]
fn the_current_reading_follows_changes() {
    let mut documents = project("kortix_version: 3\ndefault_agent: meta\nagents: {meta: {}}");
    assert!(documents.manifest_findings().iter().any(|finding| finding.is_disputed));
    assert!(documents.as_current().manifest_findings().iter().any(|finding| finding.severity == Severity::Error));
    assert_eq!((documents.format(), documents.as_current().format()), (Format::V3, Format::Current));
    documents.set("kortix.yaml", Some("kortix_version: 3\ndefault_agent: a\nagents: {a: {}}".into()));
    assert!(errors(&documents.as_current()).is_empty());
}

#[test]
fn the_team_rules_are_needed_and_a_content_id_goes_with_its_text() {
    let mut documents = project("agents: {}");
    documents.set_identified("remit.yaml", None, Some("1f".into()));
    assert_eq!(documents.needs(), ["remit.yaml"]);
    assert_eq!(documents.team_rules_file().unwrap().content_id(), Some("1f"));
    documents.set("remit.yaml", Some(String::new()));
    assert_eq!(documents.team_rules_file().unwrap().content_id(), None);
}

#[test]
fn the_layout_says_where_to_look() {
    let layout = project("kortix_version: 2\nopencode: {config_dir: oc/}\nimports: [more/, b.yaml]\nagents: {a: {}, b: {file: ./p/b.md}, c: {file: ../c.md}}").layout();
    assert_eq!(layout.folders, [".kortix", "agents", "harnesses", "more", "oc", "skills"]);
    assert_eq!(layout.agent_files, ["agents/a.md", "oc/agents/a.md", "p/b.md"]);
    let layout = project("kortix_version: 1\nagents: [{name: a}]").layout();
    assert_eq!(layout.agent_files, ["agents/a.md", ".kortix/opencode/agents/a.md"]);
    let layout =
        project("skills: {s: skills/s, t: lib/t}\nagents: {a: {}, b: {prompt_file: p.md}, c: {prompt_file: p.md}}")
            .layout();
    assert_eq!(layout.folders, [".kortix", "agents", "harnesses", "lib/t", "skills"]);
    assert_eq!(layout.agent_files, ["p.md"]);
}
