//! Team rules: whether what `remit.yaml` demands holds over every call, and who can do a given thing.
//!
//! Invariants: a rule holds only by proof, so a misspelt name, an agent that cannot be read or a search that runs out is
//! `unknown`; every example has been through the evaluator; what is found for one agent is kept with that agent.

mod calls;
mod connector;
mod flaws;
pub mod implies;
mod indirect;
mod lapse;
mod own;
mod prover;
mod report;
mod samples;
mod words;

pub use calls::subject_patterns;
pub use lapse::{Example, HolderCall, HolderExample, Lapse, Violation, Way};
pub use prover::{Outcome, Prover, TeamOptions};
pub use report::{Holder, RuleResult, RuleStatus, TeamCheck, who};
pub use words::describe;
