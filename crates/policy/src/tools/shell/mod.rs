//! Shell lines: how each harness finds their commands, and what those commands can do.

pub mod knowledge;
pub(super) mod opencode;
pub mod pi;
mod secret;
mod stop;

pub use opencode::commands_with_paths;
pub use secret::holds_secret;
pub use stop::Stop;
