//! Whitespace and length as JavaScript counts them, which is how Kortix does.

/// JavaScript's `\s`. Unlike [`char::is_whitespace`], it has the byte order mark and lacks U+0085.
pub fn is_space(character: char) -> bool {
    character == '\u{feff}' || (character != '\u{85}' && character.is_whitespace())
}

/// JavaScript's `trim`.
pub fn trim(text: &str) -> &str {
    text.trim_matches(is_space)
}

/// The longest start of `text` that fits in `max` UTF-16 code units without halving a character.
pub fn truncate_utf16(text: &str, max: usize) -> &str {
    let mut units = 0;
    let first_too_many = text.char_indices().find(|(_, character)| {
        units += character.len_utf16();
        units > max
    });
    first_too_many.and_then(|(end, _)| text.get(..end)).unwrap_or(text)
}

/// Length as JavaScript counts it.
pub fn length(text: &str) -> usize {
    text.encode_utf16().count()
}

/// `text` with each run of whitespace as one space, and none at the ends.
pub fn one_line(text: &str) -> String {
    let words = text.split(is_space).filter(|word| !word.is_empty());
    words.flat_map(|word| [" ", word]).skip(1).collect()
}

/// `text` in at most `max` characters, the last being `…` if it had to be cut.
pub fn shorten(text: &str, max: usize) -> String {
    if length(text) <= max { text.to_owned() } else { format!("{}…", truncate_utf16(text, max.saturating_sub(1))) }
}
