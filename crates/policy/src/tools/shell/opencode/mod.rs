//! The commands that OpenCode finds in a line, which it parses with tree-sitter-bash.
//!
//! That grammar is too large to ship, so this reads the part of the shell that people write, and stops at anything else:
//! syntax errors, and constructs that the grammar reads in its own way. Tests hold it against the grammar itself.

mod compound;
#[cfg(test)]
mod oracle;
mod redirection;
mod word;

use remit_syntax::{MAX_DEPTH, ecma};

use super::Stop;

/// OpenCode checks where these lead, and not the command.
pub(in crate::tools) const DIRECTORY_COMMANDS: [&str; 6] =
    ["cd", "chdir", "pushd", "popd", "push-location", "set-location"];
/// The grammar does not count these as commands.
pub(in crate::tools) const DECLARATIONS: [&str; 7] =
    ["export", "declare", "typeset", "local", "readonly", "unset", "unsetenv"];

/// OpenCode checks where the arguments of these lead, as well as the command.
const FILE_COMMANDS: [&str; 16] = [
    "rm",
    "cp",
    "mv",
    "mkdir",
    "touch",
    "chmod",
    "chown",
    "cat",
    "get-content",
    "set-content",
    "add-content",
    "copy-item",
    "move-item",
    "remove-item",
    "new-item",
    "rename-item",
];

pub(in crate::tools) enum Piece<'a> {
    /// A command's text, as the `bash` rules see it.
    Command(&'a str),
    Argument {
        command: &'a str,
        word: &'a str,
    },
    /// Why the other pieces may not be OpenCode's.
    Doubt(&'static str),
}

/// Gives each piece to `visit`. After a failure those given do not count.
pub(in crate::tools) fn pieces(line: &str, visit: &mut dyn FnMut(Piece)) -> Result<(), Stop> {
    let mut parser =
        Parser { line, at: 0, visit, depth: 0, in_backticks: false, has_backticks: false, awaits_document: false };
    parser.list(&[""]).map(drop)
}

/// The path that OpenCode reads in an argument, if it checks one.
pub(in crate::tools) fn path_argument<'a>(command: &str, word: &'a str) -> Option<&'a str> {
    let is_checked = FILE_COMMANDS.contains(&command) || DIRECTORY_COMMANDS.contains(&command);
    if !is_checked || word.starts_with(['-', '<', '>']) || (command == "chmod" && word.starts_with('+')) {
        return None;
    }
    let unquoted = ['"', '\''].into_iter().find_map(|quote| word.strip_prefix(quote)?.strip_suffix(quote));
    let path = unquoted.unwrap_or(word).split(['*', '?', '[']).next()?;
    let is_dynamic = path.contains(['$', '`']) || path.starts_with('(') || path.starts_with("@(");
    (!path.is_empty() && !is_dynamic).then_some(path)
}

type Parsed<T = ()> = Result<T, Stop>;

fn require(condition: bool) -> Parsed {
    if condition { Ok(()) } else { Err(Stop::Unparsable) }
}

struct Parser<'a> {
    line: &'a str,
    at: usize,
    visit: &'a mut dyn FnMut(Piece),
    depth: usize,
    in_backticks: bool,
    /// Some have been met, after which the grammar may take a quoted one for another.
    has_backticks: bool,
    /// A here-document starts at the end of this line.
    awaits_document: bool,
}

impl<'a> Parser<'a> {
    fn rest(&self) -> &'a [u8] {
        self.line.as_bytes().get(self.at..).unwrap_or_default()
    }

    fn since(&self, start: usize) -> &'a str {
        self.line.get(start..self.at).unwrap_or_default()
    }

    fn eat(&mut self, text: &str) -> bool {
        let is_next = self.rest().starts_with(text.as_bytes());
        self.at += if is_next { text.len() } else { 0 };
        is_next
    }

    fn skip(&mut self, is_skipped: fn(u8) -> bool) -> &'a str {
        let start = self.at;
        self.at += self.rest().iter().take_while(|byte| is_skipped(**byte)).count();
        self.since(start)
    }

    /// Whether there were any.
    fn blanks(&mut self) -> bool {
        let start = self.at;
        loop {
            match self.rest() {
                [b' ', b'\\', b'\n', b' ' | b'\t' | b'a'..=b'z' | b'-', ..] => self.at += 3,
                [b' ' | b'\t', ..] => self.at += 1,
                _ => return self.at > start,
            }
        }
    }

    fn comment(&mut self) -> Parsed {
        if self.rest().starts_with(b"#") {
            require(!self.in_backticks && (self.at == 0 || self.since(0).ends_with([' ', '\t', '\n'])))?;
            self.skip(|byte| byte != b'\n');
        }
        Ok(())
    }

    fn blank_lines(&mut self) -> Parsed {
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
    fn is_at(&self, word: &str) -> bool {
        self.rest().strip_prefix(word.as_bytes()).is_some_and(|after| match word {
            "" => after.is_empty(),
            ")" | "`" | ";;" => true,
            _ => after.first().is_none_or(|next| b" \t\n;&|)`".contains(next)),
        })
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth > MAX_DEPTH {
            return Err(Stop::TooDeep);
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    /// Statements up to one of `closers`, which is passed over and returned.
    fn list(&mut self, closers: &[&'static str]) -> Parsed<&'static str> {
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
    fn chain(&mut self, mut is_first: bool) -> Parsed {
        let mut pipes = 0;
        loop {
            let is_negated = self.eat("! ");
            self.blanks();
            self.command(is_first && !is_negated, is_negated)?;
            self.blanks();
            let start = self.at;
            if !self.operator() {
                // After a long pipeline, the grammar may run the next line into the last command.
                return require(pipes < 2 || !matches!(self.rest(), [b'\n' | b'#', _, ..]));
            }
            pipes += usize::from(matches!(self.since(start), "|" | "|&"));
            self.blank_lines()?;
            is_first = false;
        }
    }

    fn operator(&mut self) -> bool {
        matches!(self.rest(), [b'&' | b'|', ..])
            && (self.eat("&&") || self.eat("||") || self.eat("|&") || self.eat("|"))
    }

    fn command(&mut self, keeps_redirections: bool, is_negated: bool) -> Parsed {
        let start = self.at;
        let keyword = self.skip(|byte| byte.is_ascii_lowercase() || matches!(byte, b'{' | b'[' | b'}' | b'!'));
        let is_whole = self.rest().first().is_none_or(|next| b" \t\n;&|()<>`$'\"".contains(next));
        match keyword {
            "" if self.eat("((") => {
                self.arithmetic()?;
                require(self.eat("))"))?;
                (self.visit)(Piece::Doubt(
                    "Whether OpenCode checks `(( ))` as a command depends on its grammar's build.",
                ));
            }
            "" if self.eat("(") => drop(self.list(&[")"])?),
            "[" | "[[" if is_whole => self.test(if keyword == "[" { "]" } else { "]]" })?,
            "{" | "if" | "while" | "until" | "for" | "case" | "function" if is_whole => {
                require(!is_negated && !self.awaits_document && matches!(self.rest(), [b' ' | b'\t' | b'\n', ..]))?;
                self.compound(keyword)?;
            }
            "then" | "elif" | "else" | "fi" | "do" | "done" | "esac" | "in" | "select" | "}" | "!" if is_whole => {
                return Err(Stop::Unparsable);
            }
            _ => {
                self.at = start;
                return self.simple_command(keeps_redirections, is_negated);
            }
        }
        self.redirections()
    }

    /// Passes over `NAME=value`, if that comes next.
    fn assignment(&mut self) -> Parsed<bool> {
        let start = self.at;
        if self.name().is_empty() || !(self.eat("=") || self.eat("+=")) {
            self.at = start;
            return Ok(false);
        }
        require(!self.since(start).starts_with("_=") && !self.rest().starts_with(b"%"))?;
        if self.is_at_word() {
            self.word()?;
        } else {
            require(matches!(self.rest(), [] | [b' ' | b'\n' | b';', ..]))?;
        }
        Ok(true)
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
                    && remit_manifest::names::is_identifier(name)
                    && !DECLARATIONS.contains(&name),
            )?;
            return self.function_body();
        }
        let is_declaration = DECLARATIONS.contains(&name);
        require((is_bare && !is_negated) || !is_declaration)?;
        let mut end = self.at;
        loop {
            let is_apart = self.blanks();
            if !is_declaration && self.eat("<<<") {
                self.blanks();
                self.word()?;
            } else if !is_apart || !self.is_at_word() {
                break;
            } else if !is_declaration && self.unclosed_quote() {
                self.report(name, start, end);
                return Ok(());
            } else if is_declaration {
                let is_option = self.eat("-");
                require((!is_option && !name.starts_with('u') && self.assignment()?) || !self.name().is_empty())?;
            } else {
                let word = self.word()?;
                (self.visit)(Piece::Argument { command: name, word });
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
