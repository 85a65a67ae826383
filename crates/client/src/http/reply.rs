//! Reads a reply: its body when it is a success, and the error that it stands for when it is not.

use wasm_bindgen::JsValue;

use super::attempt::Failure;
use super::token::Secrets;
use super::watch::Watch;
use crate::fault::Fault;
use crate::js::{self, Loose, Record};

/// A reply whose headers have arrived. Reading its body is not timed, but the caller can still abort it.
pub(crate) struct Reply {
    pub(crate) status: u16,
    /// Whatever the caller's `fetch` gave, which need not be this realm's `Response`.
    response: JsValue,
    watch: Watch,
    secrets: Secrets,
}

impl Reply {
    pub(super) fn new(response: JsValue, watch: Watch, secrets: Secrets) -> Self {
        Self { status: response.at("status").as_f64().unwrap_or_default() as u16, response, watch, secrets }
    }

    /// Frees the connection of a response that will not be read.
    pub(super) fn discard(response: &JsValue) {
        if let Ok(cancelled) = response.at("body").invoke("cancel", &[]) {
            // Not awaited, since a stream may take for ever to cancel; but a rejection must not go unhandled.
            let _ = js_sys::Promise::all_settled(&js::array([cancelled]));
        }
    }

    pub(crate) fn ignore(self) {
        Self::discard(&self.response);
    }

    pub(crate) fn ok(&self) -> bool {
        (200..300).contains(&self.status)
    }

    pub(crate) fn header(&self, name: &str) -> Option<String> {
        self.response.at("headers").invoke("get", &[&name.into()]).ok()?.as_string()
    }

    pub(crate) fn is_type(&self, media_type: &str) -> bool {
        self.header("Content-Type").is_some_and(|label| label.to_ascii_lowercase().contains(media_type))
    }

    async fn read(&self, method: &str) -> Result<JsValue, Failure> {
        let body = match self.response.invoke(method, &[]) {
            Ok(reading) => self.watch.wait(reading).await,
            Err(thrown) => Err(Failure::Broken(thrown)),
        };
        body.map_err(|failure| failure.sealed(&self.secrets))
    }

    pub(crate) async fn text(&self) -> Result<JsValue, Failure> {
        self.read("text").await
    }

    /// The body as its label says: JSON, a string or a `Blob`.
    pub(crate) async fn value(&self) -> Result<JsValue, Failure> {
        if !self.is_type("application/json") {
            return self.read(if self.is_type("text/") { "text" } else { "blob" }).await;
        }
        let text = self.text().await?;
        js::parse(&text).map_err(|thrown| {
            // A syntax error quotes a scrap of the text, which could be a scrap of the token.
            let thrown = js::parse(&self.secrets.hide(text)).err().unwrap_or(thrown);
            Failure::Broken(thrown).sealed(&self.secrets)
        })
    }

    /// What a failing reply says. A body that cannot be read or is not JSON counts as `null`.
    pub(crate) async fn refusal(&self) -> Result<Refusal, Failure> {
        let body = match self.text().await {
            Ok(text) => js::parse_or_null(&self.secrets.hide(text)),
            Err(aborted @ Failure::Aborted(_)) => return Err(aborted),
            Err(_) => JsValue::NULL,
        };
        let detail = body.at("detail");
        let message = (body.text_at("message").or_else(|| body.filled_at("error")))
            .or_else(|| detail.as_string().or_else(|| detail.text_at("message")))
            .or_else(|| body.text_at("reason"))
            .unwrap_or_else(|| {
                let status_text = self.secrets.hide(self.response.at("statusText")).as_string();
                format!("HTTP {}: {}", self.status, status_text.unwrap_or_default())
            });
        let code =
            [body.at("code"), body.at("error_code"), detail.at("error_code")].into_iter().find(JsValue::is_truthy);
        let code = code.unwrap_or_else(|| self.status.to_string().into());
        Ok(Refusal { status: self.status, message, code, body, response: self.response.clone() })
    }
}

/// A reply whose status is outside 200 to 299.
pub(crate) struct Refusal {
    pub(crate) status: u16,
    pub(crate) message: String,
    pub(crate) code: JsValue,
    body: JsValue,
    response: JsValue,
}

impl Refusal {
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
