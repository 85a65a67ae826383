//! Authority: Kortix permissions, grants, connector calls, and who may run an agent.
//!
//! [`Authority`] answers for one agent, [`Person`] for a person, and [`Sessions`] for starting one. Each yes or no is a
//! [`Verdict`]. Ceilings, roles and assignments are account data that no manifest shows, so the caller supplies them.

pub(crate) mod access;
mod advice;
mod agent;
pub(crate) mod connector;
mod denial;
pub(crate) mod governance;
mod inventory;
mod people;
pub(crate) mod permissions;
mod push;
pub(crate) mod reach;
mod resources;
mod rule_advice;
pub(crate) mod sessions;
pub(crate) mod verdict;

pub use access::{Access, GrantSource, Granted, PolicySetChoice};
pub use agent::{Authority, Standing};
pub use connector::{ConnectorCall, ConnectorDecision, ConnectorOrigin, Risk};
pub use denial::explain_denial;
pub use inventory::{AgentSummary, Resource, Resources, agents, resources};
pub use people::{Person, Role, SessionFacts, SessionOrigin};
pub use permissions::{Ceiling, PermissionInfo, PermissionSet, permissions};
pub use push::PushTarget;
pub use reach::{AgentReach, Gains, Reach, ReachRoute, reach};
pub use resources::{AppAccess, ModelChoice, ModelSettings};
pub use sessions::{Assignment, Caller, Sessions};
pub use verdict::{DenialBody, Verdict};

pub(crate) use advice::advise;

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
