//! The ways in which a request gets no usable reply.

use wasm_bindgen::JsValue;

use super::secrets::Secrets;
use crate::fault::Fault;
use crate::js::Loose;

pub(crate) enum Failure {
    Invalid(Fault),
    NoToken(&'static str),
    /// `getToken` threw this.
    TokenGetter(JsValue),
    Timeout(JsValue),
    /// The caller aborted, for this reason.
    Aborted(JsValue),
    /// `fetch`, or reading the body, threw this. It may quote the token, until [`Failure::sealed`] has seen it.
    Broken(JsValue),
    /// What was thrown, unless it quotes the token, and a description of it that does not.
    Network {
        thrown: Option<JsValue>,
        description: JsValue,
    },
}

impl Failure {
    pub(super) fn sealed(self, secrets: &Secrets) -> Self {
        let Self::Broken(thrown) = self else { return self };
        let description = secrets.describe(&thrown);
        Self::Network { thrown: (!secrets.quoted_by(&thrown)).then_some(thrown), description }
    }

    /// The error of a call that failed in this way. That of a timeout does not yet say where.
    pub(super) fn fault(self) -> Fault {
        match self {
            Self::Invalid(fault) => fault,
            Self::NoToken(why) => Fault::new("AuthError", why),
            Self::Timeout(_) => Fault::api("The request timed out.").with("code", "TIMEOUT"),
            Self::Aborted(_) => {
                Fault::api("The request was aborted.").with("name", "AbortError").with("code", "ABORTED")
            }
            Self::TokenGetter(thrown) | Self::Broken(thrown) => like(&Secrets::default().describe(&thrown)),
            Self::Network { description, .. } => like(&description),
        }
    }
}

/// An `ApiError` with the name and message of the error described.
fn like(description: &JsValue) -> Fault {
    let fault = Fault::api(&description.at("message").show())
        .with("name", description.filled_at("name").unwrap_or_else(|| "ApiError".to_owned()));
    match description.at("cause").present() {
        Some(cause) => fault.with("cause", cause),
        None => fault,
    }
}
