//! Reading the calls of a session.

use wasm_bindgen::prelude::*;

use crate::convert::{Answer, refuse, to_js};

#[wasm_bindgen(js_name = maxSessionBytes)]
pub fn max_session_bytes() -> usize {
    remit_transcripts::MAX_BYTES
}

#[wasm_bindgen(js_name = readCalls, unchecked_return_type = "Call[]")]
pub fn read_calls(text: &str) -> Answer {
    const TREE_BYTES_PER_BYTE: usize = 6;
    if text.len() <= remit_transcripts::MAX_BYTES {
        make_room(text.len() * TREE_BYTES_PER_BYTE);
    }
    to_js(&remit_transcripts::read_calls(text).map_err(|error| refuse(error.code(), error.to_string()))?)
}

/// The allocator grows the memory by one page at a time, and V8 may collect all of its garbage at each step, which makes
/// a large session take minutes. A block that is taken and given back grows it once. Pages that stay unused cost nothing.
pub(crate) fn make_room(bytes: usize) {
    let mut block = Vec::<u8>::new();
    let _ = block.try_reserve_exact(bytes.min(1 << 30).next_power_of_two());
    std::hint::black_box(block);
}
