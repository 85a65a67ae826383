//! Sets of names, and the nearest real name to a misspelt one.

use std::{cell::Cell, collections::BTreeSet};

pub type Names<'a> = BTreeSet<&'a str>;

/// Longer text is not a slip of a name.
const LONGEST_NAME: usize = 64;
/// How many names one check may compare in all. Past that it offers none, so a file full of errors takes linear time.
const MOST_COMPARISONS: usize = 20_000;

pub struct Suggester {
    comparisons_left: Cell<usize>,
}

impl Default for Suggester {
    fn default() -> Self {
        Self { comparisons_left: Cell::new(MOST_COMPARISONS) }
    }
}

impl Suggester {
    /// The one candidate that `word` is likeliest a slip for. A tie gives none, since a guess would mislead.
    pub fn nearest<'a>(&self, word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
        self.nearest_within(word, (word.len() / 4).clamp(1, 3), &mut candidates.into_iter())
    }

    /// The same, at most `most_slips` away.
    pub fn nearest_within<'a>(
        &self,
        word: &str,
        most_slips: usize,
        candidates: &mut dyn Iterator<Item = &'a str>,
    ) -> Option<&'a str> {
        let folded = fold(word)?;
        let (mut best, mut least) = (None, most_slips + 1);
        for candidate in candidates.filter(|candidate| *candidate != word) {
            self.comparisons_left.set(self.comparisons_left.get().checked_sub(1)?);
            let Some(other) = fold(candidate).filter(|other| other.len().abs_diff(folded.len()) <= most_slips) else {
                continue;
            };
            let slips = distance(&folded, &other);
            if slips < least && slips < folded.len().min(other.len()) {
                (best, least) = (Some(candidate), slips);
            } else if slips == least && best != Some(candidate) {
                best = None;
            }
        }
        best
    }
}

/// Case, word separators and invisible characters are not counted as slips.
fn fold(name: &str) -> Option<Vec<u8>> {
    let is_skipped =
        |character| matches!(character, '_' | '-' | ' ' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}');
    let letters = name.split(is_skipped).flat_map(str::bytes).map(|byte| byte.to_ascii_lowercase());
    (name.len() <= LONGEST_NAME).then(|| letters.collect())
}

/// The fewest insertions, deletions, substitutions and swaps of neighbours that turn `a` into `b`.
#[expect(clippy::indexing_slicing, reason = "each row is longer than `b`, and the loops stay inside `a` and `b`")]
fn distance(a: &[u8], b: &[u8]) -> usize {
    let mut rows = [[0_u8; LONGEST_NAME + 1]; 3];
    for i in 0..=a.len() {
        for j in 0..=b.len() {
            let (above, two_above) = (&rows[(i + 2) % 3], &rows[(i + 1) % 3]);
            rows[i % 3][j] = if i == 0 || j == 0 {
                (i + j) as u8
            } else {
                let is_swap = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
                let swap = if is_swap { two_above[j - 2] + 1 } else { u8::MAX };
                swap.min(above[j] + 1).min(rows[i % 3][j - 1] + 1).min(above[j - 1] + u8::from(a[i - 1] != b[j - 1]))
            };
        }
    }
    usize::from(rows[a.len() % 3][b.len()])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_slips_and_declines_to_guess() {
        let nearest = |word| Suggester::default().nearest(word, ["bash", "connectors", "top_p", "read", "reap"]);
        assert_eq!(nearest("bsah"), Some("bash"));
        assert_eq!(nearest("Conectors"), Some("connectors"));
        assert_eq!(nearest("topP"), Some("top_p"));
        assert_eq!(nearest("\u{200b}bash"), Some("bash"));
        assert_eq!(nearest("real"), None);
        assert_eq!(nearest("model"), None);
    }
}
