//! The project's git repository.

use gloo_net::http::Method;
use wasm_bindgen::prelude::*;

use crate::fault::Outcome;
use crate::http::rest::Call;
use crate::options::Options;
use crate::state::ProjectRef;
use crate::url::Query;

fn read(project: &ProjectRef, tail: &str, query: Query, options: &JsValue, names: &[&str]) -> Outcome<Call> {
    let options = Options::take(options, names)?;
    let endpoint = query.with_options(&options, names).after(&project.project_path(tail)?);
    Ok(Call::get(project.connection(), endpoint, &options))
}

#[wasm_bindgen(js_name = readFile)]
pub fn read_file(project: &ProjectRef, path: JsValue, git_ref: JsValue, options: &JsValue) -> Outcome {
    let query = Query::new().with("path", path).with("ref", git_ref);
    read(project, "/files/content", query, options, &[])?.quiet().promise()
}

#[wasm_bindgen(js_name = listFiles)]
pub fn list(project: &ProjectRef, options: &JsValue) -> Outcome {
    read(project, "/files", Query::new(), options, &["ref", "path"])?.quiet().promise()
}

#[wasm_bindgen(js_name = listDirectory)]
pub fn list_directory(project: &ProjectRef, options: &JsValue) -> Outcome {
    let query = Query::new().with("depth", 1.into());
    read(project, "/files", query, options, &["ref", "path", "limit", "cursor"])?.quiet().promise_of_json()
}

#[wasm_bindgen(js_name = writeFile)]
pub fn write(project: &ProjectRef, input: &JsValue, options: &JsValue) -> Outcome {
    let endpoint = project.project_path("/files/content")?;
    Call::write(project.connection(), Method::PUT, endpoint, input, &Options::common(options)?)?.promise_of_json()
}

#[wasm_bindgen(js_name = listBranches)]
pub fn branches(project: &ProjectRef, options: &JsValue) -> Outcome {
    read(project, "/branches", Query::new(), options, &["q", "limit", "includeSessionBranches"])?.promise_of_json()
}

/// The text that git makes of two changes to `ancestor`, or `undefined` where they conflict.
#[wasm_bindgen(js_name = mergeTexts)]
pub fn merge_texts(ancestor: &str, ours: &str, theirs: &str) -> Option<String> {
    diffy::merge(ancestor, ours, theirs).ok()
}
