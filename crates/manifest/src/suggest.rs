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
        let (mut word_buffer, mut buffer) = ([0; LONGEST_NAME], [0; LONGEST_NAME]);
        let folded = fold(word, &mut word_buffer)?;
        let (mut best, mut least) = (None, most_slips + 1);
        for candidate in candidates.filter(|candidate| *candidate != word) {
            self.comparisons_left.set(self.comparisons_left.get().checked_sub(1)?);
            let Some(other) = fold(candidate, &mut buffer).filter(|other| fewest_slips(folded, other) <= most_slips)
            else {
                continue;
            };
            let slips = distance(folded, other);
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
fn fold<'b>(name: &str, buffer: &'b mut [u8; LONGEST_NAME]) -> Option<&'b [u8]> {
    let is_skipped =
        |character| matches!(character, '_' | '-' | ' ' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}');
    let (room, mut length) = (buffer.get_mut(..name.len())?, 0);
    for character in name.chars().filter(|character| !is_skipped(*character)) {
        length += character.to_ascii_lowercase().encode_utf8(room.get_mut(length..)?).len();
    }
    room.get(..length)
}

/// At most [`distance`], and far quicker: each letter that only one of them has takes a slip.
fn fewest_slips(a: &[u8], b: &[u8]) -> usize {
    let letters = |name: &[u8]| name.iter().fold(0_u64, |set, byte| set | 1 << (byte % 64));
    let (in_a, in_b) = (letters(a), letters(b));
    let unshared = (in_a & !in_b).count_ones().max((in_b & !in_a).count_ones());
    a.len().abs_diff(b.len()).max(unshared as usize)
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

    #[test]
    fn the_quick_bound_never_passes_the_distance() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let [a, b] = [(); 2].map(|()| (0..rng.usize(..7)).map(|_| rng.u8(b'a'..b'h')).collect::<Vec<_>>());
            assert!(fewest_slips(&a, &b) <= distance(&a, &b), "{a:?} {b:?}");
        }
    }
}
