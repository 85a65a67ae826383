//! Text to a tree with spans (YAML, TOML, JSONC, frontmatter), and edits to that text.
//!
//! Invariants: a parser always yields a tree, with at most one error beside it; no tree is deeper than
//! [`MAX_DEPTH`]; spans are byte offsets into the whole file. Knows nothing of Kortix.

pub mod ecma;
pub mod edit;
pub mod emit;
mod error;
pub mod frontmatter;
pub mod jsonc;
mod lines;
mod order;
mod parsed;
mod span;
pub mod toml;
mod tree;
pub mod yaml;

pub use error::{ErrorKind, Repair, SyntaxError};
pub use order::sorted_by;
pub use parsed::Parsed;
pub use span::{FileId, LineIndex, Position, Span, TextEdit};
pub use tree::{Entry, Map, Node, Style, Value};

/// The largest file that is parsed, in bytes of UTF-8.
pub const MAX_FILE_BYTES: usize = 2 * 1024 * 1024;
/// The deepest nesting of lists and maps.
pub const MAX_DEPTH: usize = 128;

pub const BOM: char = '\u{feff}';
