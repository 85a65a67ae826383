//! Here-documents, for OpenCode's reading of a line. The grammar sees `$(…)` in one, and takes backticks for text.

use super::cursor::{Parsed, Parser, require};

impl Parser<'_> {
    /// A here-document, from just after `<<` to the end of its last line.
    pub(super) fn document(&mut self) -> Parsed {
        let strips_tabs = self.eat("-");
        self.blanks();
        let is_escaped = self.eat("\\");
        let quote = ["'", "\""].into_iter().find(|quote| !is_escaped && self.eat(quote));
        let delimiter = self.skip(|byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte));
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
        require(!self.rest().trim_ascii_start().starts_with(b"\\"))?;
        self.document_body(delimiter, quote.is_none() && !is_escaped, strips_tabs)
    }

    fn document_body(&mut self, delimiter: &str, expands: bool, strips_tabs: bool) -> Parsed {
        let body = self.at;
        loop {
            let is_first = self.at == body;
            let is_continued = self.since(body).ends_with("\\\n");
            let indent = self.skip(|byte| matches!(byte, b' ' | b'\t' | b'\n'));
            let is_indented = indent.contains([' ', '\t']);
            let is_misread = is_first || is_continued || (is_indented && !strips_tabs);
            // The grammar ends the document at any line that starts with the delimiter.
            if self.eat(delimiter) {
                let own_indent = indent.rsplit('\n').next().unwrap_or_default();
                let is_flush = own_indent.is_empty() || (strips_tabs && !own_indent.contains(' '));
                let is_lost = is_misread && expands && self.since(body).contains('$');
                require(!self.has_backticks || !self.since(body).contains('`'))?;
                return require(is_flush && !is_lost && matches!(self.rest(), [] | [b'\n', ..]));
            }
            // On such a line it takes one character for text, whatever it is, after the indent and any start of the
            // delimiter. So it misses an expansion that starts there.
            let start = self.at;
            self.at += self.rest().iter().zip(delimiter.bytes()).take_while(|(byte, wanted)| *byte == wanted).count();
            let is_inside = is_indented || self.at > start;
            if is_misread && is_inside && matches!(self.rest(), [b'$' | b'\\' | b'\n', ..]) {
                require(!self.rest().starts_with(b"\n") && !((is_first || is_continued) && indent.contains('\n')))?;
                self.at += 1;
            }
            self.document_line(delimiter, expands, is_first && !is_inside)?;
        }
    }

    /// The rest of one line, with its line break. `is_fresh` says that no text has come since the last expansion.
    fn document_line(&mut self, delimiter: &str, expands: bool, mut is_fresh: bool) -> Parsed {
        loop {
            is_fresh &= self.skip(|byte| !matches!(byte, b'\n' | b'$' | b'\\' | b'\r' | 0)).is_empty();
            let start = self.at;
            match self.rest() {
                [b'\n', ..] => return self.expect("\n"),
                [b'\\', b' '..=b'~', ..] => self.at += 2,
                [b'\\', 0x80..=0xff, ..] => self.at += 1,
                [b'\\', b'\n', after @ ..] => {
                    self.at += 2;
                    return require(
                        !matches!(after, [b'\n', ..]) && !after.trim_ascii_start().starts_with(delimiter.as_bytes()),
                    );
                }
                [b'$', ..] if !expands => self.at += 1,
                [b'$', next, ..] if next.is_ascii_alphabetic() || matches!(next, b'{' | b'(') => {
                    if next.is_ascii_alphabetic() { self.variable_in_text() } else { self.expansion() }?;
                    require(!self.since(start).contains('\n') && !self.since(start).starts_with("$(("))?;
                    let is_before_end = self.rest().trim_ascii_start().starts_with(delimiter.as_bytes());
                    require(!is_before_end || self.rest().starts_with(b"\n"))?;
                    is_fresh = true;
                    continue;
                }
                [b'$', b'\n' | b' '..=b'~', ..] if !is_fresh => self.at += 1,
                _ => return require(false),
            }
            is_fresh = false;
        }
    }
}
