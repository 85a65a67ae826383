//! Strings and numbers as JavaScript treats them, since the files' other readers are written in it.

use std::cmp::Ordering;

/// What `trim` removes and `\s` matches: unlike Rust, with U+FEFF and without U+0085.
pub fn is_space(character: char) -> bool {
    character == crate::BOM || (character.is_whitespace() && character != '\u{85}')
}

pub fn trim(text: &str) -> &str {
    text.trim_matches(is_space)
}

/// Whether `text`, trimmed and lower-cased, is the lower-case ASCII `word`.
pub fn folds_to(text: &str, word: &str) -> bool {
    // The Kelvin sign is the one character outside ASCII whose lower case is inside it.
    let lower = |character: char| if character == '\u{212a}' { 'k' } else { character.to_ascii_lowercase() };
    trim(text).chars().map(lower).eq(word.chars())
}

/// A string's `length`.
pub fn length(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.encode_utf16().count() }
}

/// The order of `<` and of `sort()`: by UTF-16 unit.
pub fn compare(a: &str, b: &str) -> Ordering {
    a.encode_utf16().cmp(b.encode_utf16())
}

/// `String(number)`.
pub fn number_to_string(number: f64) -> String {
    if number == 0.0 {
        "0".into()
    } else if number.is_infinite() {
        if number > 0.0 { "Infinity" } else { "-Infinity" }.into()
    } else if number.abs() >= 1e21 {
        format!("{number:e}").replace('e', "e+")
    } else if number.abs() < 1e-6 {
        format!("{number:e}")
    } else {
        number.to_string()
    }
}

/// `Number(text)`, with nothing in place of NaN.
pub fn string_to_number(text: &str) -> Option<f64> {
    let text = trim(text);
    match text.split_at_checked(2) {
        Some(("0x" | "0X", digits)) => radix_integer(digits, 16),
        Some(("0o" | "0O", digits)) => radix_integer(digits, 8),
        Some(("0b" | "0B", digits)) => radix_integer(digits, 2),
        _ if text.is_empty() => Some(0.0),
        _ if text == "Infinity" || text == "+Infinity" => Some(f64::INFINITY),
        _ if text == "-Infinity" => Some(f64::NEG_INFINITY),
        _ => decimal(text),
    }
}

/// A decimal with an optional sign, point and exponent. Rust's own words for infinity are not numbers.
pub(crate) fn decimal(text: &str) -> Option<f64> {
    let is_numeric = text.bytes().all(|byte| byte.is_ascii_digit() || b"+-.eE".contains(&byte));
    is_numeric.then(|| text.parse().ok())?
}

pub(crate) fn radix_integer(digits: &str, radix: u32) -> Option<f64> {
    let add = |total: f64, digit: char| Some(total * f64::from(radix) + f64::from(digit.to_digit(radix)?));
    digits.chars().try_fold(0.0, add).filter(|_| !digits.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_print_as_in_javascript() {
        let cases = [(-0.0, "0"), (100.0, "100"), (1.5, "1.5"), (1e21, "1e+21"), (1.5e-7, "1.5e-7"), (f64::NAN, "NaN")];
        for (number, text) in cases {
            assert_eq!(number_to_string(number), text);
        }
    }

    #[test]
    fn strings_convert_as_in_javascript() {
        let cases =
            [(" 4 ", Some(4.0)), ("0x10", Some(16.0)), ("", Some(0.0)), ("4GB", None), ("inf", None), ("0x", None)];
        for (text, number) in cases {
            assert_eq!(string_to_number(text), number, "{text}");
        }
    }

    #[test]
    fn white_space_is_javascripts() {
        assert_eq!(trim("\u{feff}\u{a0}a\u{85}"), "a\u{85}");
    }
}
