//! From an agent's text to the rules that one harness runs it with.

use std::{cell::OnceCell, rc::Rc};

use remit_manifest::{Agent, Behavior, Finding, Format, ManifestState, Project, Severity};
use remit_syntax::Node;

use super::{
    Harness,
    block::{Block, Key, Origin, RuleList, Source, read_action},
    grants::{self, Access},
    opencode,
};
use crate::{Action, pattern::Pattern};

pub(super) const TERMINAL_TOOLS: [&str; 5] = ["pty_spawn", "pty_write", "pty_read", "pty_kill", "pty_list"];
pub(super) const BUILT_IN_SUBAGENTS: [&str; 2] = ["general", "explore"];
/// What a bare action stands for once Kortix has to add a key beside it.
pub(super) const EXPANDED_KEYS: [&str; 14] = [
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
/// Keys and granted tools are compared pairwise while compiling.
pub(super) const MOST_KEYS: usize = 1000;
const LIKELY_HOME: &str = "/home/kortix";
/// Matching takes the subject's length times a pattern's, which only counts for patterns longer than this.
const LONGEST_ORDINARY_PATTERN: usize = 256;

/// What the rules depend on, besides the project.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Setup {
    pub harness: Harness,
    pub home: Option<Rc<str>>,
    pub is_slack: bool,
    pub is_subagent: bool,
    /// A grant of `all` is not spelled out name by name. Advice needs no more, and that would take time for each agent.
    pub is_rough: bool,
}

impl Setup {
    pub(super) fn home(&self) -> &str {
        self.home.as_deref().unwrap_or(LIKELY_HOME)
    }
}

/// Why an agent's calls have no verdict.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Obstacle {
    /// Its rules cannot be known.
    Unreadable(String),
    /// Kortix runs it without its `permission`, which is then what the list holds.
    FailsOpen(String),
    /// It runs a program, and no model.
    Program,
}

impl Obstacle {
    pub(super) fn reason(&self) -> &str {
        match self {
            Self::Unreadable(reason) | Self::FailsOpen(reason) => reason,
            Self::Program => "This agent runs a program and calls no tools, so tool rules say nothing about it.",
        }
    }
}

/// One agent on one harness.
#[derive(Debug)]
pub(super) struct Rules {
    pub agent: Rc<str>,
    pub format: Format,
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
    pub project_tools: Option<Node>,
    /// The total length of unusually long patterns.
    pub weight: usize,
    /// The first key for `bash`, the tool of most calls.
    pub first_shell_key: OnceCell<Option<usize>>,
}

/// A `permission` value.
pub(super) enum Permission {
    Absent,
    Bare(Action, Source),
    Keys(Block),
}

impl Permission {
    /// The error ends a sentence about the value.
    pub(super) fn read(value: Option<&Node>, origin: Origin, format: Format) -> Result<Self, &'static str> {
        const INVALID: &str = "is not valid";
        let Some(value) = value else { return Ok(Self::Absent) };
        if !value.is_map() {
            return Ok(Self::Bare(read_action(value, format).ok_or(INVALID)?, origin.at(value.span)));
        }
        if value.entries().len() > MOST_KEYS {
            return Err("has more than 1000 keys, the most that Remit reads");
        }
        let mut block = Block::default();
        for entry in value.entries() {
            block.keys.push(Key::read(entry, origin, format).ok_or(INVALID)?);
        }
        Ok(Self::Keys(block))
    }

    /// With a bare action as the key `*`.
    pub(super) fn into_block(self) -> Block {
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

pub(super) fn permission_of(agent: &Agent) -> Option<&Node> {
    agent.fields()?.get_set("permission")
}

/// What Kortix does when it cannot compile an agent.
pub(super) fn compile_failure(format: Format) -> &'static str {
    match format {
        Format::V1 => "What Kortix does then is unconfirmed.",
        Format::V2 => "Kortix then fails to compile every agent, and sessions start with no rules or grants at all.",
        Format::V3 => "Kortix may then refuse to start its sessions.",
        Format::Current => "Kortix may then disable the agent.",
    }
}

/// The steps that both harnesses share.
fn compile_agent(project: &Project, agent: &Agent, setup: &Setup) -> Result<(Permission, Access), String> {
    let format = agent.format;
    let fault = |field: &str, problem: &str| {
        let outcome = if problem.starts_with("is") { compile_failure(format) } else { "" };
        format!("The `{field}` of `{}` {problem}. {outcome}", agent.name).trim_end().to_owned()
    };
    let invalid = |field| fault(field, "is not valid");
    if !agent.block.is_map() {
        return Err(invalid("agents entry"));
    }
    let mut permission = Permission::read(permission_of(agent), Origin::Agent, format)
        .map_err(|problem| fault("permission", problem))?;
    let access = Access::read(agent).ok_or_else(|| invalid("tools"))?;
    if access.entries.len() > MOST_KEYS + 1 {
        return Err(fault("tools", "names more than 1000 tools, the most that Remit reads"));
    }
    if format.is_inline() && matches!(permission, Permission::Absent) {
        permission = Permission::Bare(Action::Allow, Origin::Platform.unwritten());
    }
    if format.is_inline() || (format == Format::V2 && agent.block.has("skills")) {
        permission =
            permission.with(grants::skill_key(project, agent, setup.is_rough).ok_or_else(|| invalid("skills"))?);
    }
    if format.is_inline() {
        permission =
            permission.with(grants::task_key(project, agent, setup.is_rough).ok_or_else(|| invalid("subagents"))?);
    }
    if let Permission::Keys(block) = &mut permission {
        for (key, relatives) in [("bash", &TERMINAL_TOOLS[..]), ("edit", &["memory"])] {
            if let Some(source) = block.get(key).filter(|key| key.is_only(Action::Deny)).map(|key| key.source) {
                block.derive(relatives, Action::Deny, source);
            }
        }
    }
    Ok((permission, access))
}

fn manifest_obstacle(project: &Project, is_declared: bool) -> Option<String> {
    let problem = match project.manifest().state {
        ManifestState::Complete => return None,
        ManifestState::Missing => "does not exist, so no agent is declared",
        ManifestState::NotLoaded => "is not loaded",
        ManifestState::Unparsable => "does not parse, so Kortix cannot load its agents",
        ManifestState::TooLarge => "is past one of Remit's limits",
        ManifestState::ImportsFailed => "has an import that fails, so Kortix cannot load its agents",
        // Imports can add skills and subagents, and cannot change an agent of the root file.
        ManifestState::ImportsNotLoaded if is_declared && !project.format().is_inline() => return None,
        ManifestState::ImportsNotLoaded => "imports files that are not loaded",
    };
    Some(format!("`{}` {problem}.", project.manifest_path()))
}

fn file_obstacle(project: &Project, agent: &Agent) -> Option<Obstacle> {
    let about = |problem: &str| match &agent.file {
        Some(file) => format!("`{file}` {problem}"),
        None => format!("The file of `{}` {problem}", agent.name),
    };
    let fails_open = |problem| {
        let outcome = " Kortix runs the agent with no `permission` at all, so only its grants restrict it.";
        Obstacle::FailsOpen(about(problem) + outcome)
    };
    Some(match &agent.behavior {
        Behavior::Inline => (agent.format == Format::Current && agent.block.has("run")).then_some(Obstacle::Program)?,
        Behavior::NotLoaded => Obstacle::Unreadable(about("is not loaded.")),
        Behavior::TooLarge(error) => Obstacle::Unreadable(about("is past one of Remit's limits. ") + &error.message),
        Behavior::Missing => fails_open("does not exist."),
        Behavior::Dropped(_) => fails_open("has frontmatter that cannot be read."),
        Behavior::Frontmatter { file, .. } => {
            let mut errors = project.file_findings().iter().filter(|finding| finding.severity == Severity::Error);
            // An error in another field is like one in another agent's file: the rules can be read, and `explain` doubts them.
            let is_in_rules =
                |error: &Finding| ["permission", "tools"].iter().any(|field| error.is_within(&agent.field_path(field)));
            let error = errors.find(|error| error.span.file == *file && is_in_rules(error))?;
            Obstacle::Unreadable(format!("`{}` is not valid. {}", error.path, compile_failure(agent.format)))
        }
    })
}

impl Rules {
    /// The rules of the agent of this name, with every obstacle to previewing them.
    pub(super) fn of(project: &Project, name: &str, setup: Setup) -> Self {
        let agent = project.agent(name);
        let mut rules = Self::compile(project, name, agent, setup);
        if let Some(reason) = manifest_obstacle(project, agent.is_some()) {
            rules.obstacle = Some(Obstacle::Unreadable(reason));
        } else if rules.obstacle.is_none() {
            rules.obstacle = agent.and_then(|agent| file_obstacle(project, agent));
        }
        rules
    }

    /// The rules as written, whatever is wrong around them. The agent need not be declared.
    pub(super) fn compile(project: &Project, name: &str, agent: Option<&Agent>, setup: Setup) -> Self {
        let format = agent.map_or(project.format(), |agent| agent.format);
        let mut rules = Self {
            agent: name.into(),
            format,
            is_built_in: agent.is_none()
                && setup.is_subagent
                && !format.is_inline()
                && BUILT_IN_SUBAGENTS.contains(&name),
            setup: Setup { harness: setup.harness.in_format(format), ..setup },
            obstacle: None,
            list: RuleList::default(),
            access: Access::default(),
            terminal_guard: None,
            mcp_tools: Vec::new(),
            project_tools: project.manifest().root.get("tools").filter(|_| format != Format::V1).cloned(),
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

    pub(super) fn is_pi(&self) -> bool {
        self.setup.harness == Harness::Pi
    }

    pub(super) fn is_project_tool(&self, tool: &str) -> bool {
        self.project_tools.as_ref().is_some_and(|tools| tools.has(tool))
    }
}
