//! Paths outside the workspace on OpenCode, which looks at the disk to tell a file from a folder.

#![cfg(test)]

use remit_manifest::testing::project;
use remit_model::Harness;
use remit_model::Workspace;
use remit_policy::tools::AgentTools;
use remit_policy::{
    Action::{self, Allow, Ask, Deny},
    tools::{Call, ToolOptions},
};

/// The verdict, and whether it is certain.
fn preview(tool: &str, input: &str) -> (Action, bool) {
    let workspace = Workspace::new(project(
        r#"kortix_version: 2
default_agent: a
agents: { a: {} }
=== agents/a.md
---
permission:
  bash: { "*": allow, "git push *": deny, "((*": ask }
  external_directory: { "*": allow, "/srv/data/*": deny, "/home/me/*": ask }
---
"#,
    ));
    let options = ToolOptions { harness: Harness::OpenCode, home: Some("/home/me".into()), ..ToolOptions::default() };
    let tools = AgentTools::of(workspace.project(), "a", &options);
    let explanation = tools.explain(workspace.project(), &Call::new(tool, input));
    assert_eq!(tools.decide(tool, input), explanation.action, "{input}");
    (explanation.action, explanation.sure.certain)
}

#[test]
fn a_path_is_a_folder_where_its_text_shows_one() {
    for line in [
        "cat /srv/data/*",
        "cat /srv/data/*.csv",
        "rm -r '/srv/data/'",
        "cp -r ../srv/data/. a",
        "cd /srv/data",
        "pushd /srv/data/a/..",
    ] {
        assert_eq!(preview("bash", line), (Deny, false), "{line}");
    }
    assert_eq!(preview("read", "/srv/data/"), (Deny, false));
    assert_eq!(preview("bash", "rm -r ~"), (Ask, false));
}

#[test]
fn any_other_is_a_file_and_uncertain_if_that_decides() {
    assert_eq!(preview("bash", "rm -r /srv/data"), (Allow, false));
    assert_eq!(preview("bash", "cat /srv/data*"), (Allow, false));
    assert_eq!(preview("read", "/srv/data"), (Allow, false));
    assert_eq!(preview("bash", "cat /srv/data/a.csv"), (Deny, true));
    assert_eq!(preview("bash", "cat /etc/hosts ~*"), (Allow, true));
    assert_eq!(preview("bash", "rm -r /srv/data && git push"), (Deny, true));
    assert_eq!(preview("edit", "/srv/data/"), (Allow, true));
}

#[test]
fn arithmetic_is_checked_unless_the_grammar_takes_it_for_a_test() {
    for (line, action) in
        [("(( 1 + 2 ))", Ask), ("((1))", Ask), ("((i=1))", Ask), ("((i++))", Allow), ("(( i++ ))", Allow)]
    {
        assert_eq!(preview("bash", line), (action, true), "{line}");
    }
}
