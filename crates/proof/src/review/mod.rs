//! What a change to a project newly allows, and whether it may merge.
//!
//! Load what [`needs`] lists on both sides, as well as what `Documents::needs` does, and then call [`review`].
//!
//! Invariant: the comparison names every field of the model, and what the model did not read counts as wider when it
//! changes.

mod agents;
mod call_words;
pub mod change;
mod commands;
pub mod comparison;
mod connectors;
mod digest;
mod direction;
mod escalation;
mod files;
mod grants;
mod merge;
mod naming;
mod packages;
mod passes;
mod phrases;
mod report;
mod sections;
mod team;
pub mod words;

pub use direction::{ChangeKind, Direction};
pub use files::needs;
pub use merge::{escalation_verdict, merge_verdict, required_permissions};
pub use passes::{as_declared, by_todays_kortix, changes, model_changes};
pub use report::{Review, ReviewChange, ReviewOptions, review};
