//! JSON, read with the parser that the core module already holds.

use jsonc_parser::{CollectOptions, ParseOptions, ast::Value, errors::ParseErrorKind};

/// A value, or the lack of one, so that a path through a record needs no check at each step.
#[derive(Clone, Copy)]
pub(crate) struct Json<'a>(Option<&'a Value<'a>>);

impl<'a> Json<'a> {
    /// Null counts as missing. Of a repeated key the later wins, as in JavaScript.
    pub(crate) fn get(self, key: &str) -> Self {
        let properties = self.0.and_then(Value::as_object).map_or(&[][..], |object| &object.properties);
        let value = properties.iter().rfind(|property| property.name.as_str() == key).map(|property| &property.value);
        Self(value.filter(|value| !matches!(value, Value::NullKeyword(_))))
    }

    pub(crate) fn has(self, key: &str) -> bool {
        self.get(key).0.is_some()
    }

    pub(crate) fn as_text(self) -> Option<&'a str> {
        Some(&self.0?.as_string_lit()?.value)
    }

    pub(crate) fn text(self, key: &str) -> Option<&'a str> {
        self.get(key).as_text()
    }

    pub(crate) fn is_list(self) -> bool {
        matches!(self.0, Some(Value::Array(_)))
    }

    pub(crate) fn items(self) -> impl Iterator<Item = Self> {
        self.0.and_then(Value::as_array).map_or(&[][..], |list| &list.elements).iter().map(|item| Self(Some(item)))
    }
}

/// Gives the value that `text` holds to `read`, or fails with the line of its fault.
pub(crate) fn with_value<T>(text: &str, read: &mut dyn FnMut(Json) -> T) -> Result<T, usize> {
    let options = ParseOptions { allow_loose_object_property_names: false, ..ParseOptions::default() };
    match jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &options) {
        Ok(parsed) => Ok(read(Json(parsed.value.as_ref()))),
        Err(error) => match matches!(error.kind(), ParseErrorKind::String(_)).then(|| mended(text)).flatten() {
            Some(text) => with_value(&text, read),
            None => Err(error.line_display()),
        },
    }
}

/// Whether the bracket that `text` starts with is never closed.
pub(crate) fn is_cut_off(text: &str) -> bool {
    let (mut bytes, mut depth, mut is_quoted) = (text.bytes(), 0_usize, false);
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'"' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            b'{' | b'[' => depth += 1,
            b'}' | b']' if depth <= 1 => return false,
            b'}' | b']' => depth -= 1,
            _ => {}
        }
    }
    true
}

/// The text with U+FFFD for each escaped half of a character, if it has any. JavaScript writes one where it cuts a tool's
/// output in the middle of an emoji, and the parser refuses it.
fn mended(text: &str) -> Option<String> {
    let (mut bytes, mut at, mut is_changed) = (text.as_bytes().to_vec(), 0, false);
    while let Some(rest) = bytes.get_mut(at..) {
        at += match rest {
            [b'\\', b'u', b'd' | b'D', b'8' | b'9' | b'a' | b'b' | b'A' | b'B', _, _, after @ ..]
                if is_second_half(after) =>
            {
                12
            }
            [
                b'\\',
                b'u',
                first @ (b'd' | b'D'),
                second @ (b'8' | b'9' | b'a'..=b'f' | b'A'..=b'F'),
                third,
                fourth,
                ..,
            ] if third.is_ascii_hexdigit() && fourth.is_ascii_hexdigit() => {
                [*first, *second, *third, *fourth] = *b"fffd";
                is_changed = true;
                6
            }
            [b'\\', ..] => 2,
            _ => 1,
        };
    }
    String::from_utf8(bytes).ok().filter(|_| is_changed)
}

fn is_second_half(text: &[u8]) -> bool {
    matches!(text, [b'\\', b'u', b'd' | b'D', b'c'..=b'f' | b'C'..=b'F', ..])
}
