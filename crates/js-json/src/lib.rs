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
    let invalid = |problem: &str| refusal("invalid-argument", format!("Invalid {what}: {problem}."));
    let json = JSON::stringify(value).map_err(|_| invalid("it cannot be written as JSON"))?.as_string();
    serde_json::from_str(json.as_deref().unwrap_or("null")).map_err(|error| {
        // The position is in text that the caller never saw.
        let message = error.to_string();
        invalid(message.rsplit_once(" at line ").map_or(&message, |(problem, _)| problem))
    })
}

/// The `Err` that the loader turns into a `RemitError`, leaving the instance in use.
pub fn refusal(code: &str, message: impl Display) -> JsValue {
    let json = serde_json::json!({ "code": code, "message": message.to_string() });
    JSON::parse(&json.to_string()).unwrap_or_else(|thrown| thrown)
}
