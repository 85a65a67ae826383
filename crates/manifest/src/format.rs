//! The four formats of a manifest.

use remit_syntax::Node;
use serde::Serialize;
use tsify::Tsify;

/// The rules that a manifest is judged by: its `kortix_version`, or the current format if it has none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    V1,
    V2,
    V3,
    Current,
}

impl Format {
    /// A version that is itself an error still picks the rules for the rest of the file.
    pub(crate) fn of(root: &Node, is_toml: bool) -> Self {
        match root.get_set("kortix_version").map(Node::as_integer) {
            None if !is_toml => Self::Current,
            Some(Some(3.0)) => Self::V3,
            Some(Some(version)) if version >= 2.0 => Self::V2,
            _ => Self::V1,
        }
    }

    /// Whether an agent's behaviour is in the manifest, and skills, commands and extensions are registered there.
    pub fn is_inline(self) -> bool {
        self >= Self::V3
    }

    /// Its name in a sentence.
    pub fn label(self) -> &'static str {
        match self {
            Self::V1 => "version 1",
            Self::V2 => "version 2",
            Self::V3 => "version 3",
            Self::Current => "the current format",
        }
    }
}
