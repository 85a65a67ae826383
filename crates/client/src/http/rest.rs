//! A REST call: its attempts, and whether `onError` hears of its failure.

use gloo_net::http::Method;
use wasm_bindgen::JsValue;

use super::attempt::{Failure, Request};
use super::reply::{Refusal, Reply};
use super::watch::pause;
use crate::fault::Outcome;
use crate::js::{Loose, Record, promise, stringify};
use crate::state::Connection;

/// Before the second attempt and the third, which is the last.
const PAUSES_MS: [f64; 2] = [250.0, 500.0];

/// Refusals that pass with time, or that the caller is expected to handle in place.
const UNREPORTED: [(u16, &str); 5] = [
    (409, "model_not_servable"),
    (409, "provision_in_flight"),
    (501, "feature_not_supported"),
    (503, "git_mirror_unavailable"),
    (503, "request_deadline"),
];

pub(crate) struct Call {
    request: Request,
    reports: bool,
}

pub(crate) enum Miss {
    Refused(Refusal),
    Failed(Failure),
}

impl Call {
    /// `options` is the caller's `{ signal, showErrors }`.
    pub(crate) fn get(connection: Connection, endpoint: String, options: &JsValue) -> Self {
        let request = Request::new(connection, Method::GET, endpoint);
        Self {
            request: Request { labelled_json: true, signal: options.at("signal"), ..request },
            reports: options.at("showErrors") != JsValue::FALSE,
        }
    }

    pub(crate) fn write(
        connection: Connection,
        method: Method,
        endpoint: String,
        body: &JsValue,
        options: &JsValue,
    ) -> Outcome<Self> {
        let mut call = Self::get(connection, endpoint, options);
        call.request.method = method;
        call.request.body = if body.is_null_or_undefined() { "{}".into() } else { stringify(body)? };
        Ok(call)
    }

    /// Keeps a failure from `onError`.
    pub(crate) fn quiet(self) -> Self {
        Self { reports: false, ..self }
    }

    /// A promise of the body. An export that needs no more returns this: each `async` one adds to the module's size.
    pub(crate) fn promise(self) -> Outcome {
        Ok(promise(self.body()))
    }

    pub(crate) async fn body(self) -> Outcome {
        Ok(self.reply().await?.0)
    }

    /// The body, and the reply for its headers.
    pub(crate) async fn reply(self) -> Outcome<(JsValue, Reply)> {
        self.run().await.map_err(|miss| {
            let reported = self.reports && miss.is_reported();
            let fault = match miss {
                Miss::Refused(refusal) => refusal.fault(),
                Miss::Failed(failure) => self.request.fault(failure),
            };
            if reported {
                let Request { connection, method, endpoint, .. } = &self.request;
                let context = Record::new().with("method", method.as_str()).with("endpoint", endpoint);
                // An observer that throws must not change the outcome.
                let _ = connection.report(fault.fields(), &context.into());
            }
            fault
        })
    }

    /// The outcome, for a call with error rules of its own.
    pub(crate) async fn run(&self) -> Result<(JsValue, Reply), Miss> {
        let reply = self.last_attempt().await.map_err(Miss::Failed)?;
        if !reply.ok() {
            return Err(reply.refusal().await.map_or_else(Miss::Failed, Miss::Refused));
        }
        Ok((reply.value().await.map_err(Miss::Failed)?, reply))
    }

    async fn last_attempt(&self) -> Result<Reply, Failure> {
        // A write may have arrived although its reply did not, so only reads are tried again.
        let mut pauses = PAUSES_MS.into_iter().filter(|_| self.request.method == Method::GET);
        loop {
            let outcome = self.request.attempt().await;
            let may_pass = match &outcome {
                Ok(reply) => matches!(reply.status, 502..=504),
                Err(failure) => matches!(failure, Failure::Network { .. } | Failure::Timeout(_)),
            };
            let Some(ms) = pauses.next().filter(|_| may_pass) else { return outcome };
            if let Ok(reply) = outcome {
                reply.ignore();
            }
            pause(ms, &self.request.signal).await;
        }
    }
}

impl Miss {
    fn is_reported(&self) -> bool {
        match self {
            Self::Refused(refusal) => {
                !UNREPORTED.iter().any(|(status, code)| refusal.status == *status && refusal.code == *code)
            }
            Self::Failed(failure) => matches!(failure, Failure::Network { .. } | Failure::TokenGetter(_)),
        }
    }
}
