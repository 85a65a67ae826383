//! Opening, changing and validating a project.

use remit_js_platform::engine;
use remit_manifest::{CheckOptions, Documents, ManifestState};
use remit_model::Workspace;
use wasm_bindgen::prelude::*;

use crate::{
    convert::{Answer, from_js, to_js},
    handles,
};

#[wasm_bindgen(js_name = maxFileBytes)]
pub fn max_file_bytes() -> usize {
    remit_syntax::MAX_FILE_BYTES
}

#[wasm_bindgen(js_name = validateFile, unchecked_return_type = "Report")]
pub fn validate_file(path: &str, text: String, strict: bool) -> Answer {
    let workspace = Workspace::new(Documents::of_one_file(engine(), path, text));
    to_js(&remit_lint::validate_file(&workspace, &CheckOptions { strict, ..CheckOptions::default() }))
}

#[wasm_bindgen]
pub fn open(manifest: Option<String>) -> usize {
    handles::insert(match manifest {
        Some(path) => Documents::with_manifest(engine(), &path),
        None => Documents::new(engine()),
    })
}

#[wasm_bindgen]
pub fn close(project: usize) {
    handles::remove(project);
}

#[wasm_bindgen(js_name = setFile)]
pub fn set_file(project: usize, path: &str, text: Option<String>, id: Option<String>) {
    handles::change(project, |project| project.set_identified(path, text, id));
}

#[wasm_bindgen(js_name = markLink)]
pub fn mark_link(project: usize, path: &str, link: &str) {
    handles::change(project, |project| project.mark_link(path, link));
}

#[wasm_bindgen(js_name = deleteFile)]
pub fn delete_file(project: usize, path: &str) {
    handles::change(project, |project| project.delete(path));
}

#[wasm_bindgen(js_name = manifestPath)]
pub fn manifest_path(project: usize) -> String {
    handles::read(project, |workspace| workspace.documents().manifest_path().into())
}

#[wasm_bindgen(js_name = isReadable)]
pub fn is_readable(project: usize) -> bool {
    handles::read(project, |workspace| workspace.documents().manifest().state == ManifestState::Complete)
}

#[wasm_bindgen(js_name = defaultAgent)]
pub fn default_agent(project: usize) -> Option<String> {
    handles::read(project, |workspace| workspace.documents().default_agent().map(String::from))
}

#[wasm_bindgen(unchecked_return_type = "Format")]
pub fn format(project: usize) -> Answer {
    handles::read(project, |workspace| to_js(&workspace.documents().format()))
}

#[wasm_bindgen(unchecked_return_type = "string[]")]
pub fn needs(project: usize) -> Answer {
    handles::read(project, |workspace| to_js(&workspace.documents().needs()))
}

#[wasm_bindgen(unchecked_return_type = "Report")]
pub fn validate(project: usize, #[wasm_bindgen(unchecked_param_type = "CheckOptions")] options: JsValue) -> Answer {
    let options = from_js(options)?;
    handles::read(project, |workspace| to_js(&remit_lint::validate(workspace, &options)))
}

#[wasm_bindgen(js_name = fixAll, unchecked_return_type = "Fixed")]
pub fn fix_all(
    project: usize,
    #[wasm_bindgen(unchecked_param_type = "CheckOptions")] options: JsValue,
    safe_only: bool,
) -> Answer {
    let options = from_js(options)?;
    handles::read(project, |workspace| to_js(&remit_lint::fix_all(workspace, &options, safe_only)))
}
