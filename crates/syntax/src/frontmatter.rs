//! The YAML block at the top of a Markdown file.
//!
//! The very first line is exactly `---`, and the block ends at the next line, from the third on, that starts with
//! `---`. A leading BOM is skipped.

use crate::{FileId, Node, Parsed, Repair, Span, Style, SyntaxError, TextEdit, Value, lines, yaml};

const FENCE: &str = "---";
/// How far down a block may start and still be taken for misplaced frontmatter.
const MOST_LINES_AHEAD: usize = 12;
/// Such as `---yaml`.
const LONGEST_MISTYPED_FENCE: usize = 8;

#[derive(Clone, Debug)]
pub struct Markdown {
    /// The text between the fences.
    pub block: Option<Span>,
    /// The fields, which are null without a block. An error means that a reader sees none of them, and is also given
    /// for text that was meant as frontmatter and is not.
    pub fields: Parsed,
    /// What follows the block, without leading white space.
    pub body: Span,
}

pub fn parse(file: FileId, text: &str) -> Markdown {
    let whole = Span::whole(file, text);
    let body_from = |start| whole.with(text.len() - lines::after(text, start).trim_start().len()..text.len());
    let Some((block, fence_end)) = split(text, whole) else {
        let root = Node::new(Value::Null, whole.with(whole.start()..whole.start()), Style::Made);
        return Markdown {
            block: None,
            fields: Parsed { root, error: misplaced(text, whole) },
            body: body_from(whole.start()),
        };
    };
    let mut fields = yaml::parse_part(text, block);
    if fields.error.is_none() && !fields.root.is_map() && !fields.root.is_null() {
        let not_a_map = || SyntaxError::invalid(fields.root.span, "This is not a set of `key: value` lines.");
        fields.error = Some(yaml::missing_space(text, fields.root.span).unwrap_or_else(not_a_map));
    }
    Markdown { block: Some(block), fields, body: body_from(fence_end) }
}

/// The text between the fences, and where the closing fence ends.
pub fn split(text: &str, whole: Span) -> Option<(Span, usize)> {
    let opened = whole.of(text).strip_prefix(FENCE)?;
    let rest = opened.strip_prefix("\r\n").or(opened.strip_prefix('\n'))?;
    let (block, after) = rest.split_once("\n---")?;
    let start = text.len() - rest.len();
    Some((whole.with(start..start + block.strip_suffix('\r').unwrap_or(block).len()), text.len() - after.len()))
}

/// Adds lines at the end of a file's frontmatter, making that if there is none.
pub fn add_field(file: FileId, text: &str, block: Option<Span>, fields: &Node, field: &str) -> Option<TextEdit> {
    let newline = lines::newline(text);
    let Some(block) = block else {
        let top = lines::bom_length(text);
        return Some(TextEdit::new(Span::new(file, top..top), format!("---{newline}{field}{newline}---{newline}")));
    };
    let is_at_margin =
        fields.is_null() || (fields.style == Style::Block && text.get(..fields.span.start())?.ends_with('\n'));
    let gap = if block.is_empty() { "" } else { newline };
    is_at_margin.then(|| TextEdit::new(block.with(block.end()..block.end()), format!("{gap}{field}")))
}

fn looks_like_fence(line: &str) -> bool {
    let line = line.trim();
    line.len() >= 2 && line.chars().all(|mark| matches!(mark, '-' | '–' | '—' | '+'))
}

fn looks_like_field(line: &str) -> bool {
    let is_name =
        |key: &str| key.starts_with(|first: char| first.is_ascii_lowercase()) && !key.contains([' ', '*', '`']);
    line.trim_start().split_once(':').is_some_and(|(key, value)| is_name(key) && !value.starts_with("//"))
}

/// Why text that was meant as frontmatter does not count as such.
fn misplaced(text: &str, whole: Span) -> Option<SyntaxError> {
    let span_of = |(start, line): (usize, &str)| whole.with(start..start + line.len());
    let top = whole.with(whole.start()..whole.start());
    let newline = lines::newline(text);
    let is_content = |(_, line): &(usize, &str)| !line.trim().is_empty();
    let fence_from = |start| lines::lines_from(text, start).find(|(_, line)| looks_like_fence(line)).map(span_of);

    let first = lines::lines_from(text, whole.start()).next()?;
    if first.1.contains("-\0-\0-") {
        return Some(SyntaxError::invalid(top, "This file is saved as UTF-16. Save it as UTF-8."));
    }
    if first.1.starts_with("---\r") {
        return yaml::lone_returns(text, whole);
    }
    if let Some(error) = unopened(text, whole) {
        return Some(error);
    }
    let opening =
        lines::lines_from(text, whole.start()).take(MOST_LINES_AHEAD).find(|(_, line)| looks_like_fence(line))?;
    let (opening, fields_start) = (span_of(opening), lines::next_line_start(text, opening.0));
    let first_field =
        lines::lines_from(text, fields_start).filter(is_content).find(|(_, line)| !line.starts_with('#'))?;
    if !looks_like_field(first_field.1) {
        return None;
    }
    let closing = fence_from(fields_start);
    if opening.start() > whole.start() {
        let (closing, ahead) = (closing?, whole.with(whole.start()..opening.start()));
        let message = "The opening `---` must be the very first line of the file.";
        let mut error =
            SyntaxError::invalid(ahead, message).repaired_by("Start the file with `---`", TextEdit::new(ahead, ""));
        if let Some(repair) = error.repair.as_mut().filter(|_| !ahead.of(text).trim().is_empty()) {
            let below = closing.with(closing.end()..closing.end());
            repair.edits.push(TextEdit::new(below, format!("{newline}{}", ahead.of(text).trim_end())));
        }
        return Some(error);
    }
    let odd_fences = [Some(opening), closing].into_iter().flatten().filter(|fence| fence.of(text) != FENCE);
    let edits: Vec<TextEdit> = odd_fences.map(|fence| TextEdit::new(fence, FENCE)).collect();
    if let Some(odd) = edits.first() {
        let error = SyntaxError::invalid(
            odd.span,
            "This line must be exactly `---`: three dashes, and no space before or after.",
        );
        return Some(SyntaxError { repair: Some(Repair { title: "Write `---`", edits }), ..error });
    }
    let is_yaml = |(_, line): &(usize, &str)| looks_like_field(line) || line.starts_with([' ', '\t']);
    let last_field = lines::lines_from(text, fields_start).filter(is_content).take_while(is_yaml).last().map(span_of);
    let error = SyntaxError::invalid(opening, "This `---` is never closed. Add a `---` line after the last field.");
    Some(match last_field {
        Some(last) => {
            let edit = TextEdit::new(last.with(last.end()..last.end()), format!("{newline}{FENCE}"));
            error.repaired_by("Add the closing `---`", edit)
        }
        None => error,
    })
}

/// Fields above a closing fence, with nothing ahead of them but what is left of the opening one.
fn unopened(text: &str, whole: Span) -> Option<SyntaxError> {
    let is_remnant = |line: &str| {
        let is_mistyped = line.starts_with("--") && line.len() <= LONGEST_MISTYPED_FENCE && !line.contains(':');
        !looks_like_fence(line) && (is_mistyped || line.chars().all(|mark| mark == '-' || mark.is_whitespace()))
    };
    let first = lines::lines_from(text, whole.start()).find(|(_, line)| !is_remnant(line));
    let (line_start, line) = first.filter(|(_, line)| !looks_like_fence(line))?;
    // Deleting the line break after the fence joins it to the first field.
    let joined = Some(line.trim_start_matches('-')).filter(|field| !field.starts_with(' ')).unwrap_or(line);
    let start = line_start + line.len() - joined.len();
    let (fence, _) = lines::lines_from(text, start).find(|(_, line)| looks_like_fence(line))?;
    let block = lines::slice(text, start, fence);
    let first_field = block.lines().find(|line| !line.trim().is_empty() && !line.starts_with('#'))?;
    let is_yaml = |line: &str| {
        line.is_empty() || looks_like_field(line) || line.starts_with([' ', '\t', '#', '-', '"', '\'', ']', '}'])
    };
    // Prose too can have a heading, a line with a colon and a rule, but it leaves a blank line above the rule.
    let is_prose = block.starts_with('#') && block.lines().next_back().is_some_and(|line| line.trim().is_empty());
    (looks_like_field(first_field) && block.lines().all(is_yaml) && !is_prose).then(|| {
        let fence = TextEdit::new(whole.with(whole.start()..start), format!("{FENCE}{}", lines::newline(text)));
        SyntaxError::invalid(
            whole.with(start..start + joined.len()),
            "The opening `---` line is missing above these fields.",
        )
        .repaired_by("Add the opening `---`", fence)
    })
}
