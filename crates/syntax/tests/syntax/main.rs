//! The parsers and the editor, from the outside.
#![cfg(test)]

mod cursor;
mod dialects;
mod editing;
mod frontmatter;
mod mistakes;
mod random;
mod yaml;

use remit_syntax::{FileId, Parsed};

fn parse(text: &str) -> Parsed {
    remit_syntax::yaml::parse(FileId(0), text)
}
