//! Arithmetic, in `$(( ))`, `(( ))` and `for (( ))`, for OpenCode's reading of a line.

use super::cursor::{Parsed, Parser, require};
use crate::tools::shell::stop::Stop;

/// The longer before the shorter.
const OPERATORS: &str = "<<= >>= ** << >> <= >= == != && || += -= *= /= %= &= |= ^= = < > + - * / % & | ^";

impl Parser<'_> {
    /// What follows `((`. Tells whether the grammar takes it for a command, which it does unless it takes it for a test.
    pub(super) fn arithmetic_command(&mut self) -> Parsed<bool> {
        require(!self.rest().starts_with(b"("))?;
        self.spaces();
        let start = self.at;
        let is_prefixed = self.eat_any("( - ~") || self.eat("! ");
        self.spaces();
        let is_name = !self.skip(|byte| byte.is_ascii_alphanumeric() || byte == b'_').is_empty();
        require(!self.since(start).ends_with('_') && (is_name || !is_prefixed || self.since(start) == "-"))?;
        require(!self.since(start).starts_with('-') || !self.since(start).ends_with(char::is_alphabetic))?;
        let is_test = match self.rest() {
            [b'+', b'=', ..] => false,
            // A test starts with a word that is more than a name, such as `i++`.
            [b'+' | b'-' | b'*' | b'/' | b'!' | b'^', ..] if is_name => true,
            [b'!', b'a'..=b'z', ..] => true,
            [b'!', next, ..] if *next != b' ' => return Err(Stop::Unparsable),
            [b'(' | b',' | b'?' | b'~', ..] => return Err(Stop::Unparsable),
            _ => false,
        };
        if is_test {
            require(!is_prefixed)?;
            self.skip(|byte| byte.is_ascii_alphanumeric() || b"_+-*/=!^%".contains(&byte));
            self.spaces();
            if self.eat_any("<= >= == != < >") {
                require(self.eat(" ") && (!self.digits().is_empty() || !self.name().is_empty()))?;
                self.spaces();
            }
        } else {
            self.at = start;
            self.term()?;
            // Only a name settles it. After anything else, an operator without spaces may make it a test.
            require(is_name || self.since(start).ends_with(' ') || self.rest().starts_with(b"))"))?;
            self.operations()?;
        }
        self.expect("))").map(|()| !is_test)
    }

    /// What follows `for ((`, where the grammar knows fewer operators.
    pub(super) fn counting_header(&mut self) -> Parsed {
        for closer in [";", ";", "))"] {
            self.spaces();
            if !self.eat(closer) {
                self.counting()?;
                self.expect(closer)?;
            }
        }
        Ok(())
    }

    fn counting(&mut self) -> Parsed {
        let mut may_assign = true;
        loop {
            self.spaces();
            may_assign &= !self.eat_any("++ --");
            let is_name = !self.name().is_empty();
            if is_name {
                may_assign &= !self.eat_any("++ --");
            } else if self.eat("(") {
                self.nested(Self::counting)?;
                self.expect(")")?;
            } else if self.rest().starts_with(b"$") {
                self.inner_expansion()?;
            } else {
                self.eat("-");
                require(!self.digits().is_empty())?;
            }
            self.spaces();
            let start = self.at;
            if !self.eat(",") && !self.binary_operator()? {
                return Ok(());
            }
            let operator = self.since(start);
            require(operator != "=" || (may_assign && is_name))?;
            require(operator != "-" || !matches!(self.rest(), [b'a' | b'o', ..]))?;
            may_assign = matches!(operator, "=" | ",");
        }
    }

    pub(super) fn arithmetic(&mut self) -> Parsed {
        self.term()?;
        self.operations()
    }

    /// Operators, each with its right side.
    fn operations(&mut self) -> Parsed {
        loop {
            if self.eat("? ") {
                self.nested(Self::arithmetic)?;
                self.expect(": ")?;
            } else if !self.binary_operator()? {
                return Ok(());
            }
            self.term()?;
        }
    }

    fn binary_operator(&mut self) -> Parsed<bool> {
        require(!matches!(self.rest(), [b'+', b'+', ..] | [b'-', b'-', ..]))?;
        // In or after a here-document, the grammar may take a shift for another.
        require(!self.rest().starts_with(b"<<") || !self.since(0).contains("<<"))?;
        Ok(self.eat_any(OPERATORS))
    }

    fn term(&mut self) -> Parsed {
        self.spaces();
        self.eat_any("++ -- - ! ~");
        self.spaces();
        if self.eat("(") {
            self.nested(Self::arithmetic)?;
            self.expect(")")?;
        } else if self.rest().starts_with(b"$") {
            self.inner_expansion()?;
        } else if self.digits().is_empty() {
            require(!self.name().is_empty())?;
            self.subscript()?;
            self.eat_any("++ --");
        }
        self.spaces();
        Ok(())
    }

    fn spaces(&mut self) {
        self.skip(|byte| byte == b' ');
    }
}
