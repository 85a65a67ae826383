//! A Kortix project's files to a model of it, with diagnostics and fixes.
//!
//! Invariants: bad text is a finding, never an error or a panic; a file is parsed once for each text it is given;
//! every node keeps the span it was written at, through imports and rewrites. Has no clock, I/O or JavaScript.

mod agent;
pub mod builtin;
pub mod catalog;
mod checks;
pub mod connector_rule;
mod documents;
mod files;
mod finding;
mod fix_all;
mod fixer;
mod format;
mod grant;
mod layout;
mod load;
pub mod names;
pub mod outline;
mod platform;
mod report;
mod schema;
pub mod suggest;
#[cfg(feature = "testing")]
pub mod testing;

pub use agent::{AgentEntry, Behavior, Mode, Setting};
pub use checks::{CheckOptions, RepositorySize, names_something_undeclared};
pub use documents::{Documents, Scope};
pub use files::{File, Files};
pub use finding::{Change, Code, Finding, Part, Severity};
pub use fix_all::{Fixed, fix_all};
pub use fixer::Fixer;
pub use format::Format;
pub use grant::{Grant, GrantKind, Name};
pub use layout::{ProjectLayout, Skill, SkillSource};
pub use load::{Manifest, ManifestState};
pub use platform::Platform;
pub use report::{Diagnostic, Edit, Fix, Location, Position, Range, Related, Report};

pub use self::agent::AgentEntry as Agent;
pub use self::documents::Documents as Project;
