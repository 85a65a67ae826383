//! What a wrong value was meant to be.

use remit_syntax::{Map, Node, Style, TextEdit, Value, ecma, emit, yaml};

use super::{Checker, Place, shape::Shape};
use crate::{Change, Finding, Format, codes::INVALID_VALUE};

/// Fields that decide nothing about access.
const COSMETIC: &[&str] = &["description", "color", "temperature", "top_p", "steps", "hidden"];
/// Words of one vocabulary that people write in another.
const SYNONYMS: &[(&str, &[&str])] = &[
    ("true", &["allow", "on", "always_run"]),
    ("false", &["deny", "off", "block"]),
    ("yes", &["allow"]),
    ("no", &["deny"]),
    ("allowed", &["allow"]),
    ("denied", &["deny"]),
    ("never", &["deny", "block"]),
    ("allow", &["always_run"]),
    ("ask", &["require_approval"]),
    ("deny", &["block"]),
    ("always_run", &["allow"]),
    ("require_approval", &["ask"]),
    ("block", &["deny"]),
    ("schedule", &["cron"]),
];
const LONGEST_QUOTE: usize = 60;

/// A value, in words that follow "not".
fn describe(node: &Node) -> String {
    match &node.value {
        Value::Null => "empty".into(),
        Value::Map(_) => "a map".into(),
        Value::List(items) if items.is_empty() => "an empty list".into(),
        Value::List(_) => "this list".into(),
        Value::Date(_) => "a date without quotes".into(),
        Value::Number(_) => format!("the number {}", emit::flow(node)),
        Value::String(text) if text.len() > LONGEST_QUOTE => "this text".into(),
        _ => format!("`{}`", emit::flow(node)),
    }
}

pub(super) fn one_of(words: &[&str]) -> String {
    match words.split_last() {
        Some((last, others)) if !others.is_empty() => format!("`{}` or `{last}`", others.join("`, `")),
        _ => format!("`{}`", words.concat()),
    }
}

/// The value of this shape that the author evidently meant.
pub(super) fn intended(checker: &Checker, place: &Place, shape: &Shape) -> Option<Node> {
    let node = place.node;
    let word = node
        .trimmed()
        .map(String::from)
        .or_else(|| (node.as_bool().is_some() || node.as_number().is_some()).then(|| emit::flow(node)));
    let is_any_of =
        |words: &[&str]| word.as_deref().is_some_and(|word| words.iter().any(|other| ecma::folds_to(word, other)));
    match *shape {
        Shape::Bool if is_any_of(&["true", "yes", "on", "1"]) => Some(Node::bool(true)),
        Shape::Bool if is_any_of(&["false", "no", "off", "0"]) => Some(Node::bool(false)),
        Shape::Text => as_written(checker, node),
        Shape::Choice(words, _) => {
            let synonyms = SYNONYMS.iter().filter(|(other, _)| is_any_of(&[other])).flat_map(|(_, meant)| meant.iter());
            let same = words
                .iter()
                .filter(|word| is_any_of(&[word]))
                .chain(synonyms.filter(|meant| words.contains(meant)))
                .next();
            same.copied()
                .or_else(|| checker.suggester.nearest(word.as_deref()?, words.iter().copied()))
                .map(Node::string)
        }
        Shape::Rule(_, test) => {
            let number = node.non_blank().and_then(ecma::string_to_number).map(Node::number);
            let relative = node.as_str().and_then(|path| path.strip_prefix("./")).map(Node::string);
            [number, as_written(checker, node), relative].into_iter().flatten().find(test)
        }
        Shape::List(Shape::Object(_) | Shape::Then(Shape::Object(_), _) | Shape::Custom(..)) => None,
        Shape::List(_) => Checker::as_list(node).filter(|_| !node.folds_to(&["all", "*"])),
        Shape::Object(_) if node.is_null() && !place.is_item() => Some(Node::map(Map::default())),
        _ => None,
    }
}

/// A number, a boolean or a date, as the text that it was written with.
fn as_written(checker: &Checker, node: &Node) -> Option<Node> {
    let is_unquoted = matches!(node.value, Value::Number(_) | Value::Bool(_) | Value::Date(_));
    is_unquoted.then(|| Some(Node::string(node.span.of(checker.fixer.text(node.span)?))))?
}

/// A slip of the keyboard that changed how YAML reads the value: what to say, and its fix.
fn typing_slip(checker: &Checker, place: &Place) -> Option<(String, Option<Change>)> {
    let node = Some(place.node).filter(|node| node.style == Style::Plain)?;
    let text = checker.fixer.text(node.span)?;
    if node.span.is_empty() {
        let rest = text.get(node.span.end()..)?;
        let comment = rest.trim_start_matches(' ');
        let word = comment.split(ecma::is_space).next().filter(|word| word.len() > 1 && word.starts_with('#'))?;
        let span = node.span.with(node.span.start()..text.len() - comment.len() + word.len());
        let edit = TextEdit::new(span, format!(" {}", emit::double_quoted(word)));
        let fix =
            (place.name() == "color").then(|| Change::new("Put it in quotes", checker.is_cosmetic(place), vec![edit]));
        return Some(("Without quotes, `#` starts a comment.".into(), fix));
    }
    // Only text on lines of its own can have been meant as `key: value`.
    let starts_line = text.get(..node.span.start())?.trim_end_matches(' ').ends_with('\n');
    let slip = starts_line.then(|| yaml::missing_space(text, node.span))??;
    Some((slip.message, slip.repair.map(|repair| Change::needs_review(repair.title, repair.edits))))
}

/// Replaces the no-break spaces that a key seems to be indented with, as text copied from a web page has.
pub(super) fn plain_spaces(checker: &Checker, key: &Place) -> Option<Change> {
    const MOST_LINES: usize = 256;
    let text = checker.fixer.text(key.span()).filter(|_| key.name().starts_with(ecma::is_space))?;
    let (mut edits, mut levels, mut may_nest) = (Vec::new(), Vec::new(), true);
    for entry in key.holder().entries().iter().take(MOST_LINES) {
        let written = entry.key_span.of(text);
        let name = written.trim_start_matches(ecma::is_space);
        let depth = written.strip_suffix(name)?.chars().count();
        // The lines must nest as they will then be indented, or the file would no longer parse.
        let is_deeper = levels.last().is_none_or(|last| depth > *last);
        let fits = if is_deeper { may_nest } else { levels.contains(&depth) };
        (fits && (depth == 0 || entry.value.style != Style::Block)).then_some(())?;
        levels.retain(|level| *level < depth);
        levels.push(depth);
        may_nest = text.get(entry.key_span.end()..)?.split(['#', '\n']).next()?.trim() == ":";
        edits.extend((depth > 0).then(|| TextEdit::new(entry.key_span, " ".repeat(depth) + name)));
    }
    Some(Change::needs_review("Indent with plain spaces", edits)).filter(|change| !change.edits.is_empty())
}

impl Checker<'_> {
    /// A value that is not what `expected` says, with a fix where the intent is plain.
    pub(crate) fn invalid(&mut self, place: &Place, expected: &str) -> &mut Finding {
        let subject = if place.is_item() { "Each entry of " } else { "" };
        let message = format!("{subject}`{}` must be {expected}, not {}.", place.name(), describe(place.node));
        let slip = typing_slip(self, place);
        let finding = self.error(INVALID_VALUE, place, message);
        match slip {
            Some((advice, fix)) => finding.add(&advice).offer(fix),
            None => finding,
        }
    }

    /// In the current format any error disables its agent, so mending one changes what runs.
    fn is_cosmetic(&self, place: &Place) -> bool {
        let is_tool_rule =
            std::iter::successors(place.parent(), |above| above.parent()).any(|above| above.name() == "permission");
        self.format != Format::Current && COSMETIC.contains(&place.name()) && !is_tool_rule
    }

    /// The fix that writes `meant` for the value at `place`.
    pub(crate) fn correction(&self, place: &Place, meant: &Node) -> Option<Change> {
        let edit = self.fixer.replace(place.node, meant)?;
        Some(Change::new(format!("Write `{}`", edit.text.trim()), self.is_cosmetic(place), vec![edit]))
    }

    /// One name, or several between commas, as a list.
    pub(crate) fn as_list(node: &Node) -> Option<Node> {
        let names = node.non_blank()?.split(',').map(ecma::trim).filter(|name| !name.is_empty());
        Some(Node::list(names.map(Node::string).collect()))
    }
}
