//! Patterns of `*` and `?`: matching and ranking.
//!
//! Invariant: the answers are those of a matcher that works on UTF-16 units and reads `\` as `/`, as both harnesses'
//! does. Knows nothing of tools or actions.

mod index;

use std::{cmp::Ordering, rc::Rc};

use remit_model::ecma;

pub use index::Index;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern {
    text: Rc<str>,
    /// How many bytes at its start every match begins with.
    prefix: usize,
    /// Its length in UTF-16 units.
    length: usize,
}

fn fold(byte: u8) -> u8 {
    if byte == b'\\' { b'/' } else { byte }
}

fn is_wildcard(byte: &u8) -> bool {
    matches!(byte, b'*' | b'?')
}

/// The bytes of one UTF-16 unit. A character of four bytes is two units of two bytes each.
fn unit_width(first: u8) -> usize {
    match first {
        0..0x80 => 1,
        0xe0..0xf0 => 3,
        _ => 2,
    }
}

impl Pattern {
    pub fn new(text: Rc<str>) -> Self {
        let required = text.strip_suffix(" *").unwrap_or(&text);
        let prefix = required.as_bytes().iter().position(is_wildcard).unwrap_or(required.len());
        Self { prefix, length: ecma::length(&text), text }
    }

    pub fn of(text: &str) -> Self {
        Self::new(text.into())
    }

    /// `*`, which every bare action has, so its text is shared.
    pub fn star() -> Self {
        thread_local!(static STAR: Rc<str> = "*".into());
        Self { text: STAR.with(Rc::clone), prefix: 0, length: 1 }
    }

    /// A text that it matches, with `filler` for each `*` and `x` for each `?`.
    pub fn filled(&self, filler: &str) -> String {
        let mut text = String::with_capacity(self.text.len() + filler.len());
        for letter in self.text.chars() {
            match letter {
                '*' => text.push_str(filler),
                '?' => text.push('x'),
                _ => text.push(letter),
            }
        }
        text
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn is_star(&self) -> bool {
        self.text() == "*"
    }

    pub fn is_literal(&self) -> bool {
        self.prefix == self.text.len()
    }

    fn prefix(&self) -> &[u8] {
        self.text.as_bytes().get(..self.prefix).unwrap_or_default()
    }

    /// False only if no text matches both. It looks at their literal starts and ends, and is quick.
    pub fn may_overlap(&self, other: &Self) -> bool {
        let agree = |(a, b): (&u8, &u8)| fold(*a) == fold(*b);
        let ends = self.text.as_bytes().iter().rev().zip(other.text.as_bytes().iter().rev());
        self.prefix().iter().zip(other.prefix()).all(agree)
            && ends.take_while(|(a, b)| !is_wildcard(a) && !is_wildcard(b)).all(agree)
    }

    /// The longer ranks higher, and at equal length the greater.
    pub fn rank(&self, other: &Self) -> Ordering {
        self.length.cmp(&other.length).then_with(|| ecma::compare(&self.text, &other.text))
    }

    pub fn matches(&self, text: &str) -> bool {
        self.matches_after(text, 0)
    }

    /// The same, for a text whose first `known` bytes are those of the prefix.
    pub fn matches_after(&self, text: &str, known: usize) -> bool {
        let pattern = self.text.as_bytes().get(known..).unwrap_or_default();
        let text = text.as_bytes().get(known..).unwrap_or_default();
        matches_whole(pattern, text) || pattern.strip_suffix(b" *").is_some_and(|short| matches_whole(short, text))
    }
}

/// Goes back only to the latest star, so the work is at most the text's length times the longest run between stars.
fn matches_whole(mut pattern: &[u8], mut text: &[u8]) -> bool {
    let mut retry: Option<(&[u8], &[u8])> = None;
    loop {
        match (pattern, text) {
            ([b'*'], _) | ([], []) => return true,
            ([b'*', rest @ ..], _) => (pattern, retry) = (rest, Some((rest, text))),
            (_, []) => return false,
            ([b'?', rest @ ..], [first, ..]) => {
                (pattern, text) = (rest, text.get(unit_width(*first)..).unwrap_or_default());
            }
            ([wanted, rest @ ..], [first, after @ ..]) if fold(*wanted) == fold(*first) => {
                (pattern, text) = (rest, after);
            }
            _ => {
                let Some((after_star, tried @ [first, ..])) = retry else { return false };
                (pattern, text) = (after_star, tried.get(unit_width(*first)..).unwrap_or_default());
                if let Some(wanted) = pattern.first().filter(|byte| !is_wildcard(byte)) {
                    let next = text.iter().position(|byte| fold(*byte) == fold(*wanted));
                    let Some(rest) = next.and_then(|at| text.get(at..)) else { return false };
                    text = rest;
                }
                retry = Some((pattern, text));
            }
        }
    }
}
