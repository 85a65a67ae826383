//! Tool rules, through the crate's public interface.

#![cfg(test)]

mod advice;
mod compare;
mod explain;
mod subagents;
mod verdicts;

use remit_manifest::testing::project;
use remit_policy::{
    Action, Workspace,
    tools::{AgentTools, Harness, ToolOptions},
};

/// A version 2 project whose one agent is `scout`. `block` is the inside of its manifest entry's braces.
fn fixture(block: &str, permission: &str) -> String {
    format!(
        "kortix_version: 2\ndefault_agent: scout\nagents:\n  scout: {{ {block} }}\n\
         === agents/scout.md\n---\npermission: {permission}\n---\n"
    )
}

fn open(fixture: &str) -> Workspace {
    Workspace::new(project(fixture))
}

fn on(workspace: &Workspace, agent: &str, harness: Harness) -> AgentTools {
    workspace.tools(agent, &ToolOptions { harness, ..ToolOptions::default() })
}

fn under(workspace: &Workspace, agent: &str, parent: &str, harness: Harness) -> AgentTools {
    workspace.tools(agent, &ToolOptions { harness, parent: Some(parent.into()), ..ToolOptions::default() })
}

fn strictness(action: Action) -> usize {
    [Action::Allow, Action::Ask, Action::Deny].iter().position(|other| *other == action).unwrap()
}

fn pick<'a>(random: &mut fastrand::Rng, choices: &[&'a str]) -> &'a str {
    choices[random.usize(..choices.len())]
}
