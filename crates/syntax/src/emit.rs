//! Values to text that reads back as the same value: JSON, and YAML that 1.2 and 1.1 read alike.

use std::fmt::Write;

use crate::{
    Node, Value, ecma,
    yaml::scalar::{self, Schema},
};

/// A string in double quotes, which TOML and JSON read the same way.
pub fn double_quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => quoted.extend(['\\', character]),
            '\n' => quoted.push_str("\\n"),
            '\t' => quoted.push_str("\\t"),
            _ if needs_escape(character) => _ = write!(quoted, "\\u{:04x}", u32::from(character)),
            _ => quoted.push(character),
        }
    }
    quoted + "\""
}

fn needs_escape(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}' | '\u{2029}' | crate::BOM | '\u{fffe}' | '\u{ffff}')
}

/// A string in single quotes, or in double ones if it needs an escape.
pub fn single_quoted(text: &str) -> String {
    if text.contains(needs_escape) { double_quoted(text) } else { format!("'{}'", text.replace('\'', "''")) }
}

/// A string as a key or a value, in a block or in brackets: plain where that is safe in all of them.
pub fn string(text: &str) -> String {
    let is_plain = text.starts_with(|first: char| first.is_alphanumeric() || matches!(first, '_' | '/'))
        && !text.ends_with([' ', ':'])
        && !text.contains(": ")
        && text.chars().all(|next| next.is_alphanumeric() || " _-./:@+()".contains(next))
        && [Schema::Core, Schema::Legacy].into_iter().all(|schema| scalar::resolve(text, schema).is_none());
    if is_plain { text.into() } else { double_quoted(text) }
}

/// A key with its colon. YAML looks only so far ahead for the colon, so a longer key is announced by `?`.
pub(crate) fn key(text: &str, before_late_colon: &str) -> String {
    const LONGEST_BARE_KEY: usize = 1020;
    match string(text) {
        key if key.len() > LONGEST_BARE_KEY => format!("? {key}{before_late_colon}:"),
        key => key + ":",
    }
}

/// A value on one line.
pub fn flow(node: &Node) -> String {
    match &node.value {
        Value::Null => "null".into(),
        Value::Bool(value) => value.to_string(),
        Value::Number(number) if number.is_nan() => ".nan".into(),
        Value::Number(number) => ecma::number_to_string(*number).replace("Infinity", ".inf"),
        Value::String(text) | Value::Date(text) => string(text),
        Value::List(items) => format!("[{}]", items.iter().map(flow).collect::<Vec<_>>().join(", ")),
        Value::Map(map) if map.entries().is_empty() => "{}".into(),
        Value::Map(map) => {
            let entries = map.entries().iter().map(|entry| format!("{} {}", key(&entry.key, ""), flow(&entry.value)));
            format!("{{ {} }}", entries.collect::<Vec<_>>().join(", "))
        }
    }
}

/// A value as JSON. A number that is not finite is null there.
pub fn json(node: &Node) -> String {
    match &node.value {
        Value::Number(number) if !number.is_finite() => "null".into(),
        Value::String(text) | Value::Date(text) => double_quoted(text),
        Value::List(items) => format!("[{}]", items.iter().map(json).collect::<Vec<_>>().join(",")),
        Value::Map(map) => {
            let entries =
                map.entries().iter().map(|entry| format!("{}:{}", double_quoted(&entry.key), json(&entry.value)));
            format!("{{{}}}", entries.collect::<Vec<_>>().join(","))
        }
        _ => flow(node),
    }
}

/// Whether a list is too long to read on one line.
pub fn is_long_list(node: &Node) -> bool {
    const WIDEST: usize = 80;
    node.items().len() > 1 && flow(node).chars().count() > WIDEST
}

/// Whether a value takes lines of its own in a block: a map does, and so does a list that holds one or is long.
pub(crate) fn takes_lines(node: &Node) -> bool {
    !node.entries().is_empty() || node.items().iter().any(Node::is_map) || is_long_list(node)
}

/// Writes block-style YAML. No result starts with indentation or ends with a line break.
#[derive(Clone, Copy)]
pub struct Block<'a> {
    pub newline: &'a str,
}

impl Block<'_> {
    /// A line break, and the indentation up to `column`.
    pub fn break_to(self, column: usize) -> String {
        format!("{}{}", self.newline, " ".repeat(column))
    }

    /// `key: value`, for a key that starts at `column`.
    pub fn entry(self, name: &str, value: &Node, column: usize) -> String {
        key(name, &self.break_to(column)) + &self.after_colon(value, column)
    }

    /// What follows the colon of a key that starts at `column`.
    pub fn after_colon(self, value: &Node, column: usize) -> String {
        if takes_lines(value) {
            self.break_to(column + 2) + &self.value(value, column + 2)
        } else {
            format!(" {}", flow(value))
        }
    }

    /// A value that starts at `column`.
    pub fn value(self, node: &Node, column: usize) -> String {
        if !takes_lines(node) {
            return flow(node);
        }
        let entries = node.entries().iter().map(|entry| self.entry(&entry.key, &entry.value, column));
        let items = node.items().iter().map(|item| format!("- {}", self.value(item, column + 2)));
        entries.chain(items).collect::<Vec<_>>().join(&self.break_to(column))
    }
}
