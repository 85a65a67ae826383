//! Words and quotes, for OpenCode's reading of a line.

use super::{
    cursor::{Parsed, Parser, require},
    names::DECLARATIONS,
};
use crate::tools::shell::stop::Stop;

/// Whether a byte is part of a word, and means nothing more there.
#[inline(always)]
pub(super) fn is_ordinary(byte: u8) -> bool {
    matches!(byte, b'!' | b'%' | b'*'..=b':' | b'=' | b'?'..=b'Z' | b'^' | b'_' | b'a'..=b'z' | b'~' | 0x80..)
}

/// Brackets are parts of their own, except around a range of numbers.
fn parts_of(text: &str) -> usize {
    if text.starts_with(['{', '[']) && !is_range(text) { 2 } else { 1 }
}

/// Such as `{1..3}`.
fn is_range(text: &str) -> bool {
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let ends = text.strip_prefix('{').and_then(|text| text.strip_suffix('}')?.split_once(".."));
    ends.is_some_and(|(from, to)| is_number(from) && is_number(to))
}

impl<'a> Parser<'a> {
    pub(super) fn is_at_word(&self) -> bool {
        let digits = self.rest().iter().take_while(|byte| byte.is_ascii_digit()).count();
        match self.rest().get(digits..).unwrap_or_default() {
            [b'<' | b'>', after @ ..] => digits == 0 && after.starts_with(b"("),
            _ if digits > 0 => true,
            [b'`', ..] => !self.in_backticks,
            [] | [b' ' | b'\t' | b'\n' | b';' | b'&' | b'|' | b'(' | b')' | b'#', ..] => false,
            _ => true,
        }
    }

    /// The grammar tries to read the first word of a command as an assignment, and fails on some that are none.
    pub(super) fn command_name(&mut self) -> Parsed<&'a str> {
        let name = self.word()?;
        let is_plain =
            |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'/' | b'-' | b'~' | 0x80..);
        let odd = name.bytes().position(|byte| !is_plain(byte)).and_then(|at| name.as_bytes().get(at..));
        require(
            !name.starts_with('-') && matches!(odd, None | Some([b'"' | b'\'' | b'$' | b'\\', ..] | b"++"))
                || name == ":"
                || name.starts_with('`'),
        )?;
        require(odd.is_none() || !DECLARATIONS.iter().any(|keyword| name.starts_with(keyword)))?;
        Ok(name)
    }

    pub(super) fn word(&mut self) -> Parsed<&'a str> {
        let start = self.at;
        // These are operators, unless more of a plain word follows.
        let is_operator = matches!(self.rest(), [b'=', b'=' | b'~', after @ ..] if !after.first().is_some_and(|next| is_ordinary(*next)));
        require(self.is_at_word() && !is_operator)?;
        if matches!(self.rest(), [b'<' | b'>', ..]) {
            self.at += 2;
            self.list(&[")"])?;
            require(!self.is_at_word())?;
            return Ok(self.since(start));
        }
        // The grammar's parts of the word so far: runs of text, strings, expansions and brackets.
        let (mut parts, mut is_in_text) = (0, false);
        loop {
            let is_text = !self.skip(is_ordinary).is_empty() || self.rest().starts_with(b"\\");
            parts += usize::from(is_text && !is_in_text);
            is_in_text = matches!(self.rest(), [b'\\' | b'#', ..]);
            if parts > 1 && self.splits_at_dollar()? {
                self.at += 1;
                break;
            }
            let part = self.at;
            match self.rest() {
                [b'`', ..] if self.in_backticks => break,
                [b'`', ..] if self.at > start && !self.since(start).contains(char::is_alphanumeric) => {
                    return Err(Stop::Unparsable);
                }
                // The grammar starts a new word here, unless this substitution ends the word.
                [b'`', ..] if self.at > start => {
                    self.word_part()?;
                    require(matches!(self.rest(), [] | [b' ' | b'\t' | b'\n', ..]))?;
                }
                [b'#', ..] => {
                    let ahead = self.since(start);
                    let is_name = ahead.starts_with(char::is_alphabetic) || ahead.contains(['/', '.', '-']);
                    require(is_name && ahead.bytes().all(is_ordinary))?;
                    self.at += 1;
                }
                [] | [b' ' | b'\t' | b'\n' | b';' | b'&' | b'|' | b'(' | b')' | b'<' | b'>', ..] => break,
                [b'\\', b'\'', ..] if self.since(start).ends_with('\'') && !self.in_backticks => self.at += 2,
                [b'\\', b' ', ..]
                    if self.since(start).ends_with(char::is_alphanumeric)
                        && !self.since(start).contains('$')
                        && !self.in_backticks =>
                {
                    self.at += 2
                }
                [b'\\' | b'{' | b'[', ..] if self.since(start).ends_with(['"', '\'', '`', ')', '}', ']']) => {
                    return Err(Stop::Unparsable);
                }
                [b'\\', ..] if self.since(0).trim_end_matches([' ', '\t']).ends_with('\n') => {
                    return Err(Stop::Unparsable);
                }
                _ => self.word_part()?,
            }
            parts += if is_in_text { 0 } else { parts_of(self.since(part)) };
        }
        let word = self.since(start);
        require(!(matches!(self.rest(), [b'<' | b'>', ..]) && word.ends_with(|last: char| last.is_ascii_digit())))?;
        let is_odd_space = |next: char| next.is_whitespace() || next == remit_model::BOM;
        require(word.is_ascii() || !word.contains(|next: char| !next.is_ascii() && is_odd_space(next)))?;
        Ok(word)
    }

    /// Past its second part, the grammar ends a word at a `$` if more than a name follows: `$a/$b/c` is `$a/$` and `b/c`.
    fn splits_at_dollar(&self) -> Parsed<bool> {
        let [b'$', after @ ..] = self.rest() else { return Ok(false) };
        let length = after.iter().take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'_').count();
        match (after.first(), after.get(length)) {
            _ if length == 0 => Ok(false),
            (Some(b'0' | b'_'), _) | (_, Some(b'+' | b'?' | 0x80..)) => Err(Stop::Unparsable),
            (Some(b'1'..=b'9'), _) if length > 1 => Err(Stop::Unparsable),
            (_, Some(b'=' | b'%' | b'@' | b':')) => Ok(false),
            (first, next) => Ok(first.is_some_and(u8::is_ascii_digit) || next.copied().is_some_and(is_ordinary)),
        }
    }

    /// Passes over blanks, and tells whether another word may start here.
    pub(super) fn gap(&mut self) -> bool {
        self.is_after_split() || self.blanks()
    }

    pub(super) fn is_after_split(&self) -> bool {
        self.rest().first().is_some_and(u8::is_ascii_alphanumeric) && self.since(0).ends_with('$')
    }

    /// One quoted string, escape, expansion or bracketed run.
    pub(super) fn word_part(&mut self) -> Parsed {
        match self.rest() {
            [b'\'', ..] => {
                self.at += 1;
                let text = self.skip(|byte| byte != b'\'');
                require(self.eat("'") && !text.contains('\0') && !(self.has_backticks && text.contains('`')))
            }
            [b'"', ..] => self.double_quoted(),
            [b'\\', escaped @ b'!'..=b'~', ..] if !self.in_backticks => {
                self.at += 2;
                require(!self.has_backticks || *escaped != b'`')
            }
            [b'$', b'\'', ..] => {
                self.at += 2;
                let text = self.skip(|byte| !matches!(byte, b'\'' | b'`' | 0));
                require(!text.ends_with('\\') && self.eat("'"))
            }
            [b'$' | b'`', ..] => self.expansion(),
            [open @ (b'{' | b'['), ..] => {
                let start = self.at;
                self.at += 1;
                let inside = self.skip(|byte| byte.is_ascii_alphanumeric() || b",._-/".contains(&byte));
                let is_like_range =
                    inside.starts_with(|first: char| first == '.' || first.is_ascii_digit()) && inside.contains('.');
                require(if *open == b'{' {
                    self.eat("}") && (!is_like_range || is_range(self.since(start)))
                } else {
                    self.eat("]")
                })
            }
            _ => Err(Stop::Unparsable),
        }
    }

    fn double_quoted(&mut self) -> Parsed {
        self.at += 1;
        loop {
            let text = self.skip(|byte| !matches!(byte, b'"' | b'\\' | b'$' | b'`' | 0));
            // Even in a string, the grammar takes these to start arithmetic.
            require(!text.split('\n').any(|line| line.trim_start().starts_with("((")))?;
            match self.rest() {
                [b'"', ..] => return require(self.eat("\"")),
                [b'\\', b'\n' | b' '..=b'~', ..] if !self.in_backticks => self.at += 2,
                [b'$', b'"' | b'/' | b'|' | b')', ..] | [b'$', b'\\', b'|', ..] => self.at += 1,
                [b'$', next, ..] if next.is_ascii_alphanumeric() => self.variable_in_text()?,
                [b'$' | b'`', ..] => self.expansion()?,
                _ => return Err(Stop::Unparsable),
            }
        }
    }
}
