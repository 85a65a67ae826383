//! A call's options. Each call names those that it takes, and any other is refused: a filter or a safeguard that
//! vanished would give an answer to a question that nobody asked.

use wasm_bindgen::JsValue;

use crate::fault::{Fault, Outcome};
use crate::js::{Loose, Record, entries};

/// Every call takes these.
const COMMON: [&str; 2] = ["signal", "showErrors"];

#[derive(Clone, Default)]
pub(crate) struct Options(JsValue);

impl Options {
    /// `names` are in camel case. Their spelling on the wire, in snake case, is taken too.
    pub(crate) fn take(given: &JsValue, names: &[&str]) -> Outcome<Self> {
        if !given.is_null_or_undefined() && !given.is_object() {
            return Err(Fault::invalid("The options must be an object."));
        }
        let known = || names.iter().chain(&COMMON).copied();
        let entries = entries(given).ok().and_then(|entries| entries.items()).unwrap_or_default();
        let keys = entries.iter().filter(|entry| !entry.at("1").is_undefined()).filter_map(|entry| entry.text_at("0"));
        for key in keys {
            if !known().any(|name| name == key || snake_case(name) == key) {
                let known = known().collect::<Vec<_>>().join(", ");
                return Err(Fault::invalid(&format!("This call has no option `{key}`. It takes: {known}.")));
            }
        }
        Ok(Self(given.clone()))
    }

    /// For a call that takes only the common ones.
    pub(crate) fn common(given: &JsValue) -> Outcome<Self> {
        Self::take(given, &[])
    }

    pub(crate) fn at(&self, name: &str) -> JsValue {
        self.0.at(name).present().unwrap_or_else(|| self.0.at(&snake_case(name)))
    }

    pub(crate) fn signal(&self) -> JsValue {
        self.at("signal")
    }

    /// The common ones, for a call that this one makes on its way.
    pub(crate) fn passed_on(&self) -> Record {
        COMMON.iter().fold(Record::new(), |passed, name| passed.with(name, self.at(name)))
    }
}

pub(crate) fn snake_case(name: &str) -> String {
    let mut snake = String::new();
    for letter in name.chars() {
        snake.extend(letter.is_ascii_uppercase().then_some('_'));
        snake.push(letter.to_ascii_lowercase());
    }
    snake
}
