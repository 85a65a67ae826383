//! Bindings for syntax, manifest and policy: the module behind `agent-remit`.
//!
//! Invariants: no rule lives here; a refused call returns `Err` and leaves the instance sound.

pub mod authority;
mod caller;
mod convert;
mod handles;
mod platform;
pub mod project;
pub mod tools;
