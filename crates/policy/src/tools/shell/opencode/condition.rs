//! `[ … ]` and `[[ … ]]`, for OpenCode's reading of a line.

use super::{
    cursor::{Parsed, Parser, require},
    names::DECLARATIONS,
    regex,
};

/// The grammar may take one in a test for the start of a statement.
const KEYWORDS: [&str; 7] = ["if", "for", "select", "while", "until", "case", "function"];

impl Parser<'_> {
    /// Tests of the shapes `a`, `-f a` and `a = b`, each with an optional `!`, alone or joined.
    pub(super) fn test(&mut self, closer: &str) -> Parsed {
        let is_double = closer != "]";
        loop {
            require(self.blanks())?;
            self.eat("! ");
            if is_double && self.eat("(") {
                self.nested(|this| this.test(")"))?;
                require(self.blanks())?;
            } else if matches!(self.rest(), [b'-', b'a'..=b'z' | b'A'..=b'Z', b' ', ..]) {
                self.at += 3;
                self.operand()?;
            } else {
                self.operand()?;
                self.comparison(closer)?;
            }
            if !self.eat_any(if is_double { "&& ||" } else { "-a -o" }) {
                return require(self.is_at(closer) && self.eat(closer));
            }
        }
    }

    /// Passes over an operator and its right side, if they come next.
    fn comparison(&mut self, closer: &str) -> Parsed {
        let is_double = closer != "]";
        let is_equals = is_double && self.eat("= ");
        let is_regex = is_equals || (is_double && self.eat("=~ "));
        if is_regex && !matches!(self.rest(), [b'"', ..] | [b'$', b'(', ..]) {
            let start = self.at;
            require(!matches!(self.rest(), [b'-' | b' ', ..]))?;
            self.pass(regex::to_space(self.rest()))?;
            let is_word = self.since(start).strip_prefix('$').unwrap_or(self.since(start));
            let is_word = !is_word.is_empty()
                && is_word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
            // After `=`, the grammar takes anything else for a regular expression too, which must then end the test.
            require(self.blanks() && (!is_equals || is_word || (closer == "]]" && self.is_at(closer))))
        } else if is_regex {
            self.operand()
        } else if self.eat("== ") || self.eat("!= ") {
            if is_double { self.glob() } else { self.operand() }
        } else if self.eat_any("= -eq -ne -lt -le -gt -ge -nt -ot -ef") || (is_double && self.eat_any("< >")) {
            self.expect(" ")?;
            self.operand()
        } else {
            Ok(())
        }
    }

    /// A pattern such as `*.rs`, `"$a"*` or `*"a b"*`.
    fn glob(&mut self) -> Parsed {
        if self.eat("*") && self.rest().starts_with(b" ") {
            return self.expect(" ");
        }
        self.operand()
    }

    fn operand(&mut self) -> Parsed {
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"._/-~".contains(&byte);
        if matches!(self.rest(), [b'"' | b'\'' | b'$', ..]) {
            let start = self.at;
            self.word_part()?;
            if self.rest().starts_with(b"/") {
                require(!self.since(start).contains("esac"))?;
                self.skip(is_plain);
            }
        } else {
            let word = self.skip(is_plain);
            let is_keyword = DECLARATIONS.contains(&word) || KEYWORDS.contains(&word);
            require(!word.starts_with('-') && !matches!(word, "" | "/" | "~") && !is_keyword)?;
        }
        if self.eat("[") {
            require(!self.skip(is_plain).is_empty() && self.eat("]"))?;
        }
        self.eat("*");
        require(self.blanks())
    }
}
