//! The stored form of a host: JSON records under keys, where a later record replaces an earlier one.
//!
//! Stored data must keep opening. A new field needs a default, and any other change needs a new `FORMAT`.

use std::fmt;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tsify::Tsify;
use uuid::Uuid;

/// The newest format that this release reads, and the one that it writes. Format 1 is format 2 without the records of
/// the repository and of change requests.
pub(crate) const FORMAT: u32 = 2;

/// One piece of a host's data. Both strings are opaque to a store.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
pub struct HostRecord {
    pub key: String,
    pub value: String,
}

impl HostRecord {
    pub(crate) fn read<T: DeserializeOwned>(&self) -> Result<T, StoreError> {
        serde_json::from_str(&self.value).map_err(|error| self.damaged(error))
    }

    pub(crate) fn damaged(&self, problem: impl fmt::Display) -> StoreError {
        StoreError::Damaged { key: self.key.clone(), problem: problem.to_string() }
    }
}

/// Sorted, keys are in an order to load in: the project first, and each list by position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Key {
    Project,
    Session(Uuid),
    Prompt(Uuid, usize),
    Notification(usize),
    Blob(usize),
    Commit(usize),
    Refs,
    ChangeRequest(usize),
}

impl Key {
    pub(crate) fn parse(text: &str) -> Option<Self> {
        match text.split('/').collect::<Vec<_>>().as_slice() {
            ["project"] => Some(Self::Project),
            ["session", id] => Some(Self::Session(id.parse().ok()?)),
            ["prompt", id, position] => Some(Self::Prompt(id.parse().ok()?, position.parse().ok()?)),
            ["notification", position] => Some(Self::Notification(position.parse().ok()?)),
            ["blob", position] => Some(Self::Blob(position.parse().ok()?)),
            ["commit", position] => Some(Self::Commit(position.parse().ok()?)),
            ["refs"] => Some(Self::Refs),
            ["change-request", position] => Some(Self::ChangeRequest(position.parse().ok()?)),
            _ => None,
        }
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Project => write!(f, "project"),
            Self::Session(id) => write!(f, "session/{id}"),
            Self::Prompt(session, position) => write!(f, "prompt/{session}/{position}"),
            Self::Notification(position) => write!(f, "notification/{position}"),
            Self::Blob(position) => write!(f, "blob/{position}"),
            Self::Commit(position) => write!(f, "commit/{position}"),
            Self::Refs => write!(f, "refs"),
            Self::ChangeRequest(position) => write!(f, "change-request/{position}"),
        }
    }
}

/// Why stored records cannot be opened.
#[derive(Debug, PartialEq, Eq)]
pub enum StoreError {
    TooNew { format: u32 },
    Damaged { key: String, problem: String },
}

impl StoreError {
    pub fn code(&self) -> &'static str {
        match self {
            Self::TooNew { .. } => "store-too-new",
            Self::Damaged { .. } => "store-damaged",
        }
    }
}

impl fmt::Display for StoreError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooNew { format } => write!(
                f,
                "The host's data is in format {format}, and this release reads up to format {FORMAT}. \
                 Upgrade agent-remit to open it."
            ),
            Self::Damaged { key, problem } => write!(f, "The host's stored record `{key}` is damaged: {problem}."),
        }
    }
}
