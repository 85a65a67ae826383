//! The Kortix SDK: the module behind `agent-remit/client`.

use wasm_bindgen as _;
