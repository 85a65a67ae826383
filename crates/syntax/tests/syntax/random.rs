//! Seeded trees, and the many ways to write them.

use fastrand::Rng;
use remit_syntax::{Entry, Node, emit};

const WORDS: &[&str] = &[
    "a",
    "b",
    "bash",
    "git *",
    "*",
    "true",
    "no",
    "12",
    "",
    " x",
    "a: b",
    "# c",
    "it's",
    "say \"hi\"",
    "é😀",
    "a,b",
    "[x]",
    "- y",
    "one\ntwo",
    "c:\\d",
    "null",
    "x:",
    "@me",
    "a/b.md",
];

pub(crate) fn word(rng: &mut Rng) -> &'static str {
    WORDS[rng.usize(..WORDS.len())]
}

pub(crate) fn value(rng: &mut Rng, depth: usize) -> Node {
    match rng.usize(..if depth == 0 { 4 } else { 8 }) {
        0 => Node::bool(rng.bool()),
        1 => Node::number(f64::from(rng.i8(..))),
        2 | 3 => Node::string(word(rng)),
        4 | 5 => Node::list((0..rng.usize(..4)).map(|_| value(rng, depth - 1)).collect()),
        _ => map(rng, depth - 1),
    }
}

pub(crate) fn map(rng: &mut Rng, depth: usize) -> Node {
    Node::map((0..rng.usize(1..4)).map(|_| Entry::made(word(rng), value(rng, depth))).collect())
}

/// A map in a random mix of block and flow styles, with comments, and with LF or CRLF.
pub(crate) fn write(rng: &mut Rng, root: &Node) -> String {
    let text = block(rng, root, 0) + if rng.bool() { "\n" } else { "" };
    if rng.bool() { text.replace('\n', "\r\n") } else { text }
}

fn comment(rng: &mut Rng) -> String {
    if rng.u8(..4) == 0 { format!(" # note{}", rng.u32(..)) } else { String::new() }
}

fn block(rng: &mut Rng, node: &Node, column: usize) -> String {
    let margin = format!("\n{}", " ".repeat(column));
    let mut lines = Vec::new();
    for entry in node.entries() {
        let (key, value) = (emit::string(&entry.key), &entry.value);
        let is_filled = value.entries().len() + value.items().len() > 0;
        lines.push(if is_filled && rng.u8(..3) > 0 {
            let inner = column + if value.is_list() { rng.usize(..3) } else { rng.usize(1..5) };
            format!("{key}:{}\n{}{}", comment(rng), " ".repeat(inner), block(rng, value, inner))
        } else {
            format!("{key}: {}", flow(rng, value, column))
        });
    }
    for item in node.items() {
        lines.push(format!(
            "- {}",
            if item.is_map() && rng.bool() { block(rng, item, column + 2) } else { flow(rng, item, column) }
        ));
    }
    lines.join(&margin)
}

fn flow(rng: &mut Rng, node: &Node, column: usize) -> String {
    let written = match node.as_str() {
        Some(text) if rng.u8(..3) == 0 => emit::single_quoted(text),
        _ if !node.items().is_empty() && rng.bool() => {
            let (margin, last, last_comma) = (" ".repeat(column + 2), node.items().len() - 1, rng.bool());
            let line = |(at, item)| {
                format!(
                    "{margin}{}{}{}\n",
                    emit::flow(item),
                    if at < last || last_comma { "," } else { "" },
                    comment(rng)
                )
            };
            format!("[\n{}{margin}]", node.items().iter().enumerate().map(line).collect::<String>())
        }
        _ => emit::flow(node),
    };
    written + &comment(rng)
}
