//! YAML 1.2 with the core schema, read as the npm package `yaml` reads it.

mod builder;
pub mod cursor;
mod fault;
mod indentation;
mod mask;
mod mistakes;
pub(crate) mod scalar;
mod slips;

pub(crate) use mistakes::lone_returns;

use crate::{FileId, Parsed, Span, SyntaxError, TextEdit, lines};

/// Parses a whole file.
pub fn parse(file: FileId, text: &str) -> Parsed {
    parse_part(text, Span::whole(file, text))
}

/// Parses one part of a file, such as its frontmatter.
pub fn parse_part(text: &str, part: Span) -> Parsed {
    if let Some(refusal) = Parsed::refuse_if_too_large(part.file, part.end() - part.start()) {
        return refusal;
    }
    let (root, fault) = builder::build(text, part);
    Parsed { root, error: fault.map(|fault| mistakes::explain(text, part, &fault)) }
}

/// For text that parsed as one string where a map was meant: the `key:value` in it that lacks its space.
pub fn missing_space(text: &str, scalar: Span) -> Option<SyntaxError> {
    let mut slip = slips::missing_spaces(text, scalar)?;
    // After a space, a value such as `-` or `[` becomes syntax.
    let start = lines::line_start(text, scalar.start());
    let moved =
        |edit: &TextEdit| TextEdit::new(scalar.with(edit.span.start() - start..edit.span.end() - start), &*edit.text);
    slip.repair = slip.repair.filter(|repair| {
        let edits: Vec<_> = repair.edits.iter().map(moved).collect();
        let mended = TextEdit::apply(lines::slice(text, start, scalar.end()), &edits);
        builder::build(&mended, Span::whole(scalar.file, &mended)).1.is_none()
    });
    Some(slip)
}
