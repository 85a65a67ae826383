//! One attempt at a request: the token, the caller's `fetch` under a time limit, and the one repeat after a 401.

use gloo_net::http::Method;
use wasm_bindgen::JsValue;

use super::headers;
use super::reply::Reply;
use super::token::{Secrets, Token};
use super::watch::Watch;
use crate::fault::Fault;
use crate::js::{Loose, Record};
use crate::state::Connection;

/// From before `getToken` until the reply's headers arrive.
pub(super) const TIMEOUT_MS: f64 = 30_000.0;

pub(crate) struct Request {
    pub(crate) connection: Connection,
    pub(crate) method: Method,
    /// The URL without `backendUrl`.
    pub(crate) endpoint: String,
    /// JSON text, or `undefined`.
    pub(crate) body: JsValue,
    pub(crate) labelled_json: bool,
    pub(crate) repeats_after_401: bool,
    pub(crate) signal: JsValue,
    /// A `RequestInit` of the caller's to build on, or `undefined`.
    pub(crate) init: JsValue,
}

/// Why there is no reply, or no body.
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

impl Request {
    pub(crate) fn new(connection: Connection, method: Method, endpoint: String) -> Self {
        Self {
            connection,
            method,
            endpoint,
            body: JsValue::UNDEFINED,
            labelled_json: false,
            repeats_after_401: true,
            signal: JsValue::UNDEFINED,
            init: JsValue::UNDEFINED,
        }
    }

    fn url(&self) -> String {
        self.connection.base_url() + &self.endpoint
    }

    pub(crate) async fn attempt(&self) -> Result<Reply, Failure> {
        let watch = Watch::start(Some(TIMEOUT_MS), &self.signal)?;
        let mut secrets = Secrets::default();
        let response = self.exchange(&watch, &mut secrets).await.map_err(|failure| failure.sealed(&secrets))?;
        watch.stop_clock();
        Ok(Reply::new(response, watch, secrets))
    }

    async fn exchange(&self, watch: &Watch, secrets: &mut Secrets) -> Result<JsValue, Failure> {
        let refreshes = self.connection.refreshes();
        let token = Token::get(&self.connection, watch).await?;
        secrets.add(&token);
        let response = self.fetch(&token, watch).await?;
        if response.at("status") != 401 || !self.repeats_after_401 {
            return Ok(response);
        }
        let Some(fresh) = token.replacement(&self.connection, &refreshes, watch).await? else { return Ok(response) };
        Reply::discard(&response);
        secrets.add(&fresh);
        self.fetch(&fresh, watch).await
    }

    async fn fetch(&self, token: &Token, watch: &Watch) -> Result<JsValue, Failure> {
        let (url, settings) = (self.url(), self.connection.settings());
        let headers = headers::build(&settings, token, self.labelled_json, self.init.at("headers"));
        let is_path_only = url.starts_with('/') && !url.starts_with("//");
        let credentials = if is_path_only { "same-origin" } else { "omit" };
        let init = Record::copy_of(&self.init)
            .with("method", self.init.at("method").present().unwrap_or_else(|| self.method.as_str().into()))
            .with("credentials", self.init.at("credentials").present().unwrap_or_else(|| credentials.into()))
            .with("headers", headers.map_err(Failure::Invalid)?)
            .with("body", &self.body)
            .with("signal", watch.signal());
        let response = watch.wait(self.connection.fetch(&url, &init.into()).map_err(Failure::Broken)?).await?;
        if response.at("status").as_f64().is_none() {
            return Err(Failure::Invalid(Fault::invalid("The fetch option must resolve with a Response.")));
        }
        Ok(response)
    }

    /// The error of a call that failed in this way.
    pub(crate) fn fault(&self, failure: Failure) -> Fault {
        match failure {
            Failure::Invalid(fault) => fault,
            Failure::NoToken(why) => Fault::new("AuthError", why),
            Failure::Timeout(_) => Fault::api(&format!("No reply from {} within 30 seconds.", self.endpoint))
                .with("code", "TIMEOUT")
                .with("url", self.url())
                .with("endpoint", &self.endpoint)
                .with("timeout", TIMEOUT_MS),
            Failure::Aborted(_) => aborted(),
            Failure::TokenGetter(thrown) | Failure::Broken(thrown) => like(&Secrets::default().describe(&thrown)),
            Failure::Network { description, .. } => like(&description),
        }
    }
}

impl Failure {
    pub(super) fn sealed(self, secrets: &Secrets) -> Self {
        let Self::Broken(thrown) = self else { return self };
        let description = secrets.describe(&thrown);
        Self::Network { thrown: (!secrets.quoted_by(&thrown)).then_some(thrown), description }
    }
}

pub(crate) fn aborted() -> Fault {
    Fault::api("The request was aborted.").with("name", "AbortError").with("code", "ABORTED")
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
