//! Redirections and here-documents, for OpenCode's reading of a line.

use super::{Parsed, Parser, require};

impl Parser<'_> {
    /// Passes over one redirection to or from a file, if that comes next.
    pub(super) fn redirection(&mut self) -> Parsed<bool> {
        let start = self.at;
        let descriptor = self.skip(|byte| byte.is_ascii_digit());
        let width = match self.rest() {
            [b'<' | b'>', b'(', ..] | [b'<', b'<', ..] => 0,
            [b'&', b'>', b'>', ..] if descriptor.is_empty() => 3,
            [b'&', b'>', ..] if descriptor.is_empty() => 2,
            [b'>', b'>' | b'|' | b'&', ..] | [b'<', b'&', ..] => 2,
            [b'<' | b'>', ..] => 1,
            _ => 0,
        };
        if width == 0 {
            self.at = start;
            return Ok(false);
        }
        self.at += width;
        self.blanks();
        require(
            !self.awaits_document
                && !descriptor.starts_with('0')
                && !self.rest().starts_with(b"-")
                && self.is_at_word(),
        )?;
        self.word()?;
        Ok(true)
    }

    /// Passes over trailing redirections, the words among them, and a here-document. Stops at the end of the last.
    pub(super) fn redirections(&mut self) -> Parsed {
        let start = self.at;
        loop {
            let end = self.at;
            let is_apart = self.blanks();
            if self.eat("<<") {
                require(is_apart || self.line.get(..end).is_some_and(|ahead| ahead.ends_with(char::is_alphabetic)))?;
                return self.document();
            } else if end > start && is_apart && self.is_at_word() {
                require(!self.word()?.contains('='))?;
            } else if !self.redirection()? {
                self.at = end;
                return Ok(());
            }
        }
    }

    /// A here-document, from just after `<<` to the end of its last line.
    fn document(&mut self) -> Parsed {
        let strips_tabs = self.eat("-");
        self.blanks();
        let quote = ["'", "\""].into_iter().find(|quote| self.eat(quote));
        let delimiter = self.name();
        require(!self.awaits_document && !self.in_backticks && !delimiter.is_empty() && self.eat(quote.unwrap_or("")))?;
        require(matches!(self.rest(), [b' ' | b'\n', ..]))?;
        let (start, mut is_redirected) = (self.at, false);
        while self.blanks() && self.redirection()? {
            is_redirected = true;
        }
        require(!self.since(start).contains(['\n', '$', '`', '(']))?;
        if !is_redirected && self.operator() {
            self.awaits_document = true;
            self.blanks();
            self.nested(|this| this.chain(false))?;
            self.awaits_document = false;
        }
        require(self.eat("\n"))?;
        loop {
            let indent = self.skip(|byte| matches!(byte, b' ' | b'\t'));
            // The grammar ends the document at any line that starts with the delimiter.
            if self.eat(delimiter) {
                let is_flush = indent.is_empty() || (strips_tabs && !indent.contains(' '));
                return require(is_flush && matches!(self.rest(), [] | [b'\n', ..]));
            }
            self.document_line(quote.is_none().then_some(delimiter), !indent.is_empty())?;
        }
    }
}
