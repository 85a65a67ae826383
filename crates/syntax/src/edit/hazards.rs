//! The rare layouts in which an edit would change more than it was asked to.

use crate::{Entry, Node, Span, Style, lines};

/// Under `|+` or `|2`, blank lines that follow can belong to the value, so an edit to the lines below can change it.
pub(super) fn keeps_blank_lines(text: &str, node: &Node) -> bool {
    let last = last_leaf(node);
    last.style == Style::BlockScalar
        && last
            .span
            .of(text)
            .split(['#', '\n'])
            .next()
            .is_none_or(|header| header.contains(|mark: char| mark == '+' || mark.is_ascii_digit()))
}

/// Whether a `|` or `>` text would run on into the blank lines and indented comments below what is removed.
pub(super) fn would_take_in(text: &str, above: &Node, removed: Span) -> bool {
    let below = || lines::after(text, lines::next_line_start(text, removed.end()));
    let is_filler =
        |line: &str| line.starts_with([' ', '\t']) && matches!(line.trim_start().chars().next(), None | Some('#'));
    keeps_blank_lines(text, above)
        || (last_leaf(above).style == Style::BlockScalar
            && below().lines().find(|line| !line.is_empty()).is_some_and(is_filler))
}

/// An omitted value can still have a tag or an anchor, which then stands after its span, even lines below.
pub(super) fn has_trailing_mark(text: &str, node: &Node) -> bool {
    let last = last_leaf(node);
    last.span.is_empty() && lines::past_comments(lines::after(text, last.span.end())).starts_with(['!', '&'])
}

pub(super) fn has_colon(text: &str, entry: &Entry) -> bool {
    lines::after(text, entry.key_span.end()).trim_start_matches([' ', '\t']).starts_with(':')
}

pub(super) fn is_tagged(text: &str, node: &Node) -> bool {
    const LONGEST_TAG: usize = 64;
    let ahead = lines::slice(text, 0, node.span.start()).trim_end_matches(' ');
    let word = ahead.bytes().rev().take(LONGEST_TAG).take_while(|byte| !b" \n[{,".contains(byte));
    node.style != Style::Foreign && word.last() == Some(b'!')
}

fn children(node: &Node) -> impl DoubleEndedIterator<Item = &Node> {
    (node.style != Style::Alias).then(|| node.children()).into_iter().flatten()
}

/// YAML lets a key be left out, as in `: value` or a lone `?`. Such an entry has no sure place in the text.
pub(super) fn has_written_keys(map: &Node) -> bool {
    map.entry("").is_none_or(|entry| entry.key_span.end() >= entry.key_span.start() + "''".len())
}

/// Removing an anchor would break its aliases.
pub(super) fn holds_anchor(node: &Node) -> bool {
    node.anchored || children(node).any(holds_anchor)
}

fn last_leaf(node: &Node) -> &Node {
    children(node).next_back().map_or(node, last_leaf)
}
