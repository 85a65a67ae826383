//! From an agent to the rules that one harness runs it with.

use std::cell::OnceCell;

use remit_model::{Agent, FileState, Harness, ManifestState, Project};

pub use super::rules::{BUILT_IN_SUBAGENTS, Obstacle, Rules, Setup, TERMINAL_TOOLS};
use super::{
    block::{Origin, RuleList},
    grants::{self, Access},
    opencode,
    rules::{Permission, unreadable},
};
use crate::{Action, pattern::Pattern};

/// Matching takes the subject's length times a pattern's, which only counts for patterns longer than this.
const LONGEST_ORDINARY_PATTERN: usize = 256;

/// The steps that both harnesses share.
fn compile_agent(project: &Project, agent: &Agent, setup: &Setup) -> Result<(Permission, Access), String> {
    let written = agent.malformed.as_ref().map_or(agent.behavior.rules.as_ref(), Err);
    let written = written.map_err(|problem| unreadable(problem, &agent.name, project.conventions().compile_failure))?;
    let mut permission = Permission::of(written, Origin::Agent);
    let task = grants::task_key(project, agent, setup.is_rough);
    if task.is_some() && matches!(permission, Permission::Absent) {
        permission = Permission::Bare(Action::Allow, Origin::Platform.unwritten());
    }
    for key in [grants::skill_key(project, agent, setup.is_rough), task].into_iter().flatten() {
        permission = permission.with(key);
    }
    if let Permission::Keys(block) = &mut permission {
        for (key, relatives) in [("bash", &TERMINAL_TOOLS[..]), ("edit", &["memory"])] {
            if let Some(source) = block.get(key).filter(|key| key.is_only(Action::Deny)).map(|key| key.source) {
                block.derive(relatives, Action::Deny, source);
            }
        }
    }
    Ok((permission, Access::of(agent)))
}

fn manifest_obstacle(project: &Project, is_declared: bool) -> Option<String> {
    let problem = match project.state() {
        ManifestState::Complete => return None,
        ManifestState::Missing => "does not exist, so no agent is declared",
        ManifestState::NotLoaded => "is not loaded",
        ManifestState::Unparsable => "does not parse, so Kortix cannot load its agents",
        ManifestState::TooLarge => "is past one of Remit's limits",
        ManifestState::ImportsFailed => "has an import that fails, so Kortix cannot load its agents",
        // Imports can add skills and subagents, and cannot change an agent of the root file.
        ManifestState::ImportsNotLoaded if is_declared && !project.conventions().registers => return None,
        ManifestState::ImportsNotLoaded => "imports files that are not loaded",
    };
    Some(format!("`{}` {problem}.", project.manifest_path()))
}

fn file_obstacle(agent: &Agent) -> Option<Obstacle> {
    let about = |problem: &str| match &agent.file.path {
        Some(file) => format!("`{file}` {problem}"),
        None => format!("The file of `{}` {problem}", agent.name),
    };
    let fails_open = |problem| {
        let outcome = " Kortix runs the agent with no tool rules at all.";
        Obstacle::FailsOpen(about(problem) + outcome)
    };
    Some(match &agent.file.state {
        FileState::Unused | FileState::Read { .. } => agent.is_program.then_some(Obstacle::Program)?,
        FileState::NotLoaded => Obstacle::Unreadable(about("is not loaded.")),
        FileState::TooLarge(limit) => Obstacle::Unreadable(about("is past one of Remit's limits. ") + limit),
        FileState::Missing => fails_open("does not exist."),
        FileState::Dropped(_) => fails_open("has frontmatter that cannot be read."),
    })
}

impl Rules {
    /// The rules of the agent of this name, with every obstacle to previewing them.
    pub fn of(project: &Project, name: &str, setup: Setup) -> Self {
        let agent = project.agent(name);
        let mut rules = Self::compile(project, name, agent, setup);
        if let Some(reason) = manifest_obstacle(project, agent.is_some()) {
            rules.obstacle = Some(Obstacle::Unreadable(reason));
        } else if rules.obstacle.is_none() {
            rules.obstacle = agent.and_then(file_obstacle);
        }
        rules
    }

    /// The rules as written, whatever is wrong around them. The agent need not be declared.
    pub fn compile(project: &Project, name: &str, agent: Option<&Agent>, setup: Setup) -> Self {
        let conventions = project.conventions();
        let mut rules = Self {
            agent: name.into(),
            conventions,
            is_built_in: agent.is_none()
                && setup.is_subagent
                && !conventions.registers
                && BUILT_IN_SUBAGENTS.contains(&name),
            setup: Setup { harness: conventions.harness(setup.harness), ..setup },
            obstacle: None,
            list: RuleList::default(),
            access: Access::default(),
            terminal_guard: None,
            mcp_tools: Vec::new(),
            project_tools: project.declarations().tools.clone(),
            weight: 0,
            first_shell_key: OnceCell::new(),
        };
        rules.obstacle = rules.fill(project, agent).err().map(Obstacle::Unreadable);
        rules
    }

    fn fill(&mut self, project: &Project, agent: Option<&Agent>) -> Result<(), String> {
        let permission;
        (permission, self.access) = match agent {
            Some(agent) => compile_agent(project, agent, &self.setup)?,
            None if self.is_built_in => (Permission::Absent, Access::default()),
            None => return Err(format!("The project declares no agent `{}`, so it has no rules to read.", self.agent)),
        };
        self.list = RuleList::new(match self.setup.harness {
            Harness::Pi => permission.into_block().ranked(Pattern::rank),
            Harness::OpenCode => opencode::rule_list(project, self, permission)?,
        });
        let lengths = self.list.keys.iter().flat_map(|key| &key.rules).map(|rule| rule.pattern.text().len());
        self.weight = lengths.filter(|length| *length > LONGEST_ORDINARY_PATTERN).sum();
        Ok(())
    }
}
