//! Starting a session's sandbox, and remembering where it runs.

use gloo_net::http::Method;
use js_sys::Date;
use wasm_bindgen::prelude::*;

use crate::fault::{Fault, Outcome};
use crate::http::failure::Failure;
use crate::http::reply::LONGEST_PAUSE_MS;
use crate::http::rest::{Call, Miss};
use crate::http::watch::{pause, shared_result};
use crate::js::{Loose, Record};
use crate::options::Options;
use crate::state::SessionRef;
use crate::task::share;
use crate::url::{Query, segment};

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

/// The host's answer, or `null` when asking again may help. A number in place of the options is `waitMs`.
#[wasm_bindgen]
pub async fn start(session: &SessionRef, options: JsValue) -> Outcome {
    let options = if options.as_f64().is_some() { Record::new().with("waitMs", options).into() } else { options };
    Ok(ask(session, &options).await?.0)
}

/// The answer, and how long the host asks to be left alone.
async fn ask(session: &SessionRef, options: &JsValue) -> Outcome<(JsValue, Option<f64>)> {
    let options = Options::take(options, &["waitMs", "keepStopped", "intentAgeMs"])?;
    let whole_ms = |name: &str| options.at(name).as_f64().map(f64::floor);
    let endpoint = Query::new()
        .with("wait_ms", whole_ms("waitMs").filter(|ms| *ms > 0.0).into())
        .with_switch("keep_stopped", &options.at("keepStopped"))
        .with("intent_age_ms", whole_ms("intentAgeMs").into())
        .after(&session.path("/start")?);
    let call = Call::write(session.connection(), Method::POST, endpoint, &JsValue::NULL, &options)?.quiet();
    // A session that was created a moment ago may not be visible yet.
    let is_new = || session.connection().unprompted().has(&session.session_id());
    match call.success().await {
        Ok(reply) => {
            let started = call.value(reply).await.unwrap_or(JsValue::NULL);
            if let Some(runtime) = Runtime::of(&started) {
                runtime.remember(session)?;
            }
            Ok((started, None))
        }
        Err(Miss::Refused(refusal)) => {
            let may_pass = matches!(refusal.status, ..400 | 408 | 429 | 500..) || (refusal.status == 404 && is_new());
            if may_pass {
                return Ok((JsValue::NULL, refusal.retry_after_ms));
            }
            Err(Fault::new("SessionStartError", &refusal.message)
                .with("status", refusal.status)
                .with("code", refusal.code))
        }
        Err(miss @ Miss::Failed(Failure::Invalid(_) | Failure::Aborted(_))) => Err(call.fault(miss)),
        Err(Miss::Failed(_)) => Ok((JsValue::NULL, None)),
    }
}

#[wasm_bindgen(js_name = ensureReady)]
pub async fn ensure_ready(session: &SessionRef, options: &JsValue) -> Outcome {
    let Runtime { path, conversation_id, sandbox_id } =
        ready(session, &Options::take(options, &["readyTimeoutMs"])?).await?;
    Ok(Record::new()
        .with("runtimeSessionId", &conversation_id)
        .with("opencodeSessionId", conversation_id)
        .with("runtimeUrl", session.connection().base_url() + &path)
        .with("sandboxId", sandbox_id)
        .into())
}

/// The session's runtime, started if it is not remembered. Concurrent calls share one loop.
pub(super) async fn ready(session: &SessionRef, options: &Options) -> Outcome<Runtime> {
    if let Some(runtime) = Runtime::remembered(session)? {
        return Ok(runtime);
    }
    let limit_ms = options.at("readyTimeoutMs").as_f64().filter(|ms| !ms.is_nan()).unwrap_or(READY_TIMEOUT_MS);
    let (key, polling) = (session.path("/start")?, poll(session.clone(), limit_ms));
    let last = shared_result(|| share(session.connection().running(), &key, polling), &options.signal()).await?;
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
        let (started, asked_ms) =
            ask(&session, &Record::new().with("waitMs", left_ms.min(LONGEST_WAIT_MS)).into()).await?;
        let is_starting = matches!(started.text_at("stage").as_deref(), Some("provisioning" | "starting"));
        let may_change = started.is_null() || (is_starting && started.at("retriable") == JsValue::TRUE);
        left_ms = deadline - Date::now();
        if !may_change || left_ms <= 0.0 {
            return Ok(started);
        }
        let pause_ms = asked_ms.map_or(POLL_MS, |asked_ms| asked_ms.clamp(POLL_MS, LONGEST_PAUSE_MS));
        pause(left_ms.min(pause_ms), &JsValue::UNDEFINED).await;
        left_ms = deadline - Date::now();
    }
}
