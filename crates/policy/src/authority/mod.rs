//! Authority: Kortix permissions, grants, connector calls, and who may run an agent.
//!
//! [`Authority`] answers for one agent, [`Person`] for a person, and [`Sessions`] for starting one. Each yes or no is a
//! [`Verdict`]. Ceilings, roles and assignments are account data that no manifest shows, so the caller supplies them.

mod access;
mod agent;
mod governance;
mod inventory;
mod people;
mod permissions;
mod sessions;
mod verdict;

pub use access::{Access, GrantSource, Granted, PolicySetChoice};
pub use agent::{Authority, Standing};
pub use inventory::{AgentSummary, Resource, Resources, agents, resources};
pub use people::{Person, Role, SessionFacts, SessionOrigin};
pub use permissions::{Ceiling, PermissionInfo, PermissionSet, permissions};
pub use sessions::{Assignment, Caller, Sessions};
pub use verdict::{DenialBody, Verdict};

use remit_manifest::{Finding, Project};

pub(crate) fn advise(_project: &Project, _findings: &mut Vec<Finding>) {}

/// Names for a sentence, each in backticks. A long list is cut short.
pub(crate) fn quoted(names: &[&str]) -> String {
    const MOST: usize = 8;
    let shown = names.get(..MOST).unwrap_or(names).join("`, `");
    match names.len() {
        0 => "none".into(),
        1..=MOST => format!("`{shown}`"),
        count => format!("`{shown}` and {} more", count - MOST),
    }
}
