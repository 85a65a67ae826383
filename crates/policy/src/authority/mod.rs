//! Authority: Kortix permissions, grants, connector calls, and who may run an agent.
//!
//! [`Authority`] answers for one agent, [`Person`] for a person, and [`Sessions`] for starting one. Each yes or no is a
//! [`Verdict`]. Ceilings, roles and assignments are account data that no manifest shows, so the caller supplies them.

mod access;
mod agent;
pub mod connector;
mod inventory;
mod people;
pub mod permissions;
mod push;
pub mod reach;
mod resources;
mod sessions;
pub mod verdict;

pub use access::{Access, GrantSource, Granted, PolicySetChoice, SERVER_GRANTS, Unusable, UnusableReason};
pub use agent::{Authority, Standing};
pub use connector::{ConnectorCall, ConnectorDecision, ConnectorOrigin, Risk};

pub use inventory::{AgentSummary, Resource, Resources, agents, resources};
pub use people::{Person, Role, SessionFacts, SessionOrigin};
pub use permissions::{Ceiling, PermissionInfo, PermissionSet, permissions};
pub use push::PushTarget;
pub use reach::{AgentReach, Gains, Reach, ReachRoute, reach};
pub use resources::{AppAccess, ModelChoice, ModelSettings};
pub use sessions::{Assignment, Caller, Sessions};
pub use verdict::{DenialBody, Verdict};
