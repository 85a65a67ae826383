//! Shell lines: how each harness finds their commands, and what those commands can do.

pub mod knowledge;
pub(super) mod opencode;
pub(super) mod pi;
mod secret;
mod stop;

pub use secret::holds_secret;
pub(super) use stop::Stop;
