//! What an unquoted scalar means.

use crate::{
    Value,
    ecma::{decimal, radix_integer},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Schema {
    Core,
    /// Chosen by a `%YAML 1.1` directive.
    Legacy,
}

/// The value of an unquoted scalar, unless it is a string.
pub(crate) fn resolve(text: &str, schema: Schema) -> Option<Value> {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Some(Value::Null),
        "true" | "True" | "TRUE" => Some(Value::Bool(true)),
        "false" | "False" | "FALSE" => Some(Value::Bool(false)),
        _ if schema == Schema::Legacy => resolve_legacy(text),
        _ => core_number(text).map(Value::Number),
    }
}

/// The value of a scalar under a core tag, unless it is a string. One that does not fit its tag is a string.
pub(super) fn resolve_tagged(text: &str, tag: &str, schema: Schema) -> Option<Value> {
    let is_float = || !text.starts_with("0x") && text.contains(['.', 'e', 'E']);
    resolve(text, schema).filter(|value| match value {
        Value::Null => tag == "null",
        Value::Bool(_) => tag == "bool",
        Value::Number(_) => tag == if is_float() { "float" } else { "int" },
        _ => tag == "timestamp",
    })
}

fn core_number(text: &str) -> Option<f64> {
    if !text.starts_with(|first: char| first.is_ascii_digit() || matches!(first, '+' | '-' | '.')) {
        return None;
    }
    match (text.split_at_checked(2), text.strip_prefix(['+', '-']).unwrap_or(text)) {
        (Some(("0x", digits)), _) => radix_integer(digits, 16),
        (Some(("0o", digits)), _) => radix_integer(digits, 8),
        (_, ".inf" | ".Inf" | ".INF") => Some(if text.starts_with('-') { f64::NEG_INFINITY } else { f64::INFINITY }),
        _ if matches!(text, ".nan" | ".NaN" | ".NAN") => Some(f64::NAN),
        _ => decimal(text),
    }
}

fn resolve_legacy(text: &str) -> Option<Value> {
    match text {
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" => Some(Value::Bool(true)),
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" => Some(Value::Bool(false)),
        _ if is_timestamp(text) => Some(Value::Date(text.into())),
        _ => legacy_number(text).map(Value::Number),
    }
}

fn legacy_number(text: &str) -> Option<f64> {
    let sign = if text.starts_with('-') { -1.0 } else { 1.0 };
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    if unsigned.starts_with(['_', '+', '-']) || unsigned.starts_with("0o") {
        return None;
    }
    let digits = unsigned.replace('_', "");
    let magnitude = if let Some(bits) = digits.strip_prefix("0b") {
        radix_integer(bits, 2)
    } else if digits.contains(':') {
        digits.split(':').try_fold(0.0, |total, part| Some(total * 60.0 + decimal(part)?))
    } else {
        digits.strip_prefix('0').and_then(|octal| radix_integer(octal, 8)).or_else(|| core_number(&digits))
    };
    magnitude.map(|magnitude| sign * magnitude)
}

fn is_timestamp(text: &str) -> bool {
    let (date, time) = text.split_once(['T', 't', ' ']).unwrap_or((text, "0:0:0"));
    let lengths: Option<Vec<usize>> = date.split('-').map(|part| radix_integer(part, 10).map(|_| part.len())).collect();
    matches!(lengths.as_deref(), Some([4, 1 | 2, 1 | 2])) && time.matches(':').count() >= 2
}
