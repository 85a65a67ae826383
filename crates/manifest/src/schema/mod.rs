//! What every key of every format means: its shape, the formats that read it, and one line about it.
//!
//! Validation, completion and hover all walk these tables. A format is a set of rows and a few tests inside the rules,
//! never a copy. Each section's file holds its tables and the rules that a table cannot say.

mod agent;
mod app_release;
mod apps;
mod behavior;
mod connectors;
mod cron;
mod evals;
mod grants;
mod harnesses;
mod permissions;
mod placeholders;
mod policies;
mod registries;
mod root;
mod sandbox;
mod schedule;
mod spaces;
mod team_rules;
mod tools;
mod tools_map;
mod trigger_form;
mod triggers;
mod values;
mod workspace;

pub(crate) use agent::{AGENT_BLOCK, BEHAVIOR_IN_MANIFEST};
pub(crate) use behavior::{AGENT_FILE, FIELDS as BEHAVIOR_FIELDS};
pub(crate) use grants::UNREGISTERED_NAME;
pub(crate) use policies::{INVALID_CONNECTOR_RULE, SKIPPED_CONNECTOR_RULE};
pub(crate) use root::{INVALID_VERSION, ROOT};
pub(crate) use team_rules::TEAM_RULES;
pub(crate) use tools::UNKNOWN_TOOL;
