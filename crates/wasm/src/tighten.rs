//! Learning from an agent's calls.

use remit_editor::tighten;
use remit_policy::{
    Action,
    tools::{Call, holds_secret},
};
use wasm_bindgen::prelude::*;

use crate::{
    calls::make_room,
    convert::{Answer, from_js, to_js},
    editor::refused,
    handles,
};

#[wasm_bindgen(js_name = holdsSecret)]
pub fn shows_secret(text: &str) -> bool {
    holds_secret(text)
}

/// `texts` has each call's tool and then its input. `length` is that of them all.
#[wasm_bindgen(unchecked_return_type = "Tightening")]
pub fn tighten(
    project: usize,
    agent: &str,
    #[wasm_bindgen(unchecked_param_type = "ToolOptions")] options: JsValue,
    #[wasm_bindgen(unchecked_param_type = "string[]")] texts: js_sys::Array,
    length: usize,
    denies: bool,
) -> Answer {
    make_room(length.saturating_mul(4).saturating_add(texts.length() as usize * 64));
    let options = from_js(options)?;
    let texts: Vec<String> = texts.iter().map(|text| text.as_string().unwrap_or_default()).collect();
    let calls: Vec<Call> = texts.as_chunks().0.iter().map(|[tool, input]| Call::new(tool, input)).collect();
    let otherwise = if denies { Action::Deny } else { Action::Ask };
    let result = handles::read(project, |workspace| tighten::tighten(workspace, agent, &options, &calls, otherwise));
    to_js(&result.map_err(refused)?)
}
