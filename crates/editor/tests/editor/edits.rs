use remit_editor::edits::{self, Outcome, ScopeChange};
use remit_manifest::{Documents, testing::project};

use crate::{edited, value};

const V2: &str = "kortix_version: 2\ndefault_agent: scout\nagents:\n  scout:\n";

/// The rest of `scout`'s entry, before and after.
#[track_caller]
fn changes(before: &str, edit: impl Fn(&Documents) -> Outcome, after: &str) {
    let project = project(&format!("{V2}{before}=== agents/scout.md\n"));
    assert_eq!(edited(&project, "kortix.yaml", &edit(&project).unwrap()), format!("{V2}{after}"));
}

#[track_caller]
fn refused(fixture: &str, edit: impl Fn(&Documents) -> Outcome) -> &'static str {
    edit(&project(fixture)).unwrap_err().code
}

fn secrets(wanted: &'static str) -> impl Fn(&Documents) -> Outcome {
    move |project| edits::set_grant(project, "scout", "secrets", Some(&value(wanted)))
}

#[test]
fn a_list_keeps_the_comments_of_what_stays() {
    let before = "    secrets: # why\n      - A # first\n      # about C\n      - C\n";
    changes(
        before,
        secrets("[A, B, C]"),
        "    secrets: # why\n      - A # first\n      - B\n      # about C\n      - C\n",
    );
    changes(before, secrets("[C, '*']"), "    secrets: # why\n      # about C\n      - C\n      - \"*\"\n");
    changes(before, secrets("all"), "    secrets: all # why\n");
    changes(
        &format!("{before}    apps: all\n"),
        |project| edits::set_grant(project, "scout", "secrets", None),
        "    apps: all\n",
    );
}

#[test]
fn an_old_key_is_renamed_when_it_is_set() {
    let grant = |project: &Documents| {
        edits::set_grant(project, "scout", "kortix_permissions", Some(&value("[project.read, project.write]")))
    };
    changes(
        "    kortix_cli: [project.read] # c\n",
        grant,
        "    kortix_permissions: [project.read, project.write] # c\n",
    );
}

#[test]
fn an_edit_lands_in_the_file_that_declares_the_entry() {
    let project = project(
        "kortix_version: 2\ndefault_agent: scout\nimports: [a.yaml]\n=== a.yaml\nagents:\n  scout: {}\n=== agents/scout.md\n# Scout\n",
    );
    assert_eq!(edited(&project, "a.yaml", &secrets("all")(&project).unwrap()), "agents:\n  scout: { secrets: all }\n");
    let rule = edits::set_behavior(&project, "scout", &["permission", "bash", "git *"], Some(&value("ask"))).unwrap();
    assert_eq!(
        edited(&project, "agents/scout.md", &rule),
        "---\npermission:\n  bash:\n    \"git *\": ask\n---\n# Scout\n"
    );
}

#[test]
fn a_prompt_goes_to_the_body_the_prompt_file_or_the_entry() {
    let write = |fixture: &str, path| {
        let project = project(fixture);
        edited(
            &project,
            path,
            &edits::set_behavior(&project, "scout", &["prompt"], Some(&value("\"One\\nTwo\""))).unwrap(),
        )
    };
    assert_eq!(
        write(&format!("{V2}    {{}}\n=== agents/scout.md\n---\r\nmode: all\r\n---\r\nOld"), "agents/scout.md"),
        "---\r\nmode: all\r\n---\r\nOne\r\nTwo"
    );
    assert_eq!(write("agents:\n  scout: { prompt_file: p.md }\n=== p.md\nOld", "p.md"), "One\nTwo");
    assert_eq!(
        write("agents:\n  scout:\n    mode: all\n", "kortix.yaml"),
        "agents:\n  scout:\n    mode: all\n    prompt: \"One\\nTwo\"\n"
    );
}

#[test]
fn a_new_agent_gets_an_entry_and_in_version_2_a_file() {
    let block = value("{ secrets: none, behavior: { description: 'Use when: asked', prompt: Help. } }");
    let v2 = project(&format!("{V2}    {{}}\n=== agents/scout.md\n"));
    let added = edits::add_agent(&v2, "picker", &block).unwrap();
    assert_eq!(edited(&v2, "kortix.yaml", &added), format!("{V2}    {{}}\n  picker:\n    secrets: none\n"));
    assert_eq!(edited(&v2, "agents/picker.md", &added), "---\ndescription: \"Use when: asked\"\n---\nHelp.");
    let empty = project("# Nothing yet\n");
    let expected = "# Nothing yet\nagents:\n  picker:\n    description: \"Use when: asked\"\n    secrets: none\n    prompt: Help.\n";
    assert_eq!(edited(&empty, "kortix.yaml", &edits::add_agent(&empty, "picker", &block).unwrap()), expected);
}

#[test]
fn refusals_name_their_reason() {
    let plain = &format!("{V2}    {{}}\n=== agents/scout.md\n");
    let shared = "agents:\n  scout: &all\n    secrets: [A]\n  picker: *all\n";
    assert_eq!(refused(shared, secrets("[B]")), "edit-through-alias");
    assert_eq!(refused(shared, |project| edits::set_grant(project, "picker", "secrets", None)), "edit-through-alias");
    assert_eq!(refused(plain, secrets("5")), "invalid-edit");
    assert_eq!(
        refused(plain, |project| edits::set_grant(project, "scout", "kortix_permissions", Some(&value("[nope]")))),
        "invalid-edit"
    );
    assert_eq!(
        refused(plain, |project| edits::set_behavior(project, "scout", &["steps"], Some(&value("0")))),
        "invalid-edit"
    );
    assert_eq!(refused(plain, |project| edits::set_default_agent(project, "nobody")), "invalid-edit");
    assert_eq!(refused(plain, |project| edits::add_agent(project, "Bad Name", &value("{}"))), "invalid-edit");
    assert_eq!(refused(plain, |project| edits::add_agent(project, "scout", &value("{}"))), "agent-exists");
    assert_eq!(refused(plain, |project| edits::set_grant(project, "nobody", "secrets", None)), "unknown-agent");
    assert_eq!(refused(plain, |project| edits::set_grant(project, "scout", "subagents", None)), "invalid-argument");
    assert_eq!(refused("kortix_version: 1\n", secrets("all")), "unsupported-format");
    assert_eq!(refused("agents: [\n", secrets("all")), "unreadable-file");
    let unloaded = &format!("{V2}    {{}}\n=== agents/scout.md (not loaded)\n");
    assert_eq!(refused(unloaded, |project| edits::set_behavior(project, "scout", &["mode"], None)), "unreadable-file");
}

#[test]
fn scope_reads_its_flags_as_kortix_does() {
    let scope = |change: ScopeChange<'static>| move |project: &Documents| edits::scope(project, "scout", &[change]);
    changes("    apps: all\n", scope(ScopeChange::Secrets(" B, ,ALL,B ")), "    apps: all\n    secrets: [B, ALL, B]\n");
    changes("    apps: all\n    secrets: [A]\n", scope(ScopeChange::Secrets(",")), "    apps: all\n");
    changes("    apps: none\n", scope(ScopeChange::Apps("*")), "    apps: all\n");
    let required = "    connectors: [computer, kortix_slack]\n    connectors_required: [computer, kortix_slack]\n";
    changes(
        required,
        scope(ScopeChange::Connectors("computer")),
        "    connectors: [computer]\n    connectors_required: [computer]\n",
    );
    let connector = "connectors: [{ slug: crm, provider: mcp, url: u, policy_sets: { safe: {} } }]\n";
    let (without, with) = (
        format!("    connectors: all\n{connector}"),
        format!("    connectors: all\n    policy_sets:\n      crm: safe\n{connector}"),
    );
    changes(&without, scope(ScopeChange::PolicySet("crm=safe")), &with);
    changes(&with, scope(ScopeChange::PolicySet("crm=base")), &without);
    assert_eq!(refused(&format!("{V2}{without}"), scope(ScopeChange::PolicySet("crm=other"))), "invalid-edit");
}

#[test]
fn config_reads_json_or_else_text() {
    let set = |setting: &'static str| move |project: &Documents| edits::configure(project, "scout", None, &[setting]);
    changes("    apps: all\n", set("enabled=true"), "    apps: all\n    enabled: true\n");
    changes("    apps: all\n", set("skills=[\"a\"]"), "    apps: all\n    skills: [a]\n");
    changes(
        "    apps: all\n",
        set("workspace..project_repository=false"),
        "    apps: all\n    workspace:\n      project_repository: false\n",
    );
    changes(
        "    apps: all # c\n    secrets: all\n",
        |project| edits::configure(project, "scout", Some(r#"{"apps": "none"}"#), &[]),
        "    apps: none # c\n",
    );
    let plain = &format!("{V2}    apps: all\n=== agents/scout.md\n---\nmode: all\n---\nHelp.");
    for (setting, code) in [
        ("skills=[a]", "invalid-edit"),
        ("file=a.md", "invalid-edit"),
        ("apps.x=1", "invalid-argument"),
        ("nope=1", "invalid-argument"),
        ("apps", "invalid-argument"),
    ] {
        assert_eq!(refused(plain, set(setting)), code, "{setting}");
    }
    assert_eq!(
        edits::configuration(&project(plain), "scout").unwrap(),
        r#"{"apps":"all","behavior":{"mode":"all","prompt":"Help."}}"#
    );
}
