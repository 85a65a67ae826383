//! Starting a session's sandbox, and remembering where it runs.

use gloo_net::http::Method;
use js_sys::Date;
use wasm_bindgen::prelude::*;

use crate::fault::{Fault, Outcome};
use crate::http::attempt::Failure;
use crate::http::rest::{Call, Miss};
use crate::http::url::{Query, segment};
use crate::http::watch::{pause, shared_result};
use crate::js::{Loose, Record, share};
use crate::state::SessionRef;

const READY_TIMEOUT_MS: f64 = 180_000.0;
const LONGEST_WAIT_MS: f64 = 30_000.0;
const POLL_MS: f64 = 1000.0;

/// A sandbox that was seen ready.
pub(super) struct Runtime {
    /// The daemon's URL without `backendUrl`.
    pub(super) path: String,
    /// The harness's own id for the conversation.
    pub(super) conversation_id: JsValue,
    sandbox_id: JsValue,
}

impl Runtime {
    /// The runtime that a reply to `start` describes, if it is ready.
    fn of(started: &JsValue) -> Option<Self> {
        let sandbox_id = started.at("sandbox").at("external_id");
        let path = format!("/p/{}/8000", segment("sandbox id", &sandbox_id).ok()?);
        let conversation_id =
            started.filled_at("runtime_session_id").or_else(|| started.filled_at("opencode_session_id"))?;
        (started.at("stage") == "ready").then(|| Self { path, conversation_id: conversation_id.into(), sandbox_id })
    }

    pub(super) fn remembered(session: &SessionRef) -> Outcome<Option<Self>> {
        Ok(Self::of(&session.connection().runtimes().get(&session.path("")?.into())))
    }

    /// Keeps what [`Runtime::of`] reads, and not the reply itself, which the caller is free to change.
    fn remember(self, session: &SessionRef) -> Outcome<()> {
        let key = session.path("")?;
        let started = Record::new()
            .with("stage", "ready")
            .with("sandbox", Record::new().with("external_id", self.sandbox_id))
            .with("runtime_session_id", self.conversation_id);
        session.connection().runtimes().set(&key.as_str().into(), &started.into());
        let _ = session.connection().session_ready(&key);
        Ok(())
    }
}

/// The host's answer, or `null` when asking again may help.
#[wasm_bindgen]
pub async fn start(session: &SessionRef, wait_ms: JsValue) -> Outcome {
    let wait_ms = wait_ms.as_f64().filter(|ms| *ms > 0.0).map(f64::floor);
    let endpoint = Query::new().with("wait_ms", wait_ms.into()).after(&session.path("/start")?);
    let call = Call::write(session.connection(), Method::POST, endpoint, &JsValue::NULL, &JsValue::UNDEFINED)?;
    // A session that was created a moment ago may not be visible yet.
    let is_new = || session.connection().unprompted().has(&session.session_id());
    match call.run().await {
        Ok((started, _)) => {
            if let Some(runtime) = Runtime::of(&started) {
                runtime.remember(session)?;
            }
            Ok(started)
        }
        Err(Miss::Refused(refusal)) => match refusal.status {
            408 | 429 => Ok(JsValue::NULL),
            404 if is_new() => Ok(JsValue::NULL),
            400..500 => Err(Fault::new("SessionStartError", &refusal.message)
                .with("status", refusal.status)
                .with("code", refusal.code)),
            _ => Ok(JsValue::NULL),
        },
        Err(Miss::Failed(Failure::Invalid(fault))) => Err(fault),
        Err(Miss::Failed(_)) => Ok(JsValue::NULL),
    }
}

#[wasm_bindgen(js_name = ensureReady)]
pub async fn ensure_ready(session: &SessionRef, options: &JsValue) -> Outcome {
    let Runtime { path, conversation_id, sandbox_id } = ready(session, options).await?;
    Ok(Record::new()
        .with("runtimeSessionId", &conversation_id)
        .with("opencodeSessionId", conversation_id)
        .with("runtimeUrl", session.connection().base_url() + &path)
        .with("sandboxId", sandbox_id)
        .into())
}

/// The session's runtime, started if it is not remembered. Concurrent calls share one loop.
pub(super) async fn ready(session: &SessionRef, options: &JsValue) -> Outcome<Runtime> {
    if let Some(runtime) = Runtime::remembered(session)? {
        return Ok(runtime);
    }
    let limit_ms = options.at("readyTimeoutMs").as_f64().filter(|ms| !ms.is_nan()).unwrap_or(READY_TIMEOUT_MS);
    let (key, polling) = (session.path("/start")?, poll(session.clone(), limit_ms));
    let last = shared_result(|| share(session.connection().running(), &key, polling), &options.at("signal")).await?;
    Runtime::of(&last).ok_or_else(|| {
        let why = (last.at("failure").filled_at("message").or_else(|| last.filled_at("reason")))
            .or_else(|| last.filled_at("stage").map(|stage| format!("its stage is {stage}")))
            .unwrap_or_else(|| "the host did not answer, or there is no token".to_owned());
        Fault::api(&format!("The session's sandbox is not ready: {why}")).with("code", "RUNTIME_UNAVAILABLE")
    })
}

/// Calls `start` until it gives a final answer or time runs out, and gives the last answer.
async fn poll(session: SessionRef, limit_ms: f64) -> Outcome {
    let deadline = Date::now() + limit_ms;
    let mut left_ms = limit_ms;
    loop {
        let started = start(&session, left_ms.min(LONGEST_WAIT_MS).into()).await?;
        let is_starting = matches!(started.text_at("stage").as_deref(), Some("provisioning" | "starting"));
        let may_change = started.is_null() || (is_starting && started.at("retriable") == JsValue::TRUE);
        left_ms = deadline - Date::now();
        if !may_change || left_ms <= 0.0 {
            return Ok(started);
        }
        pause(left_ms.min(POLL_MS), &JsValue::UNDEFINED).await;
        left_ms = deadline - Date::now();
    }
}
