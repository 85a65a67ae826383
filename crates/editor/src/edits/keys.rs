//! The keys of an agent that edits deal in.

use remit_manifest::{
    Format,
    outline::{self, Meaning},
};
use remit_syntax::yaml::cursor::Step;

pub(super) const GRANTS: &[&str] = &[
    "kortix_permissions",
    "connectors",
    "connectors_required",
    "secrets",
    "apps",
    "skills",
    "tools",
    "subagents",
    "commands",
    "extensions",
    "policy_sets",
];

pub(super) fn of_agent(format: Format) -> Meaning {
    Meaning::in_manifest(&[Step::Key("agents"), Step::Key("")], format)
}

pub(super) fn is_behavior(key: &str) -> bool {
    key == "prompt" || outline::is_behavior_field(key)
}
