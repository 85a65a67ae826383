//! A Kortix project's files to a model of it, with diagnostics and fixes.
//!
//! Invariants: bad text is a finding, never an error or a panic; a file is parsed once for each text it is given;
//! every node keeps the span it was written at, through imports and rewrites. Has no clock, I/O or JavaScript.

mod agent;
pub mod builtin;
pub mod catalog;
mod checker;
mod checks;
mod codes;
pub mod connector_rule;
mod documents;
mod files;
mod finding;
mod fix_all;
mod fixer;
mod foreign_rules;
mod format;
mod grant;
mod layout;
mod load;
mod manifest;
pub mod names;
pub mod outline;
mod packages;
mod platform;
mod report;
mod respell;
mod schema;
mod silence;
mod source;
pub mod suggest;
mod survey;
#[cfg(feature = "testing")]
pub mod testing;
mod validate;

pub use agent::{AgentEntry, Behavior, Mode, workspace_switch};
pub use checks::names_something_undeclared;
pub use documents::Documents;
pub use files::{File, Files};
pub use finding::{Change, Code, Finding, Part, Severity};
pub use fix_all::{Fixed, fix_all};
pub use fixer::{Fixer, disjoint};
pub use format::Format;
pub use grant::{Grant, GrantKind, Name};
pub use layout::{Skill, SkillSource};
pub use manifest::{Manifest, ManifestState};
pub use packages::package_name;
pub use platform::Platform;
pub use report::{Diagnostic, Edit, Fix, Location, Position, Range, Related, Report};
pub use source::Scope;
pub use survey::ProjectLayout;
pub use validate::{CheckOptions, Objection, RepositorySize, drop_follow_ons};
