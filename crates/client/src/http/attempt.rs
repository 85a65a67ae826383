//! One attempt at a request: the token, the caller's `fetch` under a time limit, and the one repeat after a 401.

use gloo_net::http::{Method, RequestBuilder};
use wasm_bindgen::JsValue;
use web_sys::RequestCredentials;

use super::failure::Failure;
use super::headers;
use super::reply::Reply;
use super::secrets::Secrets;
use super::token::{Holder, Token};
use super::watch::{TIMEOUT_MS, Watch};
use crate::fault::{Fault, Outcome};
use crate::js::{Loose, Record};
use crate::state::Connection;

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

impl Request {
    pub(crate) fn get(connection: Connection, endpoint: String, signal: JsValue) -> Self {
        Self {
            connection,
            method: Method::GET,
            endpoint,
            body: JsValue::UNDEFINED,
            labelled_json: false,
            repeats_after_401: true,
            signal,
            init: JsValue::UNDEFINED,
        }
    }

    /// Turns it into a write of `body` as JSON. No body is sent as `{}`.
    pub(crate) fn writing(self, method: Method, body: &JsValue) -> Outcome<Self> {
        let refuse =
            |cause: JsValue| Fault::invalid(&format!("The request cannot be written as JSON: {}", cause.show()));
        let body =
            if body.is_null_or_undefined() { "{}".into() } else { js_sys::JSON::stringify(body).map_err(refuse)? };
        Ok(Self { method, body: body.into(), labelled_json: true, ..self })
    }

    fn url(&self) -> String {
        self.connection.base_url() + &self.endpoint
    }

    pub(crate) async fn attempt(&self) -> Result<Reply, Failure> {
        let watch = Watch::start(Some(TIMEOUT_MS), &self.signal)?;
        let mut secrets = Secrets::default();
        self.exchange(&watch, &mut secrets).await.map_err(|failure| failure.sealed(&secrets))
    }

    async fn exchange(&self, watch: &Watch, secrets: &mut Secrets) -> Result<Reply, Failure> {
        let refreshes = self.connection.refreshes();
        let sender = self.connection.signed_in();
        let token = Token::get(&self.connection, watch).await?;
        let reply = self.send(&token, watch, secrets).await?;
        if reply.status() != 401 || !self.repeats_after_401 {
            return Ok(reply);
        }
        let Some(fresh) = token.replacement(&self.connection, &refreshes, watch).await? else { return Ok(reply) };
        let (before, after) = (watch.wait(sender).await?, watch.wait(self.connection.signed_in()).await?);
        let may_repeat = match token.shares_holder(&fresh) {
            _ if before != after => false,
            Holder::Same => true,
            Holder::Other => false,
            // What one person wrote must not be sent in another's name.
            Holder::Unknown => self.method == Method::GET || before.is_string(),
        };
        if may_repeat { self.send(&fresh, watch, secrets).await } else { Ok(reply) }
    }

    async fn send(&self, token: &Token, watch: &Watch, secrets: &mut Secrets) -> Result<Reply, Failure> {
        secrets.add(token.value());
        let url = self.url();
        let request = self.build(&url, token).map_err(Failure::Invalid)?;
        let init = Record::copy_of(&self.init).with("signal", watch.signal());
        // Not gloo-net's `send`, which cannot take the caller's `fetch`, and panics on `abort("text")`.
        let response = watch.wait(self.connection.fetch(&url, &request.into(), &init.into())).await?;
        Reply::read(response, watch, secrets.clone()).await
    }

    fn build(&self, url: &str, token: &Token) -> Outcome<gloo_net::http::Request> {
        let (settings, callers) = (self.connection.settings(), self.init.at("headers"));
        let is_path_only = url.starts_with('/') && !url.starts_with("//");
        // Outside a page, a path needs an origin to be a URL. `fetch` is given the path alone, and knows the real one.
        let origin = if is_path_only { "http://localhost" } else { "" };
        RequestBuilder::new(&format!("{origin}{url}"))
            .method(self.method.clone())
            .credentials(if is_path_only { RequestCredentials::SameOrigin } else { RequestCredentials::Omit })
            .headers(headers::build(&settings, token.value(), self.labelled_json, callers)?)
            .body(&self.body)
            .map_err(|_| {
                Fault::invalid("backendUrl must be the URL of a Kortix API, such as https://api.kortix.com/v1.")
            })
    }

    /// The error of a call that failed in this way.
    pub(crate) fn fault(&self, failure: Failure) -> Fault {
        if !matches!(failure, Failure::Timeout(_)) {
            return failure.fault();
        }
        (failure.fault())
            .with("message", format!("No whole reply from {} within 30 seconds.", self.endpoint))
            .with("url", self.url())
            .with("endpoint", &self.endpoint)
            .with("timeout", TIMEOUT_MS)
    }
}
