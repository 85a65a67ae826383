//! One difference between two projects, as facts. `words` says it, and which way it goes.

use std::rc::Rc;

use remit_model::{Grant, GrantKind, Harness, Name, Opaque, Span, Stop};
use remit_policy::authority::PermissionSet;

use crate::{connectors::Shift, tools::Difference};

#[derive(Clone, Debug)]
pub struct Change {
    /// Absent if it concerns the project as a whole.
    pub agent: Option<Rc<str>>,
    pub what: What,
    /// Its place in the head.
    pub span: Option<Span>,
    /// Of the harnesses that were compared, it shows on this one alone.
    pub harness: Option<Harness>,
    /// It shows only in what today's Kortix makes of an older format.
    pub is_only_today: bool,
}

#[derive(Clone, Debug)]
pub enum What {
    Uncompared(Uncompared),
    /// Whether the head declares agents.
    Governed(bool),
    /// Whether the head can run on OpenCode.
    RunsOnOpenCode(bool),
    BuiltInAgent(bool),
    DefaultAgent {
        holds_more: bool,
    },
    NoDefaultAgent,

    Starts {
        is_new: bool,
        holdings: Holdings,
    },
    Stops(Stop),
    Removed,
    Renamed {
        from: Rc<str>,
    },
    /// A built-in subagent of the same name takes its place.
    Replaced,
    ChangesWhileStopped,
    /// It fails to load, and a harness may still compile it.
    StillCompiled,
    Role {
        as_subagent: bool,
        can: bool,
    },
    /// Its frontmatter no longer counts. What follows from that is inside, the worst first.
    LosesFrontmatter {
        is_missing: bool,
        effects: Vec<Change>,
    },
    ByteOrderMark {
        is_added: bool,
    },

    Permissions {
        is_gain: bool,
        permissions: PermissionSet,
        is_all: bool,
    },
    /// `Grant::All` stands for all but what the other side lists.
    Names {
        kind: GrantKind,
        is_gain: bool,
        names: Grant,
    },
    /// `all` gives way to a list, which alone delivers egress-enforced secrets.
    SecretsByName(Vec<Name>),
    SecretsDeclared(Vec<Name>),
    Repository(bool),
    PushesDefaultBranch,
    Codemode(bool),
    Reaches(Vec<String>),

    Calls(Difference),
    ConnectorCalls {
        slug: Rc<str>,
        shift: Shift,
    },
    Connector {
        slug: Rc<str>,
        how: ConnectorChange,
    },
    /// Calls to these connectors of Kortix's own become more lenient.
    SuppliedConnectors(Vec<Rc<str>>),

    Trigger {
        slug: Rc<str>,
        how: TriggerChange,
    },
    Tool {
        name: Rc<str>,
        edit: Edit,
    },
    Command {
        name: Rc<str>,
        edit: Edit,
    },
    /// What its text runs or reads before any rule is asked.
    CommandRuns {
        name: Rc<str>,
        snippets: Vec<String>,
    },
    Extension {
        name: Rc<str>,
        settings: Vec<SettingChange>,
    },
    App {
        name: Rc<str>,
        edit: Edit,
        settings: Vec<SettingChange>,
    },
    /// Keys that nothing understands. `holder` is what they belong to, such as "the trigger `daily`".
    Unread {
        holder: Option<String>,
        settings: Vec<SettingChange>,
    },
    Reworded(Vec<Rc<str>>),
    Prompt,

    Files {
        role: FileRole,
        files: Vec<(Rc<str>, Edit)>,
    },
    /// More files count as inert.
    Inert(Vec<Name>),
    TeamRule {
        name: Rc<str>,
        how: RuleChange,
    },
}

#[derive(Clone, Copy, Debug)]
pub enum RuleChange {
    Removed,
    /// It is not proved to demand all that it did.
    Loosened,
    /// What it demanded in the base is not known.
    WasUnreadable,
}

/// Why something is not compared.
#[derive(Clone, Debug, PartialEq)]
pub enum Uncompared {
    Base(&'static str),
    Head(&'static str),
    TooLarge,
    TooManyConnectorRules,
    Halted,
    OneFile,
    NotLoaded(Vec<Rc<str>>),
}

/// What an agent holds.
#[derive(Clone, Debug)]
pub struct Holdings {
    /// Nothing for `all`.
    pub permissions: Option<PermissionSet>,
    pub grants: Vec<(GrantKind, Grant)>,
    pub has_repository: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit {
    Added,
    Changed,
    Removed,
}

impl Edit {
    pub fn between<T>(before: Option<T>, after: Option<T>) -> Self {
        match (before, after) {
            (None, _) => Self::Added,
            (Some(_), None) => Self::Removed,
            (Some(_), Some(_)) => Self::Changed,
        }
    }
}

#[derive(Clone, Debug)]
pub struct SettingChange {
    pub path: Rc<str>,
    pub before: Option<Opaque>,
    pub after: Option<Opaque>,
    /// Its key in the head.
    pub span: Option<Span>,
    pub harness: Option<Harness>,
}

#[derive(Clone, Debug)]
pub enum ConnectorChange {
    /// It was refused for certain, or its rules could not be read.
    Opens {
        was_refused: bool,
    },
    /// With the evaluator's reason.
    Closes(String),
    Unreadable(String),
    Moves(Vec<SettingChange>),
}

#[derive(Clone, Debug)]
pub enum TriggerChange {
    Starts,
    Stops,
    OtherAgent,
    Mended,
    Runs(Vec<SettingChange>),
    Reworded,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileRole {
    /// The manifest names it as code, or a harness loads it from its folder.
    Code,
    /// A harness loaded it from its folder, and no longer does; or the reverse.
    NoLongerLoaded,
    /// Code that sessions run could read it.
    WithinReach,
    StrayAgent,
    Instructions,
}
