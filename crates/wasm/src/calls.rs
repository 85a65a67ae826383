//! Reading the calls of a session.

use wasm_bindgen::prelude::*;

use crate::convert::{Answer, refuse, to_js};

#[wasm_bindgen(js_name = maxSessionBytes)]
pub fn max_session_bytes() -> usize {
    remit_transcripts::MAX_BYTES
}

#[wasm_bindgen(js_name = readCalls, unchecked_return_type = "Call[]")]
pub fn read_calls(text: &str) -> Answer {
    to_js(&remit_transcripts::read_calls(text).map_err(|error| refuse(error.code(), error.to_string()))?)
}
