//! Bindings for syntax, manifest and policy: the module behind `agent-remit`.

use wasm_bindgen as _;
