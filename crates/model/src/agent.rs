//! One agent: what it is granted, how it behaves, and whether it runs.

use std::rc::Rc;

use remit_manifest::{GrantKind, Mode, catalog::Permission};
use remit_syntax::Span;
use serde::Serialize;
use tsify::Tsify;

use crate::{Grant, Grants, Memo, Name, Opaque, Registry, Setting, Sourced, ToolRules, Unreadable};

#[derive(Debug)]
pub struct Agent {
    pub name: Name,
    pub runs: Runs,
    /// As written, whether or not it runs.
    pub grants: Grants,
    /// What a list of `kortix_permissions` comes to, each with the entry that grants it.
    pub permissions: Vec<(Permission, Span)>,
    pub repository: Repository,
    pub policy_sets: PolicySets,
    /// A fault in its entry that leaves its tool calls without a verdict.
    pub malformed: Option<Unreadable>,
    /// Agents that share a file share this.
    pub behavior: Rc<Behavior>,
    pub file: AgentFile,
    pub codemode: Sourced<Codemode>,
    /// It runs a shell command on each turn, with no model.
    pub is_program: bool,
    /// Its `workspace.setup`, then its `run`. Those keys are in `unread` too, since nothing tells what they do.
    pub shell_commands: Vec<Rc<str>>,
    /// Keys of its entry that change what it is told or how it is shown, and never what it may do.
    pub wording: Vec<Setting>,
    /// Each key of its entry that no field above took.
    pub unread: Vec<Setting>,
    /// Its whole entry.
    pub written: Opaque,
    pub memo: Memo,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Runs {
    Yes,
    /// It has the empty grant, because of the text at this place.
    No(Stop, Option<Span>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Disabled,
    /// An error elsewhere in the manifest stops every agent.
    Halted,
    /// Its entry has an error, for which Kortix takes it out.
    Dropped,
    MissingPrompt,
    /// It fails to load, though a harness may still compile it.
    Malformed,
}

impl Stop {
    /// In words that follow "because".
    pub fn reason(self) -> &'static str {
        match self {
            Self::Disabled => "it is disabled",
            Self::Halted => "an error in the manifest stops every agent",
            Self::Dropped => "its entry has an error",
            Self::MissingPrompt => "its `prompt_file` does not exist",
            Self::Malformed => "a fault in its entry keeps it from loading",
        }
    }
}

/// What gives an agent's sessions the repository.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repository {
    Switch(Sourced<bool>),
    /// The permission to read it.
    ByPermission,
}

/// For each connector, the set of its rules that binds an agent.
#[derive(Clone, Debug, Default)]
pub struct PolicySets {
    pub choices: Registry<SetChoice>,
    /// The key is not a map, so it names a set that no connector has.
    pub is_malformed: bool,
    pub span: Option<Span>,
    pub written: Opaque,
}

#[derive(Clone, Debug)]
pub struct SetChoice {
    pub connector: Rc<str>,
    /// Empty if it is not text.
    pub set: Name,
}

/// What an agent's file says of it or, from version 3 on, the same keys of its entry.
#[derive(Debug)]
pub struct Behavior {
    pub rules: Result<ToolRules, Unreadable>,
    /// Its `permission`, by which rules that cannot be read are compared.
    pub written_rules: Opaque,
    pub roles: Roles,
    pub instructions: Instructions,
    /// Each key of the frontmatter that no field above took.
    pub unread: Vec<Setting>,
    /// The whole frontmatter.
    pub written: Opaque,
}

/// Whether people start an agent, other agents do, or both.
#[derive(Clone, Copy, Debug, Default)]
pub struct Roles {
    pub mode: Sourced<Option<Mode>>,
    /// Its file turns it off in the harness. That leaves its grants as they are.
    pub is_off: bool,
}

/// What opens nothing.
#[derive(Debug, Default)]
pub struct Instructions {
    pub description: Option<Rc<str>>,
    pub model: Option<Rc<str>>,
    /// Those two, and every other such key.
    pub wording: Vec<Setting>,
}

#[derive(Clone, Debug)]
pub struct AgentFile {
    /// Its agent file or `prompt_file`, or where that should be.
    pub path: Option<Rc<str>>,
    pub state: FileState,
}

/// What became of the frontmatter that holds an agent's behaviour.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FileState {
    /// Its behaviour is in the manifest, and a file is only a prompt.
    Unused,
    /// Whether Kortix reads past a byte order mark is unconfirmed.
    Read {
        has_bom: bool,
    },
    /// It is broken at this place, so Kortix runs the agent without any of it.
    Dropped(Span),
    Missing,
    NotLoaded,
    /// It is past the limit that this sentence names.
    TooLarge(String),
}

impl FileState {
    /// Whether it is known what Kortix makes of the file.
    pub fn is_at_hand(&self) -> bool {
        !matches!(self, Self::NotLoaded | Self::TooLarge(_))
    }
}

/// Whether the model may call tools from a script, or only from one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Codemode {
    On,
    Off,
    Only,
}

const GRANT_KEYS: &[&str] = &[
    "kortix_permissions",
    "kortix_cli",
    "connectors",
    "secrets",
    "env",
    "apps",
    "tools",
    "skills",
    "subagents",
    "commands",
    "extensions",
    "policy_sets",
    "workspace",
    "repository_access",
];

impl Agent {
    pub fn grant(&self, kind: GrantKind) -> &Grant {
        &self.grants.of(kind).value
    }

    /// Where a grant is written, or else where the agent is declared.
    pub fn grant_span(&self, kind: GrantKind) -> Span {
        self.grants.of(kind).span.unwrap_or(self.name.span)
    }

    pub fn is_running(&self) -> bool {
        self.runs == Runs::Yes
    }

    pub fn is_enabled(&self) -> bool {
        !matches!(self.runs, Runs::No(Stop::Disabled, _))
    }

    /// What `subagents: all` takes in. It is all that one agent's rules read of another agent.
    pub fn can_be_subagent(&self) -> bool {
        self.is_enabled() && self.mode() != Some(Mode::Primary)
    }

    pub fn mode(&self) -> Option<Mode> {
        self.behavior.roles.mode.value
    }

    /// Each key of its entry that grants something, and where its value is.
    pub fn grant_sources(&self) -> impl Iterator<Item = (&'static str, Span)> {
        GRANT_KEYS.iter().filter_map(|key| Some((*key, self.written.0.as_ref()?.get_set(key)?.span)))
    }

    /// Its `tools` is `[]`, which is taken for `none` without confirmation.
    pub fn lists_no_tools(&self) -> bool {
        self.written.0.as_ref().and_then(|entry| entry.get("tools")?.as_list()).is_some_and(<[_]>::is_empty)
    }

    /// Whether the two are written alike, entry and frontmatter.
    pub fn is_written_like(&self, other: &Self) -> bool {
        self.written == other.written && self.behavior.written == other.behavior.written
    }
}
