//! Which way a change goes, and what kind it is.

use serde::Serialize;
use tsify::Tsify;

/// The worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Wider,
    /// It could not be decided, so it counts as wider.
    Unknown,
    Narrower,
    /// It changes what an agent is told, such as its prompt, and not what it may do.
    Neutral,
}

/// Those that tend to open most come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum ChangeKind {
    /// The manifest as a whole: whether it governs, whether it can be read.
    Project,
    Frontmatter,
    /// An agent is added, removed, renamed, enabled, stopped or made the default.
    Agent,
    Permissions,
    Repository,
    Secrets,
    Connectors,
    ConnectorRules,
    ToolRules,
    Extensions,
    Tools,
    /// A file of code that sessions run, or one that such code could read.
    Code,
    Triggers,
    Commands,
    Apps,
    Subagents,
    Skills,
    /// A sandbox, a harness, or another setting.
    Settings,
    Reach,
    /// A prompt, a skill's text, or a model.
    Instructions,
}

impl Direction {
    pub fn counts_as_wider(self) -> bool {
        self <= Self::Unknown
    }

    pub(super) fn of(is_gain: bool) -> Self {
        if is_gain { Self::Wider } else { Self::Narrower }
    }
}
