//! Listing sessions: one page, every page, and the conversations that the caller was asked into.

use js_sys::{Map, Set};
use wasm_bindgen::prelude::*;

use super::projects::IDENTITY_PATH;
use crate::fault::{Fault, Outcome};
use crate::http::rest::Call;
use crate::js::{Loose, Record, array, or_null, put};
use crate::options::Options;
use crate::state::ProjectRef;
use crate::url::Query;

const PLAIN_FILTERS: &[&str] = &[
    "limit",
    "cursor",
    "participant",
    "parent",
    "q",
    "startedBy",
    "agent",
    "spaceId",
    "group",
    "createdBy",
    "updatedAfter",
    "teamLead",
];
const LARGEST_PAGE: u8 = 200;
/// A host that does not accept a cursor starts again from the first page, and its cursors differ every time, so a
/// circle shows only in the rows. Twice could be chance; empty pages are normal, since the host scans a bounded range.
const SIGHTINGS_OF_A_PAGE: f64 = 3.0;
const SIGHTINGS_OF_NO_ROWS: f64 = 1000.0;

struct Page {
    rows: Vec<JsValue>,
    next_cursor: Option<String>,
}

async fn page(project: &ProjectRef, options: &JsValue) -> Outcome<Page> {
    let options = Options::take(options, &[PLAIN_FILTERS, &["scope", "labels", "view"]].concat())?;
    let mut query = Query::new()
        .with_options(&options, PLAIN_FILTERS)
        .with("scope", Some(options.at("scope")).filter(|scope| *scope != "visible").into())
        .with("label", options.at("labels"));
    if options.at("view").is_truthy() {
        query = query.with(&options.at("view").show(), "only".into());
    }
    let call = Call::get(project.connection(), query.after(&project.project_path("/sessions")?), &options);
    let reply = call.success().await.map_err(|miss| call.fault(miss))?;
    let next_cursor = reply.header("X-Next-Cursor").filter(|cursor| !cursor.is_empty());
    let rows = call.value(reply).await?.items().ok_or_else(|| Fault::unexpected("a list of sessions"))?;
    Ok(Page { rows, next_cursor })
}

#[wasm_bindgen(js_name = listPage)]
pub async fn list_page(project: &ProjectRef, options: &JsValue) -> Outcome {
    let Page { rows, next_cursor } = page(project, options).await?;
    Ok(Record::new().with("items", array(rows)).with("next_cursor", or_null(next_cursor)).into())
}

#[wasm_bindgen]
extern "C" {
    /// A walk over every page of a list. It is a JavaScript object, so one that is abandoned leaves nothing to free.
    pub type Walk;

    /// The filters and the next `cursor`, or `undefined` once the walk is over.
    #[wasm_bindgen(method, getter)]
    fn options(this: &Walk) -> JsValue;
    #[wasm_bindgen(method, setter)]
    fn set_options(this: &Walk, options: &JsValue);
    #[wasm_bindgen(method, getter)]
    fn cursors(this: &Walk) -> Set;
    #[wasm_bindgen(method, getter)]
    fn sessions(this: &Walk) -> Set;
    /// How often each page has come, by the ids of its rows.
    #[wasm_bindgen(method, getter)]
    fn sightings(this: &Walk) -> Map;
}

#[wasm_bindgen(js_name = startWalk)]
pub fn start_walk(options: &JsValue) -> Walk {
    let walk = Record::new()
        // A copy: a cursor is bound to its filters, so they must not change on the way.
        .with("options", Record::copy_of(options))
        .with("cursors", Set::default())
        .with("sessions", Set::default())
        .with("sightings", Map::new());
    JsValue::from(walk).unchecked_into()
}

/// The sessions of the next page that have not come before, or `undefined` at the end.
#[wasm_bindgen(js_name = nextPage)]
pub async fn next_page(project: &ProjectRef, walk: &Walk) -> Outcome {
    let Some(options) = walk.options().present() else { return Ok(JsValue::UNDEFINED) };
    let (cursors, sessions) = (walk.cursors(), walk.sessions());
    cursors.add(&options.at("cursor"));
    let Page { mut rows, next_cursor } = page(project, &options).await?;
    match next_cursor.map(JsValue::from) {
        Some(next) if !cursors.has(&next) && !came_too_often(&walk.sightings(), &rows) => {
            put(&options, "cursor", &next)
        }
        _ => walk.set_options(&JsValue::UNDEFINED),
    }
    rows.retain(|row| {
        let id = row.at("session_id");
        let is_new = !sessions.has(&id);
        sessions.add(&id);
        is_new
    });
    Ok(array(rows))
}

fn came_too_often(sightings: &Map, rows: &[JsValue]) -> bool {
    let ids = JsValue::from(rows.iter().map(|row| row.at("session_id").show() + " ").collect::<String>());
    let count = sightings.get(&ids).as_f64().unwrap_or_default() + 1.0;
    sightings.set(&ids, &count.into());
    count >= if rows.is_empty() { SIGHTINGS_OF_NO_ROWS } else { SIGHTINGS_OF_A_PAGE }
}

#[wasm_bindgen(js_name = askedYou)]
pub async fn asked_you(project: &ProjectRef, options: &JsValue) -> Outcome {
    let options = Options::common(options)?;
    let identity = Call::get(project.connection(), IDENTITY_PATH.to_owned(), &options).body().await?;
    let me = identity.filled_at("user_id").ok_or_else(|| Fault::unexpected("an identity"))?;
    if has_withdrawn_messaging(project, &options).await? {
        return Ok(array::<JsValue>([]));
    }
    let walk = start_walk(&options.passed_on().with("participant", "me").with("limit", LARGEST_PAGE).into());
    let (mut waiting, mut answered) = (Vec::new(), Vec::new());
    while let Some(rows) = next_page(project, &walk).await?.items() {
        // A host that does not know `participant` ignores it.
        for row in rows.iter().filter(|row| row.at("metadata").at("participants").lists(&me)) {
            let waits = waits_on(&row.at("metadata"), &me);
            let asker = (row.at("initiator").filled_at("label"))
                .or_else(|| row.filled_at("owner_name"))
                .or_else(|| row.filled_at("owner_email"));
            let conversation = Record::copy_of(row).with("waiting", waits).with("asker", or_null(asker));
            if waits { waiting.push(conversation) } else { answered.push(conversation) }
        }
    }
    Ok(array(waiting.into_iter().chain(answered)))
}

/// Such a host has no conversations, and would send every session in the search for one. A flag that is only off is
/// still listed, and its earlier conversations remain.
async fn has_withdrawn_messaging(project: &ProjectRef, options: &Options) -> Outcome<bool> {
    let stored = Call::get(project.connection(), project.project_path("")?, options).quiet().body().await;
    let flags = stored.unwrap_or_default().at("experimental");
    Ok(flags.is_object() && flags.at("human_messaging").is_undefined())
}

/// Early conversations have no `awaiting_reply_from`, and wait on all their people.
fn waits_on(metadata: &JsValue, participant: &str) -> bool {
    let awaited = metadata.at("awaiting_reply_from");
    metadata.at("awaiting_reply") == JsValue::TRUE && (!awaited.is_array() || awaited.lists(participant))
}
