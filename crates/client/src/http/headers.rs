//! The headers of a request. A host's CORS allow-list is fixed, so none is sent that it does not know.

use remit_messages::text::trim;
use wasm_bindgen::JsValue;
use web_sys::Headers;

use super::token::Token;
use crate::fault::{Fault, Outcome};
use crate::js::{Loose, Record};

/// A plain object, which a caller's `fetch` can spread as well as pass on. A header in `callers` wins.
pub(super) fn build(settings: &JsValue, token: &Token, is_json: bool, callers: JsValue) -> Outcome<Record> {
    let mut own = Vec::new();
    match settings.filled_at("credentialHeader") {
        Some(name) if is_header_name(&name) => own.push((name, token.value().to_owned())),
        Some(_) => return Err(Fault::invalid("credentialHeader is not a valid header name.")),
        None => own.push(("Authorization".to_owned(), format!("Bearer {}", token.value()))),
    }
    let mut add = |name: &str, value: &str| own.push((name.to_owned(), value.to_owned()));
    if is_json {
        add("Content-Type", "application/json");
    }
    match trim(&settings.text_at("clientVersion").unwrap_or_default()) {
        "" => {}
        version if is_header_value(version) => add("X-Kortix-Client-Version", version),
        _ => return Err(Fault::invalid("clientVersion has a character that cannot be sent in a header.")),
    }
    if let Some(source @ ("api" | "cli" | "mobile" | "web")) = settings.text_at("clientSource").as_deref() {
        add("X-Kortix-Client", source);
    }

    let mut headers = Record::new();
    if let Some(callers) = callers.present() {
        // The exception is dropped because it quotes the value, which may be a credential.
        let callers = Headers::new_with_str_sequence_sequence(&callers)
            .map_err(|_| Fault::invalid("init.headers has a name or a value that cannot be sent."))?;
        own.retain(|(name, _)| callers.has(name) != Ok(true));
        headers = Record::from_entries(&callers);
    }
    Ok(own.into_iter().fold(headers, |headers, (name, value)| headers.with(&name, value)))
}

fn is_header_name(name: &str) -> bool {
    name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"!#$%&'*+-.^_`|~".contains(&byte))
}

pub(super) fn is_header_value(value: &str) -> bool {
    value.chars().all(|character| matches!(character, '\t' | ' '..='~' | '\u{80}'..='\u{ff}'))
}
