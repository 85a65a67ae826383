//! Places in a file, and their translation to the UTF-16 positions that JavaScript counts in.

use std::ops::Range;

use crate::lines;

/// Names a file. The caller picks the numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(pub u32);

/// A range of bytes in one file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub file: FileId,
    start: u32,
    end: u32,
}

impl Span {
    pub fn new(file: FileId, bytes: Range<usize>) -> Self {
        let narrow = |offset| u32::try_from(offset).unwrap_or(u32::MAX);
        Self { file, start: narrow(bytes.start), end: narrow(bytes.end.max(bytes.start)) }
    }

    /// All of a file's text, past any byte order mark.
    pub fn whole(file: FileId, text: &str) -> Self {
        Self::new(file, lines::bom_length(text)..text.len())
    }

    pub fn start(self) -> usize {
        self.start as usize
    }

    pub fn end(self) -> usize {
        self.end as usize
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    /// Whether a cursor at `offset` touches the span.
    pub fn touches(self, offset: usize) -> bool {
        (self.start()..=self.end()).contains(&offset)
    }

    /// Another range of the same file.
    pub fn with(self, bytes: Range<usize>) -> Self {
        Self::new(self.file, bytes)
    }

    /// This span's part of its file's text.
    pub fn of(self, text: &str) -> &str {
        text.get(self.start()..self.end()).unwrap_or_default()
    }
}

/// Replaces a span with other text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextEdit {
    pub span: Span,
    pub text: String,
}

impl TextEdit {
    pub fn new(span: Span, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }

    /// Applies edits that are in order and do not overlap.
    pub fn apply(text: &str, edits: &[Self]) -> String {
        let mut result = String::with_capacity(text.len());
        let mut copied = 0;
        for edit in edits {
            result.push_str(text.get(copied..edit.span.start()).unwrap_or_default());
            result.push_str(&edit.text);
            copied = edit.span.end();
        }
        result + text.get(copied..).unwrap_or_default()
    }
}

/// A place counted in UTF-16 units. Lines and columns start at 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub offset: usize,
    pub line: usize,
    pub column: usize,
}

/// Turns byte offsets into positions in logarithmic time, however long a line is.
#[derive(Clone, Debug, Default)]
pub struct LineIndex {
    /// The byte offset of each line after the first.
    line_starts: Vec<usize>,
    /// For each character outside ASCII: the offset after it, in bytes and in UTF-16 units.
    wide_ends: Vec<(usize, usize)>,
}

impl LineIndex {
    pub fn new(text: &str) -> Self {
        let line_starts = text.match_indices('\n').map(|(at, _)| at + 1).collect();
        let mut wide_ends = Vec::new();
        if !text.is_ascii() {
            let mut units = 0;
            for (at, character) in text.char_indices() {
                units += character.len_utf16();
                if !character.is_ascii() {
                    wide_ends.push((at + character.len_utf8(), units));
                }
            }
        }
        Self { line_starts, wide_ends }
    }

    pub fn position(&self, byte: usize) -> Position {
        let earlier_lines = self.line_starts.partition_point(|&start| start <= byte);
        let line_start = earlier_lines.checked_sub(1).and_then(|line| self.line_starts.get(line)).map_or(0, |at| *at);
        let offset = self.units(byte);
        Position { offset, line: earlier_lines + 1, column: offset - self.units(line_start) + 1 }
    }

    /// The UTF-16 offset of a byte offset.
    pub fn units(&self, byte: usize) -> usize {
        let (bytes, units) = self.last_wide_end(self.wide_ends.partition_point(|&(end, _)| end <= byte));
        units + (byte - bytes)
    }

    /// The byte offset of a UTF-16 offset. One inside a surrogate pair is not on a character's boundary.
    pub fn byte(&self, offset: usize) -> usize {
        let (bytes, units) = self.last_wide_end(self.wide_ends.partition_point(|&(_, end)| end <= offset));
        bytes.saturating_add(offset - units)
    }

    fn last_wide_end(&self, passed: usize) -> (usize, usize) {
        passed.checked_sub(1).and_then(|last| self.wide_ends.get(last)).copied().unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_agree_with_counting() {
        let text = "\u{feff}a: é\r\n😀: \"日本😀\"\n\nz";
        let index = LineIndex::new(text);
        for byte in (0..=text.len()).filter(|&byte| text.is_char_boundary(byte)) {
            let before = text.split_at(byte).0;
            let expected = Position {
                offset: before.encode_utf16().count(),
                line: before.split('\n').count(),
                column: before.rsplit('\n').next().unwrap().encode_utf16().count() + 1,
            };
            assert_eq!(index.position(byte), expected);
            assert_eq!(index.byte(expected.offset), byte);
        }
    }
}
