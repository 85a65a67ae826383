//! Conditions, loops, functions and tests, for OpenCode's reading of a line.

use super::{Parsed, Parser, require};

impl Parser<'_> {
    pub(super) fn compound(&mut self, keyword: &str) -> Parsed {
        self.blanks();
        match keyword {
            "{" => return self.list(&["}"]).map(drop),
            "if" => loop {
                self.list(&["then"])?;
                match self.list(&["elif", "else", "fi"])? {
                    "elif" => {}
                    "else" => return self.list(&["fi"]).map(drop),
                    _ => return Ok(()),
                }
            },
            "function" => {
                require(!self.name().is_empty())?;
                self.blanks();
                self.eat("()");
                return self.function_body();
            }
            "case" => {
                self.case()?;
                return require(self.rest().iter().find(|byte| **byte != b')') != Some(&b'|'));
            }
            "for" => {
                require(!self.name().is_empty() && self.blanks() && self.eat("in") && self.blanks())?;
                self.word()?;
                while self.blanks() && self.is_at_word() {
                    self.word()?;
                }
                require(self.eat(";") || self.eat("\n"))?;
                self.blank_lines()?;
                require(self.is_at("do") && self.eat("do"))?;
            }
            _ => drop(self.list(&["do"])?),
        }
        self.list(&["done"]).map(drop)
    }

    pub(super) fn function_body(&mut self) -> Parsed {
        self.blanks();
        require(self.is_at("{") && self.eat("{"))?;
        self.list(&["}"]).map(drop)
    }

    fn case(&mut self) -> Parsed {
        self.word()?;
        require(self.blanks() && self.is_at("in") && self.eat("in"))?;
        loop {
            self.blank_lines()?;
            if self.is_at("esac") && self.eat("esac") {
                return Ok(());
            }
            loop {
                let label = self.skip(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'*' | b'.' | b'_' | b'-'));
                require(!label.is_empty())?;
                if !self.eat("|") {
                    break;
                }
            }
            require(self.eat(")") && matches!(self.rest(), [b' ' | b'\n', ..]))?;
            if self.list(&[";;", "esac"])? == "esac" {
                return Ok(());
            }
        }
    }

    /// `[ … ]` or `[[ … ]]`, of the shapes `a`, `-f a` and `a = b`, each with an optional `!`, alone or joined.
    pub(super) fn test(&mut self, closer: &str) -> Parsed {
        loop {
            require(self.blanks())?;
            self.eat("! ");
            let is_unary = matches!(self.rest(), [b'-', b'a'..=b'z', b' ', ..]);
            self.at += if is_unary { 3 } else { 0 };
            self.operand()?;
            let mut operators = ["= ", "== ", "!= ", "-eq ", "-ne ", "-lt ", "-le ", "-gt ", "-ge "].into_iter();
            require(closer == "]" || !self.rest().starts_with(b"= ") || self.rest().starts_with(b"= \""))?;
            if !is_unary && operators.any(|operator| self.eat(operator)) {
                self.operand()?;
            }
            let joiners = if closer == "]" { ["-a", "-o"] } else { ["&&", "||"] };
            if !joiners.into_iter().any(|joiner| self.eat(joiner)) {
                return require(self.is_at(closer) && self.eat(closer));
            }
        }
    }

    fn operand(&mut self) -> Parsed {
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"._/-~".contains(&byte);
        match self.rest() {
            [b'"' | b'\'' | b'$', ..] => self.word_part()?,
            [first, ..] => {
                require(*first != b'-' && !matches!(self.skip(is_plain), "" | "/" | "~"))?;
                self.eat("*");
            }
            [] => {}
        }
        require(self.blanks())
    }
}
