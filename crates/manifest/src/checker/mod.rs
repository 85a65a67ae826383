//! Checks a tree against shapes, and words what is wrong. The shapes of Kortix's files are in `schema`.

mod mend;
mod place;
pub(crate) mod shape;
mod state;
mod unknown_key;
mod walk;

pub(crate) use place::Place;
pub(crate) use state::{Checker, by_slug};
pub(crate) use unknown_key::AGENT_NOUN;
