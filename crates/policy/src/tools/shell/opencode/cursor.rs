//! A place in a line, and the small steps that every rule of the grammar takes from it.

use remit_model::MAX_DEPTH;

use crate::tools::shell::stop::Stop;

pub(in crate::tools) enum Piece<'a> {
    /// A command's text, as the `bash` rules see it.
    Command(&'a str),
    /// An argument of a command that takes paths.
    Argument { command: &'a str, word: &'a str },
    /// Why the other pieces may not be OpenCode's.
    Doubt(&'static str),
}

pub(super) type Parsed<T = ()> = Result<T, Stop>;

pub(super) fn require(condition: bool) -> Parsed {
    if condition { Ok(()) } else { Err(Stop::Unparsable) }
}

pub(super) struct Parser<'a> {
    pub line: &'a str,
    pub at: usize,
    pub visit: &'a mut dyn FnMut(Piece),
    pub depth: usize,
    pub in_backticks: bool,
    /// Some have been met, after which the grammar may take a quoted one for another.
    pub has_backticks: bool,
    /// A here-document starts at the end of this line.
    pub awaits_document: bool,
    /// How many more times the rest of the line may be searched, which keeps the work in step with its length.
    searches_left: usize,
}

impl<'a> Parser<'a> {
    pub(super) fn new(line: &'a str, visit: &'a mut dyn FnMut(Piece)) -> Self {
        let (in_backticks, has_backticks, awaits_document) = (false, false, false);
        Self { line, at: 0, visit, depth: 0, in_backticks, has_backticks, awaits_document, searches_left: 64 }
    }

    #[inline(always)]
    pub(super) fn rest(&self) -> &'a [u8] {
        self.line.as_bytes().get(self.at..).unwrap_or_default()
    }

    /// The rest, for a search that may run to its end without passing over it.
    pub(super) fn search_rest(&mut self) -> Parsed<&'a [u8]> {
        require(self.searches_left > 0)?;
        self.searches_left -= 1;
        Ok(self.rest())
    }

    #[inline]
    pub(super) fn since(&self, start: usize) -> &'a str {
        self.line.get(start..self.at).unwrap_or_default()
    }

    #[inline]
    pub(super) fn eat(&mut self, text: &str) -> bool {
        let is_next = self.rest().starts_with(text.as_bytes());
        self.at += if is_next { text.len() } else { 0 };
        is_next
    }

    /// Passes over the first of these texts, which spaces part, that comes next.
    pub(super) fn eat_any(&mut self, texts: &str) -> bool {
        texts.split(' ').any(|text| self.eat(text))
    }

    pub(super) fn expect(&mut self, text: &str) -> Parsed {
        require(self.eat(text))
    }

    pub(super) fn skip(&mut self, is_skipped: impl Fn(u8) -> bool) -> &'a str {
        let start = self.at;
        self.at += self.rest().iter().take_while(|byte| is_skipped(**byte)).count();
        self.since(start)
    }

    /// A variable's name, which may be empty.
    pub(super) fn name(&mut self) -> &'a str {
        let starts = self.rest().first().is_some_and(|first| first.is_ascii_alphabetic() || *first == b'_');
        if starts { self.skip(|byte| byte.is_ascii_alphanumeric() || byte == b'_') } else { "" }
    }

    pub(super) fn digits(&mut self) -> &'a str {
        self.skip(|byte| byte.is_ascii_digit())
    }

    /// Whether there were any.
    pub(super) fn blanks(&mut self) -> bool {
        let start = self.at;
        loop {
            match self.rest() {
                [b' ', b'\\', b'\n', b' ' | b'\t' | b'a'..=b'z' | b'-', ..] => self.at += 3,
                [b' ' | b'\t', ..] => self.at += 1,
                _ => return self.at > start,
            }
        }
    }

    pub(super) fn comment(&mut self) -> Parsed {
        if self.rest().starts_with(b"#") {
            require(!self.in_backticks && (self.at == 0 || self.since(0).ends_with([' ', '\t', '\n'])))?;
            self.skip(|byte| byte != b'\n');
        }
        Ok(())
    }

    pub(super) fn blank_lines(&mut self) -> Parsed {
        loop {
            self.blanks();
            self.comment()?;
            if !self.eat("\n") {
                return Ok(());
            }
            require(!self.awaits_document)?;
        }
    }

    /// The reserved word or the bracket that comes next. The end of the line is the empty word.
    pub(super) fn is_at(&self, word: &str) -> bool {
        self.rest().strip_prefix(word.as_bytes()).is_some_and(|after| match word {
            "" => after.is_empty(),
            ")" | "`" | ";;" => true,
            _ => after.first().is_none_or(|next| b" \t\n;&|)`".contains(next)),
        })
    }

    pub(super) fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth > MAX_DEPTH {
            return Err(Stop::TooDeep);
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }
}
