//! Lists, chains and simple commands, for OpenCode's reading of a line.

use remit_model::ecma;

use super::{
    cursor::{Parsed, Parser, Piece, require},
    names::{DECLARATIONS, DIRECTORY_COMMANDS, takes_paths},
    regex,
    word::is_ordinary,
};

impl Parser<'_> {
    /// Statements up to one of `closers`, which is passed over and returned.
    pub(super) fn list(&mut self, closers: &[&'static str]) -> Parsed<&'static str> {
        self.nested(|this| {
            let (mut is_empty, mut is_ended) = (true, true);
            loop {
                this.blank_lines()?;
                if let Some(closer) = closers.iter().find(|closer| this.is_at(closer)) {
                    require(if is_empty {
                        matches!(*closer, "" | ";;")
                    } else {
                        is_ended || closer.len() < 2 && *closer != "}" || *closer == ";;"
                    })?;
                    this.at += closer.len();
                    return Ok(*closer);
                }
                require(is_ended)?;
                this.chain(true)?;
                this.comment()?;
                is_empty = false;
                is_ended = this.rest().starts_with(b"\n") || (!this.is_at(";;") && (this.eat(";") || this.eat("&")));
            }
        })
    }

    /// Commands joined by `&&`, `||` and `|`.
    pub(super) fn chain(&mut self, mut is_first: bool) -> Parsed {
        let (mut pipes, mut comparison) = (0, None);
        loop {
            let is_negated = self.eat("! ");
            self.blanks();
            let command = self.at;
            self.command(is_first && !is_negated, is_negated)?;
            if self.since(command).strip_prefix("[ ").is_some_and(|test| test.contains(" -")) {
                comparison = comparison.or(Some(command));
            }
            self.blanks();
            let start = self.at;
            if !self.operator() {
                if !matches!(self.rest(), [b'\n' | b'#', _, ..]) {
                    return Ok(());
                }
                // After a long pipeline, the grammar may run the next line into the last command.
                require(pipes < 2)?;
                return comparison.map_or(Ok(()), |start| self.end_comparison(start));
            }
            pipes += usize::from(matches!(self.since(start), "|" | "|&"));
            self.blank_lines()?;
            is_first = false;
        }
    }

    /// The grammar may run `[ a -eq b ]` on over line breaks, by way of a redirection, to a later `]`.
    fn end_comparison(&mut self, start: usize) -> Parsed {
        let later = self.search_rest()?.iter().rposition(|byte| *byte == b']');
        let reach = later.and_then(|end| self.line.get(start..self.at + end));
        require(!self.awaits_document && reach.is_none_or(|text| !text.contains(['<', '>'])))
    }

    pub(super) fn operator(&mut self) -> bool {
        matches!(self.rest(), [b'&' | b'|', ..])
            && (self.eat("&&") || self.eat("||") || self.eat("|&") || self.eat("|"))
    }

    fn command(&mut self, keeps_redirections: bool, is_negated: bool) -> Parsed {
        let start = self.at;
        let keyword = self.skip(|byte| byte.is_ascii_lowercase() || matches!(byte, b'{' | b'[' | b'}' | b'!'));
        let is_whole = self.rest().first().is_none_or(|next| b" \t\n;&|()<>`$'\"".contains(next));
        match keyword {
            "" if self.eat("((") => {
                let is_checked = self.arithmetic_command()?;
                require(!self.rest().first().is_some_and(u8::is_ascii_digit))?;
                let end = self.at;
                self.redirections()?;
                if is_checked {
                    self.report("", start, if keeps_redirections { self.at } else { end });
                }
                return Ok(());
            }
            "" if self.eat("(") => drop(self.list(&[")"])?),
            "[" | "[[" if is_whole => self.test(if keyword == "[" { "]" } else { "]]" })?,
            "{" | "if" | "while" | "until" | "for" | "select" | "case" | "function" if is_whole => {
                let is_apart = matches!(self.rest(), [b' ' | b'\t' | b'\n', ..]);
                require(!is_negated && !self.awaits_document && (is_apart || keyword == "for"))?;
                self.compound(keyword)?;
            }
            "then" | "elif" | "else" | "fi" | "do" | "done" | "esac" | "in" | "}" | "!" if is_whole => {
                return require(false);
            }
            _ if self.plain_command(keyword, start) => return Ok(()),
            _ => {
                self.at = start;
                return self.simple_command(keeps_redirections, is_negated);
            }
        }
        self.redirections()
    }

    /// A shortcut through [`Self::simple_command`] for the most common kind: `name`, which has been read, and plain
    /// words up to a pipe, an `&&` or the end of the line. Whether it was one.
    fn plain_command(&mut self, name: &str, start: usize) -> bool {
        let rest = self.rest();
        let is_plain = |byte: u8| byte == b' ' || (byte.is_ascii() && is_ordinary(byte));
        let length = rest.iter().position(|byte| !is_plain(*byte)).unwrap_or(rest.len());
        let arguments = self.line.get(self.at..self.at + length).unwrap_or_default().trim_ascii_end();
        let is_plain_command = matches!(rest.get(length..), Some([] | [b'|', ..] | [b'&', b'&', ..]))
            && matches!(arguments.as_bytes(), [] | [b' ', ..])
            && !arguments.as_bytes().array_windows().any(|pair| pair == b" =")
            && !name.is_empty()
            && name.bytes().all(|byte| byte.is_ascii_lowercase())
            && !DECLARATIONS.contains(&name);
        if is_plain_command {
            if takes_paths(name) {
                arguments
                    .split_ascii_whitespace()
                    .for_each(|word| (self.visit)(Piece::Argument { command: name, word }));
            }
            self.at += arguments.len();
            self.report(name, start, self.at);
        }
        is_plain_command
    }

    /// Passes over `NAME=value`, `NAME[index]=value` or `NAME=(values)`, if that comes next.
    fn assignment(&mut self) -> Parsed<bool> {
        let start = self.at;
        let name = self.name();
        if name.is_empty() || !matches!(self.rest(), [b'=' | b'[', ..] | [b'+', b'=', ..]) {
            self.at = start;
            return Ok(false);
        }
        self.subscript()?;
        require(name != "_" && self.eat_any("= +=") && !self.rest().starts_with(b"%"))?;
        if self.eat("(") {
            self.array()?;
        } else if self.is_at_word() {
            self.word()?;
        } else {
            require(matches!(self.rest(), [] | [b' ' | b'\n' | b';', ..]))?;
        }
        Ok(true)
    }

    fn array(&mut self) -> Parsed {
        loop {
            self.blank_lines()?;
            if self.eat(")") {
                return require(!self.is_at_word());
            }
            if self.rest().starts_with(b"[") {
                self.subscript()?;
                self.expect("=")?;
            }
            self.word()?;
        }
    }

    fn simple_command(&mut self, keeps_redirections: bool, is_negated: bool) -> Parsed {
        let start = self.at;
        let (mut assignments, mut redirections) = (0, 0);
        loop {
            if self.assignment()? {
                assignments += 1;
            } else if self.redirection()? {
                redirections += 1;
            } else {
                break;
            }
            self.blanks();
        }
        require(redirections == 0 || (!is_negated && assignments == 0))?;
        if !self.is_at_word() {
            // The grammar takes the next line's first word for this command's name.
            require(!is_negated)?;
            let is_last = self.rest().is_empty() || self.rest().starts_with(b";");
            return require(
                assignments + redirections == 1 && (is_last || redirections == 0)
                    || (assignments > 1 && redirections == 0 && is_last),
            );
        }
        let is_bare = self.at == start;
        let name = self.command_name()?;
        if is_bare && (self.eat("()") || self.eat(" ()")) {
            require(
                !self.awaits_document
                    && !is_negated
                    && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
                    && !name.starts_with(|first: char| first.is_ascii_digit())
                    && !DECLARATIONS.contains(&name),
            )?;
            return self.function_body();
        }
        let is_declaration = DECLARATIONS.contains(&name);
        require((is_bare && !is_negated) || !is_declaration)?;
        let mut end = self.at;
        loop {
            let is_apart = self.gap();
            if !is_declaration && self.eat("<<<") {
                self.blanks();
                self.word()?;
            } else if !is_apart || !self.is_at_word() {
                break;
            } else if !is_declaration && self.unclosed_quote() {
                self.report(name, start, end);
                return Ok(());
            } else if is_declaration {
                self.declared(name)?;
            } else {
                self.argument(name)?;
            }
            end = self.at;
        }
        self.at = end;
        self.redirections()?;
        if !is_declaration {
            self.report(name, start, if keeps_redirections { self.at } else { end });
        }
        Ok(())
    }

    /// An argument of `export` or the like.
    fn declared(&mut self, keyword: &str) -> Parsed {
        if matches!(self.rest(), [b'"' | b'\'' | b'$', ..]) || self.is_after_split() {
            self.word().map(drop)
        } else if keyword.starts_with("unset") {
            self.eat("-");
            require(!self.name().is_empty())?;
            self.subscript()
        } else {
            require((!self.eat("-") && self.assignment()?) || !self.name().is_empty())
        }
    }

    fn argument(&mut self, command: &str) -> Parsed {
        if matches!(self.rest(), [b'=', b'=' | b'~', b' ', ..]) {
            self.at += 2;
            self.blanks();
            require(self.is_at_word() && !matches!(self.rest(), [b'-' | b'\\', ..]))?;
            // Within brackets, the grammar takes all that is left of them for a regular expression, commands included.
            if let Some(length) =
                regex::to_bracket(self.search_rest()?).filter(|_| !matches!(self.rest(), [b'"' | b'\'', ..]))
            {
                let start = self.at;
                self.pass(Some(length))?;
                return require(self.rest().starts_with(b")") && !self.since(start).ends_with(char::is_whitespace));
            }
        }
        let word = self.word()?;
        if takes_paths(command) {
            (self.visit)(Piece::Argument { command, word });
        }
        Ok(())
    }

    fn report(&mut self, name: &str, start: usize, end: usize) {
        if !DIRECTORY_COMMANDS.contains(&name) {
            (self.visit)(Piece::Command(ecma::trim(self.line.get(start..end).unwrap_or_default())));
        }
    }

    /// Passes over an argument that opens a quote and never closes it, which the grammar drops with the rest of the line.
    fn unclosed_quote(&mut self) -> bool {
        let is_unclosed = self.depth == 1
            && matches!(self.rest(), [b'"', after @ ..] if !after.iter().any(|byte| b"\"$`\\\n".contains(byte)));
        if is_unclosed {
            self.at = self.line.len();
            (self.visit)(Piece::Doubt(
                "A quote is never closed. OpenCode checks what it can recover, likely the words before it.",
            ));
        }
        is_unclosed
    }
}
