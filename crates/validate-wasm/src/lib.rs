//! Bindings for checking one file: the module behind `agent-remit/validate`.

use remit_js_platform::engine;
use remit_manifest::{CheckOptions, Documents};
use remit_model::Workspace;
use wasm_bindgen::prelude::*;

#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

#[wasm_bindgen(js_name = validateFile, unchecked_return_type = "Report")]
pub fn validate_file(path: &str, text: String, strict: bool) -> Result<JsValue, JsValue> {
    let workspace = Workspace::new(Documents::of_one_file(engine(), path, text));
    let report = remit_lint::validate_file(&workspace, &CheckOptions { strict, ..CheckOptions::default() });
    js_sys::JSON::parse(&serde_json::to_string(&report).unwrap_or_default())
}
