//! Bindings for `remit-gate`.

use wasm_bindgen as _;
