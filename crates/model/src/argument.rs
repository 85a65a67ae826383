//! A caller's own data, such as the arguments of a connector call.

use std::rc::Rc;

use remit_syntax::{Node, Value, ecma};
use serde::{Serialize, Serializer};

use crate::Registry;

#[derive(Clone, Debug)]
pub enum Argument {
    Null,
    /// A string, or a number or a boolean as JavaScript prints it.
    Text(Rc<str>),
    List(Vec<Self>),
    Map(Registry<(Rc<str>, Self)>),
}

impl From<&Node> for Argument {
    fn from(node: &Node) -> Self {
        match &node.value {
            Value::Null => Self::Null,
            Value::Bool(value) => Self::Text(if *value { "true" } else { "false" }.into()),
            Value::Number(number) => Self::Text(ecma::number_to_string(*number).into()),
            Value::String(text) | Value::Date(text) => Self::Text(text.clone()),
            Value::List(items) => Self::List(items.iter().map(Self::from).collect()),
            Value::Map(map) => {
                Self::map(&mut map.entries().iter().map(|entry| (entry.key.clone(), (&entry.value).into())))
            }
        }
    }
}

impl Argument {
    /// Of two entries with one key, the first counts.
    pub fn map(entries: &mut dyn Iterator<Item = (Rc<str>, Self)>) -> Self {
        let mut map = Registry::default();
        for (key, value) in entries {
            if !map.has(&key) {
                map.add(key.clone(), (key, value));
            }
        }
        Self::Map(map)
    }

    pub fn entries(&self) -> &[(Rc<str>, Self)] {
        if let Self::Map(map) = self { map } else { &[] }
    }

    /// The value of a key that is present and not null.
    pub fn get(&self, key: &str) -> Option<&Self> {
        let Self::Map(map) = self else { return None };
        map.named(key).map(|(_, value)| value).filter(|value| !matches!(value, Self::Null))
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }
}

impl Serialize for Argument {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_unit(),
            Self::Text(text) => serializer.serialize_str(text),
            Self::List(items) => serializer.collect_seq(items),
            Self::Map(map) => serializer.collect_map(map.iter().map(|(key, value)| (key, value))),
        }
    }
}
