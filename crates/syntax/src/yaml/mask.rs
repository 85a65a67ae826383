//! Characters that `yaml` reads as ordinary text and the scanner does not: controls, a stray BOM and a lone CR.
//!
//! They are swapped for private-use characters before the scan, and back in each value after it.

use crate::BOM;

/// The start of a private-use plane.
const MASK_BASE: u32 = 0xF_0000;

pub(super) struct Masked {
    pub(super) text: String,
    /// Where each character starts in the original text, and then that text's length.
    offsets: Vec<usize>,
}

fn is_special(character: char) -> bool {
    (character.is_control() && !matches!(character, '\t' | '\n' | '\u{85}'))
        || matches!(character, BOM | '\u{fffe}' | '\u{ffff}')
}

impl Masked {
    /// Nothing if the text has no such character, as nearly none has.
    pub(super) fn new(text: &str) -> Option<Self> {
        // These are the first bytes of all such characters, and one pass over bytes is much quicker than decoding.
        if !text
            .bytes()
            .fold(false, |found, byte| found | (byte < b' ' && byte != b'\n') | matches!(byte, 0x7f | 0xc2 | 0xef))
        {
            return None;
        }
        let is_masked =
            |(at, character): (usize, char)| is_special(character) && text.as_bytes().get(at..at + 2) != Some(b"\r\n");
        let mask = |(at, character)| {
            char::from_u32(MASK_BASE + u32::from(character)).filter(|_| is_masked((at, character))).unwrap_or(character)
        };
        text.char_indices().any(is_masked).then(|| Self {
            text: text.char_indices().map(mask).collect(),
            offsets: text.char_indices().map(|(at, _)| at).chain([text.len()]).collect(),
        })
    }

    /// The byte offset, in the original text, of the character with this index.
    pub(super) fn offset(&self, index: usize) -> usize {
        self.offsets.get(index).or(self.offsets.last()).copied().unwrap_or_default()
    }

    pub(super) fn unmask(value: &str) -> String {
        let original = |masked: char| {
            u32::from(masked).checked_sub(MASK_BASE).and_then(char::from_u32).filter(|&character| is_special(character))
        };
        value.chars().map(|character| original(character).unwrap_or(character)).collect()
    }
}
