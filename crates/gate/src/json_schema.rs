//! Checks arguments against an app's JSON Schema.
//!
//! Invariant: each keyword becomes a rule, is known to assert nothing, or refuses the schema. None is skipped.

use std::collections::BTreeSet;

use serde_json::{Map, Value};

use crate::{
    address,
    digest::digest,
    error::{clip, quote},
    platform::Platform,
    schedule::parse_rfc3339,
};

/// Keywords that only tell the reader something.
const NOTES: [&str; 8] = ["$schema", "$id", "$comment", "title", "description", "default", "examples", "deprecated"];

/// A class of values: its name in a schema, the words for one of them, and its test.
type Class<T> = (&'static str, &'static str, fn(&T) -> bool);

static TYPES: [Class<Value>; 7] = [
    ("string", "a string", Value::is_string),
    ("number", "a number", Value::is_number),
    ("integer", "a whole number", |value| value.as_f64().is_some_and(|number| number.fract() == 0.0)),
    ("boolean", "true or false", Value::is_boolean),
    ("array", "a list", Value::is_array),
    ("object", "an object", Value::is_object),
    ("null", "null", Value::is_null),
];

static FORMATS: [Class<str>; 4] = [
    ("email", "one bare address like name@example.com", address::is_bare),
    ("date-time", "a time like 2030-01-31T09:00:00+01:00", |text| parse_rfc3339(text).is_some()),
    ("date", "a date like 2030-01-31", |text| parse_rfc3339(&format!("{text}T00:00:00Z")).is_some()),
    ("uuid", "a UUID", |text| {
        text.split('-').map(str::len).eq([8, 4, 4, 4, 12])
            && text.bytes().all(|byte| byte == b'-' || byte.is_ascii_hexdigit())
    }),
];

/// A keyword that holds one measure of a value to a limit.
struct Bound {
    keyword: &'static str,
    /// `None` for a value of a type that the keyword does not concern.
    measure: fn(&Value) -> Option<f64>,
    holds: fn(&f64, &f64) -> bool,
    /// What stands before and after the limit in a message.
    words: [&'static str; 2],
}

static BOUNDS: [Bound; 9] = [
    Bound { keyword: "minimum", measure: Value::as_f64, holds: f64::ge, words: ["be at least", ""] },
    Bound { keyword: "maximum", measure: Value::as_f64, holds: f64::le, words: ["be at most", ""] },
    Bound { keyword: "exclusiveMinimum", measure: Value::as_f64, holds: f64::gt, words: ["be more than", ""] },
    Bound { keyword: "exclusiveMaximum", measure: Value::as_f64, holds: f64::lt, words: ["be less than", ""] },
    Bound { keyword: "multipleOf", measure: Value::as_f64, holds: is_multiple, words: ["be a multiple of", ""] },
    Bound { keyword: "minLength", measure: characters, holds: f64::ge, words: ["have a length of at least", ""] },
    Bound { keyword: "maxLength", measure: characters, holds: f64::le, words: ["have a length of at most", ""] },
    Bound { keyword: "minItems", measure: items, holds: f64::ge, words: ["hold", " or more items"] },
    Bound { keyword: "maxItems", measure: items, holds: f64::le, words: ["hold", " or fewer items"] },
];

fn characters(value: &Value) -> Option<f64> {
    value.as_str().map(|text| text.chars().count() as f64)
}

fn items(value: &Value) -> Option<f64> {
    value.as_array().map(|items| items.len() as f64)
}

/// 19.99 is a multiple of 0.01, although neither has an exact binary form.
fn is_multiple(number: &f64, step: &f64) -> bool {
    let quotient = number / step;
    let rounding = if step.fract() == 0.0 { 0.0 } else { 2.0 * f64::EPSILON * quotient.abs() };
    (quotient - quotient.round()).abs() <= rounding
}

pub(crate) struct Schema<'a>(Vec<Rule<'a>>);

enum Rule<'a> {
    Nothing,
    Types(Vec<&'static Class<Value>>),
    Format(&'static Class<str>),
    Bound(&'static Bound, &'a Value),
    Among(&'a [Value]),
    Pattern(&'a str),
    UniqueItems,
    Items(Schema<'a>),
    Required(&'a str),
    Property(&'a str, Schema<'a>),
    /// For each property that is not one of those listed.
    Others(Option<&'a Value>, Schema<'a>),
    All(Schema<'a>),
    Any(Vec<Schema<'a>>),
    One(Vec<Schema<'a>>),
}

/// What is wrong with a value, and where in it.
struct Fault {
    /// Innermost first.
    path: Vec<String>,
    problem: String,
}

impl Fault {
    fn unless(holds: bool, problem: impl FnOnce() -> String) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(Self { path: Vec::new(), problem: problem() }) }
    }

    fn inside(mut self, step: &str) -> Self {
        self.path.push(clip(step, 80));
        self
    }
}

impl<'a> Schema<'a> {
    /// The error names the keyword that cannot be checked.
    pub(crate) fn read(schema: &'a Value, platform: &dyn Platform) -> Result<Self, String> {
        let keywords = match schema {
            Value::Bool(true) => return Ok(Self(Vec::new())),
            Value::Bool(false) => return Ok(Self(vec![Rule::Nothing])),
            Value::Object(keywords) => keywords,
            other => return Err(format!("has {} where a schema should stand", clip(&other.to_string(), 80))),
        };
        let mut read = Self(Vec::new());
        for (keyword, value) in keywords.iter().filter(|(keyword, _)| !NOTES.contains(&keyword.as_str())) {
            read.add(keyword, value, keywords, platform)?;
        }
        Ok(read)
    }

    fn add(
        &mut self,
        keyword: &str,
        value: &'a Value,
        siblings: &'a Map<String, Value>,
        platform: &dyn Platform,
    ) -> Result<(), String> {
        let unchecked = || format!("uses `{keyword}: {}`, which the gate cannot check", clip(&value.to_string(), 80));
        let read = |schema| Self::read(schema, platform);
        let rules = &mut self.0;
        match (keyword, value) {
            ("type", _) => {
                let names = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
                let types = names.iter().map(|name| TYPES.iter().find(|(known, ..)| name == known));
                rules.push(Rule::Types(types.collect::<Option<_>>().ok_or_else(unchecked)?));
            }
            ("format", _) => {
                rules.push(Rule::Format(FORMATS.iter().find(|(known, ..)| value == known).ok_or_else(unchecked)?));
            }
            ("enum", Value::Array(choices)) => rules.push(Rule::Among(choices)),
            ("const", _) => rules.push(Rule::Among(std::slice::from_ref(value))),
            ("pattern", Value::String(pattern)) if platform.pattern_finds(pattern, "").is_some() => {
                rules.push(Rule::Pattern(pattern));
            }
            ("uniqueItems", Value::Bool(is_on)) => rules.extend(is_on.then_some(Rule::UniqueItems)),
            ("items", Value::Object(_) | Value::Bool(_)) => rules.push(Rule::Items(read(value)?)),
            ("required", Value::Array(names)) => {
                for name in names {
                    rules.push(Rule::Required(name.as_str().ok_or_else(unchecked)?));
                }
            }
            ("properties", Value::Object(properties)) => {
                for (name, schema) in properties {
                    rules.push(Rule::Property(name, read(schema)?));
                }
            }
            ("additionalProperties", _) => rules.push(Rule::Others(siblings.get("properties"), read(value)?)),
            ("allOf" | "anyOf" | "oneOf", Value::Array(schemas)) => {
                let schemas: Vec<_> = schemas.iter().map(read).collect::<Result<_, _>>()?;
                match keyword {
                    "allOf" => rules.extend(schemas.into_iter().map(Rule::All)),
                    "anyOf" => rules.push(Rule::Any(schemas)),
                    _ => rules.push(Rule::One(schemas)),
                }
            }
            (_, Value::Number(_)) => {
                let bound = BOUNDS.iter().find(|bound| bound.keyword == keyword).ok_or_else(unchecked)?;
                rules.push(Rule::Bound(bound, value));
            }
            _ => return Err(unchecked()),
        }
        Ok(())
    }

    /// The error is a sentence that tells the model what to mend.
    pub(crate) fn check(&self, args: &Value, platform: &dyn Platform) -> Result<(), String> {
        self.test(args, platform).map_err(|Fault { mut path, problem }| {
            path.reverse();
            if path.is_empty() {
                format!("The arguments {problem}.")
            } else {
                format!("`{}` {problem}.", path.join("."))
            }
        })
    }

    fn test(&self, value: &Value, platform: &dyn Platform) -> Result<(), Fault> {
        self.0.iter().try_for_each(|rule| rule.test(value, platform))
    }
}

impl Rule<'_> {
    fn test(&self, value: &Value, platform: &dyn Platform) -> Result<(), Fault> {
        let test_at =
            |schema: &Schema, step: &str, inner| schema.test(inner, platform).map_err(|fault| fault.inside(step));
        let fitting = |schemas: &[Schema]| schemas.iter().filter(|schema| schema.test(value, platform).is_ok()).count();
        let list = value.as_array().map_or(&[][..], Vec::as_slice);
        match self {
            Self::Nothing => Fault::unless(false, || "must be left out".into()),
            Self::Types(types) => Fault::unless(types.iter().any(|(.., is)| is(value)), || {
                format!("must be {}", types.iter().map(|(_, words, _)| *words).collect::<Vec<_>>().join(" or "))
            }),
            Self::Format((_, words, is)) => Fault::unless(value.as_str().is_none_or(is), || format!("must be {words}")),
            Self::Bound(Bound { measure, holds, words: [before, after], .. }, limit) => {
                let is_within =
                    measure(value).zip(limit.as_f64()).is_none_or(|(measured, limit)| holds(&measured, &limit));
                Fault::unless(is_within, || format!("must {before} {limit}{after}"))
            }
            Self::Among(choices) => Fault::unless(choices.contains(value), || {
                format!("must be one of {}", choices.iter().map(Value::to_string).collect::<Vec<_>>().join(", "))
            }),
            Self::Pattern(pattern) => {
                let matches = value.as_str().is_none_or(|text| platform.pattern_finds(pattern, text) == Some(true));
                Fault::unless(matches, || format!("must match the pattern {}", quote(pattern)))
            }
            Self::UniqueItems => {
                let mut seen = BTreeSet::new();
                Fault::unless(list.iter().all(|item| seen.insert(digest(item.clone()))), || {
                    "must not repeat an item".into()
                })
            }
            Self::Items(schema) => {
                list.iter().enumerate().try_for_each(|(index, item)| test_at(schema, &index.to_string(), item))
            }
            Self::Required(name) => {
                let is_there = value.as_object().is_none_or(|fields| fields.contains_key(*name));
                Fault::unless(is_there, || "is required".into()).map_err(|fault| fault.inside(name))
            }
            Self::Property(name, schema) => value.get(name).map_or(Ok(()), |inner| test_at(schema, name, inner)),
            Self::Others(listed, schema) => (value.as_object().into_iter().flatten())
                .filter(|(name, _)| listed.and_then(|listed| listed.get(name)).is_none())
                .try_for_each(|(name, inner)| test_at(schema, name, inner)),
            Self::All(schema) => schema.test(value, platform),
            Self::Any(schemas) => Fault::unless(fitting(schemas) > 0, || "must have one of the allowed forms".into()),
            Self::One(schemas) => {
                Fault::unless(fitting(schemas) == 1, || "must have exactly one of the allowed forms".into())
            }
        }
    }
}
