//! The headers of a request. A host's CORS allow-list is fixed, so none is sent that it does not know.

use gloo_net::http::Headers;
use remit_messages::text::trim;
use wasm_bindgen::JsValue;

use crate::fault::{Fault, Outcome};
use crate::js::{Loose, array};

/// A header in `callers` wins. They are set through web-sys, since gloo-net panics on one that cannot be sent.
pub(super) fn build(settings: &JsValue, token: &str, is_json: bool, callers: JsValue) -> Outcome<Headers> {
    // The exception is dropped because it quotes the value, which may be a credential.
    let refuse = |culprit: &str| Fault::invalid(&format!("{culprit} has a character that cannot be sent in a header."));
    let callers = callers.present().unwrap_or_else(|| array::<JsValue>([]));
    let headers = web_sys::Headers::new_with_str_sequence_sequence(&callers).map_err(|_| refuse("init.headers"))?;
    let add = |name: &str, value: &str, culprit: &str| match headers.has(name) {
        Ok(true) => Ok(()),
        _ => headers.set(name, value).map_err(|_| refuse(culprit)),
    };
    match settings.filled_at("credentialHeader") {
        Some(name) => add(&name, token, "credentialHeader")?,
        None => add("Authorization", &format!("Bearer {token}"), "The token")?,
    }
    if is_json {
        add("Content-Type", "application/json", "The content type")?;
    }
    if let Some(version) = settings.text_at("clientVersion").filter(|version| !trim(version).is_empty()) {
        add("X-Kortix-Client-Version", trim(&version), "clientVersion")?;
    }
    if let Some(source @ ("api" | "cli" | "mobile" | "web")) = settings.text_at("clientSource").as_deref() {
        add("X-Kortix-Client", source, "clientSource")?;
    }
    Ok(Headers::from_raw(headers))
}

pub(super) fn can_be_sent(value: &str) -> bool {
    Headers::new().into_raw().set("Authorization", value).is_ok()
}
