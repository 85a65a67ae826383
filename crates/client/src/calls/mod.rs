//! What JavaScript can call, one subject a module. `options` is always the caller's, with `signal` and `showErrors`.

pub mod agents;
pub mod change_requests;
pub mod conversation;
pub mod files;
pub mod iam;
pub mod listing;
pub mod log;
pub mod message_id;
pub mod projects;
pub mod prompts;
pub mod runtime;
pub mod sandbox;
pub mod sessions;
pub mod transcript;
