//! JSON, with comments and trailing commas. Of a repeated key, the later value wins.

use std::rc::Rc;

use jsonc_parser::{
    CollectOptions, ParseOptions, ast,
    common::{Range, Ranged},
    errors::ParseErrorKind,
};

use crate::{Entry, FileId, MAX_DEPTH, Node, Parsed, Span, Style, SyntaxError, Value, lines};

const OPTIONS: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// An empty text is null.
pub fn parse(file: FileId, text: &str) -> Parsed {
    if let Some(refusal) = Parsed::refuse_if_too_large(file, text.len()) {
        return refusal;
    }
    let reader = Reader { file, start: lines::bom_length(text) };
    let read = match jsonc_parser::parse_to_ast(lines::after(text, reader.start), &CollectOptions::default(), &OPTIONS)
    {
        Ok(result) => match result.value {
            Some(value) => reader.node(&value, 0),
            None => Ok(Node::new(Value::Null, Span::new(file, 0..0), Style::Foreign)),
        },
        Err(error) => Err(match error.kind() {
            ParseErrorKind::NestingDepthExceeded => SyntaxError::too_deep(reader.span(error.range())),
            kind => SyntaxError::invalid(reader.span(error.range()), format!("This is not valid JSON: {kind}.")),
        }),
    };
    read.map_or_else(Parsed::failed, |root| Parsed { root, error: None })
}

struct Reader {
    file: FileId,
    start: usize,
}

impl Reader {
    fn span(&self, range: Range) -> Span {
        Span::new(self.file, self.start + range.start..self.start + range.end)
    }

    fn node(&self, value: &ast::Value, depth: usize) -> Result<Node, SyntaxError> {
        let span = self.span(value.range());
        let value = match value {
            ast::Value::Array(_) | ast::Value::Object(_) if depth >= MAX_DEPTH => {
                return Err(SyntaxError::too_deep(span));
            }
            ast::Value::Array(array) => {
                Value::List(array.elements.iter().map(|item| self.node(item, depth + 1)).collect::<Result<_, _>>()?)
            }
            ast::Value::Object(object) => {
                let entry = |property: &ast::ObjectProp| {
                    let (key, key_span) = (property.name.as_str().into(), self.span(property.name.range()));
                    Ok(Entry { key, key_span, value: self.node(&property.value, depth + 1)? })
                };
                Value::Map(Rc::new(object.properties.iter().map(entry).collect::<Result<_, _>>()?))
            }
            ast::Value::StringLit(text) => Value::String(text.value.as_ref().into()),
            ast::Value::NumberLit(number) => Value::Number(number.value.parse().unwrap_or(f64::NAN)),
            ast::Value::BooleanLit(boolean) => Value::Bool(boolean.value),
            ast::Value::NullKeyword(_) => Value::Null,
        };
        Ok(Node::new(value, span, Style::Foreign))
    }
}
