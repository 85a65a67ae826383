//! Sending a session a message, and reading the queue of those not yet delivered.

use gloo_net::http::Method;
use js_sys::Date;
use remit_messages::text::trim;
use wasm_bindgen::prelude::*;

use super::message_id::mint;
use super::runtime::ready;
use crate::fault::{Fault, Outcome};
use crate::http::rest::Call;
use crate::http::watch::shared_result;
use crate::js::{Loose, Record, array, put};
use crate::options::Options;
use crate::state::SessionRef;
use crate::task::{promise, result};

const PROMPT_FIELDS: &[&str] = &[
    "clientMessageId",
    "messageId",
    "parts",
    "overrides",
    "remintOnDelivery",
    "clientSentAtMs",
    "placement",
    "delivery",
];

#[wasm_bindgen(js_name = createPrompt)]
pub fn create(session: &SessionRef, input: &JsValue, options: &JsValue) -> Outcome {
    let (input, options) = (Options::take(input, PROMPT_FIELDS)?, &Options::common(options)?);
    let body = Record::new()
        .with("client_message_id", input.at("clientMessageId"))
        .with("message_id", input.at("messageId"))
        .with("parts", input.at("parts"))
        .with("overrides", input.at("overrides").present())
        .with("remint_on_delivery", input.at("remintOnDelivery").as_bool().filter(|remint| *remint))
        .with("client_sent_at_ms", input.at("clientSentAtMs").as_f64().map(f64::trunc))
        .with("placement", input.at("placement").present())
        .with("delivery", input.at("delivery").present());
    Call::write(session.connection(), Method::POST, session.path("/prompts")?, &body.into(), options)?.promise()
}

#[wasm_bindgen(js_name = listPrompts)]
pub fn list(session: &SessionRef, options: &JsValue) -> Outcome {
    Call::get(session.connection(), session.path("/prompts")?, &Options::common(options)?).promise()
}

/// Posts `text` and does nothing else.
#[wasm_bindgen]
pub async fn message(session: &SessionRef, text: &JsValue, options: &JsValue) -> Outcome {
    post_text(session, text_parts(text)?, None, &Options::take(options, &["clientMessageId"])?).await
}

/// Wakes the session, then posts `text` for its own agent and model, unless others are chosen.
#[wasm_bindgen]
pub async fn send(session: &SessionRef, text: &JsValue, options: &JsValue) -> Outcome {
    let parts = text_parts(text)?;
    let options = &Options::take(options, &["clientMessageId", "model", "agent", "readyTimeoutMs"])?;
    let chosen = |key| [options.at(key), session.at(key)].into_iter().find(JsValue::is_truthy);
    let (mut model, mut agent) = (chosen("model"), chosen("agent"));
    ready(session, options).await?;
    if model.is_none() || agent.is_none() {
        let stored = stored_session(session, options).await?;
        model = model.or_else(|| model_of(&stored));
        agent = agent.or_else(|| agent_of(&stored));
    }
    let overrides =
        (model.is_some() || agent.is_some()).then(|| Record::new().with("model", model).with("agent", agent));
    post_text(session, parts, overrides, options).await
}

fn text_parts(text: &JsValue) -> Outcome {
    if !text.is_string() {
        return Err(Fault::invalid("The text of a message must be a string."));
    }
    Ok(array([Record::new().with("type", "text").with("text", text)]))
}

async fn post_text(session: &SessionRef, parts: JsValue, overrides: Option<Record>, options: &Options) -> Outcome {
    let now = Date::now();
    let id = JsValue::from(mint(now, &[])?);
    let input = Record::new()
        .with("clientMessageId", options.at("clientMessageId").present().unwrap_or_else(|| id.clone()))
        .with("messageId", id)
        .with("parts", parts)
        .with("overrides", overrides)
        .with("remintOnDelivery", true)
        .with("clientSentAtMs", now);
    let receipt = result(create(session, &input.into(), &options.passed_on().into())?).await?;
    match receipt.text_at("state").as_deref() {
        Some("failed") => Err(Fault::api("The host could not deliver the message.")
            .with("code", "PROMPT_FAILED")
            .with("data", receipt)),
        // A gateway's page with status 200 must not pass for a message sent.
        _ if receipt.is_string() => Err(Fault::unexpected("a receipt for the message")),
        _ => Ok(receipt),
    }
}

/// The session, read once for each handle. A read that fails is not kept.
async fn stored_session(session: &SessionRef, options: &Options) -> Outcome {
    let call = Call::get(session.connection(), session.path("")?, &Options::default()).quiet();
    let handle = session.clone();
    let read = async move { call.body().await.inspect_err(|_| put(&handle, "stored", &JsValue::UNDEFINED)) };
    let reading = || {
        let reading = session.at("stored").present().unwrap_or_else(|| promise(read));
        put(session, "stored", &reading);
        reading
    };
    shared_result(reading, &options.signal()).await
}

/// A host that keeps the conversation's `model` needs no override, and a stale one would switch the model back.
fn model_of(session: &JsValue) -> Option<JsValue> {
    if !session.at("model").is_undefined() {
        return None;
    }
    let name = session.at("metadata").text_at("opencode_model")?;
    let (provider, model) =
        name.split_once('/').filter(|(provider, model)| !provider.is_empty() && !model.is_empty())?;
    Some(Record::new().with("providerID", provider).with("modelID", model).into())
}

fn agent_of(session: &JsValue) -> Option<JsValue> {
    Some(trim(&session.text_at("agent_name")?)).filter(|name| !name.is_empty()).map(JsValue::from)
}
