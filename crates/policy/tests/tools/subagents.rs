//! Calls made as a subagent, and from a script.

use remit_model::Harness::{OpenCode, Pi};
use remit_policy::{
    Action::{Allow, Ask, Deny, Unknown},
    tools::Call,
};

use crate::{on, open, under};

const TEAM: &str = "
kortix_version: 2
default_agent: lead
agents:
  lead: { tools: { exclude: [glob] }, skills: none }
  aide: {}
=== agents/lead.md
---
permission: { bash: { '*': ask, 'rm *': deny }, edit: deny }
---
=== agents/aide.md
---
mode: subagent
permission: { bash: { 'ls *': allow, 'rm *': allow }, read: ask }
---
=== harnesses/opencode/opencode.jsonc
{ \"permission\": \"allow\" }
";

#[test]
fn a_parent_binds_its_subagent_only_on_pi() {
    let workspace = open(TEAM);
    for (agent, tool, input, on_pi, on_opencode) in [
        ("aide", "bash", "rm a", Deny, Allow),
        ("aide", "bash", "ls", Allow, Allow),
        ("aide", "bash", "make", Ask, Allow),
        ("aide", "read", "a", Ask, Ask),
        ("aide", "glob", "", Deny, Allow),
        ("aide", "task", "general", Deny, Deny),
        ("aide", "todowrite", "", Allow, Deny),
        ("aide", "question", "", Deny, Allow),
        ("aide", "codemode", "", Deny, Allow),
        ("aide", "skill", "kortix-cli", Allow, Allow),
        ("general", "write", "a", Deny, Allow),
        ("explore", "bash", "make", Ask, Allow),
        ("explore", "show", "", Deny, Allow),
        ("nobody", "read", "a", Unknown, Unknown),
    ] {
        let verdicts = [Pi, OpenCode].map(|harness| under(&workspace, agent, "lead", harness).decide(tool, input));
        assert_eq!(verdicts, [on_pi, on_opencode], "{agent}: {tool} {input}");
    }
}

#[test]
fn explore_cannot_write_on_opencode_until_the_project_allows_everything() {
    let mut workspace = open(TEAM);
    assert_eq!(under(&workspace, "explore", "lead", OpenCode).decide("write", "a"), Allow);
    workspace.documents_mut().delete("harnesses/opencode/opencode.jsonc");
    assert_eq!(under(&workspace, "explore", "lead", OpenCode).decide("write", "a"), Deny);
}

#[test]
fn in_the_current_format_a_call_must_pass_both() {
    let workspace =
        open("agents:\n  lead: { permission: { bash: ask }, subagents: [aide] }\n  aide: { subagents: all }");
    let tools = under(&workspace, "aide", "lead", Pi);
    assert_eq!((tools.decide("bash", "ls"), tools.decide("agent", "")), (Ask, Allow));
}

#[test]
fn a_script_can_neither_delegate_nor_ask() {
    let workspace = open(TEAM);
    let from_script =
        |tool, input| on(&workspace, "lead", Pi).decide_call(&Call { from_script: true, ..Call::new(tool, input) });
    assert_eq!(
        [from_script("task", "aide"), from_script("question", ""), from_script("bash", "ls")],
        [Deny, Deny, Ask]
    );
}

#[test]
fn a_parent_that_cannot_start_the_agent_is_noted() {
    let workspace = open(TEAM);
    let notes = under(&workspace, "lead", "aide", Pi).explain(workspace.project(), &Call::new("read", "a")).sure.notes;
    assert!(notes.contains(&"`aide` cannot start `lead`.".into()), "{notes:?}");
}
