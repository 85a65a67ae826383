//! The indentation of flow collections and quoted scalars that run over several lines.
//!
//! The scanner's strict mode refuses a closing bracket level with its key, which people write and `yaml` accepts.
//! Its lenient mode checks nothing. So it runs lenient, and the check is here.

use crate::{Span, lines};

/// The first line of a quoted scalar that is not indented deeper than the block that holds it.
pub(super) fn shallow_line_in_quotes(text: &str, scalar: Span, block_column: usize) -> Option<Span> {
    shallow_lines(text, scalar, block_column).next().map(|(span, _)| span)
}

/// The same for a flow collection, where comments may sit anywhere and the last bracket may be level with the block.
pub(super) fn shallow_line_in_flow(text: &str, collection: Span, block_column: usize) -> Option<Span> {
    let is_excused = |&(span, column): &(Span, usize)| {
        span.of(text).starts_with('#') || (span.start() + 1 == collection.end() && column == block_column)
    };
    shallow_lines(text, collection, block_column).find(|line| !is_excused(line)).map(|(span, _)| span)
}

fn shallow_lines(text: &str, span: Span, block_column: usize) -> impl Iterator<Item = (Span, usize)> {
    let within = lines::slice(text, 0, span.end());
    lines::lines_from(within, lines::next_line_start(within, span.start())).filter_map(move |(start, line)| {
        let (column, content) = (lines::indentation(line), line.trim_start_matches([' ', '\t']));
        let end = start + line.len();
        (column <= block_column && !content.is_empty()).then(|| (span.with(end - content.len()..end), column))
    })
}
