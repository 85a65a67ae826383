//! A local stand-in for a Kortix host: one project with its repository, its members, their sessions and messages.
//!
//! A [`Host`] takes a request and the time, and gives a response. What else must happen comes out of
//! [`Host::take_effects`]: records to store, then events to act on. It runs no agent and does no I/O.
//!
//! Invariant: the stored records are the whole truth. A host opened from them answers as the one that wrote them.

#![recursion_limit = "256"]

mod body;
mod change_request;
mod events;
mod git;
mod governance;
mod host;
mod http;
mod index;
mod notifications;
mod notify;
mod permission;
mod records;
mod routes;
mod session;
mod settings;
mod state;
mod thread;
mod turns;
mod views;
mod world;

pub use events::{HostEvent, HostPermissionRequest, HostToolCall, HostTurnEnd};
pub use git::Files;
pub use governance::HostInspection;
pub use host::{Host, HostEffects};
pub use http::{HostRequest, HostResponse};
pub use notifications::HostNotification;
pub use records::{HostRecord, StoreError};
pub use settings::HostSettings;
pub use world::Random;
