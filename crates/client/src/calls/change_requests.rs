//! Change requests: reading, opening, merging and closing them.

use gloo_net::http::Method;
use wasm_bindgen::prelude::*;

use crate::fault::{Fault, Outcome};
use crate::http::rest::Call;
use crate::js::{Loose, Record};
use crate::options::Options;
use crate::state::{ProjectRef, SessionRef};
use crate::task::result;
use crate::url::{Query, segment};

const ROOT: &str = "/change-requests";

/// `id` is a `cr_id` or a number.
fn path(project: &ProjectRef, id: &JsValue, tail: &str) -> Outcome<String> {
    let is_number = id.as_f64().is_some_and(|number| number >= 1.0 && number.fract() == 0.0);
    let id = if is_number { id.show() } else { segment("change request's id", id)? };
    project.project_path(&format!("{ROOT}/{id}{tail}"))
}

fn write(project: &ProjectRef, method: Method, endpoint: String, body: &JsValue, options: &JsValue) -> Outcome {
    Call::write(project.connection(), method, endpoint, body, &Options::common(options)?)?.promise_of_json()
}

#[wasm_bindgen(js_name = listChangeRequests)]
pub fn list(project: &ProjectRef, options: &JsValue) -> Outcome {
    const NAMES: &[&str] = &["status", "originSessionId", "limit", "cursor"];
    let options = Options::take(options, NAMES)?;
    let endpoint = Query::new().with_options(&options, NAMES).after(&project.project_path(ROOT)?);
    Call::get(project.connection(), endpoint, &options).promise_of_json()
}

/// `part` is empty for the request itself.
#[wasm_bindgen(js_name = readChangeRequest)]
pub fn read(project: &ProjectRef, id: &JsValue, part: &str, options: &JsValue) -> Outcome {
    Call::get(project.connection(), path(project, id, part)?, &Options::common(options)?).promise_of_json()
}

#[wasm_bindgen(js_name = openChangeRequest)]
pub fn open(project: &ProjectRef, input: &JsValue, options: &JsValue) -> Outcome {
    write(project, Method::POST, project.project_path(ROOT)?, input, options)
}

#[wasm_bindgen(js_name = updateChangeRequest)]
pub fn update(project: &ProjectRef, id: &JsValue, input: &JsValue, options: &JsValue) -> Outcome {
    write(project, Method::PATCH, path(project, id, "")?, input, options)
}

#[wasm_bindgen(js_name = actOnChangeRequest)]
pub fn act(project: &ProjectRef, id: &JsValue, action: &str, input: &JsValue, options: &JsValue) -> Outcome {
    write(project, Method::POST, path(project, id, action)?, input, options)
}

/// Merges only if the head is still `reviewed`. No request can pin the head, so the reply says whether it moved in
/// the moment between the two.
#[wasm_bindgen(js_name = mergeReviewed)]
pub async fn merge_reviewed(
    project: &ProjectRef,
    id: &JsValue,
    reviewed: &JsValue,
    input: &JsValue,
    options: &JsValue,
) -> Outcome {
    if !reviewed.is_string() {
        return Err(Fault::invalid("mergeReviewed takes what changeRequests.load resolves with."));
    }
    let head_of = |reply: &JsValue| reply.at("change_request").at("head_commit_sha");
    if head_of(&result(read(project, id, "", options)?).await?) != *reviewed {
        let message = "The change request has changed since it was reviewed, so nothing was merged. Review it again.";
        return Err(Fault::api(message).with("code", "CR_HEAD_MOVED"));
    }
    let merged = result(act(project, id, "/merge", input, options)?).await?;
    Ok(Record::copy_of(&merged).with("asReviewed", head_of(&merged) == *reviewed).into())
}

#[wasm_bindgen(js_name = commitSession)]
pub fn commit(session: &SessionRef, input: &JsValue, options: &JsValue) -> Outcome {
    write(session, Method::POST, session.path("/commit-push")?, input, options)
}
