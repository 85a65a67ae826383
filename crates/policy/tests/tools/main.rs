//! Tool rules, through the crate's public interface.

#![cfg(test)]

mod explain;
mod subagents;
mod verdicts;

use remit_model::{
    Harness, Workspace,
    testing::{scout as fixture, workspace as open},
};
use remit_policy::tools::{AgentTools, ToolOptions};

fn on(workspace: &Workspace, agent: &str, harness: Harness) -> AgentTools {
    AgentTools::of(workspace.project(), agent, &ToolOptions { harness, ..ToolOptions::default() })
}

fn under(workspace: &Workspace, agent: &str, parent: &str, harness: Harness) -> AgentTools {
    AgentTools::of(
        workspace.project(),
        agent,
        &ToolOptions { harness, parent: Some(parent.into()), ..ToolOptions::default() },
    )
}

fn pick<'a>(random: &mut fastrand::Rng, choices: &[&'a str]) -> &'a str {
    choices[random.usize(..choices.len())]
}
