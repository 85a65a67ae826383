//! An agent's compiled rules, and what they depend on.

use std::{cell::OnceCell, rc::Rc};

use remit_model::{Conventions, Harness, Registry, Tool, ToolRules, Unreadable};

use super::{
    block::{Block, Key, Origin, RuleList, Source},
    grants::Access,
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

impl Rules {
    pub fn is_pi(&self) -> bool {
        self.setup.harness == Harness::Pi
    }

    pub fn is_project_tool(&self, tool: &str) -> bool {
        self.project_tools.named(tool).is_some_and(|tool| tool.declared_at.is_some())
    }

    /// The names in the manifest's `tools`.
    pub fn project_tool_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.project_tools.iter().filter(|tool| tool.declared_at.is_some()).map(|tool| &*tool.name)
    }
}

/// A `permission` value.
pub(super) enum Permission {
    Absent,
    Bare(Action, Source),
    Keys(Block),
}

impl Permission {
    pub(super) fn of(rules: &ToolRules, origin: Origin) -> Self {
        match rules {
            ToolRules::Absent => Self::Absent,
            ToolRules::Bare(action, span) => Self::Bare(*action, origin.at(*span)),
            ToolRules::Keys(keys) => Self::Keys(Block { keys: keys.iter().map(|key| Key::of(key, origin)).collect() }),
        }
    }

    /// With a bare action as the key `*`.
    pub(super) fn into_block(self) -> Block {
        match self {
            Self::Absent => Block::default(),
            Self::Bare(action, source) => Block { keys: vec![Key::bare("*", action, source)] },
            Self::Keys(block) => block,
        }
    }

    pub(super) fn with(self, key: Key) -> Self {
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
pub(super) fn unreadable(problem: &Unreadable, owner: &str, outcome: &str) -> String {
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
