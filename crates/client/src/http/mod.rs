//! How a request is made, whatever it is for: its URL, token, time limit and retries, and what its reply means.

pub(crate) mod attempt;
mod headers;
pub(crate) mod reply;
pub(crate) mod rest;
mod token;
pub(crate) mod url;
pub(crate) mod watch;
