//! What a project's agents may do, and why.
//!
//! Invariants: an answer that cannot be established is `unknown` or uncertain, with the reason, and never a guess; a
//! verdict and its explanation come from one evaluator. It reads only the model: no tree node, format or
//! diagnostic. Has no clock, I/O or JavaScript.

mod answer;
pub mod authority;
pub mod pattern;
pub mod today;
pub mod tools;

pub use answer::{InvalidQuery, Sure, quoted};
pub use remit_model::Action;
