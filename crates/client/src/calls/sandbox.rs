//! Requests to the daemon in a session's sandbox, through the host's proxy. Each gets one attempt.

use gloo_net::http::Method;
use js_sys::Date;
use wasm_bindgen::prelude::*;

use super::runtime::{Runtime, ready};
use crate::fault::{Fault, Outcome};
use crate::http::attempt::Request;
use crate::http::failure::Failure;
use crate::http::reply::Reply;
use crate::http::watch::shared_result;
use crate::js::{Loose, Record, array, parse_or_null};
use crate::options::Options;
use crate::state::{Connection, SessionRef};
use crate::task::share;
use crate::url::{Query, component};

const MESSAGES_PER_REQUEST: f64 = 200.0;
const DAEMON_BELIEVED_MS: f64 = 300_000.0;

/// Reads the daemon's health, if the sandbox is remembered. It never wakes one.
#[wasm_bindgen]
pub async fn health(session: &SessionRef, init: JsValue) -> Outcome {
    let result = |status: u16, body: &str| -> JsValue {
        let result = Record::new().with("status", status).with("ok", (200..300).contains(&status));
        result.with("health", parse_or_null(body)).with("body", body).into()
    };
    let Some(runtime) = Runtime::remembered(session)? else { return Ok(result(0, "")) };
    let request = health_request(session.connection(), &runtime);
    let request = Request { repeats_after_401: false, signal: init.at("signal"), init, ..request };
    let result = match request.attempt().await {
        Ok(reply) => result(reply.status(), &reply.text().await),
        Err(Failure::NoToken(_)) => result(401, ""),
        Err(
            Failure::Timeout(thrown)
            | Failure::Aborted(thrown)
            | Failure::TokenGetter(thrown)
            | Failure::Network { thrown: Some(thrown), .. },
        ) => return Err(Fault::rethrow(thrown)),
        Err(failure) => return Err(request.fault(failure)),
    };
    if result.at("ok").is_truthy() {
        let capabilities = result.at("health").at("capabilities").items().map(array);
        let _ = session.connection().session_probed(&session.path("")?, &capabilities.into());
    }
    Ok(result)
}

fn health_request(connection: Connection, runtime: &Runtime) -> Request {
    Request::get(connection, format!("{}/kortix/health", runtime.path), JsValue::UNDEFINED)
}

/// A daemon that lists no `session.` capability is an old one, which runs OpenCode and so has them all.
#[wasm_bindgen(js_name = runtimeSupports)]
pub fn runtime_supports(capabilities: JsValue, capability: &JsValue) -> Outcome<bool> {
    let refuse = || Fault::invalid("runtimeSupports takes the list of capabilities: `result.health.capabilities`.");
    let listed = capabilities.present().map_or(Some(Vec::new()), |list| list.items()).ok_or_else(refuse)?;
    if !capability.is_string() {
        return Err(Fault::invalid("The capability must be a name, such as `session.fork`."));
    }
    let is_feature = |name: String| name.starts_with("session.");
    Ok(listed.contains(capability) || !listed.iter().filter_map(JsValue::as_string).any(is_feature))
}

#[wasm_bindgen(js_name = isRuntimeReady)]
pub fn is_runtime_ready(health: &JsValue) -> bool {
    let flag = health.at("runtimeReady");
    if !flag.is_undefined() {
        return flag == JsValue::TRUE;
    }
    health.is_truthy() && !matches!(health.text_at("status").as_deref(), Some("starting" | "down" | "error"))
}

/// The newest messages as the harness stores them, oldest first.
#[wasm_bindgen]
pub async fn messages(session: &SessionRef, options: &JsValue) -> Outcome {
    let options = &Options::take(options, &["limit", "before", "conversationId"])?;
    let chosen = options.at("conversationId").present().map(|id| component("conversation id", &id)).transpose()?;
    let runtime = ready(session, options).await?;
    let id = chosen.map_or_else(|| component("conversation id", &runtime.conversation_id), Ok)?;
    let mut route = "runtime";
    let mut before = options.at("before");
    let mut wanted = options.at("limit").as_f64();
    let mut newest_first = Vec::new();
    let has_more = loop {
        let endpoint = Query::new()
            .with("limit", wanted.map(|wanted| wanted.min(MESSAGES_PER_REQUEST)).into())
            .with("before", before.clone())
            .after(&format!("{}/kortix/{route}/messages/{id}", runtime.path));
        let reply = attempt(Request::get(session.connection(), endpoint, options.signal())).await?;
        let status = reply.status();
        if route == "runtime" && (status == 404 || reply.is_type("text/html")) {
            route = "opencode";
            continue;
        }
        let page = success(reply).await?;
        let Some(messages) = page.at("messages").items() else {
            return Err(Fault::api("The sandbox's reply is not a list of messages.").with("status", status));
        };
        let has_more = page.at("has_more").is_truthy();
        let oldest = messages.first().and_then(|message| message.at("info").at("id").present());
        if oldest.as_ref() == Some(&before) {
            // The daemon ignored `before`, so this page is a repeat.
            break has_more;
        }
        let was_capped = wanted.is_some_and(|wanted| wanted > MESSAGES_PER_REQUEST);
        wanted = wanted.map(|wanted| wanted - messages.len() as f64);
        newest_first.extend(messages.into_iter().rev());
        match oldest {
            Some(oldest) if has_more && was_capped && wanted >= Some(1.0) => before = oldest,
            _ => break has_more,
        }
    };
    Ok(Record::new().with("messages", array(newest_first.into_iter().rev())).with("hasMore", has_more).into())
}

/// The tool calls that wait for a person's answer, in one shape for both kinds of daemon.
#[wasm_bindgen(js_name = pendingPermissions)]
pub async fn pending_permissions(session: &SessionRef, options: &JsValue) -> Outcome {
    let options = Options::common(options)?;
    let runtime = ready(session, &options).await?;
    let has_actions = has_action_routes(session.connection(), &runtime, &options).await?;
    let endpoint = format!("{}/{}", runtime.path, if has_actions { "kortix/runtime/pending" } else { "permission" });
    let body = success(attempt(Request::get(session.connection(), endpoint, options.signal())).await?).await?;
    let waiting = if has_actions { body.at("permissions") } else { body };
    let waiting = waiting.items().ok_or_else(|| Fault::unexpected("a list of permission requests"))?;
    Ok(array(waiting.iter().map(|request| {
        let asked = if has_actions { request.at("payload") } else { request.clone() };
        Record::copy_of(&asked).with("id", request.at("id")).with("asked_at", request.at("asked_at"))
    })))
}

#[wasm_bindgen(js_name = answerPermission)]
pub async fn answer_permission(
    session: &SessionRef,
    request_id: &JsValue,
    reply: JsValue,
    message: JsValue,
    options: &JsValue,
) -> Outcome {
    let (id, options) = (component("request id", request_id)?, Options::common(options)?);
    let body = Record::new().with("reply", reply).with("message", message.present()).into();
    let runtime = ready(session, &options).await?;
    let has_actions = has_action_routes(session.connection(), &runtime, &options).await?;
    let route = if has_actions { "kortix/runtime/permissions" } else { "permission" };
    let request = Request::get(session.connection(), format!("{}/{route}/{id}/reply", runtime.path), options.signal());
    success(attempt(request.writing(Method::POST, &body)?).await?).await?;
    Ok(JsValue::UNDEFINED)
}

/// Whether the daemon lists `runtime.actions.v1`. A failed probe counts as no, and is not remembered.
async fn has_action_routes(connection: Connection, runtime: &Runtime, options: &Options) -> Outcome<bool> {
    let (daemons, key) = (connection.daemons(), JsValue::from(&runtime.path));
    let known = daemons.get(&key);
    if known.at("until").as_f64().is_some_and(|until| Date::now() < until) {
        return Ok(known.at("hasActions").is_truthy());
    }
    let request = health_request(connection.clone(), runtime);
    let probe = async move {
        let Ok(reply) = request.attempt().await else { return Ok(JsValue::FALSE) };
        let Some(health) = success(reply).await.ok().and_then(Loose::present) else { return Ok(JsValue::FALSE) };
        let has_actions = health.at("capabilities").lists("runtime.actions.v1");
        let known = Record::new().with("hasActions", has_actions).with("until", Date::now() + DAEMON_BELIEVED_MS);
        daemons.set(&key, &known.into());
        Ok(has_actions.into())
    };
    Ok(shared_result(|| share(connection.running(), &runtime.path, probe), &options.signal()).await?.is_truthy())
}

async fn attempt(request: Request) -> Outcome<Reply> {
    request.attempt().await.map_err(|failure| match failure {
        Failure::NoToken(why) => Fault::api(why).with("status", 401),
        failure => request.fault(failure),
    })
}

/// The body as JSON, whatever its label, or `null`.
async fn success(reply: Reply) -> Outcome {
    if reply.ok() { Ok(parse_or_null(&reply.text().await)) } else { Err(reply.refusal().await.uncoded_fault()) }
}
