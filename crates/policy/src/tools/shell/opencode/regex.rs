//! Where the grammar ends a regular expression. It counts brackets, and sees no command inside one.

#[derive(Default)]
struct Brackets {
    round: usize,
    square: usize,
    curly: usize,
    is_escaped: bool,
}

impl Brackets {
    /// Counts a byte, and tells whether it closes a bracket that was opened before the expression.
    fn closes(&mut self, byte: u8) -> bool {
        let is_escaped = std::mem::replace(&mut self.is_escaped, byte == b'\\');
        let open = match byte {
            b'(' | b')' => &mut self.round,
            b'[' | b']' => &mut self.square,
            b'{' if is_escaped => return false,
            b'{' | b'}' => &mut self.curly,
            _ => return false,
        };
        let is_opening = matches!(byte, b'(' | b'[' | b'{');
        let closes = !is_opening && *open == 0;
        *open = if is_opening { *open + 1 } else { open.saturating_sub(1) };
        closes
    }
}

/// The length of one that runs to a closing bracket: after a command's `==`, or in `${name#…}`.
pub(super) fn to_bracket(text: &[u8]) -> Option<usize> {
    let mut brackets = Brackets::default();
    text.iter().take_while(|byte| **byte != 0).position(|byte| brackets.closes(*byte))
}

/// The length of the one in `${name/…/}`.
pub(super) fn to_slash(text: &[u8]) -> Option<usize> {
    let (mut brackets, mut at) = (Brackets::default(), 0);
    loop {
        let byte = *text.get(at).filter(|byte| **byte != 0)?;
        if byte == b'/' || brackets.closes(byte) {
            return Some(at);
        }
        at += if byte == b'\\' && !matches!(text.get(at + 1), Some(b'[' | b'/')) { 2 } else { 1 };
    }
}

/// The length of the one after `=~` in a test. Nothing where the grammar reads a word instead.
pub(super) fn to_space(text: &[u8]) -> Option<usize> {
    let (mut brackets, mut at, mut is_quoted) = (Brackets::default(), 0, false);
    loop {
        match text.get(at..)? {
            [] | [0 | b'\t' | b'\r' | 0x0b | 0x0c | 0x80.., ..] | [b'$', b'(', ..] => return None,
            [b' ', ..] if !is_quoted && brackets.round == 0 => return Some(at),
            [b'$', b' ', ..] => return Some(at + 1),
            [b'\\', ..] => at += 1,
            [b'\'', ..] => is_quoted = !is_quoted,
            [byte, ..] if brackets.closes(*byte) => return None,
            _ => {}
        }
        at += 1;
    }
}
