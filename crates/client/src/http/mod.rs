//! How a request is made, whatever it is for: its token, time limit and retries, and what its reply means.

pub(crate) mod attempt;
pub(crate) mod failure;
mod headers;
pub(crate) mod reply;
pub(crate) mod rest;
mod secrets;
mod token;
pub(crate) mod watch;
