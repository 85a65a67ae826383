//! The two programs that run an agent, and what each can do.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// The program that runs a session. Kortix starts sessions on pi unless the project turns `pi_harness` off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Harness {
    #[default]
    Pi,
    OpenCode,
}

/// Those of both harnesses come first.
const CAPABILITIES: [&str; 12] = [
    "session.subagents",
    "session.compact",
    "session.commands",
    "session.steer",
    "session.log.v2",
    "session.rewind",
    "session.fork",
    "session.mcp",
    "session.todo",
    "session.shell",
    "session.attach",
    "session.config",
];
const SHARED_CAPABILITIES: usize = 5;

impl Harness {
    /// The `harness.id` that a sandbox reports.
    pub fn id(self) -> &'static str {
        match self {
            Self::Pi => "pi",
            Self::OpenCode => "opencode",
        }
    }

    /// Its name in a sentence.
    pub fn label(self) -> &'static str {
        match self {
            Self::Pi => "pi",
            Self::OpenCode => "OpenCode",
        }
    }

    /// The `capabilities` that a sandbox reports, such as `session.fork`.
    pub fn capabilities(self) -> &'static [&'static str] {
        match self {
            Self::Pi => CAPABILITIES.split_at(SHARED_CAPABILITIES).0,
            Self::OpenCode => &CAPABILITIES,
        }
    }

    pub fn other(self) -> Self {
        match self {
            Self::Pi => Self::OpenCode,
            Self::OpenCode => Self::Pi,
        }
    }
}
