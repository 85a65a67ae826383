//! TOML 1.1, read as the npm package `smol-toml` reads it.

use std::rc::Rc;

use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

use crate::{
    Entry, ErrorKind, FileId, MAX_DEPTH, Node, Parsed, Span, Style, SyntaxError, TextEdit, Value, lines, sorted_by,
};

/// JavaScript's largest safe integer.
const MAX_INTEGER: u64 = (1 << 53) - 1;

pub fn parse(file: FileId, text: &str) -> Parsed {
    if let Some(refusal) = Parsed::refuse_if_too_large(file, text.len()) {
        return refusal;
    }
    let (table, errors) = DeTable::parse_recoverable(text);
    let place = |error: &toml::de::Error| Span::new(file, error.span().unwrap_or_default());
    let first = errors.iter().min_by_key(|error| place(error));
    let error = first.map(|error| describe(place(error), error.message()));
    let mut reader = Reader { file, error: byte_order_mark(file, text).or(error) };
    let root = Node::new(reader.table(table.get_ref(), 0), Span::new(file, 0..0), Style::Foreign);
    Parsed { root, error: reader.error }
}

fn describe(span: Span, problem: &str) -> SyntaxError {
    // The parser has a depth limit of its own, which only its wording tells from a mistake.
    if problem.contains("recursion") {
        let message = "Arrays, tables or dotted keys nest past 80 levels here, the most that Remit reads in TOML.";
        return SyntaxError::new(ErrorKind::Limit, span, message);
    }
    SyntaxError::invalid(span, format!("This is not valid TOML: {problem}."))
}

fn byte_order_mark(file: FileId, text: &str) -> Option<SyntaxError> {
    let span = Span::new(file, 0..lines::bom_length(text));
    let message =
        "The file starts with a byte order mark (BOM), which TOML does not allow. Save it as UTF-8 without one.";
    (!span.is_empty())
        .then(|| SyntaxError::invalid(span, message).repaired_by("Remove the BOM", TextEdit::new(span, "")))
}

struct Reader {
    file: FileId,
    error: Option<SyntaxError>,
}

impl Reader {
    fn table(&mut self, table: &DeTable, depth: usize) -> Value {
        // The parser's tables are sorted by name.
        let written = sorted_by(table.iter().collect(), |(a, _), (b, _)| a.span().start.cmp(&b.span().start));
        let entries = written.into_iter().map(|(key, value)| Entry {
            key: key.get_ref().as_ref().into(),
            key_span: Span::new(self.file, key.span()),
            value: self.node(value, depth + 1),
        });
        Value::Map(Rc::new(entries.collect()))
    }

    fn node(&mut self, value: &Spanned<DeValue>, depth: usize) -> Node {
        let span = Span::new(self.file, value.span());
        let value = match value.get_ref() {
            DeValue::Array(_) | DeValue::Table(_) if depth >= MAX_DEPTH => self.refuse(SyntaxError::too_deep(span)),
            DeValue::Array(items) => Value::List(items.iter().map(|item| self.node(item, depth + 1)).collect()),
            DeValue::Table(table) => self.table(table, depth),
            DeValue::String(text) => Value::String(text.as_ref().into()),
            DeValue::Boolean(value) => Value::Bool(*value),
            DeValue::Datetime(date) => Value::Date(date.to_string().into()),
            DeValue::Float(number) => Value::Number(number.as_str().parse().unwrap_or(f64::NAN)),
            DeValue::Integer(number) => match i64::from_str_radix(number.as_str(), number.radix()) {
                Ok(number) if number.unsigned_abs() <= MAX_INTEGER => Value::Number(number as f64),
                _ => self.refuse(SyntaxError::invalid(span, "This integer is too large to be read exactly.")),
            },
        };
        Node::new(value, span, Style::Foreign)
    }

    fn refuse(&mut self, error: SyntaxError) -> Value {
        self.error.get_or_insert(error);
        Value::Null
    }
}
