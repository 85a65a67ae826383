//! Values crossing to and from JavaScript.
//!
//! Everything travels as JSON, so results are plain objects, `__proto__` is an ordinary key,
//! and `deny_unknown_fields` sees every key that the caller wrote.

use std::fmt::Display;

use js_sys::JSON;
use serde::{Serialize, de::DeserializeOwned};
use wasm_bindgen::JsValue;

/// `value` as plain JavaScript data.
pub fn to_js<T: Serialize + ?Sized>(value: &T) -> Result<JsValue, JsValue> {
    let json = serde_json::to_string(value).map_err(|error| refusal("internal-error", error))?;
    JSON::parse(&json)
}

/// Reads an argument, or refuses the call with `invalid-argument`. `what` names it; `undefined` reads as `null`.
pub fn from_js<T: DeserializeOwned>(value: &JsValue, what: &str) -> Result<T, JsValue> {
    from_js_with(value, what, |json| serde_json::from_str(json))
}

/// [`from_js`], with a reader of the caller's choice.
pub fn from_js_with<T>(value: &JsValue, what: &str, read: fn(&str) -> serde_json::Result<T>) -> Result<T, JsValue> {
    read(&json_of(value, what)?).map_err(|error| unreadable(what, &error))
}

fn json_of(value: &JsValue, what: &str) -> Result<String, JsValue> {
    let json = JSON::stringify(value).map_err(|_| invalid(what, "it cannot be written as JSON"))?;
    Ok(json.as_string().unwrap_or_else(|| "null".into()))
}

fn unreadable(what: &str, error: &serde_json::Error) -> JsValue {
    // The position is in text that the caller never saw.
    let message = error.to_string();
    invalid(what, message.rsplit_once(" at line ").map_or(&message, |(problem, _)| problem))
}

fn invalid(what: &str, problem: &str) -> JsValue {
    refusal("invalid-argument", format!("Invalid {what}: {problem}."))
}

/// The `Err` that the loader turns into a `RemitError`, leaving the instance in use.
pub fn refusal(code: &str, message: impl Display) -> JsValue {
    let json = serde_json::json!({ "code": code, "message": message.to_string() });
    JSON::parse(&json.to_string()).unwrap_or_else(|thrown| thrown)
}
