//! From an agent to the rules that one harness runs it with.

use std::{cell::OnceCell, rc::Rc};

use remit_model::{
    Agent, Conventions, FileState, Harness, ManifestState, Project, Registry, Tool, ToolRules, Unreadable,
};

use super::{
    block::{Block, Key, Origin, RuleList, Source},
    grants::{self, Access},
    opencode,
};
use crate::{Action, pattern::Pattern};

pub const TERMINAL_TOOLS: [&str; 5] = ["pty_spawn", "pty_write", "pty_read", "pty_kill", "pty_list"];
pub const BUILT_IN_SUBAGENTS: [&str; 2] = ["general", "explore"];
/// What a bare action stands for once Kortix has to add a key beside it.
pub const EXPANDED_KEYS: [&str; 14] = [
    "read",
    "edit",
    "glob",
    "grep",
    "list",
    "bash",
    "task",
    "external_directory",
    "lsp",
    "todowrite",
    "question",
    "webfetch",
    "websearch",
    "doom_loop",
];
const LIKELY_HOME: &str = "/home/kortix";
/// Matching takes the subject's length times a pattern's, which only counts for patterns longer than this.
const LONGEST_ORDINARY_PATTERN: usize = 256;

/// What the rules depend on, besides the project.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Setup {
    pub harness: Harness,
    pub home: Option<Rc<str>>,
    pub is_slack: bool,
    pub is_subagent: bool,
    /// A grant of `all` is not spelled out name by name. Advice needs no more, and that would take time for each agent.
    pub is_rough: bool,
}

impl Setup {
    pub fn home(&self) -> &str {
        self.home.as_deref().unwrap_or(LIKELY_HOME)
    }
}

/// Why an agent's calls have no verdict.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// Its rules cannot be known.
    Unreadable(String),
    /// Kortix runs it without its `permission`, which is then what the list holds.
    FailsOpen(String),
    /// It runs a program, and no model.
    Program,
}

impl Obstacle {
    pub fn reason(&self) -> &str {
        match self {
            Self::Unreadable(reason) | Self::FailsOpen(reason) => reason,
            Self::Program => "This agent runs a program and calls no tools, so tool rules say nothing about it.",
        }
    }
}

/// One agent on one harness.
#[derive(Debug)]
pub struct Rules {
    pub agent: Rc<str>,
    pub conventions: &'static Conventions,
    pub setup: Setup,
    pub obstacle: Option<Obstacle>,
    pub list: RuleList,
    pub access: Access,
    /// It is `general` or `explore`, and the project does not declare it.
    pub is_built_in: bool,
    /// On OpenCode: the project's own `bash` key, which the terminal tools consult.
    pub terminal_guard: Option<Key>,
    /// On OpenCode: a pattern for the tools of each MCP server.
    pub mcp_tools: Vec<Pattern>,
    pub project_tools: Rc<Registry<Tool>>,
    /// The total length of unusually long patterns.
    pub weight: usize,
    /// The first key for `bash`, the tool of most calls.
    pub first_shell_key: OnceCell<Option<usize>>,
}

/// A `permission` value.
pub enum Permission {
    Absent,
    Bare(Action, Source),
    Keys(Block),
}

impl Permission {
    pub fn of(rules: &ToolRules, origin: Origin) -> Self {
        match rules {
            ToolRules::Absent => Self::Absent,
            ToolRules::Bare(action, span) => Self::Bare(*action, origin.at(*span)),
            ToolRules::Keys(keys) => Self::Keys(Block { keys: keys.iter().map(|key| Key::of(key, origin)).collect() }),
        }
    }

    /// With a bare action as the key `*`.
    pub fn into_block(self) -> Block {
        match self {
            Self::Absent => Block::default(),
            Self::Bare(action, source) => Block { keys: vec![Key::bare("*", action, source)] },
            Self::Keys(block) => block,
        }
    }

    fn with(self, key: Key) -> Self {
        let mut block = match self {
            Self::Bare(action, source) => {
                Block { keys: EXPANDED_KEYS.iter().map(|name| Key::bare(name, action, source)).collect() }
            }
            other => other.into_block(),
        };
        block.set(key);
        Self::Keys(block)
    }
}

/// Why the rules of `owner`, an agent or a file, cannot be read.
pub fn unreadable(problem: &Unreadable, owner: &str, outcome: &str) -> String {
    match problem {
        Unreadable::Invalid(key) => format!("The `{key}` of `{owner}` is not valid. {outcome}"),
        Unreadable::TooMany(key) => {
            format!("The `{key}` of `{owner}` has more than 1000 entries, the most that Remit reads.")
        }
        Unreadable::Misspelt { written, meant } => {
            format!("`{owner}` has `{written}`, which Kortix refuses. Write `{meant}`, so that it takes effect.")
        }
        Unreadable::NotLoaded(path) => format!("`{path}` is not loaded, so the rules in it are not known."),
        Unreadable::Unparsable(path) => format!("`{path}` does not parse, so the rules in it are not known."),
    }
}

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
        let outcome = " Kortix runs the agent with no `permission` at all, so only its grants restrict it.";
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

    pub fn is_pi(&self) -> bool {
        self.setup.harness == Harness::Pi
    }

    pub fn is_project_tool(&self, tool: &str) -> bool {
        self.project_tools.named(tool).is_some_and(|tool| tool.declared_at.is_some())
    }

    /// The names in the manifest's `tools`.
    pub fn project_tool_names(&self) -> impl Iterator<Item = &str> {
        self.project_tools.iter().filter(|tool| tool.declared_at.is_some()).map(|tool| &*tool.name)
    }
}
