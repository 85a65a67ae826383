//! A session's transcript. Older hosts serve it, and for newer ones it is made from the log.

use js_sys::JSON;
use remit_messages::text::{one_line, shorten};
use wasm_bindgen::prelude::*;

use super::log::{NoLog, Place};
use crate::fault::Outcome;
use crate::http::rest::{Call, Miss};
use crate::js::{Loose, Record, array, or_null};
use crate::options::Options;
use crate::state::SessionRef;
use crate::url::Query;

const USUAL_LIMIT: usize = 40;
const USUAL_CHARS: usize = 700;

/// How much of a transcript is wanted, as the caller said it.
pub(super) struct Shape {
    pub limit: JsValue,
    pub chars: JsValue,
    pub detail: JsValue,
}

impl Shape {
    pub(super) fn call(&self, session: &SessionRef, options: &Options) -> Outcome<Call> {
        let query = Query::new().with("limit", self.limit.clone()).with("chars", self.chars.clone());
        let endpoint = query.with("detail", self.detail.clone()).after(&session.path("/transcript")?);
        Ok(Call::get(session.connection(), endpoint, options))
    }

    fn is_full(&self) -> bool {
        self.detail == "full"
    }
}

#[wasm_bindgen]
pub async fn transcript(session: &SessionRef, options: &JsValue) -> Outcome {
    let options = Options::take(options, &["limit", "chars", "detail"])?;
    let shape = Shape { limit: options.at("limit"), chars: options.at("chars"), detail: options.at("detail") };
    let call = shape.call(session, &options)?;
    match call.success().await {
        Ok(reply) => call.value(reply).await,
        Err(Miss::Refused(refusal)) if refusal.is_unknown_route() => Ok(from_log(session, &shape, &options).await??),
        Err(miss) => Err(call.fault(miss)),
    }
}

pub(super) async fn from_log(
    session: &SessionRef,
    shape: &Shape,
    options: &Options,
) -> Outcome<Result<JsValue, NoLog>> {
    let wanted = shape.limit.show().parse().unwrap_or(USUAL_LIMIT);
    let mut place = Place { limit: shape.limit.clone(), live: true, ..Place::default() };
    let newest = match place.read(session, options).await? {
        Ok(page) => page,
        missing => return Ok(missing),
    };
    let (mut page, mut newest_first) = (newest.clone(), Vec::new());
    let is_whole = loop {
        newest_first.extend(page.items_at("messages").into_iter().rev().filter(is_conversation));
        match place.before(&page)? {
            Some(earlier) if newest_first.len() < wanted => place = earlier,
            earlier => break earlier.is_none() && newest_first.len() <= wanted,
        }
        page = place.read(session, options).await??;
    };
    newest_first.truncate(wanted);

    let available = !newest_first.is_empty();
    let source = if newest.at("source") == "box" { "live" } else { "mirror" };
    let thread = or_null(newest.at("thread_id").present());
    let transcript = Record::new()
        .with("available", available)
        .with("reason", or_null((!available).then_some("Nothing has been said in this session.")))
        .with("source", if available { source } else { "none" })
        .with("complete", available && is_whole)
        .with("captured_at", JsValue::NULL)
        .with("runtime_session_id", &thread)
        .with("opencode_session_id", thread)
        .with("message_count", newest_first.len())
        .with("messages", array(newest_first.iter().rev().map(|message| entry(message, shape))));
    Ok(Ok(transcript.into()))
}

/// The rest of a log is the harness's own: summaries, and context for the model.
fn is_conversation(message: &JsValue) -> bool {
    message.at("kind") == "turn" && message.at("role") != "system"
}

fn entry(message: &JsValue, shape: &Shape) -> Record {
    let blocks = message.items_at("blocks");
    let of_type = |kind: &'static str| blocks.iter().filter(move |block| block.at("type") == kind);
    let field = |key: &str| or_null(message.at(key).present());
    let text = written_text(&blocks);
    let chars = shape.chars.show().parse().unwrap_or(USUAL_CHARS);
    let file = |block: &JsValue| {
        Record::new().with("filename", or_null(block.at("name").present())).with("mime", block.at("mime"))
    };
    let error = |error: JsValue| Record::new().with("name", error.at("code")).with("message", error.at("message"));
    Record::new()
        .with("id", field("message_id"))
        .with("parent_id", field("reply_to"))
        .with("role", field("role"))
        .with("created", field("created_at"))
        .with("completed", field("completed_at"))
        .with("text", if shape.is_full() { text } else { shorten(&one_line(&text), chars) })
        .with("tools", array(of_type("tool_call").map(|call| tool(call, shape))))
        .with("files", array(of_type("attachment").map(file)))
        .with("reasoning_omitted", of_type("reasoning").next().is_some())
        .with("error", or_null(message.at("error").present().map(error)))
}

fn written_text(blocks: &[JsValue]) -> String {
    let written = blocks.iter().filter(|block| block.at("type") == "text" && !block.at("synthetic").is_truthy());
    written.filter_map(|block| block.text_at("text")).collect::<Vec<_>>().join("\n")
}

fn tool(call: &JsValue, shape: &Shape) -> Record {
    let status = if call.at("status") == "complete" { "completed".into() } else { call.at("status") };
    let tool = Record::new().with("tool", call.at("name")).with("status", status);
    if !shape.is_full() {
        return tool;
    }
    let output = written_text(&call.at("result").items_at("content"));
    tool.with("input", JSON::stringify(&call.at("input")).ok()).with("output", output)
}
