//! Bindings for host and gate: the module behind `agent-remit/host` and `agent-remit/gate`.

pub mod convert;
pub mod gate;
pub mod host;
