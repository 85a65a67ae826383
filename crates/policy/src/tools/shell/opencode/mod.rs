//! The commands that OpenCode finds in a line, which it parses with tree-sitter-bash.
//!
//! That grammar is too large to ship, so this reads the part of the shell that people write, and stops at anything else:
//! syntax errors, and constructs that the grammar reads in its own way. Tests hold it against the grammar itself.

mod arithmetic;
mod command;
mod compound;
mod condition;
mod cursor;
mod document;
mod expansion;
mod names;
#[cfg(test)]
mod oracle;
mod redirection;
mod regex;
mod word;

pub(in crate::tools) use cursor::Piece;
pub use names::commands_with_paths;
pub(in crate::tools) use names::path_argument;

use super::stop::Stop;

/// Gives each piece to `visit`. After a failure those given do not count.
pub(in crate::tools) fn pieces(line: &str, visit: &mut dyn FnMut(Piece)) -> Result<(), Stop> {
    cursor::Parser::new(line, visit).list(&[""]).map(drop)
}
