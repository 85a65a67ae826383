//! Branches, loops and functions, for OpenCode's reading of a line.

use super::cursor::{Parsed, Parser, require};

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
            "for" | "select" => {
                self.loop_header(keyword)?;
                self.blank_lines()?;
                require(self.is_at("do") && self.eat("do"))?;
            }
            _ => drop(self.list(&["do"])?),
        }
        self.list(&["done"])?;
        if matches!(keyword, "while" | "until") && self.eat(" <<<") {
            self.blanks();
            self.word()?;
        }
        Ok(())
    }

    fn loop_header(&mut self, keyword: &str) -> Parsed {
        if keyword == "for" && self.eat("((") {
            self.counting_header()?;
            self.blanks();
            self.eat(";");
            return Ok(());
        }
        require(!self.name().is_empty())?;
        if self.blanks() {
            require(self.eat("in") && self.blanks())?;
            self.word()?;
            while self.gap() && self.is_at_word() {
                self.word()?;
            }
        }
        require(self.eat(";") || self.eat("\n"))
    }

    pub(super) fn function_body(&mut self) -> Parsed {
        self.blanks();
        require(self.is_at("{") && self.eat("{"))?;
        self.list(&["}"]).map(drop)
    }

    fn case(&mut self) -> Parsed {
        self.word()?;
        require(self.blanks() && self.is_at("in") && self.eat("in"))?;
        self.blank_lines()?;
        require(!self.is_at("esac"))?;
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
}
