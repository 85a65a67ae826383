//! Redirections, for OpenCode's reading of a line.

use super::cursor::{Parsed, Parser, require};

impl Parser<'_> {
    /// Passes over one redirection to or from a file, if that comes next.
    pub(super) fn redirection(&mut self) -> Parsed<bool> {
        let start = self.at;
        let descriptor = self.digits();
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
        require(!self.awaits_document && !descriptor.starts_with('0'))?;
        if self.eat_any(">&- <&-") {
            // The grammar takes a word that follows for the file.
            let end = self.at;
            self.blanks();
            require(!self.is_at_word())?;
            self.at = end;
            return Ok(true);
        }
        self.at += width;
        self.blanks();
        require(!self.rest().starts_with(b"-"))?;
        self.word()?;
        Ok(true)
    }

    /// Passes over trailing redirections, the words among them, and a here-document. Stops at the end of the last.
    pub(super) fn redirections(&mut self) -> Parsed {
        let start = self.at;
        loop {
            let end = self.at;
            let is_apart = self.gap();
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
}
