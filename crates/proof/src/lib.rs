//! Answers over every input: what a change newly allows, whether it may merge, and whether a team's rules hold.
//!
//! Invariants: a difference is `unknown` unless some rule here shows it to be harmless; every example has been through
//! the evaluator. One [`search`] serves tool patterns and connector globs alike.

pub mod connectors;
pub mod examples;
pub mod review;
pub mod search;
pub mod slips;
pub mod subjects;
pub mod team;
pub mod tools;

/// Something in the base, and the same in the head.
pub type Sides<T> = [T; 2];
