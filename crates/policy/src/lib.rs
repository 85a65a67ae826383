//! What a project's agents may do, why, and what a change newly allows.
//!
//! Invariants: an answer that cannot be established is `unknown` or uncertain, with the reason, and never a guess; a
//! verdict and its explanation come from one evaluator. Has no clock, I/O or JavaScript.

mod answer;
pub mod authority;
mod pattern;
pub mod review;
pub mod tools;
mod workspace;

pub use answer::{Action, InvalidQuery, Sure};
pub use workspace::Workspace;
