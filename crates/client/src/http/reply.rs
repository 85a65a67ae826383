//! Reads a reply: its body when it is a success, and the error that it stands for when it is not.

use gloo_net::http::Response;
use js_sys::{Date, JSON};
use wasm_bindgen::{JsCast, JsValue};

use super::failure::Failure;
use super::secrets::Secrets;
use super::watch::Watch;
use crate::fault::Fault;
use crate::js::{Loose, Record, parse_or_null, settle};

/// A host that asks for a longer pause is not asked again: its refusal goes to the caller at once.
pub(crate) const LONGEST_PAUSE_MS: f64 = 10_000.0;

/// A reply that has arrived whole.
pub(crate) struct Reply {
    response: Response,
    /// Whatever the caller's `fetch` gave, which need not be this realm's `Response`.
    given: JsValue,
    secrets: Secrets,
}

impl Reply {
    /// Waits for the last byte and puts the reply in memory. gloo-net panics if a stream fails with what is not an
    /// `Error`, as it does on `abort("text")`, so it is given one that cannot fail.
    pub(super) async fn read(given: JsValue, watch: &Watch, secrets: Secrets) -> Result<Self, Failure> {
        let Ok(reading) = given.invoke("arrayBuffer", &[]) else {
            return Err(Failure::Invalid(Fault::invalid("The fetch option must resolve with a Response.")));
        };
        let bytes = match watch.wait(reading).await {
            // A refusal says enough without its body.
            Err(Failure::Broken(_)) if given.at("ok") == JsValue::FALSE => JsValue::NULL,
            outcome => outcome?,
        };
        let body = bytes.at("byteLength").is_truthy().then(|| bytes.unchecked_ref());
        let response = web_sys::Response::new_with_opt_buffer_source_and_init(body, given.unchecked_ref());
        Ok(Self { response: response.map_err(Failure::Broken)?.into(), given, secrets })
    }

    pub(crate) fn status(&self) -> u16 {
        self.response.status()
    }

    pub(crate) fn ok(&self) -> bool {
        self.response.ok()
    }

    pub(crate) fn header(&self, name: &str) -> Option<String> {
        self.response.headers().get(name)
    }

    pub(crate) fn is_type(&self, media_type: &str) -> bool {
        self.header("Content-Type").is_some_and(|label| label.to_ascii_lowercase().contains(media_type))
    }

    /// How long the host asks to be left alone. `Retry-After` has seconds, or a date.
    pub(crate) fn retry_after_ms(&self) -> Option<f64> {
        let value = self.header("Retry-After")?;
        let ms = if value.starts_with(|first: char| first.is_ascii_digit()) {
            js_sys::parse_float(&value) * 1000.0
        } else {
            Date::parse(&value) - Date::now()
        };
        (!ms.is_nan()).then_some(ms)
    }

    pub(crate) async fn text(&self) -> String {
        self.response.text().await.unwrap_or_default()
    }

    /// The body as its label says: JSON, a string or a `Blob`.
    pub(crate) async fn value(self) -> Result<JsValue, Failure> {
        if self.is_type("application/json") {
            let text = self.text().await;
            return JSON::parse(&text).map_err(|thrown| {
                // A syntax error quotes a scrap of the text, which could be a scrap of the token.
                let thrown = JSON::parse(&self.secrets.hide(&text)).err().unwrap_or(thrown);
                Failure::Broken(thrown).sealed(&self.secrets)
            });
        }
        if self.is_type("text/") {
            return Ok(self.text().await.into());
        }
        let reading = web_sys::Response::from(self.response).blob().map_err(Failure::Broken)?;
        settle(reading.into()).await.map_err(Failure::Broken)
    }

    /// What a failing reply says. A body that is not JSON counts as `null`.
    pub(crate) async fn refusal(self) -> Refusal {
        let (status, body) = (self.status(), parse_or_null(&self.secrets.hide(&self.text().await)));
        let detail = body.at("detail");
        let message = (body.text_at("message").or_else(|| body.filled_at("error")))
            .or_else(|| detail.as_string().or_else(|| detail.text_at("message")))
            .or_else(|| body.text_at("reason"))
            .unwrap_or_else(|| format!("HTTP {status}: {}", self.secrets.hide(&self.response.status_text())));
        let code =
            [body.at("code"), body.at("error_code"), detail.at("error_code")].into_iter().find(JsValue::is_truthy);
        let code = code.unwrap_or_else(|| status.to_string().into());
        Refusal { status, message, code, retry_after_ms: self.retry_after_ms(), body, response: self.given }
    }
}

/// A reply whose status is outside 200 to 299.
pub(crate) struct Refusal {
    pub(crate) status: u16,
    pub(crate) message: String,
    pub(crate) code: JsValue,
    pub(crate) retry_after_ms: Option<f64>,
    body: JsValue,
    response: JsValue,
}

impl Refusal {
    /// Whether the host has no such route. Kortix keeps this exact body for that, and its own SDK relies on it.
    pub(crate) fn is_unknown_route(&self) -> bool {
        self.status == 404 && self.body.at("message") == "Not found" && self.body.at("code").is_undefined()
    }

    /// The error of a REST call.
    pub(crate) fn fault(&self) -> Fault {
        match self.status {
            402 => {
                let fields = if self.body.is_object() { Record::copy_of(&self.body) } else { Record::new() };
                Fault::new("BillingError", &self.message).with("detail", fields.with("message", &self.message))
            }
            431 => Fault::new("RequestTooLargeError", "The request's headers are too large."),
            _ => self.uncoded_fault().with("code", &self.code),
        }
    }

    /// The error of a request to a sandbox.
    pub(crate) fn uncoded_fault(&self) -> Fault {
        Fault::api(&self.message)
            .with("status", self.status)
            .with("data", &self.body)
            .with("details", self.body.clone().present())
            .with("detail", self.body.at("detail"))
            .with("response", &self.response)
    }
}
