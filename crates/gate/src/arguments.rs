//! Checks and normalises a call's arguments against a list of parameters, and describes that list as JSON Schema.

use serde_json::{Map, Value, json};

use crate::{address, error::quote};

const MAX_BYTES: usize = 1024 * 1024;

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
        None => Err("The arguments must be one JSON object.".into()),
        Some(json) if json.len() > MAX_BYTES => Err("The arguments are longer than 1 MiB.".into()),
        Some(json) => serde_json::from_str(json).map_err(|error| format!("The arguments are not JSON: {error}.")),
    }
}

/// The error is a sentence that tells the model what to mend.
pub(crate) fn check(parameters: &[Parameter], given: &Value) -> Result<GateArgs, String> {
    let given = given.as_object().ok_or("The arguments must be one JSON object.")?;
    let names: Vec<_> = parameters.iter().map(|parameter| parameter.name).collect();
    if let Some(unlisted) = given.keys().find(|key| !names.contains(&key.as_str())) {
        return Err(format!("{} is not an argument. The arguments are {}.", quote(unlisted), names.join(", ")));
    }
    let mut args = GateArgs::new();
    for parameter in parameters {
        let value = parameter.read(given.get(parameter.name));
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
