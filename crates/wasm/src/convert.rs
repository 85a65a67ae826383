//! Values crossing to and from JavaScript.

use remit_policy::InvalidQuery;
use remit_syntax::{FileId, Node, Parsed, jsonc};
use serde::{Serialize, de::DeserializeOwned};
use wasm_bindgen::JsValue;

/// Plain data, or the `{ code, message }` that the loader throws as a `RemitError`.
pub(crate) type Answer<T = JsValue> = Result<T, JsValue>;

/// Goes by way of JSON, which builds a result in one call and keeps `__proto__` an ordinary key.
pub(crate) fn to_js<T: Serialize + ?Sized>(value: &T) -> Answer {
    parse(serde_json::to_string(value))
}

fn parse(json: serde_json::Result<String>) -> Answer {
    js_sys::JSON::parse(&json.unwrap_or_default())
}

pub(crate) fn from_js<T: DeserializeOwned>(value: JsValue) -> Answer<T> {
    serde_wasm_bindgen::from_value(value).map_err(|error| {
        let problem = js_sys::Error::from(JsValue::from(error)).message();
        refuse("invalid-argument", ["Invalid options: ", &String::from(problem), "."].concat())
    })
}

pub(crate) fn refusal(query: InvalidQuery) -> JsValue {
    to_js(&query).unwrap_or_else(|thrown| thrown)
}

pub(crate) fn refuse(code: &'static str, message: String) -> JsValue {
    refusal(InvalidQuery { code, message })
}

/// The tree of an argument whose shape is the caller's own, given as JSON. `what` names it.
pub(crate) fn tree(json: &str, what: &str) -> Answer<Node> {
    let Parsed { root, error } = jsonc::parse(FileId::default(), json);
    error
        .map_or(Ok(root), |error| Err(refuse("invalid-argument", [what, " cannot be read. ", &error.message].concat())))
}
