//! What a session did: its log, its audit trail, and its connector calls.

use wasm_bindgen::prelude::*;

use crate::fault::{Fault, Outcome};
use crate::http::rest::{Call, Miss};
use crate::js::{Loose, Record, array};
use crate::options::Options;
use crate::state::{ProjectRef, SessionRef};
use crate::url::Query;

pub(super) const LARGEST_PAGE: f64 = 500.0;

/// Where a page of the log is. An `undefined` field takes the host's default.
#[derive(Clone, Default)]
pub(super) struct Place {
    pub thread: JsValue,
    pub limit: JsValue,
    pub before_seq: JsValue,
    pub live: bool,
}

impl Place {
    /// The place of the messages before `page`'s, unless there are none. A short page is not the end.
    pub(super) fn before(&self, page: &JsValue) -> Outcome<Option<Self>> {
        if page.at("has_more") != JsValue::TRUE {
            return Ok(None);
        }
        let oldest = page.at("messages").at("0").at("seq").as_f64();
        let oldest = oldest.filter(|oldest| self.before_seq.as_f64().is_none_or(|before| *oldest < before));
        let oldest = oldest.ok_or_else(|| Fault::unexpected("an earlier page of the log"))?;
        Ok(Some(Self { before_seq: oldest.into(), live: false, ..self.clone() }))
    }

    /// The page, or the error that stands for a host without the route.
    pub(super) async fn read(&self, session: &SessionRef, options: &Options) -> Outcome<Result<JsValue, NoLog>> {
        let endpoint = Query::new()
            .with("thread", self.thread.clone())
            .with("limit", self.limit.clone())
            .with("before_seq", self.before_seq.clone())
            .with_switch("live", &self.live.into())
            .after(&session.path("/log")?);
        let call = Call::get(session.connection(), endpoint, options);
        let page = match call.success().await {
            Ok(reply) => call.value(reply).await?,
            Err(Miss::Refused(refusal)) if refusal.code == "session_log_missing" => empty_page(session),
            Err(Miss::Refused(refusal)) if refusal.is_unknown_route() => {
                return Ok(Err(NoLog(call, Miss::Refused(refusal))));
            }
            Err(miss) => return Err(call.fault(miss)),
        };
        if page.at("messages").is_array() { Ok(Ok(page)) } else { Err(Fault::unexpected("a session's log")) }
    }
}

/// The host is older than the log. `onError` hears of that only if it becomes the call's error.
pub(super) struct NoLog(Call, Miss);

impl From<NoLog> for Fault {
    fn from(NoLog(call, miss): NoLog) -> Self {
        let message = "This host has no session log: it is older than that route, or backendUrl is wrong.";
        call.fault(miss).with("message", message)
    }
}

fn empty_page(session: &SessionRef) -> JsValue {
    Record::new()
        .with("source", "store")
        .with("thread_id", JsValue::NULL)
        .with("has_more", false)
        .with("session", Record::new().with("session_id", session.session_id()))
        .with("threads", array::<JsValue>([]))
        .with("messages", array::<JsValue>([]))
        .into()
}

#[wasm_bindgen(js_name = logPage)]
pub async fn page(session: &SessionRef, options: &JsValue) -> Outcome {
    let options = Options::take(options, &["thread", "limit", "beforeSeq", "live"])?;
    let (thread, limit, before_seq) = (options.at("thread"), options.at("limit"), options.at("beforeSeq"));
    let place = Place { thread, limit, before_seq, live: options.at("live").is_truthy() };
    Ok(place.read(session, &options).await??)
}

/// Every message of every thread, in the shape that `kortix sessions log --json` prints.
#[wasm_bindgen(js_name = exportLog)]
pub async fn export(session: &SessionRef, options: &JsValue) -> Outcome {
    let options = Options::common(options)?;
    let newest = |thread: JsValue| Place { thread, limit: LARGEST_PAGE.into(), live: true, ..Place::default() };
    let root = newest(JsValue::UNDEFINED).read(session, &options).await??;
    let is_root = |thread: &JsValue| thread.at("thread_id") == root.at("thread_id");
    let mut listed = root.items_at("threads");
    if !listed.iter().any(is_root) && !root.items_at("messages").is_empty() {
        listed.insert(0, Record::new().with("thread_id", root.at("thread_id")).into());
    }
    let mut threads = Vec::new();
    for thread in listed {
        let mut place = newest(thread.at("thread_id"));
        let mut page = if is_root(&thread) { root.clone() } else { place.read(session, &options).await?? };
        let mut newest_first = Vec::new();
        loop {
            newest_first.extend(page.items_at("messages").into_iter().rev());
            let Some(earlier) = place.before(&page)? else { break };
            page = earlier.read(session, &options).await??;
            place = earlier;
        }
        let messages = array(newest_first.into_iter().rev());
        threads.push(Record::copy_of(&thread).with("messages", messages).with("has_more", false));
    }
    let record = Record::copy_of(&root.at("session")).with("schema", "kortix.session/2").with("source", "log");
    Ok(record.with("threads", array(threads)).into())
}

#[wasm_bindgen]
pub fn audit(session: &SessionRef, limit: JsValue, options: &JsValue) -> Outcome {
    const NAMES: &[&str] = &["cursor", "includeEvents"];
    let options = Options::take(options, NAMES)?;
    let endpoint = Query::new().with("limit", limit).with_options(&options, NAMES).after(&session.path("/audit")?);
    Call::get(session.connection(), endpoint, &options).promise_of_json()
}

#[wasm_bindgen(js_name = listToolCalls)]
pub fn tool_calls(project: &ProjectRef, options: &JsValue) -> Outcome {
    const NAMES: &[&str] =
        &["sessionId", "agent", "connector", "surface", "status", "refusalReason", "since", "until", "cursor", "limit"];
    let options = Options::take(options, NAMES)?;
    let endpoint = Query::new().with_options(&options, NAMES).after(&project.project_path("/tool-calls")?);
    Call::get(project.connection(), endpoint, &options).promise_of_json()
}
