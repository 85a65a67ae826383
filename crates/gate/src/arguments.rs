//! Checks and normalises a call's arguments against a list of parameters, and describes that list as JSON Schema.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};

use crate::{
    address,
    error::{clip, quote},
};

const MAX_BYTES: usize = 1024 * 1024;
/// Well inside what can be read back from a stored record.
const MAX_DEPTH: usize = 32;
/// Past this, JavaScript rounds whole numbers.
const MAX_EXACT_NUMBER: f64 = 9_007_199_254_740_991.0;

pub(crate) const NOT_AN_OBJECT: &str = "The arguments must be one JSON object.";

/// Arguments that passed every check. Addresses are in lists, and defaults are filled in.
pub type GateArgs = Map<String, Value>;

pub(crate) struct Parameter {
    name: &'static str,
    shape: Shape,
    required: bool,
    description: &'static str,
}

pub(crate) enum Shape {
    Text,
    /// Text that ends up in a mail header, where a line break would start another header.
    Line,
    Addresses,
    PositiveInteger,
    Choice {
        among: &'static [&'static str],
        default: Option<&'static str>,
    },
}

pub(crate) const fn required(name: &'static str, shape: Shape, description: &'static str) -> Parameter {
    Parameter { name, shape, required: true, description }
}

pub(crate) const fn optional(name: &'static str, shape: Shape, description: &'static str) -> Parameter {
    Parameter { name, shape, required: false, description }
}

/// `json` is `None` where the caller's value could not be written as JSON.
pub(crate) fn parse(json: Option<&str>) -> Result<Value, String> {
    match json {
        None => Err(NOT_AN_OBJECT.into()),
        Some(json) if json.len() > MAX_BYTES => Err("The arguments are longer than 1 MiB.".into()),
        Some(json) => serde_json::from_str(json).map_err(|error| match error.is_eof() {
            true => "The arguments are not JSON: they end before every quote and bracket is closed.".into(),
            false => format!("The arguments are not JSON: look at line {}, column {}.", error.line(), error.column()),
        }),
    }
}

/// `args` in the one form that comes back unchanged from JavaScript and from a store, so that its digest holds.
pub(crate) fn storable(mut args: Value) -> Result<Value, String> {
    settle(&mut args, 1).map(|()| args)
}

fn settle(value: &mut Value, depth: usize) -> Result<(), String> {
    match value {
        Value::Array(_) | Value::Object(_) if depth > MAX_DEPTH => {
            Err(format!("The arguments are nested more than {MAX_DEPTH} levels deep."))
        }
        Value::Array(items) => items.iter_mut().try_for_each(|item| settle(item, depth + 1)),
        Value::Object(fields) => {
            fields.iter_mut().try_for_each(|(key, field)| match key.starts_with("$serde_json::") {
                // The JSON library reads such a key as an instruction to itself.
                true => Err(format!("{} cannot be a key.", quote(key))),
                false => settle(field, depth + 1),
            })
        }
        _ => match value.as_f64() {
            Some(number) if number.abs() > MAX_EXACT_NUMBER => {
                Err(format!("The number {value} is too large to be kept exactly."))
            }
            Some(number) if number.fract() == 0.0 => {
                *value = (number as i64).into();
                Ok(())
            }
            _ => Ok(()),
        },
    }
}

/// Refuses any key but `names`.
pub(crate) fn only(given: &Value, names: &[&str]) -> Result<(), String> {
    let fields = given.as_object().ok_or(NOT_AN_OBJECT)?;
    let mut known = BTreeSet::new();
    known.extend(names.iter().map(|name| name.to_string()));
    let Some(unlisted) = fields.keys().find(|key| !known.contains(*key)) else { return Ok(()) };
    let listed = if names.is_empty() {
        "There are none".into()
    } else {
        format!("The arguments are {}", clip(&names.join(", "), 1000))
    };
    Err(format!("{} is not an argument. {listed}.", quote(unlisted)))
}

/// The error is a sentence that tells the model what to mend.
pub(crate) fn check(parameters: &[Parameter], given: &Value) -> Result<GateArgs, String> {
    only(given, &parameters.iter().map(|parameter| parameter.name).collect::<Vec<_>>())?;
    let mut args = GateArgs::new();
    for parameter in parameters {
        // Strict tool calling sends every key, with `null` for those that the model means to leave out.
        let value = parameter.read(given.get(parameter.name).filter(|value| !value.is_null()));
        let value = value.map_err(|problem| format!("`{}` {problem}.", parameter.name))?;
        args.extend(value.map(|value| (parameter.name.to_owned(), value)));
    }
    Ok(args)
}

pub(crate) fn text<'a>(args: &'a GateArgs, name: &str) -> Option<&'a str> {
    args.get(name)?.as_str()
}

pub(crate) fn schema(parameters: &[Parameter]) -> Value {
    let properties: GateArgs = parameters.iter().map(|each| (each.name.to_owned(), each.schema())).collect();
    let required: Vec<_> = parameters.iter().filter(|each| each.required).map(|each| each.name).collect();
    json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
}

impl Parameter {
    pub(crate) fn addresses_in<'a>(&self, args: &'a GateArgs) -> impl Iterator<Item = &'a str> + use<'a> {
        let list = args.get(self.name).filter(|_| matches!(self.shape, Shape::Addresses));
        list.and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str)
    }

    fn read(&self, given: Option<&Value>) -> Result<Option<Value>, String> {
        let Some(value) = given else {
            return match self.shape {
                _ if self.required => Err("is required".into()),
                Shape::Choice { default, .. } => Ok(default.map(Value::from)),
                _ => Ok(None),
            };
        };
        let value = match self.shape {
            Shape::Text | Shape::Line => self.read_text(value)?,
            Shape::Addresses => self.read_addresses(value)?,
            Shape::PositiveInteger => read_positive_integer(value).ok_or("must be a positive whole number")?,
            Shape::Choice { among, .. } if among.iter().any(|choice| value == choice) => value.clone(),
            Shape::Choice { among, .. } => return Err(format!("must be one of {}", among.join(", "))),
        };
        Ok(Some(value))
    }

    fn read_text(&self, value: &Value) -> Result<Value, &'static str> {
        let text = value.as_str().ok_or("must be a string")?;
        if self.required && text.trim().is_empty() {
            return Err("must not be empty");
        }
        let is_line_break = |character| matches!(character, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}');
        if matches!(self.shape, Shape::Line) && text.contains(is_line_break) {
            return Err("must not hold a line break");
        }
        Ok(value.clone())
    }

    fn read_addresses(&self, value: &Value) -> Result<Value, String> {
        let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        if self.required && items.is_empty() {
            return Err("needs at least one address".into());
        }
        for item in items {
            let text = item.as_str().ok_or("must be an address or a list of addresses")?;
            if !address::is_bare(text) {
                return Err(format!("holds {}, which is not one bare address like name@example.com", quote(text)));
            }
        }
        Ok(items.into())
    }

    fn schema(&self) -> Value {
        let description = self.description;
        let least = u8::from(self.required);
        match self.shape {
            Shape::Text | Shape::Line => json!({ "type": "string", "minLength": least, "description": description }),
            // A lone address is accepted too, but some model APIs cannot take a choice of types.
            Shape::Addresses => {
                json!({ "type": "array", "items": { "type": "string" }, "minItems": least, "description": description })
            }
            Shape::PositiveInteger => json!({ "type": "integer", "minimum": 1, "description": description }),
            Shape::Choice { among, .. } => json!({ "type": "string", "enum": among, "description": description }),
        }
    }
}

/// `30.0` is the same JSON number as `30`.
fn read_positive_integer(value: &Value) -> Option<Value> {
    let number = value.as_f64()?;
    let whole = number as u32;
    (whole > 0 && f64::from(whole) == number).then(|| whole.into())
}
