//! Why a call failed, as a plain object that names an error class. TypeScript makes the instance.

use wasm_bindgen::prelude::*;

use crate::js::{Loose, Record, put};

pub(crate) type Outcome<T = JsValue> = Result<T, Fault>;

/// `{ class, message, ...properties }`. It lives in JavaScript so that it can pass through a shared promise.
pub struct Fault(JsValue);

impl Fault {
    pub(crate) fn new(class: &str, message: &str) -> Self {
        Self(Record::new().with("class", class).with("message", message).into())
    }

    pub(crate) fn api(message: &str) -> Self {
        Self::new("ApiError", message)
    }

    /// The caller's mistake, found before anything was sent.
    pub(crate) fn invalid(message: &str) -> Self {
        Self::new("RemitError", message).with("code", "invalid-argument")
    }

    /// A successful reply that lacks what the call has to read from it.
    pub(crate) fn unexpected(wanted: &str) -> Self {
        Self::api(&format!("The reply is not {wanted}. Check that backendUrl is a Kortix API, ending in /v1."))
            .with("code", "UNEXPECTED_REPLY")
    }

    /// Rejects the call with `thrown` itself.
    pub(crate) fn rethrow(thrown: JsValue) -> Self {
        Self::new("thrown", "").with("thrown", thrown)
    }

    /// The fault that a promise of this module's own was rejected with.
    pub(crate) fn from_rejection(rejection: JsValue) -> Self {
        Self(rejection)
    }

    pub(crate) fn with(self, key: &str, value: impl Into<JsValue>) -> Self {
        put(&self.0, key, &value.into());
        self
    }

    pub(crate) fn fields(&self) -> &JsValue {
        &self.0
    }

    pub(crate) fn status(&self) -> Option<u16> {
        self.0.at("status").as_f64().map(|status| status as u16)
    }

    /// Whether the caller brought it about, by a wrong argument or an abort.
    pub(crate) fn is_callers(&self) -> bool {
        self.0.at("class") == "RemitError" || (self.status().is_none() && self.0.at("code") == "ABORTED")
    }
}

impl From<Fault> for JsValue {
    fn from(fault: Fault) -> Self {
        fault.0
    }
}
