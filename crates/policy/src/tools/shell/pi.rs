//! pi's scanner. It knows quotes, substitutions and separators, and nothing else of the shell's grammar.

use remit_model::{MAX_DEPTH, ecma};

use super::stop::Stop;

/// Dropped from the start of a command.
pub(in crate::tools) const OPENING_WORDS: [&str; 10] =
    ["if", "then", "elif", "else", "do", "while", "until", "time", "!", "{"];

/// What else was seen in a line that parses.
#[derive(Clone, Copy, Debug, Default)]
pub struct Scanned {
    pub has_commands: bool,
    /// It has a comment or a here-document, which newer builds read more leniently.
    pub has_prose: bool,
}

/// Gives each command to `visit`, a nested one before the one around it. After a failure those given do not count.
pub fn commands(line: &str, visit: &mut dyn FnMut(&str)) -> Result<Scanned, Stop> {
    let mut scanner = Scanner { line, at: 0, visit, scanned: Scanned::default() };
    scanner.scan(None, 0)?;
    Ok(scanner.scanned)
}

struct Scanner<'a> {
    line: &'a str,
    at: usize,
    visit: &'a mut dyn FnMut(&str),
    scanned: Scanned,
}

/// Whether a byte can do anything but join the command.
#[inline(always)]
fn is_special(byte: u8) -> bool {
    const LOW: u64 = 1 << b'\n' | 1 << b'"' | 1 << b'#' | 0b1111 << b'&' | 1 << b';' | 1 << b'<';
    if byte < 64 { LOW >> byte & 1 == 1 } else { matches!(byte, b'\\' | b'`' | b'|') }
}

impl Scanner<'_> {
    fn scan(&mut self, closing: Option<u8>, depth: usize) -> Result<(), Stop> {
        if depth > MAX_DEPTH {
            return Err(Stop::TooDeep);
        }
        let bytes = self.line.as_bytes();
        let (mut start, mut quote) = (self.at, None);
        loop {
            let mut at = self.at;
            while bytes.get(at).is_some_and(|byte| !is_special(*byte)) {
                at += 1;
            }
            let Some(&byte) = bytes.get(at) else { break };
            let (before, after) = (bytes.get(at.wrapping_sub(1)).copied(), bytes.get(at + 1).copied());
            self.at = at + 1;
            match (quote, byte) {
                (Some(open), _) if byte == open => quote = None,
                (Some(b'\''), _) => {}
                (_, b'\\') => self.at += 1,
                (None, b'"' | b'\'') => quote = Some(byte),
                (None, _) if closing == Some(byte) => {
                    self.end_command(start, at);
                    return Ok(());
                }
                (_, b'`') => self.scan(Some(b'`'), depth + 1)?,
                (_, b'(') if quote.is_none() || before == Some(b'$') => self.scan(Some(b')'), depth + 1)?,
                (Some(_), _) => {}
                (_, b')') => return Err(Stop::Unparsable),
                (_, b'#') => self.scanned.has_prose |= before.is_none_or(|before| b" \t\n;&|(".contains(&before)),
                (_, b'<') => self.scanned.has_prose |= after == Some(b'<'),
                (_, b'&' | b'|') if matches!(before, Some(b'<' | b'>')) || (byte, after) == (b'&', Some(b'>')) => {}
                _ => {
                    self.end_command(start, at);
                    start = self.at;
                }
            }
        }
        if quote.is_some() || closing.is_some() {
            return Err(Stop::Unparsable);
        }
        self.end_command(start, bytes.len());
        Ok(())
    }

    fn end_command(&mut self, start: usize, end: usize) {
        let mut command = trim(self.line.get(start..end).unwrap_or_default());
        while let Some(rest) = after_opening_word(command) {
            command = rest.trim_start_matches(ecma::is_space);
        }
        if !matches!(command.as_bytes(), b"" | b"fi" | b"done" | b"esac" | b"}" | [b'(', ..]) {
            self.scanned.has_commands = true;
            (self.visit)(command);
        }
    }
}

fn trim(text: &str) -> &str {
    let text = text.trim_ascii();
    let is_visible = |byte: Option<&u8>| byte.is_none_or(u8::is_ascii_graphic);
    if is_visible(text.as_bytes().first()) && is_visible(text.as_bytes().last()) { text } else { ecma::trim(text) }
}

fn after_opening_word(command: &str) -> Option<&str> {
    let first = command
        .as_bytes()
        .first()
        .filter(|first| matches!(first, b'i' | b't' | b'e' | b'd' | b'w' | b'u' | b'!' | b'{'));
    first?;
    let mut rests = OPENING_WORDS.iter().filter(|word| word.as_bytes().first() == first);
    rests.find_map(|word| command.strip_prefix(word).filter(|rest| rest.starts_with(ecma::is_space)))
}
