//! Words, quotes and substitutions, for OpenCode's reading of a line.

use super::{Parsed, Parser, Stop, require};

/// Whether a byte is part of a word, and means nothing more there.
#[inline(always)]
fn is_ordinary(byte: u8) -> bool {
    matches!(byte, b'!' | b'%' | b'*'..=b':' | b'=' | b'?'..=b'Z' | b'^' | b'_' | b'a'..=b'z' | b'~' | 0x80..)
}

impl<'a> Parser<'a> {
    /// A variable's name, which may be empty.
    pub(super) fn name(&mut self) -> &'a str {
        let starts = self.rest().first().is_some_and(|first| first.is_ascii_alphabetic() || *first == b'_');
        if starts { self.skip(|byte| byte.is_ascii_alphanumeric() || byte == b'_') } else { "" }
    }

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
        require(odd.is_none() || !super::DECLARATIONS.iter().any(|keyword| name.starts_with(keyword)))?;
        Ok(name)
    }

    pub(super) fn word(&mut self) -> Parsed<&'a str> {
        let start = self.at;
        require(self.is_at_word())?;
        if matches!(self.rest(), [b'<' | b'>', ..]) {
            self.at += 2;
            self.list(&[")"])?;
            require(!self.is_at_word())?;
            return Ok(self.since(start));
        }
        loop {
            while self.rest().first().is_some_and(|byte| is_ordinary(*byte)) {
                self.at += 1;
            }
            match self.rest() {
                [b'`', ..] if self.in_backticks => break,
                [b'`', ..] if self.at > start && !self.since(start).contains(char::is_alphanumeric) => {
                    return Err(Stop::Unparsable);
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
        }
        let word = self.since(start);
        require(!(matches!(self.rest(), [b'<' | b'>', ..]) && word.ends_with(|last: char| last.is_ascii_digit())))?;
        let is_odd_space = |next: char| next.is_whitespace() || next == remit_syntax::BOM;
        require(
            !matches!(word, "==" | "=~")
                && (word.is_ascii() || !word.contains(|next: char| !next.is_ascii() && is_odd_space(next))),
        )?;
        Ok(word)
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
            [b'\\', b'!'..=b'~', ..] if !self.in_backticks => {
                self.at += 2;
                Ok(())
            }
            [b'$', b'\'', ..] => {
                self.at += 2;
                let text = self.skip(|byte| !matches!(byte, b'\'' | b'`' | 0));
                require(!text.ends_with('\\') && self.eat("'"))
            }
            [b'$' | b'`', ..] => self.expansion(),
            [open @ (b'{' | b'['), ..] => {
                self.at += 1;
                let inside = self.skip(|byte| byte.is_ascii_alphanumeric() || b",._-/".contains(&byte));
                let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
                let is_range = inside.split_once("..").is_some_and(|(from, to)| is_number(from) && is_number(to));
                let is_broken_range = !is_range
                    && inside.starts_with(|first: char| first == '.' || first.is_ascii_digit())
                    && inside.contains('.');
                require(if *open == b'{' { !is_broken_range && self.eat("}") } else { self.eat("]") })
            }
            _ => Err(Stop::Unparsable),
        }
    }

    fn double_quoted(&mut self) -> Parsed {
        self.at += 1;
        loop {
            self.skip(|byte| !matches!(byte, b'"' | b'\\' | b'$' | b'`' | 0));
            match self.rest() {
                [b'"', ..] => return require(self.eat("\"")),
                [b'\\', b' '..=b'~', ..] if !self.in_backticks => self.at += 2,
                [b'$', b'"', ..] => self.at += 1,
                [b'$' | b'`', ..] => self.expansion()?,
                _ => return Err(Stop::Unparsable),
            }
        }
    }

    fn expansion(&mut self) -> Parsed {
        if self.eat("`") {
            require(!self.in_backticks && !self.awaits_document)?;
            (self.in_backticks, self.has_backticks) = (true, true);
            let start = self.at;
            self.list(&["`"])?;
            self.in_backticks = false;
            // The grammar joins two substitutions that only blanks part.
            return require(!self.since(start).contains('\n') && !self.rest().trim_ascii_start().starts_with(b"`"));
        }
        if self.eat("$((") {
            self.arithmetic()?;
            return require(self.eat("))"));
        }
        if self.eat("$(") {
            require(
                !self.rest().trim_ascii_start().starts_with(b"<") && !self.rest().trim_ascii_start().starts_with(b">"),
            )?;
            return self.list(&[")"]).map(drop);
        }
        if self.eat("${") {
            return self.parameter();
        }
        self.at += 1;
        if let [b'?' | b'@' | b'$' | b'#' | b'*' | b'!' | b'0'..=b'9', after @ ..] = self.rest() {
            self.at += 1;
            return require(matches!(after, [] | [b' ' | b'"' | b'\n' | b';' | b')', ..]));
        }
        require(!self.name().is_empty() && !matches!(self.rest(), [b'\\' | b'[' | b'{' | b'#' | b'$', ..]))
    }

    /// One within another, where the grammar takes `$((` to start a subshell.
    fn inner_expansion(&mut self) -> Parsed {
        require(!self.rest().starts_with(b"$(("))?;
        self.nested(Self::expansion)
    }

    /// What follows `${`: a variable, perhaps with a default or an affix to cut off.
    fn parameter(&mut self) -> Parsed {
        let is_length = self.eat("#");
        require(!self.name().is_empty() || !self.skip(|byte| byte.is_ascii_digit()).is_empty())?;
        if !is_length && (self.eat(":-") || self.eat(":=")) {
            if self.rest().starts_with(b"$") {
                self.inner_expansion()?;
            } else {
                self.skip(|byte| byte.is_ascii_alphanumeric() || b"._/".contains(&byte));
            }
        } else if !is_length && (self.eat("%") || self.eat("#")) {
            self.skip(|byte| byte.is_ascii_alphanumeric() || b"._/*%#".contains(&byte));
        }
        require(self.eat("}"))
    }

    /// Names, numbers, expansions and brackets between operators.
    pub(super) fn arithmetic(&mut self) -> Parsed {
        loop {
            self.skip(|byte| byte == b' ');
            if self.eat("(") {
                self.nested(Self::arithmetic)?;
                require(self.eat(")"))?;
            } else if self.rest().starts_with(b"$") {
                self.inner_expansion()?;
            } else {
                require(!self.name().is_empty() || !self.skip(|byte| byte.is_ascii_digit()).is_empty())?;
                self.eat("++");
            }
            self.skip(|byte| byte == b' ');
            if !["+= ", "== ", "= ", "%", "+", "-", "**", "*", "/", "<", ">"]
                .into_iter()
                .any(|operator| self.eat(operator))
            {
                return Ok(());
            }
        }
    }

    /// The rest of one line of a here-document, with its line break. `expands` is the delimiter, if it is not quoted.
    pub(super) fn document_line(&mut self, expands: Option<&str>, is_indented: bool) -> Parsed {
        let start = self.at;
        require(!self.rest().starts_with(b"\\"))?;
        loop {
            self.skip(|byte| !matches!(byte, b'\n' | b'$' | b'`' | b'\\' | b'\r' | 0));
            match self.rest() {
                [b'\n', ..] => return require(self.eat("\n")),
                [b'$' | b'`', ..] | [b'\\', b' '..=b'~', ..] if expands.is_none() => self.at += 1,
                // The grammar misses an expansion that starts an indented line.
                [b'$', ..] if !is_indented || self.at > start => {
                    let expansion = self.at;
                    self.expansion()?;
                    require(!self.since(expansion).contains('\n') && !self.since(expansion).starts_with("$(("))?;
                    require(
                        !self.rest().trim_ascii_start().starts_with(expands.unwrap_or_default().as_bytes())
                            || self.rest().starts_with(b"\n"),
                    )?;
                }
                _ => return Err(Stop::Unparsable),
            }
        }
    }
}
