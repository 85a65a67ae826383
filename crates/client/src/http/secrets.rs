//! Keeps tokens out of errors.

use js_sys::JsString;
use wasm_bindgen::JsValue;

use crate::js::{Loose, Record};

/// Anything shorter is a placeholder, and hiding it would garble ordinary words.
const SHORTEST_SECRET: usize = 8;

/// The tokens that an attempt has sent, which a host or a `fetch` may quote back.
#[derive(Clone, Default)]
pub(crate) struct Secrets(Vec<String>);

impl Secrets {
    pub(crate) fn add(&mut self, token: &str) {
        if token.len() >= SHORTEST_SECRET {
            self.0.push(token.to_owned());
        }
    }

    pub(crate) fn hide(&self, text: &str) -> String {
        let hide = |text: JsString, token: &String| text.replace_all(token, "[token]");
        self.0.iter().fold(text.into(), hide).into()
    }

    /// The name, message and code of what was thrown and of its cause. Its other properties may hold the request.
    pub(crate) fn describe(&self, thrown: &JsValue) -> JsValue {
        let describe = |error: &JsValue| {
            let message = error.text_at("message").unwrap_or_else(|| error.show());
            Record::new()
                .with("name", error.text_at("name").map(|name| self.hide(&name)))
                .with("message", self.hide(&message))
                .with("code", error.text_at("code").map(|code| self.hide(&code)))
        };
        describe(thrown).with("cause", thrown.at("cause").present().as_ref().map(describe)).into()
    }

    /// Whether what was thrown, or its cause, quotes a token.
    pub(crate) fn quoted_by(&self, thrown: &JsValue) -> bool {
        [thrown.show(), thrown.at("cause").show()].iter().any(|text| self.hide(text) != *text)
    }
}
