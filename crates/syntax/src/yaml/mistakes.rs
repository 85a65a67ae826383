//! Finds the slip behind a syntax error, in its author's words, and mends it.
//!
//! A scanner stops some way after the slip, and speaks of tokens. So each nearby line is tested for the slips that
//! people make, and a guess is believed only if mending it lets the parse get further.

use super::{
    builder,
    fault::{Cause, Fault},
};
use crate::{Repair, Span, SyntaxError, TextEdit, emit, lines};

/// How many lines above a fault may hold its cause.
const LINES_TO_LOOK_BACK: usize = 3;
/// How many bytes may be parsed again, in all, to test guesses.
const REPARSE_BUDGET: usize = 512 * 1024;
/// How many slips one repair mends.
const MOST_SLIPS: usize = 32;

/// A text under repair, with the first fault left in it.
struct Draft {
    text: String,
    fault: Option<Fault>,
}

pub(super) fn explain(text: &str, part: Span, fault: &Fault) -> SyntaxError {
    if let Some(error) = lone_returns(text, part) {
        return error;
    }
    // The size of a file does not decide whether its one slip is explained.
    let mut budget = REPARSE_BUDGET.max(2 * part.of(text).len());
    let Some((mut error, mut draft)) = mend_one(text, part, fault, &mut budget) else { return fault.describe(text) };
    let mut slips = 1;
    while let Some(fault) = draft.fault.as_ref().filter(|_| slips < MOST_SLIPS) {
        let part = part.with(part.start()..draft.text.len());
        let Some((_, next)) = mend_one(&draft.text, part, fault, &mut budget) else { break };
        (draft, slips) = (next, slips + 1);
    }
    if slips > 1 {
        let edits = changed_lines(lines::slice(text, 0, part.end()), &draft.text, part);
        error.repair = Some(Repair { title: "Mend this and the slips after it", edits });
    }
    error
}

/// Line endings of the classic Mac, which YAML readers in JavaScript take for text.
pub(crate) fn lone_returns(text: &str, part: Span) -> Option<SyntaxError> {
    let written = Some(part.of(text)).filter(|written| !written.trim_end().contains('\n'))?;
    let first = part.start() + written.trim_end().find('\r')?;
    let error = SyntaxError::invalid(
        part.with(first..first + 1),
        "These lines end in CR alone. Save the file with LF or CRLF.",
    );
    Some(error.repaired_by("End the lines with LF", TextEdit::new(part, written.replace('\r', "\n"))))
}

fn mend_one(text: &str, part: Span, fault: &Fault, budget: &mut usize) -> Option<(SyntaxError, Draft)> {
    if !fault.may_be_a_slip() {
        return None;
    }
    let text = lines::slice(text, 0, part.end());
    let line_number = |text: &str, offset: usize| lines::slice(text, 0, offset).matches('\n').count();
    let fault_line = line_number(text, fault.span.start());
    for guess in guesses(text, part, fault) {
        *budget = budget.checked_sub(part.of(text).len())?;
        let edits = &guess.repair.as_ref()?.edits;
        let mended = TextEdit::apply(text, edits);
        let (_, next) = builder::build(&mended, part.with(part.start()..mended.len()));
        // A line can hold two slips, so getting past the edit on the same line is progress too.
        let edit_end = edits.first().map_or(0, |edit| edit.span.start() + edit.text.len());
        let is_further = |next: &Fault| match line_number(&mended, next.span.start()).cmp(&fault_line) {
            std::cmp::Ordering::Equal => {
                // A fault that the edit has only pushed along is the same one.
                let is_another = mended.len() - next.span.start() != text.len() - fault.span.start();
                is_another && guess.span.touches(fault.span.start()) && next.span.start() > edit_end
            }
            order => order.is_gt(),
        };
        if next.as_ref().is_none_or(is_further) {
            return Some((guess, Draft { text: mended, fault: next }));
        }
    }
    None
}

fn guesses(text: &str, part: Span, fault: &Fault) -> Vec<SyntaxError> {
    let (mut found, offset) = (Vec::new(), fault.span.start());
    let mut start = lines::line_start(text, offset).max(part.start());
    for distance in 0..=LINES_TO_LOOK_BACK {
        let line = Line::new(text, part, start);
        found.extend(tabs(&line, part));
        found.extend(bare_star(&line, offset).filter(|_| distance == 0));
        found.extend(missing_space(&line));
        found.extend(unquoted_key(&line));
        found.extend(unquoted_value(&line));
        found.extend(run_on(&line));
        if start <= part.start() {
            break;
        }
        start = lines::line_start(text, start - 1).max(part.start());
    }
    // A quote that is left open swallows any number of lines, from where reading last went well.
    if let Cause::Scan { read_to, .. } = fault.cause {
        found.extend(unquoted_value(&Line::new(text, part, lines::line_start(text, read_to).max(part.start()))));
        found.extend(unquoted_key(&Line::new(text, part, lines::next_line_start(text, read_to))));
    }
    found
}

/// A line, split where its author would split it.
struct Line<'a> {
    text: &'a str,
    whole: Span,
    /// What follows the indentation and any list dashes.
    content: Span,
    key: Option<Span>,
    value: Span,
}

impl<'a> Line<'a> {
    fn new(text: &'a str, part: Span, start: usize) -> Self {
        let line = lines::slice(text, start, lines::line_end(text, start)).trim_end();
        let end = start + line.len();
        let tail = |rest: &str| part.with(end - rest.len()..end);
        let mut content = line.trim_start();
        while let Some(item) = content.strip_prefix("- ") {
            content = item.trim_start();
        }
        // A colon inside a quoted key does not end it.
        let quote = content.chars().next().filter(|first| matches!(first, '"' | '\''));
        let closing = quote.and_then(|quote| content.find(&format!("{quote}:")).filter(|&at| at > 0)).unwrap_or(0);
        let ends_key =
            |&at: &usize| at >= closing && lines::after(content, at + 1).chars().next().is_none_or(char::is_whitespace);
        let colon = content.match_indices(':').map(|(at, _)| at).find(ends_key);
        let content_start = tail(content).start();
        Self {
            text,
            whole: part.with(start..end),
            content: tail(content),
            key: colon
                .map(|at| part.with(content_start..content_start + lines::slice(content, 0, at).trim_end().len())),
            value: tail(colon.map_or(content, |at| lines::after(content, at + 1).trim_start())),
        }
    }

    fn is_list_item(&self) -> bool {
        self.whole.of(self.text).trim_start().starts_with("- ")
    }
}

fn tabs(line: &Line, part: Span) -> Option<SyntaxError> {
    let tabbed_indentation = |(start, line): (usize, &str)| {
        let content = line.trim_start_matches([' ', '\t']);
        let indentation = lines::slice(line, 0, line.len() - content.len());
        let edit = || TextEdit::new(part.with(start..start + indentation.len()), indentation.replace('\t', "  "));
        (indentation.contains('\t') && !content.is_empty()).then(edit)
    };
    let here = tabbed_indentation((line.whole.start(), line.whole.of(line.text)))?;
    let edits = lines::lines_from(line.text, line.whole.start()).filter_map(tabbed_indentation).collect();
    let error = SyntaxError::invalid(here.span, "This line is indented with a tab, and YAML takes only spaces.");
    Some(SyntaxError { repair: Some(Repair { title: "Indent with spaces", edits }), ..error })
}

fn quote(span: Span, content: &str, message: String) -> SyntaxError {
    SyntaxError::invalid(span, message)
        .repaired_by("Put it in quotes", TextEdit::new(span, emit::double_quoted(content)))
}

fn starts_with_syntax(span: Span, content: &str, what: &str) -> SyntaxError {
    let first = content.chars().next().unwrap_or_default();
    quote(span, content, format!("This {what} starts with `{first}`, which has a meaning in YAML. Put it in quotes."))
}

/// A `*` that opens an item or a key inside brackets.
fn bare_star(line: &Line, offset: usize) -> Option<SyntaxError> {
    let rest = lines::slice(line.text, offset, line.whole.end());
    let in_brackets = lines::slice(line.text, line.whole.start(), offset).contains(['[', '{', ',']);
    let word = rest.split([',', ']', '}', ':']).next()?.trim_end();
    (in_brackets && word.starts_with('*'))
        .then(|| starts_with_syntax(line.whole.with(offset..offset + word.len()), word, "text"))
}

fn missing_space(line: &Line) -> Option<SyntaxError> {
    let content = line.content.of(line.text);
    let key = match content.chars().next()? {
        quote @ ('"' | '\'') => lines::slice(content, 0, lines::after(content, 1).find(quote)? + 2),
        _ => content.split(|next: char| !next.is_ascii_alphanumeric() && !matches!(next, '_' | '-')).next()?,
    };
    let value = content.strip_prefix(key)?.strip_prefix(':')?;
    if key.is_empty() || value.is_empty() || value.starts_with([' ', '\t']) || value.starts_with("//") {
        return None;
    }
    let after_colon = line.content.end() - value.len();
    let error =
        SyntaxError::invalid(line.content, format!("A space is missing after the colon. Write `{key}: {value}`."));
    Some(error.repaired_by("Add the space", TextEdit::new(line.whole.with(after_colon..after_colon), " ")))
}

pub(super) fn missing_spaces(text: &str, scalar: Span) -> Option<SyntaxError> {
    let within = lines::slice(text, 0, scalar.end());
    let mut slips = lines::lines_from(within, scalar.start())
        .filter(|(_, line)| !line.trim().is_empty())
        .map(|(start, _)| missing_space(&Line::new(within, scalar, start)));
    let mut first = slips.next()??;
    for slip in slips {
        first.repair.as_mut()?.edits.extend(slip?.repair?.edits);
    }
    Some(first)
}

fn unquoted_key(line: &Line) -> Option<SyntaxError> {
    let span = line.key?;
    let key = span.of(line.text);
    if key.starts_with(['"', '\'']) {
        return misquoted(span, key);
    }
    let is_flow_map = key.starts_with('{') && !key.contains('}');
    (key.starts_with(['*', '@', '`', '%', '[', '{', '|', '>']) && !is_flow_map)
        .then(|| starts_with_syntax(span, key, "key"))
}

fn unquoted_value(line: &Line) -> Option<SyntaxError> {
    if line.key.is_none() && !line.is_list_item() {
        return None;
    }
    let written = line.value.of(line.text);
    let value = written.rsplit_once(" #").map_or(written, |(value, comment)| {
        // In prose a `#` is likelier a ticket's number than a comment.
        if comment.starts_with(' ') || comment.is_empty() { value.trim_end() } else { written }
    });
    let span = line.value.with(line.value.start()..line.value.start() + value.len());
    match value.chars().next()? {
        '"' | '\'' => misquoted(span, value),
        open @ ('[' | '{') => {
            let close = if open == '[' { ']' } else { '}' };
            if !value.contains(close) {
                let error = SyntaxError::invalid(span, format!("This `{open}` is never closed. Add `{close}`."));
                return Some(error.repaired_by("Close the bracket", TextEdit::new(span, format!("{value}{close}"))));
            }
            (!value.ends_with(close)).then(|| starts_with_syntax(span, value, "value"))
        }
        '|' | '>' if value.len() <= 3 => None,
        '*' | '@' | '`' | '%' | '|' | '>' | ',' => Some(starts_with_syntax(span, value, "value")),
        _ if value.contains(": ") || value.ends_with(':') => {
            let message =
                "This value holds a colon, which YAML reads as the end of another key. Put the value in quotes.";
            Some(quote(span, value, message.into()))
        }
        _ => value.starts_with("- ").then(|| starts_with_syntax(span, value, "value")),
    }
}

/// Text that opens with a quote, and does not close it where it should.
fn misquoted(span: Span, written: &str) -> Option<SyntaxError> {
    let mark = written.chars().next()?;
    let opened = written.strip_prefix(mark)?;
    let (content, message) = match opened.strip_suffix(mark) {
        Some(inner) if mark == '\'' && inner.replace("''", "").contains('\'') => {
            (inner, "The apostrophe in this text closes its quotes early. Use double quotes around it.")
        }
        Some(inner) if mark == '"' && inner.replace("\\\"", "").contains('"') => {
            (inner, "A double quote in this text closes its quotes early. Write `\\\"` for it.")
        }
        Some(inner) if mark == '"' && inner.contains('\\') => {
            (inner, "Inside double quotes a backslash starts an escape. Write `\\\\` for a backslash.")
        }
        Some(_) => return None,
        None if opened.contains(mark) => {
            (written, "Text follows the closing quote. Put all of it in one pair of quotes.")
        }
        None => (opened.trim_end_matches(['"', '\'']), "The quote that opens this text is never closed."),
    };
    Some(quote(span, content, message.into()))
}

/// Prose that goes on from the line above, without being indented.
fn run_on(line: &Line) -> Option<SyntaxError> {
    let start = line.whole.start();
    let above = Line::new(line.text, line.whole, lines::line_start(line.text, start.checked_sub(1)?));
    let is_prose = above.value.of(line.text).contains(' ');
    if line.key.is_some() || line.is_list_item() || line.content.is_empty() || !is_prose {
        return None;
    }
    let message = "This line reads as a new key, but has no colon. To go on from the line above, indent it.";
    Some(
        SyntaxError::invalid(line.content, message)
            .repaired_by("Indent the line", TextEdit::new(line.whole.with(start..start), "  ")),
    )
}

/// The edits from `old` to `new`. Repairs never add or remove a line.
fn changed_lines(old: &str, new: &str, part: Span) -> Vec<TextEdit> {
    let pairs = lines::lines_from(old, part.start()).zip(lines::lines_from(new, part.start()));
    let changed = pairs.filter(|((_, old), (_, new))| old != new);
    changed.map(|((start, old), (_, new))| TextEdit::new(part.with(start..start + old.len()), new)).collect()
}
