//! Bindings for the core: the module behind `agent-remit`.
//!
//! Invariants: no rule lives here; a refused call returns `Err` and leaves the instance sound.

pub mod authority;
pub mod caller;
pub mod calls;
mod convert;
pub mod editor;
mod handles;
pub mod migrate;
pub mod project;
pub mod review;
pub mod team;
mod tickets;
pub mod tighten;
pub mod tools;

/// Smaller and quicker than the standard library's allocator, and a validation makes thousands of allocations.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();
