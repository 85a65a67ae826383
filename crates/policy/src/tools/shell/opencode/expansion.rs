//! Substitutions and `${…}`, for OpenCode's reading of a line.

use super::{
    cursor::{Parsed, Parser, require},
    regex,
};

impl Parser<'_> {
    pub(super) fn expansion(&mut self) -> Parsed {
        if self.eat("`") {
            require(!self.in_backticks && !self.awaits_document)?;
            (self.in_backticks, self.has_backticks) = (true, true);
            let start = self.at;
            self.list(&["`"])?;
            self.in_backticks = false;
            // The grammar joins two substitutions that only blanks part.
            return require(!self.since(start).contains('\n') && !self.rest().trim_ascii_start().starts_with(b"`"));
        }
        if self.eat("$((") {
            self.arithmetic()?;
            return require(self.eat("))"));
        }
        if self.eat("$(") {
            return self.substitution();
        }
        if self.eat("${") {
            self.nested(Self::parameter)?;
            return self.expect("}");
        }
        self.at += 1;
        if let [name @ (b'?' | b'@' | b'$' | b'#' | b'*' | b'!' | b'0'..=b'9'), after @ ..] = self.rest() {
            self.at += 1;
            let is_path = name.is_ascii_digit() && matches!(after, [b'/' | b'.', ..]);
            return require(is_path || matches!(after, [] | [b' ' | b'"' | b'\n' | b';' | b')', ..]));
        }
        require(!self.name().is_empty() && !matches!(self.rest(), [b'\\' | b'[' | b'{' | b'#' | b'$', ..]))
    }

    /// `$name` in a string or a here-document, where more may follow it than in a word.
    pub(super) fn variable_in_text(&mut self) -> Parsed {
        self.at += 1;
        self.skip(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        require(!self.rest().starts_with(b"\\\n"))
    }

    /// One within another, where the grammar takes `$((` to start a subshell, and misreads what follows a `case`.
    pub(super) fn inner_expansion(&mut self) -> Parsed {
        let start = self.at;
        require(!self.rest().starts_with(b"$(("))?;
        self.nested(Self::expansion)?;
        require(!self.since(start).contains("esac"))
    }

    /// What follows `$(`: commands, or a redirection alone, as in `$(<file)`.
    fn substitution(&mut self) -> Parsed {
        self.blanks();
        if matches!(self.rest(), [b'<' | b'>', ..]) && self.nested(Self::redirection)? {
            self.blanks();
            return self.expect(")");
        }
        self.list(&[")"]).map(drop)
    }

    /// Passes over `[index]`, if that comes next.
    pub(super) fn subscript(&mut self) -> Parsed {
        if !self.eat("[") {
            return Ok(());
        }
        if matches!(self.rest(), [b'"' | b'\'' | b'$', ..]) {
            self.nested(Self::word_part)?;
        } else if !self.eat_any("@ *") {
            let index = self.skip(|byte| byte.is_ascii_alphanumeric() || b"_+-.".contains(&byte));
            require(index.ends_with(char::is_alphanumeric))?;
        }
        self.expect("]")
    }

    /// What stands between `${` and `}`: a variable, and perhaps something to do to it.
    fn parameter(&mut self) -> Parsed {
        let is_length = self.eat("#");
        let is_indirect = !is_length && self.eat("!");
        require(!matches!(self.rest(), [b'_', b'[' | b'*' | b'@', ..]))?;
        if self.name().is_empty() {
            require(!is_indirect && (!self.digits().is_empty() || self.eat_any("@ * ?")))?;
        } else {
            self.subscript()?;
        }
        if is_length || (is_indirect && !self.since(0).ends_with(']') && self.eat_any("@ *")) {
            Ok(())
        } else if self.eat_any(":- := :+ :? - = + ?") {
            self.replacement()
        } else if self.eat_any("## # %% %") {
            self.affix()
        } else if self.eat_any("// /# /% /") {
            self.search()?;
            if self.eat("/") { self.replacement() } else { Ok(()) }
        } else if self.eat(":") {
            require(!self.rest().starts_with(b"$") || matches!(self.rest(), [_, b'(' | b'{', ..]))?;
            self.offset()?;
            if self.eat(":") { self.offset() } else { Ok(()) }
        } else {
            self.eat_any("^^ ^ ,, , @U @u @L @Q @E @P @A @K @a @k");
            Ok(())
        }
    }

    /// The text to put in a variable's place, or in place of a part of it.
    fn replacement(&mut self) -> Parsed {
        loop {
            self.skip(|byte| byte.is_ascii_alphanumeric() || b" ._/-+:,=@~*!?%".contains(&byte));
            match self.rest() {
                [b'$', ..] => self.inner_expansion()?,
                [b'"' | b'\'', ..] => self.word_part()?,
                [b'\\', b'\\' | b'/' | b'.' | b'a'..=b'z', ..] if !self.in_backticks => self.at += 2,
                _ => return Ok(()),
            }
        }
    }

    /// The pattern to cut off one end. The grammar sees no substitution in it, except between quotes at its start.
    fn affix(&mut self) -> Parsed {
        while matches!(self.rest(), [b'"' | b'\'', ..]) {
            self.word_part()?;
        }
        require(!matches!(self.rest().trim_ascii_start(), [b'"' | b'\'', ..]))?;
        self.pass(regex::to_bracket(self.rest()))
    }

    /// The pattern to replace. The grammar sees no substitution in it, except at its start.
    fn search(&mut self) -> Parsed {
        if self.rest().starts_with(b"$(") {
            return self.inner_expansion();
        }
        if self.rest().starts_with(b"\"") {
            self.word_part()?;
        }
        require(!matches!(self.rest(), [b'"' | b'\'', ..] | [b'$', b'/' | b'}' | b'(', ..]))?;
        self.pass(regex::to_slash(self.rest()))
    }

    fn offset(&mut self) -> Parsed {
        if self.rest().starts_with(b"$") {
            return self.nested(Self::expansion);
        }
        if self.name().is_empty() {
            let is_signed = self.eat(" -") || self.eat("-");
            require(!self.digits().is_empty() || !is_signed)?;
        }
        Ok(())
    }

    /// Passes over a regular expression of this length, if there is one.
    pub(super) fn pass(&mut self, length: Option<usize>) -> Parsed {
        let start = self.at;
        self.at += length.unwrap_or_default();
        let text = self.since(start);
        require(length.is_some() && !text.contains(['`', '\n']) && text.matches('\'').count().is_multiple_of(2))
    }
}
