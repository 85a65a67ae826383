//! Reasons, doubts, and what an agent has at hand.

use remit_model::{
    Codemode,
    Harness::{OpenCode, Pi},
};
use remit_policy::{
    Action,
    tools::{Call, Origin},
};

use crate::{fixture, on, open};

#[test]
fn the_deciding_check_leads_and_points_at_its_rule() {
    let workspace = open(&fixture("", "\n  bash:\n    '*': ask\n    'ls *': allow\n    'rm *': deny"));
    let explained = on(&workspace, "scout", Pi).explain(workspace.project(), &Call::new("bash", "ls && rm -r dist"));
    let subjects: Vec<_> = explained.checks.iter().map(|check| check.subject.as_deref().unwrap()).collect();
    assert_eq!(subjects, ["rm -r dist", "ls"]);
    let check = &explained.checks[0];
    assert_eq!(check.message, "The agent has `bash: { \"rm *\": deny }`.");
    let location = check.rule.as_ref().unwrap().location.as_ref().unwrap();
    assert_eq!((&*location.file, location.range.start.line, location.range.end.column), ("agents/scout.md", 6, 17));
    assert_eq!(check.outranked.iter().map(|rule| rule.action).collect::<Vec<_>>(), [Action::Ask]);
    assert!(explained.sure.certain && explained.available && explained.other_harness.is_none());
}

#[test]
fn each_outcome_names_its_origin() {
    let workspace =
        open(&fixture("tools: { exclude: [glob] }, skills: none", "{ edit: deny, bash: { 'rm *': deny } }"));
    for (harness, tool, input, origin) in [
        (Pi, "glob", "", Origin::ToolsGrant),
        (Pi, "skill", "triage", Origin::SkillsGrant),
        (Pi, "memory", "a", Origin::Derived),
        (Pi, "bash", "echo it's", Origin::NoSubject),
        (Pi, "read", "a", Origin::NoRule),
        (OpenCode, "read", ".env", Origin::Default),
        (OpenCode, "show", "", Origin::NoCheck),
    ] {
        let explained = on(&workspace, "scout", harness).explain(workspace.project(), &Call::new(tool, input));
        assert_eq!(explained.checks[0].origin, origin, "{tool}");
    }
}

#[test]
fn doubts_and_disagreement_are_told() {
    let workspace = open(&fixture("", "{ bash: { '*': ask, 'ls *': allow } }"));
    let explain =
        |harness, tool, input| on(&workspace, "scout", harness).explain(workspace.project(), &Call::new(tool, input));
    assert_eq!(explain(Pi, "bash", "cd web && ls").other_harness, Some(Action::Allow));
    assert!(!explain(Pi, "webfetch", "").available && explain(OpenCode, "webfetch", "").available);
    for (harness, tool, input) in
        [(Pi, "bash", "ls # a; b"), (Pi, "read", "~/a"), (OpenCode, "bash", "ls \"a"), (OpenCode, "lsp", "a")]
    {
        assert!(!explain(harness, tool, input).sure.certain, "{input}");
    }
}

#[test]
fn rules_that_cannot_be_read_are_unknown_with_the_reason() {
    let manifest = "kortix_version: 2\ndefault_agent: scout\nagents: { scout: {} }\n";
    for (fixture, reason) in [
        (format!("{manifest}=== agents/scout.md (not loaded)\n"), "not loaded"),
        (manifest.into(), "no tool rules at all"),
        (fixture("", "{ *: deny }"), "no tool rules at all"),
        (fixture("", "{ bash: never }"), "loads no agent"),
        (fixture("", "{ question: { a: deny } }"), "loads no agent"),
        (fixture("", "deny\ntools: { read: true }"), "loads no agent"),
        (fixture("skills: null", "deny"), "`skills`"),
        (fixture("tools: '*'", "deny"), "`tools`"),
        ("agents: [".into(), "does not parse"),
        ("agents: { aide: {} }".into(), "declares no agent `scout`"),
        ("agents: { scout: { run: make } }".into(), "runs a program"),
    ] {
        let workspace = open(&fixture);
        let tools = on(&workspace, "scout", Pi);
        let explained = tools.explain(workspace.project(), &Call::new("read", "a"));
        assert_eq!(
            (tools.decide("read", "a"), explained.action, explained.sure.certain),
            (Action::Unknown, Action::Unknown, false)
        );
        assert!(explained.sure.notes.concat().contains(reason), "{fixture}: {:?}", explained.sure.notes);
    }
}

#[test]
fn an_error_elsewhere_leaves_the_verdict() {
    let manifest = "kortix_version: 2\ndefault_agent: scout\nagents: { scout: { secrets: [KEY] }, aide: {} }\n";
    let mut workspace =
        open(&format!("{manifest}=== agents/scout.md\n---\npermission: deny\n---\n=== agents/aide.md\n"));
    let explain = |workspace: &_| on(workspace, "scout", Pi).explain(workspace.project(), &Call::new("read", "a"));
    let explained = explain(&workspace);
    assert!(explained.action == Action::Deny && explained.sure.certain && explained.sure.notes.len() == 1);

    workspace.documents_mut().set("agents/aide.md", Some("---\npermission: never\n---\n".into()));
    let explained = explain(&workspace);
    assert!(explained.action == Action::Deny && !explained.sure.certain);

    workspace.documents_mut().set("agents/scout.md", Some("---\npermission: ask\n---\n".into()));
    assert_eq!(explain(&workspace).action, Action::Ask);

    let explained = explain(&open(&fixture("", "deny\nmode: main")));
    assert!(explained.action == Action::Deny && !explained.sure.certain);
    assert!(explained.sure.notes.concat().contains("loads no agent"));
    workspace.documents_mut().set("kortix.yaml", Some(manifest.replace("secrets: [KEY]", "tools: none")));
    assert_eq!(explain(&workspace).action, Action::Deny);
}

#[test]
fn the_current_format_takes_out_what_has_an_error() {
    let explain = |fixture: &str| {
        let workspace = open(fixture);
        let explained = on(&workspace, "scout", Pi).explain(workspace.project(), &Call::new("bash", "ls"));
        assert_eq!(explained.action, Action::Allow);
        (explained.sure.certain, explained.sure.notes.concat().contains("`scout` cannot run"))
    };
    assert_eq!(explain("agents: {scout: {prompt_file: gone.md}}\n=== README.md\n"), (false, true));
    assert_eq!(explain("agents: {scout: {steps: many}}"), (false, true));
    assert_eq!(explain("agents: {scout: {}}\npolicy: 5"), (false, true));
    assert_eq!(explain("agents: {scout: {colour: red}}"), (true, false));

    let workspace = open(
        "agents: {scout: {subagents: all}, aide: {steps: many}, clerk: {}}\ntools: {broken: 5, lookup: lookup.ts}",
    );
    let toolbox = on(&workspace, "scout", Pi).toolbox(workspace.project());
    assert_eq!(toolbox.subagents.iter().map(|agent| &agent.name).collect::<Vec<_>>(), ["clerk"]);
    let has = |name| toolbox.tools.iter().any(|tool| tool.name == name);
    assert!(has("lookup") && !has("broken"));
}

#[test]
fn the_toolbox_lists_what_the_model_is_given() {
    let workspace = open(
        "
kortix_version: 2
default_agent: scout
tools: { show: 'kortix:show', lookup: tools/lookup.ts }
agents:
  scout: { tools: { exclude: [glob] }, skills: [triage, tuning] }
  aide: { harnesses: { pi: { codemode: only } } }
=== agents/scout.md
---
mode: primary
model: openai/gpt-5
permission: { grep: deny, bash: { '*': ask, 'ls *': allow }, task: { explore: deny } }
---
=== agents/aide.md
=== skills/triage/SKILL.md
=== .kortix/opencode/skills/triage/SKILL.md
=== skills/kortix-cli/SKILL.md
=== harnesses/pi/skills/tuning/SKILL.md
=== CLAUDE.md
",
    );
    let toolbox = |agent, harness| on(&workspace, agent, harness).toolbox(workspace.project());
    let visible = |agent, harness| {
        let tools = toolbox(agent, harness).tools.into_iter().filter(|tool| tool.visible);
        tools.map(|tool| tool.name).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(visible("scout", Pi), "bash read edit write grep task question codemode show lookup");
    assert_eq!(visible("scout", OpenCode), "bash read apply_patch task skill webfetch todowrite show lookup");
    assert_eq!((visible("aide", Pi).as_str(), toolbox("aide", Pi).codemode), ("codemode", Some(Codemode::Only)));

    let folders = |harness| {
        let skills = toolbox("scout", harness).skills.into_iter().filter(|skill| skill.action == Action::Allow);
        skills.map(|skill| skill.folder.unwrap()).collect::<Vec<_>>()
    };
    assert_eq!(folders(Pi), ["skills/triage", "harnesses/pi/skills/tuning"]);
    assert_eq!(folders(OpenCode), ["skills/triage"]);

    let offered = |harness| {
        let subagents = toolbox("scout", harness).subagents.into_iter().filter(|agent| agent.action != Action::Deny);
        subagents.map(|agent| agent.name).collect::<Vec<_>>()
    };
    assert_eq!((offered(Pi), offered(OpenCode)), (vec!["general".into()], vec!["general".into(), "aide".into()]));

    let on_pi = toolbox("scout", Pi);
    assert_eq!((on_pi.tools[0].action, on_pi.tools[0].varies), (Action::Ask, true));
    assert!(on_pi.skills.iter().filter(|skill| skill.name == "kortix-cli").map(|skill| &skill.folder).eq([&None]));
    assert_eq!(on_pi.instructions, ["agents/scout.md".into(), "CLAUDE.md".into()]);
    assert!(!on_pi.capabilities.contains(&"session.fork") && OpenCode.capabilities().contains(&"session.fork"));
}
