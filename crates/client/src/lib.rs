//! The Kortix SDK: the module behind `agent-remit/client`.
//!
//! Bodies are parsed by JavaScript's own `JSON`: replies reach the caller untouched and the module stays small.
//! What a client remembers stays in JavaScript (see [`state`]), so a client has nothing to free.
//!
//! Invariant: whatever comes from a caller or a host is touched only through bindings that catch. An exception that
//! unwound through a future would leave its promise pending for ever.

pub mod calls;
mod fault;
mod http;
mod js;
mod options;
pub mod state;
mod task;
mod url;
