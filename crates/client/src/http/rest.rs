//! A REST call: its attempts, and whether `onError` hears of its failure.

use gloo_net::http::Method;
use wasm_bindgen::JsValue;

use super::attempt::Request;
use super::failure::Failure;
use super::reply::{LONGEST_PAUSE_MS, Refusal, Reply};
use super::watch::pause;
use crate::fault::{Fault, Outcome};
use crate::js::Record;
use crate::options::Options;
use crate::state::Connection;
use crate::task::promise;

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

/// Refusals that the person can cure by signing in another way.
const REMEDIES: [&str; 2] = ["account_mfa_required", "sso_required"];

pub(crate) struct Call {
    request: Request,
    reports: bool,
}

pub(crate) enum Miss {
    Refused(Refusal),
    Failed(Failure),
}

impl Call {
    pub(crate) fn get(connection: Connection, endpoint: String, options: &Options) -> Self {
        Self {
            request: Request { labelled_json: true, ..Request::get(connection, endpoint, options.signal()) },
            reports: options.at("showErrors") != JsValue::FALSE,
        }
    }

    pub(crate) fn write(
        connection: Connection,
        method: Method,
        endpoint: String,
        body: &JsValue,
        options: &Options,
    ) -> Outcome<Self> {
        let call = Self::get(connection, endpoint, options);
        Ok(Self { request: call.request.writing(method, body)?, ..call })
    }

    /// Keeps a failure from `onError`.
    pub(crate) fn quiet(self) -> Self {
        Self { reports: false, ..self }
    }

    /// A promise of the body. An export that needs no more returns this: each `async` one adds to the module's size.
    pub(crate) fn promise(self) -> Outcome {
        Ok(promise(self.body()))
    }

    /// The same, for a reply that must be JSON: a gateway's page with status 200 must not pass for a change saved.
    pub(crate) fn promise_of_json(self) -> Outcome {
        Ok(promise(async move {
            let reply = self.success().await.map_err(|miss| self.fault(miss))?;
            if !reply.is_type("application/json") {
                return Err(Fault::unexpected("JSON"));
            }
            self.value(reply).await
        }))
    }

    pub(crate) async fn body(self) -> Outcome {
        self.value(self.success().await.map_err(|miss| self.fault(miss))?).await
    }

    pub(crate) async fn value(&self, reply: Reply) -> Outcome {
        reply.value().await.map_err(|failure| self.fault(Miss::Failed(failure)))
    }

    /// The reply, for a call that reads its headers or has error rules of its own.
    pub(crate) async fn success(&self) -> Result<Reply, Miss> {
        let reply = self.last_attempt().await.map_err(Miss::Failed)?;
        if reply.ok() {
            return Ok(reply);
        }
        let refusal = reply.refusal().await;
        if refusal.status == 403 && REMEDIES.iter().any(|code| refusal.code == *code) {
            let _ = self.request.connection.access_remedy(&refusal.code);
        }
        Err(Miss::Refused(refusal))
    }

    /// The error to reject with. `onError` hears of it now, if it is to.
    pub(crate) fn fault(&self, miss: Miss) -> Fault {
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
    }

    async fn last_attempt(&self) -> Result<Reply, Failure> {
        // A write may have arrived although its reply did not, so only reads are tried again.
        let mut pauses = PAUSES_MS.into_iter().filter(|_| self.request.method == Method::GET);
        loop {
            let outcome = self.request.attempt().await;
            let Some(ms) = pauses.next().and_then(|usual| pause_after(&outcome, usual)) else { return outcome };
            pause(ms, &self.request.signal).await;
        }
    }
}

/// How long to wait before another attempt, if one may fare better.
fn pause_after(outcome: &Result<Reply, Failure>, usual_ms: f64) -> Option<f64> {
    let asked_ms = match outcome {
        Ok(reply) if reply.status() == 429 => reply.retry_after_ms()?,
        Ok(reply) if matches!(reply.status(), 502..=504) => reply.retry_after_ms().unwrap_or_default(),
        Err(Failure::Network { .. } | Failure::Timeout(_)) => 0.0,
        _ => return None,
    };
    (asked_ms <= LONGEST_PAUSE_MS).then(|| asked_ms.max(usual_ms))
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
