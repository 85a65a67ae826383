//! The slips that people make on a line of YAML, each with its message and its repair.

use super::fault::{Cause, Fault};
use crate::{Repair, Span, SyntaxError, TextEdit, emit, lines};

/// How many lines above a fault may hold its cause.
const LINES_TO_LOOK_BACK: usize = 3;
/// The second is what keyboards for Chinese and Japanese type.
const COLONS: [char; 2] = [':', '：'];

/// Every slip that may be behind a fault, the likeliest first.
pub(super) fn guesses(text: &str, part: Span, fault: &Fault) -> Vec<SyntaxError> {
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

    fn above(&self) -> Option<Self> {
        Some(Self::new(self.text, self.whole, lines::line_start(self.text, self.whole.start().checked_sub(1)?)))
    }

    fn is_list_item(&self) -> bool {
        self.whole.of(self.text).trim_start().starts_with("- ")
    }
}

fn tabs(line: &Line, part: Span) -> Option<SyntaxError> {
    // Below a line that is indented with spaces, a tab stands for that line's depth, or for one step more.
    let above = line.above().filter(|above| above.whole.of(above.text).starts_with(' '));
    let width = above
        .map_or(2, |above| lines::indentation(above.whole.of(above.text)) + if above.value.is_empty() { 2 } else { 0 });
    let tabs_here = line.whole.of(line.text).bytes().take_while(|byte| *byte == b'\t').count();
    let spaces = " ".repeat(if tabs_here == 1 { width.min(8) } else { 2 });
    let tabbed_indentation = |(start, line): (usize, &str)| {
        let content = line.trim_start_matches([' ', '\t']);
        let indentation = lines::slice(line, 0, line.len() - content.len());
        let edit = || TextEdit::new(part.with(start..start + indentation.len()), indentation.replace('\t', &spaces));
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
        // Prose has colons too, so a key of several words counts only before a value of one.
        _ => content.split_once(COLONS).filter(|(key, value)| !key.contains(' ') || !value.contains(' '))?.0,
    };
    let separated = content.strip_prefix(key)?;
    let value = separated.strip_prefix(COLONS)?.trim_start();
    if key.is_empty()
        || separated == ":"
        || separated.starts_with(": ")
        || separated.starts_with(":\t")
        || value.starts_with("//")
    {
        return None;
    }
    let separator = if value.is_empty() { ":" } else { ": " };
    let problem = if separated.starts_with(':') {
        "A plain space is missing after the colon"
    } else {
        "This is not a plain colon"
    };
    let error = SyntaxError::invalid(line.content, format!("{problem}. Write `{key}{separator}{value}`."));
    let span = line.content.with(line.content.end() - separated.len()..line.content.end() - value.len());
    Some(error.repaired_by("Write `: `", TextEdit::new(span, separator)))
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
        '-' if value.starts_with("- ") => Some(starts_with_syntax(span, value, "value")),
        _ => colon_in_prose(line, span),
    }
}

/// A colon in a plain value, on its first line or on one that goes on from it.
fn colon_in_prose(line: &Line, first: Span) -> Option<SyntaxError> {
    let column = line.content.start() - line.whole.start();
    let below = lines::lines_from(line.text, lines::next_line_start(line.text, first.end()));
    let mut rest = below
        .filter(|(_, text)| !text.trim().is_empty())
        .take_while(|(_, text)| lines::indentation(text) > column)
        .peekable();
    // A key that is only indented too far must not vanish into the text.
    let is_field = |(_, text): &(usize, &str)| {
        text.trim()
            .split_once(':')
            .is_some_and(|(key, _)| key.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_'))
    };
    let goes_on = first.of(line.text).contains(' ') && rest.peek().is_some_and(|next| !is_field(next));
    let end = rest.take_while(|_| goes_on).last().map_or(first.end(), |(start, text)| start + text.trim_end().len());
    let span = first.with(first.start()..end);
    let prose = span.of(line.text);
    let message = "YAML reads the colon in this value as the end of a key. Put the value in quotes.";
    let quoted = format!("\"{}\"", prose.replace('\\', "\\\\").replace('"', "\\\""));
    prose
        .lines()
        .any(|text| text.contains(": ") || text.trim_end().ends_with(':'))
        .then(|| SyntaxError::invalid(span, message).repaired_by("Put it in quotes", TextEdit::new(span, quoted)))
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
        None if opened.strip_suffix(',').is_some_and(|quoted| quoted.ends_with(mark)) => {
            let comma = span.with(span.end() - 1..span.end());
            let error = SyntaxError::invalid(comma, "Unlike JSON, YAML has no comma at the end of a line.");
            return Some(error.repaired_by("Remove the comma", TextEdit::new(comma, "")));
        }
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
    let is_prose = line.above()?.value.of(line.text).contains(' ');
    if line.key.is_some() || line.is_list_item() || line.content.is_empty() || !is_prose {
        return None;
    }
    let message = "This line reads as a new key, but has no colon. To go on from the line above, indent it.";
    Some(
        SyntaxError::invalid(line.content, message)
            .repaired_by("Indent the line", TextEdit::new(line.whole.with(start..start), "  ")),
    )
}
