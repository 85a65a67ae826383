//! Where a cursor is in YAML that may be half typed.
//!
//! A parser gives up at the very place where an editor needs it most. So this goes by indentation and brackets alone,
//! and lets every line stand by itself: a quote or a bracket left open does not swallow what follows.

use crate::{MAX_DEPTH, Span, lines};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step<'a> {
    Key(&'a str),
    Item(usize),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cursor<'a> {
    /// The way to the map that the word is a key of, or to the value that it is.
    pub route: Vec<Step<'a>>,
    /// The word under the cursor, with any quotes. It is empty where nothing is typed yet.
    pub word: Span,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A colon follows it.
    Key,
    /// It follows a colon, or is inside `[ ]`.
    Value,
    /// It starts a line, follows a dash or is inside `{ }`, and has no colon yet.
    Open,
}

/// An open bracket, and the step into its latest child.
struct Bracket<'a> {
    is_list: bool,
    step: Option<Step<'a>>,
}

#[derive(Default)]
struct Scanner<'a> {
    /// Block keys and dashes that are still open, with their columns.
    blocks: Vec<(usize, Step<'a>)>,
    brackets: Vec<Bracket<'a>>,
    /// Lines indented deeper than this are a block scalar's text.
    text_column: Option<usize>,
}

/// Nothing inside a comment or a block scalar, or outside `part`.
pub fn at(text: &str, part: Span, offset: usize) -> Option<Cursor<'_>> {
    let (mut scanner, within) = (Scanner::default(), lines::slice(text, 0, part.end()));
    if !part.touches(offset) || !text.is_char_boundary(offset) {
        return None;
    }
    let start = lines::line_start(within, offset).max(part.start());
    for (_, line) in lines::lines_from(lines::slice(within, 0, start), part.start()) {
        if !line.trim().is_empty() && !line.trim_start().starts_with('#') {
            scanner.scan(line, None);
        }
    }
    let (word, role) =
        scanner.scan(lines::slice(within, start, lines::line_end(within, offset)), Some(offset - start))?;
    let route =
        scanner.blocks.iter().map(|(_, step)| *step).chain(scanner.brackets.iter().filter_map(|bracket| bracket.step));
    Some(Cursor { route: route.collect(), word: part.with(start + word.start..start + word.end), role })
}

/// A word without the quotes around it, of which the closing one may be missing.
pub fn unquoted(word: &str) -> &str {
    match word.chars().next() {
        Some(quote @ ('"' | '\'')) => word.trim_matches(quote),
        _ => word,
    }
}

impl<'a> Scanner<'a> {
    /// Reads a line up to the word at `cursor`, and gives that word.
    fn scan(&mut self, line: &'a str, cursor: Option<usize>) -> Option<(std::ops::Range<usize>, Role)> {
        let mut at = lines::indentation(line).min(cursor.unwrap_or(usize::MAX));
        if self.text_column.is_some_and(|column| at > column) {
            return None;
        }
        self.text_column = None;
        let is_too_shallow = self.blocks.last().is_some_and(|(column, _)| at <= *column);
        if is_too_shallow && !lines::after(line, at).starts_with([']', '}']) {
            self.brackets.clear();
        }
        let mut follows_key = false;
        if self.brackets.is_empty() {
            at = self.open_block(line, at, cursor);
        }
        while self.blocks.len() + self.brackets.len() <= MAX_DEPTH {
            let start = at + lines::indentation(lines::after(line, at));
            let rest = lines::after(line, start);
            let word = lines::slice(rest, 0, self.word_length(rest));
            let end = start + word.len();
            let is_key =
                lines::after(line, end).trim_start().starts_with(':') && (!follows_key || !self.brackets.is_empty());
            let role = match self.brackets.last() {
                Some(Bracket { step: Some(_), .. }) => Role::Value,
                None if follows_key => Role::Value,
                _ => Role::Open,
            };
            match (cursor, rest.chars().next()) {
                (Some(cursor), _) if cursor < start => return Some((cursor..cursor, role)),
                (Some(cursor), _) if cursor <= end => return Some((start..end, if is_key { Role::Key } else { role })),
                (_, None | Some('#')) => return None,
                (_, Some(open @ ('[' | '{'))) => {
                    self.brackets.push(Bracket { is_list: open == '[', step: (open == '[').then_some(Step::Item(0)) })
                }
                (_, Some(']' | '}')) if word.is_empty() => _ = self.brackets.pop(),
                (_, Some(',')) if word.is_empty() => self.next_child(),
                _ if is_key => {
                    match self.brackets.last_mut() {
                        Some(bracket) if bracket.is_list => {}
                        Some(bracket) => bracket.step = Some(Step::Key(unquoted(word))),
                        None => self.blocks.push((start, Step::Key(unquoted(word)))),
                    }
                    follows_key = true;
                    at = line.len() - lines::after(line, end).trim_start().len() + 1;
                    continue;
                }
                (_, Some('|' | '>')) => self.text_column = self.blocks.last().map(|(column, _)| *column),
                _ => {}
            }
            at = end.max(start + 1);
        }
        None
    }

    /// Closes what this line's indentation ends, and opens its dashes. Gives the offset after them.
    fn open_block(&mut self, line: &str, mut column: usize, cursor: Option<usize>) -> usize {
        loop {
            let rest = lines::after(line, column);
            let is_dash = (rest == "-" || rest.starts_with("- ")) && cursor.is_none_or(|cursor| cursor > column);
            let mut index = 0;
            // A list may be level with its key.
            let is_closed = |(open, step): &mut (usize, Step)| {
                *open > column || (*open == column && !(is_dash && matches!(step, Step::Key(_))))
            };
            while let Some((_, step)) = self.blocks.pop_if(is_closed) {
                index = if let Step::Item(previous) = step { previous + 1 } else { 0 };
            }
            if !is_dash || self.blocks.len() > MAX_DEPTH {
                return column;
            }
            self.blocks.push((column, Step::Item(index)));
            column = (column + 1 + lines::indentation(lines::after(rest, 1))).min(cursor.unwrap_or(usize::MAX));
        }
    }

    fn next_child(&mut self) {
        if let Some(bracket) = self.brackets.last_mut() {
            bracket.step =
                if let Some(Step::Item(previous)) = bracket.step { Some(Step::Item(previous + 1)) } else { None };
        }
    }

    /// The length of the scalar, anchor or tag that `rest` starts with.
    fn word_length(&self, rest: &str) -> usize {
        let ends_in_brackets = |next: char| !self.brackets.is_empty() && ",[]{}".contains(next);
        let quote = rest.chars().next().filter(|first| matches!(first, '"' | '\''));
        if let Some(length) = quote.and_then(|quote| lines::after(rest, 1).find(quote)) {
            return length + 2;
        }
        let is_property = rest.starts_with(['&', '!']);
        let ends_word = |&(at, next): &(usize, char)| {
            let following = lines::after(rest, at + next.len_utf8());
            match next {
                '[' | '{' | '#' if at == 0 => true,
                ':' => following.chars().next().is_none_or(|after| after == ' ' || ends_in_brackets(after)),
                ' ' => is_property || following.starts_with('#'),
                _ => ends_in_brackets(next),
            }
        };
        let length = rest.char_indices().find(ends_word).map_or(rest.len(), |(at, _)| at);
        lines::slice(rest, 0, length).trim_end().len()
    }
}
